"""Writing ONNX graphs, and cutting published ones apart."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import onnx
from onnx import helper, numpy_helper
from onnx.external_data_helper import set_external_data
from onnx.utils import Extractor

WEIGHTS_FILE = "weights.bin"  # kept outside the graph, so that loading does not copy them
RUNTIME = "com.microsoft"  # the domain of ONNX Runtime's fused operators

Shape = Sequence[int | None] | None


class GraphWriter:
    """Collects operators. Matrices go to `store`, the `WEIGHTS_FILE` beside the graph."""

    def __init__(self, store: BinaryIO) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []
        self._store = store

    def node(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        """Add an operator and name its output. Inputs are such names, or constants."""
        return self.fork(operator, 1, *inputs, **attributes)[0]

    def fork(self, operator: str, count: int, *inputs: Any, **attributes: Any) -> list[str]:
        """As `node`, for an operator with `count` outputs."""
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        outputs = [f"value{len(self.nodes)}.{index}" for index in range(count)]
        self.nodes.append(helper.make_node(operator, names, outputs, **attributes))
        return outputs

    def save(
        self,
        path: Path,
        inputs: Mapping[str, Shape],
        outputs: Mapping[str, str],
        integers: Collection[str] = (),
    ) -> None:
        """`outputs` gives values their public names. All but the `integers` are float32."""

        def declare(name: str, shape: Shape = None) -> onnx.ValueInfoProto:
            kind = onnx.TensorProto.INT64 if name in integers else onnx.TensorProto.FLOAT
            return helper.make_tensor_value_info(name, kind, shape)

        naming = [helper.make_node("Identity", [value], [name]) for name, value in outputs.items()]
        graph = helper.make_graph(
            [*self.nodes, *naming],
            path.stem,
            [declare(name, shape) for name, shape in inputs.items()],
            [declare(name) for name in outputs],
            self.constants,
        )
        operator_sets = [helper.make_opsetid("", 17), helper.make_opsetid(RUNTIME, 1)]
        onnx.save(helper.make_model(graph, opset_imports=operator_sets, ir_version=8), path)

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
