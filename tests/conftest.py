import shutil
from functools import lru_cache
from pathlib import Path

import numpy as np
import pytest
from hypothesis import settings
from playwright.sync_api import sync_playwright
from sounds import silence, spoken, write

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


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    """The system's Chromium, or else the one that `playwright install chromium` fetches.

    Its microphone hears a Korean speaker where the real speech is at hand, and else a synthesiser.
    """
    real = SPEECH / "l2-arctic/HKK/HKK_arctic_a0029.flac"
    said = "Their forces were already moving into the north country."
    samples = accentor.read_recording(real).samples if real.exists() else spoken(said, "john")
    heard = write(tmp_path_factory.mktemp("microphone") / "a.wav", np.r_[silence(0.5), samples])
    flags = [
        "--use-fake-device-for-media-stream",
        f"--use-file-for-fake-audio-capture={heard}%noloop",
    ]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)


@pytest.fixture
def page(browser):
    with browser.new_context() as context:
        page, faults = context.new_page(), []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda r: "//127.0.0.1:" in r.url or faults.append(r.url))
        yield page
        assert not [fault for fault in faults if not str(fault).startswith("data:")]


@pytest.fixture
def photograph(page, pytestconfig):
    """Saves the page in .pytest_cache/d/screenshots, for a person to look at."""
    folder = pytestconfig.cache.mkdir("screenshots")
    return lambda name: page.screenshot(path=folder / f"{name}.png", full_page=True)
