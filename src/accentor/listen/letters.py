"""The second opinion: wav2vec2 spells out the sound, with no language model to tidy it."""

import re
from pathlib import Path

import numpy as np

from accentor.arrays import Floats
from accentor.dsp.pieces import FRAME_SAMPLES
from accentor.models import Checkpoint, ModelStore, open_graph

CHECKPOINT = Checkpoint("facebook/wav2vec2-base-960h", ("config.json", "model.safetensors"))
LETTERS = "_<>? etaonihsrdlumwcfgypbvk'xjqz"  # the checkpoint's output order
BLANK, WORD_GAP = LETTERS.index("_"), LETTERS.index(" ")

FRAME_SECONDS = 0.02
_FIELD_SAMPLES = 400  # what one frame hears


class Speller:
    def __init__(self, store: ModelStore, threads: int) -> None:
        self._graph = open_graph(store.prepare(CHECKPOINT, _build) / "model.onnx", threads)

    def log_probs(self, samples: Floats) -> Floats:
        """samples [n] -> [n // FRAME_SAMPLES, letters]"""
        return self.hear(samples)[0]

    def hear(self, samples: Floats) -> tuple[Floats, Floats]:
        """The letters' log probabilities, and phonetic features [n // FRAME_SAMPLES, 768]."""
        scaled = (samples - samples.mean()) / (samples.std() + 1e-9)
        padded = np.pad(scaled, (0, _FIELD_SAMPLES - FRAME_SAMPLES))
        log_probs, features = self._graph.run(None, {"samples": padded})
        return log_probs, features[0]


def spelled_words(log_probs: Floats) -> list[str]:
    """The likeliest letter of each frame, read as words."""
    best = log_probs.argmax(axis=1)
    changes = best[np.diff(best, prepend=-1) != 0]
    words = "".join(LETTERS[letter] for letter in changes if letter >= WORD_GAP).split()
    return [word.strip("'") for word in words if word.strip("'")]


def spelling(text: str) -> str:
    """A word in the letters that the speller knows."""
    return re.sub(r"[^a-z']", "", text.lower()).strip("'")


def _build(checkpoint: Path, destination: Path) -> None:
    from accentor.listen.wav2vec2_graph import build_wav2vec2  # slow to import

    build_wav2vec2(checkpoint, destination)
