"""Accentor converts accented English to a native accent."""

from importlib import import_module
from typing import TYPE_CHECKING

from accentor.errors import AccentorError
from accentor.options import Accent, Device, Timing, Voice
from accentor.script import Script, Word

if TYPE_CHECKING:
    from accentor.api import convert, enroll
    from accentor.audio import Recording, read_recording
    from accentor.batch import run_batch
    from accentor.builtin import BuiltinConverter
    from accentor.conversion import Conversion, Converter
    from accentor.plan import plan_batch
    from accentor.profile import VoiceProfile
    from accentor.voice_file import load_voice, save_voice

__all__ = [
    "Accent",
    "AccentorError",
    "BuiltinConverter",
    "Conversion",
    "Converter",
    "Device",
    "Recording",
    "Script",
    "Timing",
    "Voice",
    "VoiceProfile",
    "Word",
    "convert",
    "enroll",
    "load_voice",
    "plan_batch",
    "read_recording",
    "run_batch",
    "save_voice",
]

# Imported on first use: the inference libraries would slow every `accentor --help`.
_MODULES = {
    "convert": "api",
    "enroll": "api",
    "VoiceProfile": "profile",
    "load_voice": "voice_file",
    "save_voice": "voice_file",
    "Recording": "audio",
    "read_recording": "audio",
    "run_batch": "batch",
    "BuiltinConverter": "builtin",
    "Conversion": "conversion",
    "Converter": "conversion",
    "plan_batch": "plan",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module 'accentor' has no attribute {name!r}")
        return getattr(import_module(f"accentor.{_MODULES[name]}"), name)
