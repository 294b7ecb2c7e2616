"""The d-vectors that tell the encoder who is speaking."""

from collections.abc import Callable

import numpy as np

from accentor.arrays import Floats
from accentor.errors import needs_extra
from accentor.vtn.features import SPEAKER_WIDTH
from accentor.vtn.network import D_VECTOR_WIDTH
from accentor.vtn.presets import Architecture


def speaker_describer(size: Architecture) -> Callable[[Floats], Floats]:
    """From samples to a d-vector, which is 0 for a network that takes none."""
    if not size.d_vectors:
        return lambda _: np.zeros(D_VECTOR_WIDTH, np.float32)
    with needs_extra("judges"):
        from accentor.d_vectors import VoiceEncoder

        return VoiceEncoder().embed


def principal_axes(vectors: Floats) -> Floats:
    """[1 + SPEAKER_WIDTH, width]: the mean, then axes that give coordinates of about size 1."""
    centred = vectors - vectors.mean(axis=0)
    axes = np.linalg.eigh(centred.T @ centred)[1].T[::-1][:SPEAKER_WIDTH]
    return np.vstack([vectors.mean(axis=0), axes / ((centred @ axes.T).std() + 1e-3)])
