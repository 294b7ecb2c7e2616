"""Whole processes, as a user runs them."""

import json
import subprocess
import sys

import numpy as np
import pytest
from huggingface_hub import hf_hub_download
from processes import run
from sounds import STORY, median_pitch, silence, spoken, words_of, write

import accentor
from accentor.audio import read_header
from accentor.listen import letters, whisper

SENTENCE = "She reads the paper every morning."


def convert(*arguments, **options):
    return run("convert", "--voice", "anonymous", *arguments, **options)


def test_demo(tmp_path):
    result = run("demo", cwd=tmp_path)
    assert result.returncode == 0
    assert "synthesiser" in result.stdout
    assert (
        "wonderful evening"
        in json.loads((tmp_path / "accentor-demo/converted.json").read_text())["text"]
    )
    for name in ("accented-synthetic.wav", "converted.wav"):
        assert name in result.stdout
        assert "Synthetic" in read_header(tmp_path / "accentor-demo" / name).tags["comment"]


def test_a_batch_goes_on_past_bad_files_and_leaks_nothing(tmp_path, converter):
    write(
        tmp_path / "in/考生 1.flac",
        spoken(SENTENCE),
        muxer="flac",
        codec="flac",
        tags={"artist": "Jane Roe"},
    )
    write(tmp_path / "in/silent.wav", silence(2))
    (tmp_path / "in/empty.mp3").touch()
    result = convert("in", "-o", "out", cwd=tmp_path, HF_HUB_OFFLINE="1")
    assert result.returncode == 1
    assert [line.split(": ", 2)[2] for line in result.stderr.splitlines()] == [
        "the file is empty",
        "no speech found",
    ]
    assert "1 converted, 0 to review, 2 failed" in result.stdout
    summary, *outputs = sorted((tmp_path / "out").iterdir())
    assert summary.read_text("utf-8-sig").splitlines()[1:] == [
        "failed,empty.wav,the file is empty",
        "failed,silent.wav,no speech found",
        "done,考生 1.wav,",
    ]
    assert [path.name for path in outputs] == ["考生 1.json", "考生 1.wav"]
    assert not any(
        secret.encode() in path.read_bytes() for path in outputs for secret in ("Jane", "考生")
    )
    assert set(json.loads(outputs[0].read_text())["words"][0]) == {
        "text",
        "start",
        "end",
        "uncertain",
    }
    assert converter.listen(accentor.read_recording(outputs[1])).text == SENTENCE


def test_only_the_named_channel_is_converted(tmp_path):
    question, answer = spoken("What does your mother do?", "john"), spoken(SENTENCE)
    examiner, candidate = np.r_[question, 0 * answer], np.r_[0 * question, answer]
    write(tmp_path / "a.wav", [examiner + 0.1 * candidate, candidate + 0.1 * examiner])
    assert convert("a.wav", "-o", "b.wav", "--channel", "2", cwd=tmp_path).returncode == 0
    assert json.loads((tmp_path / "b.json").read_text())["text"] == SENTENCE


def test_a_wrong_text_is_reported_and_nothing_is_written(tmp_path):
    write(tmp_path / "a.wav", spoken(SENTENCE))
    result = convert(
        "a.wav", "-o", "b.wav", "--text", "The train leaves at noon, so hurry.", cwd=tmp_path
    )
    assert result.returncode == 1
    assert "a.wav: the text given is not what this recording says" in result.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["a.wav"]


@pytest.mark.parametrize(
    "arguments",
    [
        ["a.wav", "-o", "b.wav", "--voice", "anonymus"],
        ["a.wav", "b.wav", "-o", "c.wav", "--voice", "anonymous"],
        ["a.wav", "-o", "b.wav", "--voice", "anonymous", "--channel", "0"],
    ],
)
def test_wrong_usage_exits_with_2(tmp_path, arguments):
    assert run("convert", *arguments, cwd=tmp_path).returncode == 2


def test_models_come_from_a_named_folder(tmp_path):
    write(tmp_path / "a.wav", spoken(SENTENCE))
    voice = "en/en_US/bryce/medium/en_US-bryce-medium.onnx"
    models = {
        "openai/whisper-tiny": whisper.FILES,  # multilingual, unlike the default
        letters.NAME: letters.FILES,
        "rhasspy/piper-voices": (voice, f"{voice}.json"),
    }
    arguments = [
        "a.wav",
        "-o",
        "b.wav",
        "--models",
        "models",
        "--recognizer",
        "openai/whisper-tiny",
    ]
    isolated = {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": "none", "ACCENTOR_CACHE": "cache"}
    missing = convert(*arguments, cwd=tmp_path, **isolated)
    assert missing.returncode == 1
    assert "this model file is missing" in missing.stderr

    for name, files in models.items():
        for file in files:
            link = tmp_path / "models" / name / file
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(hf_hub_download(name, file))
    assert convert(*arguments, cwd=tmp_path, **isolated).returncode == 0
    assert SENTENCE.lower()[:-1] in json.loads((tmp_path / "b.json").read_text())["text"].lower()


def test_a_model_that_cannot_be_fetched_is_named(tmp_path):
    write(tmp_path / "a.wav", spoken(SENTENCE))
    result = convert(
        "a.wav", "-o", "b.wav", "--recognizer", "no/such", cwd=tmp_path, HF_HUB_OFFLINE="1"
    )
    assert result.returncode == 1
    assert "error: no/such: not a folder, and cannot be downloaded" in result.stderr


def test_a_forgotten_voice_option_does_not_unmask_anonymous_outputs(tmp_path):
    write(tmp_path / "a.wav", spoken(SENTENCE))
    assert convert("a.wav", "-o", "b.wav", cwd=tmp_path).returncode == 0
    before = (tmp_path / "b.wav").read_bytes()
    result = run("convert", "a.wav", "-o", "b.wav", cwd=tmp_path)
    assert result.returncode == 2
    assert "b.wav is anonymous" in result.stderr
    assert (tmp_path / "b.wav").read_bytes() == before


def test_enroll_then_convert(tmp_path):
    write(tmp_path / "me/short.wav", spoken(SENTENCE, "john"))
    result = run("enroll", "me", "-o", "me.voice", cwd=tmp_path)
    assert result.returncode == 1
    assert "short.wav: too little English speech" in result.stderr
    assert not (tmp_path / "me.voice").exists()

    write(tmp_path / "me/story.wav", spoken(STORY, "john"))
    assert run("enroll", "me", "-o", "me.voice", cwd=tmp_path).returncode == 0
    assert (tmp_path / "me.voice").stat().st_size < 200_000
    write(tmp_path / "a.wav", spoken(SENTENCE))  # a woman, so the man's voice must be the file's
    assert (
        run("convert", "a.wav", "-o", "b.wav", "--voice", "me.voice", cwd=tmp_path).returncode == 0
    )
    output = accentor.read_recording(tmp_path / "b.wav").samples
    assert median_pitch(output) == pytest.approx(median_pitch(spoken(STORY, "john")), rel=0.08)


def test_help_imports_no_inference_library():
    code = "import sys, accentor.cli; sys.exit(bool({'numpy', 'onnxruntime'} & set(sys.modules)))"
    assert subprocess.call([sys.executable, "-c", code]) == 0


def test_the_one_line_api(tmp_path):
    conversion = accentor.convert(write(tmp_path / "a.wav", spoken(SENTENCE)), voice="anonymous")
    conversion.save(tmp_path / "b.wav")
    assert words_of(conversion.script) == "she reads the paper every morning"
    assert accentor.read_recording(tmp_path / "b.wav").duration == pytest.approx(
        conversion.script.duration, abs=0.01
    )
