"""Resemblyzer's speaker embeddings. They need PyTorch, and so the `judges` extra."""

from importlib.metadata import distribution

import _webrtcvad  # its Python wrapper, and with it Resemblyzer's code, no longer imports
import numpy as np
import torch
from scipy.ndimage import binary_dilation

from accentor.arrays import Floats
from accentor.dsp.mel import mel_power
from accentor.units import RATE

# The settings that Resemblyzer's weights expect.
BANDS, WINDOW, HOP, WIDTH = 40, 400, 160, 256
PART_FRAMES, PART_STEP, MIN_COVERAGE = 160, 77, 0.75
MIN_RMS = 10 ** (-30 / 20)
VAD_SAMPLES, VAD_SMOOTHING, VAD_REACH, VAD_STRICTNESS = 480, 8, 3, 3
PARTS_AT_ONCE = 64


class VoiceEncoder:
    def __init__(self) -> None:
        self._memory = torch.nn.LSTM(BANDS, WIDTH, 3, batch_first=True)
        self._projection = torch.nn.Linear(WIDTH, WIDTH)
        path = distribution("resemblyzer").locate_file("resemblyzer/pretrained.pt")
        weights = torch.load(str(path), "cpu", weights_only=True)["model_state"]
        for prefix, layer in (("lstm", self._memory), ("linear", self._projection)):
            layer.load_state_dict({key: weights[f"{prefix}.{key}"] for key in layer.state_dict()})

    @torch.inference_mode()
    def embed(self, samples: Floats) -> Floats:
        """[256], of length 1."""
        speech = _only_speech(samples * max(1, MIN_RMS / (float(samples.std()) + 1e-9)))
        starts = list(range(0, max(1, len(speech) // HOP + 2 - PART_FRAMES + PART_STEP), PART_STEP))
        if len(starts) > 1 and len(speech) / HOP - starts[-1] < MIN_COVERAGE * PART_FRAMES:
            starts.pop()
        speech = np.pad(speech, (0, PART_FRAMES * HOP))
        total = torch.zeros(WIDTH)
        for first in range(0, len(starts), PARTS_AT_ONCE):
            batch = np.array(starts[first : first + PARTS_AT_ONCE])
            sound = speech[batch[0] * HOP : (batch[-1] + PART_FRAMES) * HOP]
            mel = mel_power(sound, RATE, bands=BANDS, window=WINDOW, hop=HOP).T
            parts = torch.from_numpy(mel[(batch - batch[0])[:, None] + np.arange(PART_FRAMES)])
            embeddings = self._projection(self._memory(parts.float())[1][0][-1]).relu()
            total += torch.nn.functional.normalize(embeddings).sum(0)
        return np.asarray(total / total.norm())


def _only_speech(samples: Floats) -> Floats:
    frames = samples[: len(samples) // VAD_SAMPLES * VAD_SAMPLES].reshape(-1, VAD_SAMPLES)
    detector = _webrtcvad.create()
    _webrtcvad.init(detector)
    _webrtcvad.set_mode(detector, VAD_STRICTNESS)
    pcm = np.rint(frames.clip(-1, 1) * 32767).astype(np.int16)
    flags = [_webrtcvad.process(detector, RATE, frame.tobytes(), VAD_SAMPLES) for frame in pcm]
    votes = np.convolve(flags, np.ones(VAD_SMOOTHING))[VAD_SMOOTHING // 2 :][: len(flags)]
    kept = binary_dilation(votes > VAD_SMOOTHING / 2, np.ones(2 * VAD_REACH + 1))
    return np.asarray(frames[kept].ravel())
