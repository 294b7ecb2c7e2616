"""The judges of voice and sound quality. They need PyTorch, and so the `judges` extra."""

import contextlib
import sys
from types import ModuleType
from typing import Any

import numpy as np
import torch

from accentor.arrays import Floats
from accentor.d_vectors import VoiceEncoder
from accentor.units import RATE

MAX_QUALITY_SAMPLES = 60 * RATE
QUALITY_WINDOW, QUALITY_HOP = 122_880, RATE


class Judges:
    def __init__(self) -> None:
        torch.set_num_threads(1)  # the recordings run side by side instead
        self._quality = _load_distill_mos()
        self.voice = VoiceEncoder().embed

    @torch.inference_mode()
    def quality(self, samples: Floats) -> float:
        """Distill-MOS of the first minute. Its windows go one at a time, to bound the memory."""
        samples = samples[:MAX_QUALITY_SAMPLES]
        spare = max(len(samples) - QUALITY_WINDOW, 0)
        sound = torch.from_numpy(np.pad(samples, (0, QUALITY_WINDOW + spare - len(samples))))
        starts = np.linspace(0, spare, 1 - -spare // QUALITY_HOP).astype(int)
        return float(np.mean([self._quality(sound[None, s : s + QUALITY_WINDOW]) for s in starts]))


def _load_distill_mos() -> Any:
    # Only its command line uses torchaudio, which fails to load beside most builds of PyTorch.
    stand_in = ModuleType("torchaudio")
    sys.modules.setdefault("torchaudio", stand_in)
    try:
        from distillmos import ConvTransformerSQAModel
    finally:
        if sys.modules["torchaudio"] is stand_in:
            del sys.modules["torchaudio"]
    with contextlib.redirect_stdout(None):
        model = ConvTransformerSQAModel(segmenting_in_forward=False).eval()
    model.cnn.to(memory_format=torch.channels_last)
    return model
