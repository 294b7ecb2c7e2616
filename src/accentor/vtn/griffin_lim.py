"""Log mels back to sound, by the fast Griffin-Lim algorithm (Perraudin et al. 2013)."""

from functools import cache

import numpy as np
import torch
from torch import Tensor

from accentor.arrays import Floats
from accentor.dsp.mel import mel_filters
from accentor.units import RATE
from accentor.vtn.features import BANDS, HOP, WINDOW

ROUNDS, MOMENTUM, PEAK = 32, 0.99, 0.95


def vocode(log_mels: Tensor) -> Floats:
    """[frames, BANDS] -> [frames * HOP]"""
    log_mels = log_mels.float().cpu().clamp(max=20)
    magnitudes = (_unmel() @ (torch.cat([log_mels, log_mels[-1:]]).T / 2).exp()).clamp(min=0)
    window, chance = torch.hann_window(WINDOW), torch.Generator().manual_seed(0)
    spectrum = torch.polar(magnitudes, 2 * np.pi * torch.rand(magnitudes.shape, generator=chance))
    last = torch.zeros_like(spectrum)
    for _ in range(ROUNDS):
        samples = torch.istft(spectrum, WINDOW, HOP, window=window)
        again = torch.stft(
            samples, WINDOW, HOP, window=window, pad_mode="constant", return_complex=True
        )
        spectrum, last = magnitudes * (again + MOMENTUM * (again - last)).sgn(), again
    samples = torch.istft(spectrum, WINDOW, HOP, window=window)
    return np.asarray(samples * (PEAK / samples.abs().max().clamp(min=PEAK)))


@cache
def _unmel() -> Tensor:
    """[bins, BANDS]: from the bands' root powers to magnitudes."""
    filters = mel_filters(RATE, BANDS, WINDOW)
    areas = filters.sum(axis=1)
    return torch.from_numpy(np.linalg.pinv(filters / areas[:, None], 1e-3) / np.sqrt(areas))
