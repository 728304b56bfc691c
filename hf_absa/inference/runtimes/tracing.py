"""Makes ONNX graphs from the PyTorch definition of a model."""

import copy
import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import onnx_ir as ir
import torch
from onnx_ir.passes.common import ClearMetadataAndDocStringPass

from hf_absa.errors import ExportError
from hf_absa.inference.runtimes.quantization import quantize
from hf_absa.inference.stages import Stage, stages_of
from hf_absa.models.base import ABSAModel

_OPSET = 21
_MAX_GRAPH_BYTES = 2**31  # Protobuf's limit.


def trace(model: ABSAModel, int8: bool, padded: bool = False) -> dict[str, bytes]:
    """Return each stage's serialised graph. The model is left as it is."""
    if 4 * model.num_parameters() >= _MAX_GRAPH_BYTES:
        raise ExportError(f"A model of {model.num_parameters():,} parameters is past ONNX's limit of 2 GB.")
    if getattr(model.config, "transfer", None) == "lstm":
        raise ExportError("PyTorch cannot export the lstm transfer for sentences of any length.")
    # The copy shares the weights, unless they must be converted.
    is_ready = model.device.type == "cpu" and model.dtype == torch.float32
    model = copy.deepcopy(model, {id(one): one for one in model.parameters() if is_ready}).float().cpu().eval()
    graphs = {}
    with _quiet():
        # Eager attention traces to fewer operators than the fused kind.
        model.encoder.set_attn_implementation("eager")
        for name, stage in stages_of(model, padded).items():
            graph = _trace_stage(stage)
            if int8:
                quantize(graph)
            # The exporter notes stack traces, with this machine's paths, on every node.
            ClearMetadataAndDocStringPass()(graph)
            graphs[name] = ir.to_proto(graph).SerializeToString()
    return graphs


def _trace_stage(stage: Stage) -> ir.Model:
    try:
        program = torch.onnx.export(
            stage,
            kwargs=stage.example(rows=3, length=7),
            input_names=list(stage.inputs),
            output_names=stage.outputs,
            dynamic_shapes=stage.inputs,
            opset_version=_OPSET,
            verbose=False,
        )
    except torch.onnx.OnnxExporterError as error:
        raise ExportError(
            f"PyTorch cannot export this model's {stage.model.encoder.config.model_type} encoder."
        ) from error
    assert program is not None
    for value in program.model.graph.inputs:
        if any(isinstance(value.shape[axis], int) for axis in stage.inputs[value.name]):
            raise ExportError(f"PyTorch exports this model only for {value.name} of one fixed shape.")
    return program.model


@contextmanager
def _quiet() -> Iterator[None]:
    """Silence the exporter's notes on its own internals, which a user can do nothing about."""
    loggers = {logger: logger.level for logger in map(logging.getLogger, ("torch.onnx", "onnx_ir", "transformers"))}
    try:
        for logger in loggers:
            logger.setLevel(logging.ERROR)
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        for logger, level in loggers.items():
            logger.setLevel(level)
