"""Reads Kokoro's range of voices from its weights, so that no stock voice is needed.

A style reaches the network only through linear layers, and each step of training added a multiple
of a style to their rows. So their first singular vector points at the mean style, and the others
are the axes along which voices differ, each in proportion to its singular value.
"""

import numpy as np
import onnx
from onnx import numpy_helper

from accentor.arrays import Floats

# The weights give directions but no scale. These lengths are typical of published Kokoro voices.
TIMBRE_LENGTH, PROSODY_LENGTH, DEVIATION_PER_SINGULAR_VALUE = 1.15, 1.23, 0.009
TIMBRE_AXES = 64


def find_styles(model: onnx.ModelProto) -> dict[str, Floats]:
    timbres, spreads = _axes(model, "decoder.")
    prosodies, _ = _axes(model, "encoder.")
    deviations = DEVIATION_PER_SINGULAR_VALUE * spreads[:, None] * timbres
    return {
        "prosody": PROSODY_LENGTH * prosodies[0],
        "mean_timbre": TIMBRE_LENGTH * timbres[0],
        "timbre_axes": deviations[1 : TIMBRE_AXES + 1],
    }


def _axes(model: onnx.ModelProto, half: str) -> tuple[Floats, Floats]:
    tensors = sorted(model.graph.initializer, key=lambda tensor: tensor.name)
    weights, biases = (
        np.concatenate(
            [
                numpy_helper.to_array(tensor)
                for tensor in tensors
                if tensor.name.startswith(half) and tensor.name.endswith(f".fc.{kind}")
            ]
        )
        for kind in ("weight", "bias")
    )
    _, spreads, axes = np.linalg.svd(weights, full_matrices=False)
    # The biases took the same steps as the rows, which settles the mean's sign.
    return axes * np.sign(axes @ (biases @ weights))[:, None], spreads
