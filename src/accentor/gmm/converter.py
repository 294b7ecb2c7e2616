"""Converts with a trained GMM by changing the teacher's waveform: a vocoder would be rougher."""

import numpy as np
from scipy.ndimage import gaussian_filter1d

from accentor.arrays import Floats
from accentor.audio import Recording
from accentor.conversion import Conversion
from accentor.cores import Lanes, all_cores
from accentor.dsp.filtering import filter_frames, frequencies
from accentor.dsp.pieces import pieces
from accentor.dsp.psola import reintone
from accentor.dsp.world import HOP, mel_cepstra, warp
from accentor.errors import NoSpeechError
from accentor.gmm.model import GmmModel
from accentor.gmm.speech import MEL_WARP, ORDER, measure, prepare
from accentor.progress import Progress, silent
from accentor.script import Script
from accentor.units import RATE

PEAK = 0.9
SMOOTHING_FRAMES = 1.4
_MELS = warp(2 * np.pi * frequencies(HOP).astype(np.float64), MEL_WARP)
_TO_SPECTRUM = np.cos(np.outer(np.arange(ORDER + 1), _MELS)).astype(np.float32)


class GmmConverter:
    def __init__(self, model: GmmModel, cores: int | None = None) -> None:
        self._model, self._lanes = model, Lanes(cores or all_cores())

    def convert(
        self, recording: Recording, text: str | None = None, progress: Progress = silent
    ) -> Conversion:
        """It needs no text, and its script has no words."""
        sources, parts = pieces(recording.samples), []
        for part in self._lanes.map(self._convert, sources):
            parts.append(part)
            progress(len(parts) / len(sources))
        if not any(spoken for _, spoken in parts):
            raise NoSpeechError(recording.name, "no speech found")
        output = np.concatenate([samples for samples, _ in parts])
        output *= PEAK / max(output.max(), -output.min(), PEAK)
        return Conversion(output, RATE, Script((), recording.duration))

    def _convert(self, samples: Floats) -> tuple[Floats, bool]:
        frames, loud, level = measure(samples := prepare(samples))
        if not loud.any():
            return samples, False
        wanted, pitch = self._model.cepstra(frames.cepstra), frames.pitch
        wanted[:, 0] += level

        periods, ratios = (pitch > 0) * RATE / np.maximum(pitch, 1), self._model.pitch_ratios(pitch)
        samples, origins = reintone(samples, periods, ratios, HOP, self._model.stretch)
        change = wanted[origins] - mel_cepstra(samples, (pitch * ratios)[origins], ORDER, MEL_WARP)
        gains = gaussian_filter1d(change, SMOOTHING_FRAMES, axis=0) @ _TO_SPECTRUM
        # In a pause there is only the room, which must not grow.
        speaking = gaussian_filter1d(loud[origins].astype(np.float32), 2)[:, None]
        return filter_frames(samples, HOP, np.minimum(gains, speaking * gains)), True
