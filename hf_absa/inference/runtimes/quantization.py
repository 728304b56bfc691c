"""Rewrites a graph's linear layers in int8.

Activations get one scale for each token. ONNX Runtime's own dynamic quantisation takes one for the whole batch, which
makes a text's result depend on its neighbours, and its static one needs calibration text in the model's language.
"""

from itertools import count
from typing import Any

import numpy as np
import onnx_ir as ir
from onnx_ir.passes.common import RemoveUnusedNodesPass

# Weights get 7 bits: with 8, the kernels of CPUs without VNNI overflow their 16-bit sums.
_WEIGHT_LIMIT = 63
_ACTIVATION_LIMIT = 127
_ZERO_POINT = 128
_CONTRIB = "com.microsoft"


def quantize(model: ir.Model) -> None:
    """Replace each product with a constant matrix, in place."""
    model.graph.opset_imports[_CONTRIB] = 1
    rewriter = _Rewriter(model.graph)
    for node in list(model.graph):
        if (weights := _constant_matrix(node)) is not None:
            rewriter.replace(node, weights)
    RemoveUnusedNodesPass()(model)


def _constant_matrix(node: ir.Node) -> np.ndarray | None:
    """Return the `(inputs, outputs)` weights of a linear layer."""
    if node.op_type not in ("MatMul", "Gemm") or (constant := node.inputs[1].const_value) is None:
        return None
    get = node.attributes.get_float
    if len(constant.shape) != 2 or node.attributes.get_int("transA", 0) or (get("alpha", 1), get("beta", 1)) != (1, 1):
        return None
    return constant.numpy().T if node.attributes.get_int("transB", 0) else constant.numpy()


class _Rewriter:
    def __init__(self, graph: ir.Graph) -> None:
        self._graph = graph
        self._names = (f"int8_{number}" for number in count())
        self._quantized: dict[ir.Value, tuple[ir.Value, ir.Value]] = {}
        self._new_nodes: list[ir.Node] = []
        self._step = self._constant(np.float32(1 / _ACTIVATION_LIMIT))
        self._zero_point = self._constant(np.uint8(_ZERO_POINT))
        self._last_axis = self._constant(np.array([-1], np.int64))
        self._tiny = self._constant(np.float32(1e-12))

    def replace(self, node: ir.Node, weights: np.ndarray) -> None:
        column_scales = (np.abs(weights).max(0) / _WEIGHT_LIMIT).clip(min=1e-12).astype(np.float32)
        integer_weights = self._constant(np.round(weights / column_scales).astype(np.int8))
        activations, row_scales = self._quantize_rows(node.inputs[0])
        inputs = activations, integer_weights, self._step, self._constant(column_scales), self._zero_point
        output = self._add("Mul", self._add("MatMulIntegerToFloat", *inputs, domain=_CONTRIB), row_scales)
        if len(node.inputs) == 3:
            output = self._add("Add", output, node.inputs[2])
        self._graph.insert_before(node, self._new_nodes)
        self._new_nodes = []
        output.type, output.shape = node.outputs[0].type, node.outputs[0].shape
        node.outputs[0].replace_all_uses_with(output)

    def _quantize_rows(self, values: ir.Value) -> tuple[ir.Value, ir.Value]:
        # Query, key and value share their input, and so its quantisation.
        if values not in self._quantized:
            largest = self._add("Add", self._add("ReduceMax", self._add("Abs", values), self._last_axis), self._tiny)
            scaled = self._add("Mul", values, self._add("Reciprocal", largest))
            self._quantized[values] = self._add("QuantizeLinear", scaled, self._step, self._zero_point), largest
        return self._quantized[values]

    def _add(self, operator: str, *inputs: ir.Value, domain: str = "") -> ir.Value:
        self._new_nodes.append(ir.node(operator, inputs, domain=domain))
        [output] = self._new_nodes[-1].outputs
        output.name = next(self._names)
        return output

    def _constant(self, array: Any) -> ir.Value:
        value = ir.val(next(self._names), const_value=ir.tensor(np.asarray(array, order="C")))
        self._graph.register_initializer(value)
        return value
