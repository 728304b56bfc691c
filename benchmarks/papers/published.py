"""The papers' figures, in percent."""

IMKTN_SCORES = {"aspect_f1": "F1-ae", "opinion_f1": "F1-oe", "sentiment_f1": "F1-sc", "absa_f1": "F1-absa"}
MVT_SCORES = {"towe_f1": "TOWE", "pair_f1": "Pairs from raw text"}

# Liang et al. (2021), Table 2, rows M17 and M12.
IMKTN_BERT = {
    "res14": (87.13, 88.62, 81.35, 76.75),
    "lap14": (83.89, 81.90, 76.42, 65.74),
    "res15": (74.63, 76.79, 76.85, 68.33),
}
IMKTN_GLOVE = {
    "res14": (87.91, 87.65, 76.66, 72.80),
    "lap14": (83.19, 81.82, 74.93, 62.96),
    "res15": (74.96, 74.48, 75.39, 63.17),
}
# Changes in F1-absa on res15's dev set: Table 5's BERT column, then Table 6.
IMKTN_CHANGES = {
    "no-ae-transfer": -3.45,
    "no-oe-transfer": -2.09,
    "no-sc-transfer": -4.54,
    "no-ddc-transfer": -3.37,
    "no-dsc-transfer": -5.04,
    "concat": -2.63,
    "lstm": -3.43,
    "attention": -2.34,
}

# Zhang et al. (2021), sections 4.4 and 4.8.
MVT = {"14res": (87.83, 77.02), "14lap": (80.84, 67.35), "15res": (81.79, 68.63), "16res": (89.38, 75.99)}
# Changes in TOWE F1, averaged over the four test sets: section 4.5.
MVT_CHANGES = {"multitask": -0.59, "no-fine-tuning": -1.13, "no-views": -1.25}
