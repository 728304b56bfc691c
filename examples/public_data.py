"""The public text that the bundled model and its teacher learn from. No dev or test sentence is in it."""

import random
from functools import cache

from hf_absa import load_corpus
from hf_absa.data.pooling import HeldOut, pool_corpora
from hf_absa.records import Record
from hf_absa.training.augmentation import apply_edits, detokenise, sentence_records
from hf_absa.training.distillation import unseen_sentences

ASOTE = [("asote", name) for name in ("rest14", "lapt14", "rest15", "rest16")]
ASTE = [("aste", name) for name in ("14res", "14lap", "15res", "16res")]
DMASTE = [("dmaste", name) for name in ("electronics", "fashion", "home")]
ACOS, MAMS = ("acos", "laptop"), ("mams", None)
NEVER_TRAINED_ON = [("dmaste", "beauty"), ("oats", "coursera")]
# Of SemEval's 2,400 sentences with no triplet, to keep the teacher's epochs short. The student ends on all of them.
UNLINKED_SENTENCES = 1000
# The most sentences that the teacher labels from each. The labelled corpora serve here as plain text.
RAW_TEXT = {
    ("yelp", "restaurants"): 36_000,
    ("yelp", "all"): 24_000,
    ("amazon", "electronics"): 30_000,
    ("amazon", "fashion"): 10_000,
    ("amazon", "home"): 12_000,
    ("dmaste", "electronics"): 3_000,
    ACOS: 3_000,
    MAMS: 3_000,
}


@cache
def held_out() -> HeldOut:
    """Index the dev and test text of each corpus that is trained or scored on, and all of the unseen domains."""
    texts = []
    for name in [*ASOTE, *ASTE, *DMASTE, ACOS, MAMS, *NEVER_TRAINED_ON]:
        for split, records in load_corpus(*name).items():
            if split != "train" or name in NEVER_TRAINED_ON:
                texts += records["text"]
    return HeldOut(texts)


@cache
def training_sentences(*names: tuple[str, str | None]) -> list[Record]:
    """Return the training sentences of some corpora, without repeats or held-out text."""
    records = pool_corpora(load_corpus(*name) for name in names).records
    sentences = (one for record in records if not held_out().covers(record["text"]) for one in sentence_records(record))
    return [one for one in sentences if not held_out().covers(one["text"])]


def is_linked(record: Record) -> bool:
    """Tell whether a record pairs an aspect with an opinion."""
    return any(finding["aspect"] and finding["opinion"] for finding in record["findings"])


def names_aspect(record: Record) -> bool:
    """Tell whether a record has an explicit aspect."""
    return any(finding["aspect"] for finding in record["findings"])


def with_triplets(sentences: list[Record], triplets: list[Record]) -> list[Record]:
    """Take ASTE's triplets for the sentences that it has, and keep ASOTE's aspects that have no opinion."""
    by_text, merged = {one["text"]: one for one in triplets}, []
    for one in sentences:
        if linked := by_text.get(one["text"]):
            aspects = [finding["aspect"] for finding in linked["findings"]]
            alone = [other for other in one["findings"] if not other["opinion"] and other["aspect"] not in aspects]
            one = {**one, "id": linked["id"], "findings": linked["findings"] + alone}
        merged.append(one)
    return merged


@cache
def semeval(unlinked: int | None = None) -> list[Record]:
    """Return SemEval's training sentences, as they were labelled in 2014 and, where they were again, in 2015.

    Args:
        unlinked: Keep only this many of those with no triplet.
    """
    of_2014 = with_triplets(training_sentences(*ASOTE[:2]), training_sentences(*ASTE[:2]))
    of_2015 = with_triplets(training_sentences(*ASOTE[2:]), training_sentences(*ASTE[2:]))
    # Only the 2015 labels count the place itself as an aspect, and they are a seventh as many.
    linked = list(filter(is_linked, of_2014 + 2 * of_2015))
    # Only opinions that have a target are marked, so the other sentences say nothing about opinions.
    others = [one for one in training_sentences(*ASOTE[::-1]) if not is_linked(one)]
    others = random.Random(0).sample(others, unlinked) if unlinked else others
    return linked + [{**one, "annotated": ["aspects", "sentiment"]} for one in others]


@cache
def semeval_style() -> list[Record]:
    """Return the human labels that follow SemEval's convention, which is the one the model is to follow."""
    # Opinions with no target come from ACOS. It marks fewer aspects than SemEval, so its silence on them is not taught.
    targetless = [one for one in training_sentences(ACOS) if not names_aspect(one)]
    return semeval(UNLINKED_SENTENCES) + [
        {**apply_edits(one, [(0, 1, one["text"][0].upper())]), "annotated": ["opinions", "sentiment"]}
        for one in targetless
    ]


def other_conventions() -> list[Record]:
    """Return the other human labels. A prefix tells the teacher which convention a sentence follows."""
    acos = [one for one in training_sentences(ACOS) if names_aspect(one)]
    signalled = [
        apply_edits(record, [(0, 0, prefix)])
        for prefix, records in (("Quad: ", acos), ("Phrase: ", training_sentences(*DMASTE)))
        for record in records
    ]
    return signalled + training_sentences(MAMS)


def product_aspects() -> list[Record]:
    """Return DMASTE's aspects and sentiment, without its long opinions, in the domains that SemEval does not cover."""
    return [
        {
            **one,
            "findings": [{**finding, "opinion": None} for finding in one["findings"] if finding["aspect"]],
            "annotated": ["aspects", "sentiment"],
        }
        for one in training_sentences(("dmaste", "fashion"), ("dmaste", "home"))
    ]


def dev_records() -> list[Record]:
    """Return the dev sentences that settings are chosen on: ASOTE's, less those in any test set."""
    test = HeldOut(text for name in ASOTE + ASTE for text in load_corpus(*name)["test"]["text"])
    by_text = {record["text"]: record for name in ASOTE for record in load_corpus(*name)["validation"]}
    return [record for text, record in by_text.items() if not test.covers(text)]


def targetless_dev_records() -> list[Record]:
    """Return ACOS's dev sentences that name no aspect, to calibrate opinions that have no target."""
    return [one for one in load_corpus(*ACOS)["validation"] if not names_aspect(one)]


def raw_sentences() -> list[Record]:
    """Return a seeded sample of unlabelled sentences. None of them is held out or has human labels."""
    taken = {one["text"] for one in map(detokenise, semeval_style())}
    sampled: list[Record] = []
    for name, count in RAW_TEXT.items():
        sentences = [
            one for one in unseen_sentences(load_corpus(*name)["train"], held_out()) if one["text"] not in taken
        ]
        sample = random.Random(0).sample(sentences, min(count, len(sentences)))
        taken.update(one["text"] for one in sample)
        sampled += sample
    return sampled
