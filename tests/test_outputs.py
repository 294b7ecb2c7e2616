"""Nothing that a user recorded or typed is lost."""

import errno
import json
import shutil
from pathlib import Path

import pytest
from sounds import spoken, tone, write

import accentor
from accentor import Conversion, Script, Word, conversion
from accentor.audio import FORMATS, read_header
from accentor.errors import OutputError
from accentor.sidecar import Correction, is_anonymous, read_correction

BEEP = Conversion(tone(1, rate=22_050), 22_050, Script((Word("Hi", 0, 1),), 1))


def run(converter, inputs, out, **options):
    jobs = accentor.plan_batch(inputs, out).jobs
    return [outcome.result for outcome in accentor.run_batch(jobs, converter, **options)]


@pytest.mark.parametrize("suffix", FORMATS)
def test_every_output_format_is_tagged_and_can_be_redone(tmp_path, suffix):
    path = tmp_path / f"a{suffix}"
    BEEP.save(path)
    BEEP.save(path)
    assert "Synthetic speech" in read_header(path).tags["comment"]
    assert accentor.read_recording(path).duration == pytest.approx(1, abs=0.1)


def test_a_full_disk_leaves_the_old_output(tmp_path, monkeypatch):
    def fail(file, *_):
        file.write_bytes(b"half")
        raise OSError(errno.ENOSPC, "No space left on device")

    BEEP.save(tmp_path / "a.wav")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    monkeypatch.setattr(conversion, "write_audio", fail)
    with pytest.raises(OutputError, match=r"a\.wav: .*No space"):
        BEEP.save(tmp_path / "a.wav")
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_recording_or_a_foreign_json_is_never_replaced(tmp_path):
    write(tmp_path / "a.wav", tone(1))
    (tmp_path / "b.json").write_text('{"score": 7}')
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    for name in ("a.wav", "b.wav"):
        with pytest.raises(OutputError):
            BEEP.save(tmp_path / name)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_an_input_is_never_replaced_even_through_a_link(tmp_path, converter):
    BEEP.save(tmp_path / "in/a.wav")
    (tmp_path / "link").symlink_to(tmp_path / "in")
    (error,) = run(converter, [tmp_path / "in"], tmp_path / "link")
    assert "would replace an input" in str(error)


@pytest.mark.parametrize("field", ["text", "words"])
def test_a_correction_is_spoken_and_then_kept(tmp_path, converter, field):
    source, out = tmp_path / "in", tmp_path / "out"
    for name in ("a.wav", "b.wav"):
        write(source / name, spoken("I saw a sheep today."))
    run(converter, [source], out)
    document = json.loads((out / "a.json").read_text())
    place = document if field == "text" else document["words"][3]
    place["text"] = place["text"].replace("sheep", "ship")
    (out / "a.json").write_text(json.dumps(document))

    assert [s.text for s in run(converter, [source], out, only_corrected=True)] == [
        "I saw a ship today."
    ]
    assert run(converter, [source], out, only_corrected=True) == []
    assert [s.words[3].text for s in run(converter, [source], out, workers=2)] == ["ship", "sheep"]

    write(source / "a.wav", spoken("I saw a sheep yesterday."))
    assert "a correction for another recording" in str(run(converter, [source], out)[0])


def test_a_sidecar_of_format_version_1_opens(tmp_path):
    shutil.copy(Path(__file__).with_name("sidecar_v1.json"), tmp_path / "a.json")
    assert read_correction(tmp_path / "a.json") == Correction("Hi there.", 1.0, spoken=False)
    assert is_anonymous(tmp_path / "a.json")
