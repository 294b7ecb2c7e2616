import os
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import save_file

from accentor import load_voice, save_voice
from accentor.errors import OutputError, VoiceError
from accentor.profile import Manner

VERSION_1 = Path(__file__).with_name("synthetic_v1.voice")  # of Piper's "john", not of a recording


def test_a_voice_of_format_version_1_opens_whole(tmp_path):
    voice = load_voice(VERSION_1)
    assert 100 < voice.manner.pitch < 125
    save_voice(voice, tmp_path / "again.voice")
    again = load_voice(tmp_path / "again.voice")
    assert again.manner == voice.manner
    assert np.array_equal(again.timbre, voice.timbre)
    assert np.array_equal(again.colour.changes, voice.colour.changes)


@pytest.mark.skipif(os.name == "nt", reason="Windows has no mode bits")
def test_only_the_owner_can_read_it_even_when_it_replaces_another(tmp_path):
    path = tmp_path / "me.voice"
    path.write_bytes(VERSION_1.read_bytes())
    path.chmod(0o644)
    save_voice(load_voice(VERSION_1), path)
    assert path.stat().st_mode & 0o777 == 0o600


def test_no_other_file_is_replaced(tmp_path):
    (tmp_path / "talk.wav").write_bytes(b"RIFF")
    with pytest.raises(OutputError, match="will not be replaced"):
        save_voice(load_voice(VERSION_1), tmp_path / "talk.wav")
    assert (tmp_path / "talk.wav").read_bytes() == b"RIFF"


@pytest.mark.parametrize("length", [0, 7, 100, -1])
def test_a_cut_file_is_refused(tmp_path, length):
    (tmp_path / "a.voice").write_bytes(VERSION_1.read_bytes()[:length])
    with pytest.raises(VoiceError, match=r"a\.voice: not a whole voice file"):
        load_voice(tmp_path / "a.voice")


@pytest.mark.parametrize(("version", "cause"), [("2", "newer Accentor"), ("1", "damaged")])
def test_other_contents_are_refused(tmp_path, version, cause):
    tags = {"format": "accentor-voice", "version": version}
    save_file({"keys": np.zeros(3, np.float32)}, tmp_path / "a.voice", tags)
    with pytest.raises(VoiceError, match=cause):
        load_voice(tmp_path / "a.voice")


def test_impossible_numbers_are_refused(tmp_path):
    save_voice(replace(load_voice(VERSION_1), manner=Manner(120, 0.5, 1e6)), tmp_path / "a.voice")
    with pytest.raises(VoiceError, match="damaged"):
        load_voice(tmp_path / "a.voice")
