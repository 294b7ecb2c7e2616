"""An accented sentence for those who have no recording at hand."""

from pathlib import Path

from accentor.audio import encode_audio
from accentor.conversion import SYNTHETIC_TAGS, check_replaceable
from accentor.files import write_file
from accentor.models import ModelStore
from accentor.options import Accent
from accentor.speak.phonemes import pronounce
from accentor.speak.piper import RATE, Piper

SENTENCE = "Thank you for a wonderful evening, we had a very good time."
FIRST_LANGUAGE = "German"
_VOICE = "en_US-john-medium"
_SUBSTITUTIONS = str.maketrans({"θ": "s", "ð": "z", "w": "v"})
_SLOWER = 1.2


def write_accented_sentence(path: Path, models: Path | None = None) -> None:
    """Synthesise `SENTENCE` with the sound substitutions of a German speaker."""
    check_replaceable(path)
    words = [word.translate(_SUBSTITUTIONS) for word in pronounce(SENTENCE.split(), Accent.GB)]
    voice = Piper(_VOICE, ModelStore(models), threads=2)
    sounds = voice.encode(" ".join(words) + ".")
    samples = voice.render(sounds, (sounds.frames * _SLOWER).round().astype(int))
    tags = {**SYNTHETIC_TAGS, "title": f"A synthesiser imitating a {FIRST_LANGUAGE} accent"}
    write_file(path, encode_audio(samples, RATE, ".wav", tags))
