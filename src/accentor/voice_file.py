"""A voice profile on disk: a safetensors file that only its owner may read."""

import os
from dataclasses import astuple
from pathlib import Path

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from accentor.arrays import Floats
from accentor.errors import OutputError, UsageError, VoiceError
from accentor.files import write_file
from accentor.options import Voice
from accentor.profile import Colour, Manner, VoiceProfile

FORMAT, VERSION = "accentor-voice", 1
MAX_MEGABYTES = 5
# -1 is the number of keys.
_SHAPES = {"manner": (3,), "timbre": (128,), "steady": (56,), "keys": (-1, 10), "changes": (-1, 56)}
_MANNER_LIMITS = (50, 0, 0.5), (700, 4, 2)


def save_voice(profile: VoiceProfile, path: Path | str) -> None:
    path, colour = Path(path), profile.colour
    check_replaceable(path)
    arrays = astuple(profile.manner), profile.timbre, colour.steady, colour.keys, colour.changes
    tensors = {n: np.ascontiguousarray(a, np.float32) for n, a in zip(_SHAPES, arrays, strict=True)}
    write_file(path, save(tensors, {"format": FORMAT, "version": str(VERSION)}), private=True)


def load_voice(path: Path | str) -> VoiceProfile:
    tensors = _read(Path(path))
    keys = tensors["keys"].size // _SHAPES["keys"][1] if "keys" in tensors else 0
    shapes = {name: tuple(keys if n < 0 else n for n in shape) for name, shape in _SHAPES.items()}
    if (
        {name: tensor.shape for name, tensor in tensors.items()} != shapes
        or not all(np.isfinite(tensor).all() for tensor in tensors.values())
        or (np.clip(tensors["manner"], *_MANNER_LIMITS) != tensors["manner"]).any()
    ):
        raise VoiceError(path, "the voice is damaged; enroll again")
    manner, timbre, *colour = (tensors[name].astype(np.float32) for name in _SHAPES)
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


def check_replaceable(path: Path) -> None:
    """Only a voice may be replaced by a voice."""
    if os.path.lexists(path):
        try:
            _read(path)
        except VoiceError as error:
            raise OutputError(path, f"will not be replaced: {error.cause}") from error


def _read(path: Path) -> dict[str, Floats]:
    foreign = VoiceError(path, "not a whole voice file, as `accentor enroll` makes them")
    try:
        if path.stat().st_size > MAX_MEGABYTES * 1e6 or not path.is_file():
            raise foreign
        with safe_open(path, "numpy") as file:
            tags = file.metadata() or {}
            if tags.get("format") != FORMAT:
                raise foreign
            if tags.get("version") != str(VERSION):
                raise VoiceError(path, "made by a newer Accentor; upgrade to use it")
            return {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
    except (SafetensorError, TypeError) as error:
        raise foreign from error
    except OSError as error:
        raise VoiceError(path, f"cannot be read ({error.strerror or error})") from error
