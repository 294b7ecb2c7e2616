"""The real recognisers, on speech whose words and times are known."""

from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein
from sounds import noise, recording, silence, spoken, tone, words_of

import accentor
from accentor.corpus import read_manifest
from accentor.dsp.level import decibels, frame_power
from accentor.dsp.pieces import MAX_CHUNK, chunks
from accentor.dsp.runs import runs
from accentor.errors import NoSpeechError, TextError
from accentor.listen.tokens import tokenise
from accentor.listen.whisper import Guess, Whisper
from accentor.units import RATE

STATION = "We were waiting for the bus near the station."
LINES = [
    "the weather is very cold in the winter",
    "my brother works in a large hospital",
    "she reads the paper every morning",
    "they have a small store on the corner",
]


@pytest.mark.parametrize(
    "said",
    [
        "we, we was waiting for the bus",
        "my mother have two sister and she work in a bank",
        "i went to my to my office",
        "it cost forty two dollar",
        "i was born in nineteen ninety five",
        "the code is one nine nine five",
        "doctor brown lives on green street",
        "yes",
    ],
)
def test_words_are_kept_as_they_were_said(converter, said):
    assert words_of(converter.listen(recording(spoken(said + ".")))) == said.replace(",", "")


def test_a_drawn_out_vowel_between_words_is_a_filler(converter):
    formants = [(640, 1.0), (1200, 0.5), (2400, 0.1)]
    vowel = sum(
        tone(0.7, hertz) * sum(gain / (1 + ((hertz - at) / 90) ** 2) for at, gain in formants)
        for hertz in range(190, 3500, 190)
    )
    parts = spoken("I would like,"), silence(0.4), 0.3 * vowel, silence(0.4), spoken("some tea.")
    assert words_of(converter.listen(recording(*parts))) in (
        "i would like uh some tea",
        "i would like um some tea",
    )


def test_a_filler_survives(converter):
    parts = (
        spoken("I would like,"),
        silence(0.3),
        spoken("um,"),
        silence(0.3),
        spoken("a cup of tea."),
    )
    assert words_of(converter.listen(recording(*parts))) == "i would like um a cup of tea"


@pytest.mark.parametrize(
    "samples",
    [
        silence(3),
        noise(3),
        noise(3, 1e-4),
        tone(3),
        tone(3, 50) + noise(3, 0.01),
        np.r_[silence(1), tone(0.5), silence(1)],
        noise(0.01),
    ],
    ids=["silence", "noise", "hiss", "tone", "hum", "beep", "click"],
)
def test_nothing_is_invented(converter, samples):
    with pytest.raises(NoSpeechError, match=r"test\.wav"):
        converter.listen(recording(samples))


