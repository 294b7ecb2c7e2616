"""The second opinion: wav2vec2 spells out the sound, with no language model to tidy it."""

import re
from functools import partial
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from accentor.arrays import Floats
from accentor.dsp.pieces import FRAME_SAMPLES
from accentor.models import Checkpoint, ModelStore, open_graph

NAME, FILES = "facebook/wav2vec2-base-960h", ("config.json", "model.safetensors")
FIRST_LAYER_FILE, FRAMES_FILE, LETTERS_FILE = "first_layer.npz", "frames.onnx", "letters.onnx"
LETTERS = "_<>? etaonihsrdlumwcfgypbvk'xjqz"  # the checkpoint's output order
BLANK, WORD_GAP = LETTERS.index("_"), LETTERS.index(" ")

FRAME_SECONDS = 0.02
_FIELD_SAMPLES = 400  # what one frame hears
_TAPS, _STRIDE, _NORM_EPSILON = 10, 5, 1e-5  # of the first layer
_TILE_FRAMES = 25


class Speller:
    def __init__(self, store: ModelStore, threads: int, *, exact: bool) -> None:
        """It runs in int8, unless a measure or a trained model needs the `exact` numbers."""
        checkpoint = Checkpoint(NAME, FILES, "float32" if exact else "int8")
        folder = store.prepare(checkpoint, partial(_build, exact=exact))
        self._frames = open_graph(folder / FRAMES_FILE, threads)
        self._letters = open_graph(folder / LETTERS_FILE, threads)
        with np.load(folder / FIRST_LAYER_FILE) as first:
            self._kernel, self._gain, self._shift = first["kernel"], first["gain"], first["shift"]

    def log_probs(self, samples: Floats) -> Floats:
        """samples [n] -> [n // FRAME_SAMPLES, letters]"""
        return self.hear(samples)[0]

    def hear(self, samples: Floats) -> tuple[Floats, Floats]:
        """The letters' log probabilities, and phonetic features [n // FRAME_SAMPLES, 768]."""
        scaled = (samples - samples.mean()) / (samples.std() + 1e-9)
        padded = np.pad(scaled, (0, _FIELD_SAMPLES - FRAME_SAMPLES))
        windows = sliding_window_view(padded, _TAPS)[::_STRIDE]
        layer = self._first_layer(windows)
        step = _TILE_FRAMES * FRAME_SAMPLES // _STRIDE
        overlap = (_FIELD_SAMPLES - FRAME_SAMPLES - _TAPS) // _STRIDE + 1
        tiles = [
            self._frames.run(None, {"windows": windows[start : start + step + overlap], **layer})[0]
            for start in range(0, len(samples) // FRAME_SAMPLES * FRAME_SAMPLES // _STRIDE, step)
        ]
        log_probs, features = self._letters.run(None, {"frames": np.concatenate(tiles)})
        return log_probs, features

    def _first_layer(self, windows: Floats) -> dict[str, Floats]:
        """It normalises each channel over all time, which the windows' covariance foretells."""
        covariance = np.cov(windows, rowvar=False, bias=True)
        variances = (covariance @ self._kernel * self._kernel).sum(axis=0)
        kernel = (self._kernel * self._gain / np.sqrt(variances + _NORM_EPSILON)).astype(np.float32)
        return {"kernel": kernel, "bias": self._shift - windows.mean(axis=0) @ kernel}


def spelled_words(log_probs: Floats) -> list[str]:
    """The likeliest letter of each frame, read as words."""
    best = log_probs.argmax(axis=1)
    changes = best[np.diff(best, prepend=-1) != 0]
    words = "".join(LETTERS[letter] for letter in changes if letter >= WORD_GAP).split()
    return [word.strip("'") for word in words if word.strip("'")]


def spelling(text: str) -> str:
    """A word in the letters that the speller knows."""
    return re.sub(r"[^a-z']", "", text.lower()).strip("'")


def _build(checkpoint: Path, destination: Path, *, exact: bool) -> None:
    from accentor.listen.wav2vec2_graph import build_wav2vec2  # slow to import

    build_wav2vec2(checkpoint, destination, exact=exact)
