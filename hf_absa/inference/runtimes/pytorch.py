"""The runtime for GPUs and for evaluation during training: the PyTorch model itself."""

from typing import Any

import numpy as np
import torch

from hf_absa.inference.stages import stages_of
from hf_absa.models.base import ABSAModel


class TorchRuntime:
    """Runs a model where it lies, optionally under autocast."""

    name = "torch"
    workers = 1

    def __init__(self, model: ABSAModel, autocast: torch.dtype | None = None) -> None:
        self._model = model
        self._stages = stages_of(model)
        self._autocast = autocast
        self.batch_tokens = 1024 if model.device.type == "cpu" else 16384

    def run(self, stage: str, **inputs: Any) -> tuple[np.ndarray, *tuple[Any, ...]]:
        device = self._model.device
        tensors = {name: torch.as_tensor(value, device=device) for name, value in inputs.items()}
        with torch.no_grad(), torch.autocast(device.type, self._autocast, enabled=self._autocast is not None):
            probabilities, *others = self._stages[stage](**tensors)
        return probabilities.cpu().numpy(), *others
