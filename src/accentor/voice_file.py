"""A voice profile on disk."""

import os
from dataclasses import astuple
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from accentor.errors import UsageError, VoiceError
from accentor.options import Voice
from accentor.profile import Colour, Manner, VoiceProfile
from accentor.tensor_file import Format, Shapes

FORMAT = Format("accentor-voice", 1, "voice", "enroll", VoiceError, max_megabytes=5)
_SHAPES: Shapes = {
    "manner": (3,),
    "timbre": (128,),
    "steady": (56,),
    "keys": ("keys", 10),
    "changes": ("keys", 56),
}
_MANNER_LIMITS = (50, 0, 0.5), (700, 4, 2)


def save_voice(profile: VoiceProfile, path: Path | str) -> None:
    FORMAT.save(Path(path), _tensors(profile))


def encode_voice(profile: VoiceProfile) -> bytes:
    return FORMAT.encode(_tensors(profile))


def _tensors(profile: VoiceProfile) -> dict[str, ArrayLike]:
    colour = profile.colour
    arrays = astuple(profile.manner), profile.timbre, colour.steady, colour.keys, colour.changes
    return dict(zip(_SHAPES, arrays, strict=True))


def load_voice(path: Path | str, content: bytes | None = None) -> VoiceProfile:
    """With `content`, the path only names it."""
    tensors, _ = FORMAT.load(Path(path), _SHAPES, content)
    manner, timbre, *colour = (tensors[name] for name in _SHAPES)
    if (np.clip(manner, *_MANNER_LIMITS) != manner).any():
        raise FORMAT.damaged(Path(path))
    return VoiceProfile(Manner(*manner.tolist()), timbre, Colour(*colour))


def choose_voice(voice: Voice | VoiceProfile | Path | str) -> Voice | VoiceProfile:
    """A named voice, or a profile. A misspelt name never falls back to either."""
    if isinstance(voice, VoiceProfile):
        return voice
    if isinstance(voice, str) and voice.lower() in list(Voice):
        return Voice(voice.lower())
    if not os.path.exists(voice):
        raise UsageError(f"voice must be keep, anonymous or a voice file; there is no file {voice}")
    return load_voice(voice)
