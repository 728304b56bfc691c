"""Writes a model as ONNX graphs for use outside this library."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from transformers import PreTrainedTokenizerBase

from hf_absa.errors import ExportError
from hf_absa.folders import new_folder
from hf_absa.inference.runtimes.onnx_runtime import open_session
from hf_absa.inference.runtimes.tracing import trace
from hf_absa.inference.stages import Stage, stages_of
from hf_absa.models.base import ABSAModel

FILE_NAMES = {"tag": "model.onnx", "link": "link.onnx"}
_CHECKED_SHAPES = [(1, 3), (4, 12), (2, 37), (3, 120)]
# Rounding moves a few close calls a long way, so int8 is held to its mean difference.
_MAX_DIFFERENCE_FP32, _MAX_MEAN_DIFFERENCE_INT8 = 1e-3, 0.02


class Difference(NamedTuple):
    """How far a graph's probabilities lie from PyTorch's."""

    mean: float
    largest: float


def export_onnx(
    model: ABSAModel, tokenizer: PreTrainedTokenizerBase, folder: str | Path, int8: bool = False
) -> dict[str, Difference]:
    """Write the graphs, tokenizer and settings to a new folder, once each graph agrees with PyTorch.

    Returns:
        Each graph's difference from PyTorch, by file name, on padded batches of several sizes and lengths.
    """
    differences = {}
    with new_folder(folder) as staged:
        stages = stages_of(model.eval(), padded=True)
        for stage, graph in trace(model, int8, padded=True).items():
            name = FILE_NAMES[stage]
            mean, largest = differences[name] = _difference(stages[stage], graph)
            if not (mean <= _MAX_MEAN_DIFFERENCE_INT8 if int8 else largest <= _MAX_DIFFERENCE_FP32):
                raise ExportError(f"{name} differs from PyTorch by up to {largest:.2g}, so nothing was written.")
            (staged / name).write_bytes(graph)
        tokenizer.save_pretrained(staged)
        model.config.save_pretrained(staged)
    return differences


@torch.no_grad()
def _difference(stage: Stage, graph: bytes) -> Difference:
    session, gaps = open_session(graph), []
    for rows, length in _CHECKED_SHAPES:
        inputs = stage.example(rows, length)
        expected = stage(**{name: tensor.to(stage.model.device) for name, tensor in inputs.items()})[0]
        actual = session.run(None, {name: tensor.numpy() for name, tensor in inputs.items()})[0]
        gaps.append(np.abs(actual - expected.cpu().numpy()).ravel())
    joined = np.concatenate(gaps)
    return Difference(float(joined.mean()), float(joined.max()))
