"""The choices that a conversion takes. Light to import, so that `--help` is instant."""

from enum import StrEnum
from typing import TypeVar

from accentor.errors import UsageError

Choice = TypeVar("Choice", bound=StrEnum)

DEFAULT_RECOGNIZER = "openai/whisper-small.en"


class Voice(StrEnum):
    KEEP = "keep"
    ANONYMOUS = "anonymous"


class Accent(StrEnum):
    US = "us"
    GB = "gb"


class Timing(StrEnum):
    KEEP = "keep"
    NATIVE = "native"


class Device(StrEnum):
    AUTO = "auto"
    CPU = "cpu"
    CUDA = "cuda"


class Preset(StrEnum):
    ABX = "abx"
    SIMILARITY = "similarity"
    RATING = "rating"
    PREFERENCE = "preference"
    EXAM = "exam"


class Pairing(StrEnum):
    ACOUSTIC = "acoustic"
    PHONETIC = "phonetic"
    DTW = "dtw"


DEFAULT_PAIRING = Pairing.PHONETIC


class Size(StrEnum):
    SMALL = "small"
    BASE = "base"


class Language(StrEnum):
    ENGLISH = "en"
    CANTONESE = "yue"
    MANDARIN = "cmn"


class SplitBy(StrEnum):
    SENTENCE = "sentence"
    SPEAKER = "speaker"


def parse(kind: type[Choice], value: str) -> Choice:
    try:
        return kind(value.lower())
    except ValueError:
        name = kind.__name__.lower()
        raise UsageError(f"{name} must be {' or '.join(kind)}, not {value!r}") from None