def test_nothing_is_invented_on_music(converter):
    notes = np.random.default_rng(0).choice([196, 220, 247, 262, 294, 330, 392], 24)
    decay = np.exp(-np.arange(RATE // 4) / 2000).astype(np.float32)
    tune = [decay * sum(tone(0.25, note * k) / k for k in range(1, 9)) for note in notes]
    with pytest.raises(NoSpeechError):
        converter.listen(recording(*tune))


def test_nothing_is_invented_around_speech(converter):
    samples = np.r_[silence(6), tone(0.5, 800), silence(0.4), spoken(STATION), silence(20)]
    script = converter.listen(recording(samples + noise(len(samples) / RATE, 0.003)))
    assert script.text == STATION
    assert not script.needs_review


@pytest.mark.parametrize("gain", [0.001, 30])
def test_quiet_and_clipped_speech_is_heard(converter, gain):
    assert converter.listen(recording(np.clip(gain * spoken(STATION), -1, 1))).text == STATION


@pytest.mark.parametrize("with_text", [False, True])
def test_a_long_recording_loses_nothing_and_does_not_drift(converter, with_text):
    lines = LINES * 7
    parts = [
        np.r_[spoken(line + "."), silence(4 if i == 3 else 0.2)] for i, line in enumerate(lines)
    ]
    script = converter.listen(recording(*parts), ". ".join(lines) if with_text else None)
    assert words_of(script) == " ".join(lines)
    first_words = np.cumsum([0, *(len(line.split()) for line in lines[:-1])])
    starts = np.cumsum([0, *map(len, parts[:-1])]) / RATE
    assert [script.words[i].start for i in first_words] == pytest.approx(starts, abs=0.15)


def test_nothing_is_lost_or_doubled_at_a_seam_in_speech_with_no_pauses(converter):
    said = " and ".join(LINES * 4)
    samples = spoken(said)
    levels = decibels(frame_power(samples, 320))
    quiet = [(a, b) for a, b in runs(levels < levels.max() - 35) if b - a > 4]
    for first, last in reversed(quiet):  # no longer than a stop's closure
        samples = np.delete(samples, slice(320 * (first + 2), 320 * (last - 2)))
    assert len(samples) > 2 * 16 * RATE  # Whisper's longest piece
    script = converter.listen(recording(samples))
    assert words_of(script) == said
    assert max(after.start - word.end for word, after in pairwise(script.words)) < 0.15


@pytest.mark.parametrize("kept", [slice(0, 15), slice(15, None), slice(7, 8)])
def test_a_clause_that_whisper_skips_is_heard_again(converter, monkeypatch, kept):
    said, transcribe = " ".join(LINES[:3]), Whisper.transcribe

    def skip_once(*_):
        monkeypatch.setattr(Whisper, "transcribe", transcribe)
        return [Guess(" ".join(said.split()[kept]), -1)]

    monkeypatch.setattr(Whisper, "transcribe", skip_once)
    assert words_of(converter.listen(recording(*(spoken(f"{x}.") for x in LINES[:3])))) == said


def test_a_given_text_is_spoken_as_given(converter):
    script = converter.listen(
        recording(spoken("I paid nineteen ninety five for the sheep.")), "I paid 1995 for the ship."
    )
    assert script.text == "I paid nineteen ninety five for the ship."
    assert not script.needs_review


@pytest.mark.parametrize("text", [LINES[1], "Hello", STATION * 99, "...", "你好"])
def test_a_text_of_something_else_is_refused(converter, text):
    with pytest.raises(TextError, match=r"test\.wav: the text given"):
        converter.listen(recording(spoken(STATION)), text)


@pytest.mark.parametrize("text", [STATION, f"{STATION} {LINES[0]} {LINES[1]}"])
def test_a_text_that_fits_in_part_is_held_for_review(converter, text):
    assert converter.listen(
        recording(spoken(STATION), spoken(LINES[0]), silence(2)), text
    ).needs_review


@given(st.integers(1, 5000), st.integers(0, 9))
def test_chunks_cover_every_frame_once(frames, seed):
    spans = list(chunks(np.random.default_rng(seed).normal(size=frames).astype(np.float32)))
    assert [frame for first, last in spans for frame in range(first, last)] == list(range(frames))
    assert all(0 < last - first <= MAX_CHUNK for first, last in spans)


def test_real_accented_speech_is_heard(converter, speech):
    entry = read_manifest(speech / "paragraphs/manifest.tsv")[1]
    script = converter.listen(accentor.read_recording(entry.path))
    said = [token.key for token in tokenise(entry.text)]
    assert Levenshtein.distance(said, words_of(script).split()) <= 0.1 * len(said)


def test_a_real_repetition_survives_and_breath_is_no_filler(converter, speech):
    samples = accentor.read_recording(speech / "spontaneous/meeting.flac").samples
    heard = words_of(converter.listen(recording(samples[5 * RATE : 10 * RATE])))
    assert "having is so we had" in heard
    assert heard.count("we had") == 2


def test_childrens_own_texts_are_never_refused(converter, speech):
    for entry in read_manifest(speech / "speechocean762/children.tsv")[::3]:
        script = converter.listen(accentor.read_recording(entry.path), entry.text)
        assert words_of(script) == entry.text.lower()


def test_another_language_is_not_passed_off_as_english(converter, speech):
    names = ["wo3", "shi4", "zhong1", "guo2", "ren2", "wo3", "hen3", "xi3", "huan1", "ni3"]
    parts = [
        accentor.read_recording(speech / f"mandarin/pinyin-mp3/{name}.opus").samples
        for name in names
    ]
    try:
        script = converter.listen(recording(*parts))
    except NoSpeechError as error:
        assert "no English words" in str(error)
    else:
        assert script.needs_review
        assert "chinese" not in words_of(script)
