"""MRC-MVT: opinion extraction as machine reading comprehension, with multiview training (Zhang et al., 2021)."""

from hf_absa.models.towe_mrc.configuration import TOWEMRCConfig
from hf_absa.models.towe_mrc.modeling import BertForTOWEMRC

__all__ = ["BertForTOWEMRC", "TOWEMRCConfig"]
