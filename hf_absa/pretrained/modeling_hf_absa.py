"""Saved with every checkpoint, so that `trust_remote_code=True` finds the classes of the hf_absa package."""

# Outside a `try`, transformers would advise installing the package by name from PyPI, where it is not ours.
try:
    from hf_absa import BertForTOWEMRC, IMKTNConfig, IMKTNForABSA, TOWEMRCConfig
except ModuleNotFoundError as error:
    if error.name != "hf_absa":
        raise
    raise ImportError(
        "This model needs the hf_absa library, which is not on PyPI: its model card says how to get it."
    ) from None

__all__ = ["BertForTOWEMRC", "IMKTNConfig", "IMKTNForABSA", "TOWEMRCConfig"]
