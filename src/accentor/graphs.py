"""Writing ONNX graphs, and cutting published ones apart."""

from collections.abc import Sequence
from typing import Any, BinaryIO

import numpy as np
import onnx
from onnx import helper, numpy_helper
from onnx.external_data_helper import set_external_data
from onnx.utils import Extractor

WEIGHTS_FILE = "weights.bin"  # kept outside the graph, so that loading does not copy them


class GraphWriter:
    """Collects operators. Matrices go to `store`, the `WEIGHTS_FILE` beside the graph."""

    def __init__(self, store: BinaryIO) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []
        self._store = store

    def node(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        """Add an operator and name its output. Inputs are such names, or constants."""
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        output = f"value{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def stored(self, tensor: onnx.TensorProto) -> onnx.TensorProto:
        if len(tensor.dims) < 2 or not tensor.raw_data:
            return tensor
        offset = self._store.tell()
        set_external_data(tensor, WEIGHTS_FILE, offset, self._store.write(tensor.raw_data))
        tensor.ClearField("raw_data")
        light: onnx.TensorProto = tensor.FromString(tensor.SerializeToString())  # frees the data
        return light

    def _constant(self, value: Any) -> str:
        tensor = numpy_helper.from_array(np.asarray(value), f"constant{len(self.constants)}")
        self.constants.append(self.stored(tensor))
        return tensor.name


def extract(
    model: onnx.ModelProto, inputs: Sequence[str], outputs: Sequence[str]
) -> onnx.ModelProto:
    """The part of `model` between some of its values. Inner ones must be float tensors."""
    graph = model.graph
    declared = {value.name for value in (*graph.input, *graph.output)}
    del graph.value_info[:]
    for name in sorted({*inputs, *outputs} - declared):
        graph.value_info.append(helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None))
    return Extractor(model).extract_model(list(inputs), list(outputs))
