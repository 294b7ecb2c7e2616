"""Convolution with few multiplications, as three matrices."""

import numpy as np

from accentor.arrays import Floats


def fast_correlation(tile: int, taps: int) -> tuple[Floats, Floats, Floats]:
    """Matrices with `merge @ ((split @ x) * (spread @ w)) == np.correlate(x, w)`.

    `x` has `tile` samples, an even number, and `w` has `taps`. They are the real Fourier
    transform with Gauss's three products for each complex one: 1.5 products for each sample.
    """
    signal = np.fft.rfft(np.eye(tile), axis=0)
    kernel = signal[:, :taps].conj()
    unit = np.eye(len(signal))
    real, imaginary = (np.fft.irfft(part * unit)[:, : tile - taps + 1] for part in (1, 1j))
    a, b, c, d = (part[1:-1] for part in (signal.real, signal.imag, kernel.real, kernel.imag))
    ends = [0, -1]  # these two bins are real
    split = np.vstack([signal.real[ends], a + b, a, b])
    spread = np.vstack([kernel.real[ends], c, d - c, c + d])
    merge = np.vstack([real[ends], (real + imaginary)[1:-1], imaginary[1:-1], -real[1:-1]]).T
    return split.astype(np.float32), spread.astype(np.float32), merge.astype(np.float32)
