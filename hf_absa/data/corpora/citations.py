"""The publications of the people who made each corpus."""

_SENTENCES = "Sentences and aspects: Pontiki et al., SemEval."

ACOS = "Cai et al. (2021). Aspect-Category-Opinion-Sentiment Quadruple Extraction with Implicit Aspects and Opinions."
ASOTE = (
    "Li et al. (2021). A More Fine-Grained Aspect-Sentiment-Opinion Triplet Extraction Task. "
    f"Entire-space release: Li et al. (2022). Opinions: Fan et al. (2019). {_SENTENCES}"
)
ASTE = (
    "Xu et al. (2020). Position-Aware Tagging for Aspect Sentiment Triplet Extraction. "
    f"Opinions: Fan et al. (2019). {_SENTENCES}"
)
DMASTE = (
    "Xu et al. (2023). Measuring Your ASTE Models in The Wild: "
    "A Diversified Multi-domain Dataset For Aspect Sentiment Triplet Extraction."
)
DOCUMENTS = "The file layout is that of He et al. Cite the source of the reviews."
MAMS = "Jiang et al. (2019). A Challenge Dataset and Effective Models for Aspect-Based Sentiment Analysis."
MGAN = "Li et al. (2019). Exploiting Coarse-to-Fine Task Transfer for Aspect-level Sentiment Classification."
OATS = (
    "Chebolu et al. (2024). OATS: A Challenge Dataset for Opinion Aspect Target Sentiment Joint Detection "
    "for Aspect-Based Sentiment Analysis."
)
RACL = (
    "Chen and Qian (2020). Relation-Aware Collaborative Learning for Unified Aspect-Based Sentiment Analysis. "
    f"Prepared by He et al. (2019). Opinions: Wang et al. (2016). {_SENTENCES}"
)
SEMEVAL = "Pontiki et al. (2014, 2015, 2016). SemEval-2014 Task 4, SemEval-2015 Task 12 and SemEval-2016 Task 5."
TOWE = (
    "Fan et al. (2019). Target-oriented Opinion Words Extraction with Target-fused Neural Sequence Labeling. "
    f"{_SENTENCES}"
)
YELP = "Yue et al. (2023). Synthetic Text Generation with Differential Privacy: A Simple and Practical Recipe."
