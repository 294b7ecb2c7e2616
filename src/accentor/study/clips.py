"""The sound that listeners get: one format, rate and level, with no tags and a random name."""

import secrets
from pathlib import Path

import numpy as np
from scipy.signal import resample_poly

from accentor.arrays import Floats
from accentor.audio import encode_audio
from accentor.dsp.level import frame_power
from accentor.files import write_file
from accentor.units import RATE, Hertz

SPEECH_RMS = 10 ** (-26 / 20)
LEVEL_SAMPLES = RATE // 20
PAUSE_POWER = 0.1  # of the mean; softer frames do not count toward the level


def new_code() -> str:
    """An id that tells nothing, and that no spreadsheet takes for a number."""
    return "".join(secrets.choice("bcdfghjkmnpqrstvwxz") for _ in range(10))


def write_clip(folder: Path, samples: Floats, rate: Hertz = RATE) -> str:
    name = f"{secrets.token_hex(12)}.flac"
    write_file(
        folder / name, encode_audio(levelled(resample_poly(samples, RATE, rate)), RATE, ".flac")
    )
    return name


def levelled(samples: Floats) -> Floats:
    power = frame_power(np.pad(samples, (0, LEVEL_SAMPLES)), LEVEL_SAMPLES)
    speech = power[power >= PAUSE_POWER * power.mean()].mean()
    return np.asarray((samples * (SPEECH_RMS / np.sqrt(speech + 1e-20))).clip(-1, 1), np.float32)
