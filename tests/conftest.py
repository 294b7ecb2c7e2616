from functools import lru_cache
from pathlib import Path

import pytest
from hypothesis import settings

import accentor

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

SPEECH = Path(__file__).resolve().parents[2] / "shared/speech"


@pytest.fixture(scope="session")
def converter():
    return accentor.BuiltinConverter(voice="anonymous")


@pytest.fixture(scope="session")
def converter_for():
    build = lru_cache(maxsize=2)(accentor.BuiltinConverter)  # each holds over a gigabyte
    return lambda voice="anonymous", **options: build(voice=voice, **options)


@pytest.fixture(scope="session")
def speech():
    if not SPEECH.is_dir():
        pytest.skip("needs the real speech in ../shared/speech")
    return SPEECH
