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
    from accentor.corpus import Entry, read_corpus
    from accentor.corpus.splits import split_corpus
    from accentor.evaluate.evaluation import evaluate_outputs
    from accentor.evaluate.report import save_evaluation
    from accentor.gmm.training import train_gmm
    from accentor.phones.adaptation import adapt_phones
    from accentor.phones.curve import learning_curve
    from accentor.phones.recognition import align_phones, recognize_phones
    from accentor.phones.scoring import score_phones
    from accentor.phones.training import train_phones
    from accentor.plan import plan_batch
    from accentor.profile import VoiceProfile
    from accentor.study.analysis import analyze_study
    from accentor.study.config import make_config, read_config
    from accentor.study.creation import create_study
    from accentor.study.export import export_study
    from accentor.study.findings import save_analysis
    from accentor.trained import load_converter
    from accentor.voice_file import load_voice, save_voice
    from accentor.vtn.training import train_vtn

__all__ = [
    "Accent",
    "AccentorError",
    "BuiltinConverter",
    "Conversion",
    "Converter",
    "Device",
    "Entry",
    "Recording",
    "Script",
    "Timing",
    "Voice",
    "VoiceProfile",
    "Word",
    "adapt_phones",
    "align_phones",
    "analyze_study",
    "convert",
    "create_study",
    "enroll",
    "evaluate_outputs",
    "export_study",
    "learning_curve",
    "load_converter",
    "load_voice",
    "make_config",
    "plan_batch",
    "read_config",
    "read_corpus",
    "read_recording",
    "recognize_phones",
    "run_batch",
    "save_analysis",
    "save_evaluation",
    "save_voice",
    "score_phones",
    "split_corpus",
    "train_gmm",
    "train_phones",
    "train_vtn",
]

# Imported on first use: the inference libraries would slow every `accentor --help`.
_MODULES = {
    "convert": "api",
    "enroll": "api",
    "Recording": "audio",
    "read_recording": "audio",
    "run_batch": "batch",
    "BuiltinConverter": "builtin",
    "Conversion": "conversion",
    "Converter": "conversion",
    "Entry": "corpus",
    "read_corpus": "corpus",
    "split_corpus": "corpus.splits",
    "evaluate_outputs": "evaluate.evaluation",
    "save_evaluation": "evaluate.report",
    "train_gmm": "gmm.training",
    "adapt_phones": "phones.adaptation",
    "learning_curve": "phones.curve",
    "align_phones": "phones.recognition",
    "recognize_phones": "phones.recognition",
    "score_phones": "phones.scoring",
    "train_phones": "phones.training",
    "plan_batch": "plan",
    "VoiceProfile": "profile",
    "analyze_study": "study.analysis",
    "make_config": "study.config",
    "read_config": "study.config",
    "create_study": "study.creation",
    "export_study": "study.export",
    "save_analysis": "study.findings",
    "load_converter": "trained",
    "load_voice": "voice_file",
    "save_voice": "voice_file",
    "train_vtn": "vtn.training",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module 'accentor' has no attribute {name!r}")
        return getattr(import_module(f"accentor.{_MODULES[name]}"), name)
