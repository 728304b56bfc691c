"""IMKTN: An Iterative Multi-Knowledge Transfer Network for Aspect-Based Sentiment Analysis (Liang et al., 2021)."""

from hf_absa.models.imktn.configuration import IMKTNConfig
from hf_absa.models.imktn.modeling import IMKTNForABSA
from hf_absa.models.imktn.word_cnn import WordCNNConfig, WordCNNModel

__all__ = ["IMKTNConfig", "IMKTNForABSA", "WordCNNConfig", "WordCNNModel"]
