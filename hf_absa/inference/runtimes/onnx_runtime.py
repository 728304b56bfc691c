"""The runtime for CPUs: ONNX Runtime, with one single-threaded worker for each core."""

from typing import Any

import numpy as np
import onnxruntime
import torch
import transformers

from hf_absa.inference.runtimes.cache import cached_graphs
from hf_absa.inference.runtimes.fingerprint import digest, model_fingerprint
from hf_absa.models.base import ABSAModel


class OnnxRuntime:
    """Runs graphs traced from a model, in int8 or fp32. Later changes to the model's weights do not reach them."""

    batch_tokens = 320  # Larger batches fall out of the core's cache.

    def __init__(self, model: ABSAModel, int8: bool) -> None:
        self.name = "int8" if int8 else "onnx"
        # PyTorch's count follows the physical cores, OMP_NUM_THREADS and `torch.set_num_threads`.
        self.workers = torch.get_num_threads()

        def build() -> dict[str, bytes]:
            # The exporter is slow to import, and needed only once for each model.
            from hf_absa.inference.runtimes.tracing import trace

            return trace(model, int8)

        versions = torch.__version__, transformers.__version__, onnxruntime.__version__
        graphs = cached_graphs(digest(model_fingerprint(model), self.name, *versions), build)
        self._sessions = {stage: open_session(graph) for stage, graph in graphs.items()}

    def run(self, stage: str, **inputs: Any) -> tuple[np.ndarray, *tuple[Any, ...]]:
        return tuple(self._sessions[stage].run(None, inputs))


def open_session(graph: bytes) -> onnxruntime.InferenceSession:
    """Load a graph to run on the thread that calls it."""
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    # Shapes change with every batch, so remembered memory layouts would only pile up.
    options.enable_mem_pattern = False
    # The fused kernel is about eight times slower than the two operators that it replaces.
    slow_fusions = ["SkipLayerNormFusion"]
    return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"], disabled_optimizers=slow_fusions)
