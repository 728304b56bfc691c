"""Aspect-based sentiment analysis for the Hugging Face stack. Importing it registers its models and its pipeline."""

import importlib
from typing import TYPE_CHECKING, Any

from transformers import AutoConfig, AutoModel, AutoModelForTokenClassification
from transformers.pipelines import PIPELINE_REGISTRY

from hf_absa.errors import InputError
from hf_absa.inference.loading import BUNDLED_MODEL
from hf_absa.inference.pipeline import ABSAPipeline
from hf_absa.models.imktn import IMKTNConfig, IMKTNForABSA, WordCNNModel
from hf_absa.models.towe_mrc import BertForTOWEMRC, TOWEMRCConfig

if TYPE_CHECKING:
    from hf_absa.data.corpora import load_corpus
    from hf_absa.training.arguments import ABSATrainingArguments
    from hf_absa.training.schedules import Phase
    from hf_absa.training.trainer import ABSATrainer

__version__ = "0.1.0"
__all__ = [
    "BUNDLED_MODEL",
    "ABSAPipeline",
    "ABSATrainer",
    "ABSATrainingArguments",
    "BertForTOWEMRC",
    "IMKTNConfig",
    "IMKTNForABSA",
    "InputError",
    "Phase",
    "TOWEMRCConfig",
    "load_corpus",
]

# Imported on first use, since prediction needs neither `datasets` nor `Trainer`.
_LAZY = {
    "ABSATrainer": "hf_absa.training.trainer",
    "ABSATrainingArguments": "hf_absa.training.arguments",
    "Phase": "hf_absa.training.schedules",
    "load_corpus": "hf_absa.data.corpora",
}

for _model in (WordCNNModel, IMKTNForABSA, BertForTOWEMRC):
    AutoConfig.register(_model.config_class.model_type, _model.config_class)
    AutoModel.register(_model.config_class, _model)
AutoModelForTokenClassification.register(IMKTNConfig, IMKTNForABSA)
PIPELINE_REGISTRY.register_pipeline(
    "absa", ABSAPipeline, AutoModel, default={"model": (BUNDLED_MODEL, "main")}, type="text"
)


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(_LAZY[name]), name)
