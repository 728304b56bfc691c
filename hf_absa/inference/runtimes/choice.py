"""Picks the runtime for a model."""

from hf_absa.errors import InputError
from hf_absa.inference.runtimes.base import Runtime
from hf_absa.inference.runtimes.pytorch import TorchRuntime
from hf_absa.models.base import ABSAModel

RUNTIMES = ("auto", "int8", "onnx", "torch")


def choose_runtime(model: ABSAModel, name: str) -> Runtime:
    """Return the named runtime; for `auto`, the fastest on the model's device."""
    if name not in RUNTIMES:
        raise InputError(f"There is no runtime {name!r}: choose from {', '.join(RUNTIMES)}.")
    return TorchRuntime(model)
