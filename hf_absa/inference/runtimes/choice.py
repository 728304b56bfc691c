"""Picks the runtime for a model."""

import logging

from hf_absa.errors import ExportError, InputError
from hf_absa.inference.runtimes.base import Runtime
from hf_absa.inference.runtimes.onnx_runtime import OnnxRuntime
from hf_absa.inference.runtimes.pytorch import TorchRuntime
from hf_absa.models.base import ABSAModel

logger = logging.getLogger(__name__)

RUNTIMES = ("auto", "int8", "onnx", "torch")


def choose_runtime(model: ABSAModel, name: str) -> Runtime:
    """Return the named runtime; for `auto`, the fastest on the model's device."""
    if name not in RUNTIMES:
        raise InputError(f"There is no runtime {name!r}: choose from {', '.join(RUNTIMES)}.")
    if name == "torch" or (name == "auto" and model.device.type != "cpu"):
        return TorchRuntime(model)
    try:
        return OnnxRuntime(model, int8=name != "onnx")
    except ExportError as error:
        if name != "auto":
            raise
        logger.warning("%s Using PyTorch, which is slower.", error)
        return TorchRuntime(model)
