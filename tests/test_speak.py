"""The real voices, heard back by the real recognisers."""

import numpy as np
import pytest
from huggingface_hub import hf_hub_download
from hypothesis import given
from hypothesis import strategies as st
from onnxruntime import InferenceSession
from sounds import as_recording, recording, silence, spoken, words_of

from accentor import Accent, Script, Word
from accentor.models import ModelStore
from accentor.speak import piper
from accentor.speak.anonymous import lay_out
from accentor.speak.phonemes import pronounce
from accentor.speak.piper import FRAME_SECONDS, tokens_of
from accentor.speak.timing import AUDIBLE_PAUSE, SLACK, keep_timing, pause_marks


@pytest.fixture(scope="module")
def hesitant(converter):
    parts = silence(1), spoken("My brother works"), silence(1.5), spoken("in a large hospital.")
    return converter.listen(recording(*parts, silence(0.5)))


@pytest.mark.parametrize("accent", ["us", "gb"])
def test_kept_timing_puts_words_and_pauses_where_they_were(
    converter, converter_for, hesitant, accent
):
    conversion = converter_for(accent=accent).speak(hesitant)
    again = converter.listen(as_recording(conversion))
    assert words_of(again) == "my brother works in a large hospital"
    assert again.duration == pytest.approx(hesitant.duration, abs=0.001)
    for word, source in zip(again.words, hesitant.words, strict=True):
        assert (word.start, word.end) == pytest.approx((source.start, source.end), abs=0.15)


def test_native_timing_drops_the_hesitation(converter, converter_for, hesitant):
    again = converter.listen(as_recording(converter_for(timing="native").speak(hesitant)))
    assert words_of(again) == "my brother works in a large hospital"
    assert again.words[3].start - again.words[2].end < 0.3


def test_the_output_depends_on_nothing_but_the_script(converter, hesitant):
    copy = Script(tuple(Word(w.text, w.start, w.end) for w in hesitant.words), hesitant.duration)
    samples = converter.speak(hesitant).samples
    assert np.array_equal(samples, converter.speak(copy).samples)
    assert not samples[:11_000].any()


@pytest.mark.parametrize(
    ("word", "american", "british"),
    [
        ("car", "kˈɑːɹ", "kˈɑː"),
        ("bath", "bˈaθ", "bˈɑːθ"),
        ("water", "wˈɒtəɹ", "wˈɔːtə"),
        ("father", "fˈɒðəɹ", "fˈɑːðə"),
        ("can't", "kˈant", "kˈɑːnt"),
        ("tomato", "təmˈeɪtəʊ", "təmˈɑːtəʊ"),
    ],
)
def test_the_accents_differ_where_they_should(word, american, british):
    assert pronounce([word], Accent.US) + pronounce([word], Accent.GB) == [american, british]


def test_fragments_letters_and_fillers_are_pronounced():
    sounds = pronounce(["wa-", "waiting", "um,", "of", "the", "UK."], Accent.US)
    assert sounds[:3] == ["w", "wˈeɪtɪŋ", "ˈʌm"]
    assert len(sounds) == 6
    assert sounds[5].replace("ˌ", "").replace("ˈ", "") == "juːkeɪ"


@given(
    st.lists(
        st.tuples(st.floats(0.02, 1.5), st.sampled_from([0, 0.1, 0.2, 0.31, 4])),
        min_size=1,
        max_size=9,
    )
)
def test_every_word_starts_on_time(lengths_and_gaps):
    words, time = [], 0.0
    for length, gap in lengths_and_gaps:
        words.append(Word("cat", time, time + length))
        time += length + gap
    layout = lay_out(["kˈat"] * len(words), pause_marks(words))
    native = (
        np.random.default_rng(0).integers(1, 7, len(tokens_of(layout.symbols))).astype(np.float32)
    )
    frames, pieces = keep_timing(words, layout, native, FRAME_SECONDS)
    assert len(frames) == len(native)
    assert frames.min() >= 0
    for word, (first, last) in zip(words, layout.bounds, strict=True):
        frame = frames[:first].sum()
        piece = [piece for piece in pieces if piece.first_frame <= frame][-1]
        start = piece.time + (frame - piece.first_frame) * FRAME_SECONDS
        end = start + frames[first:last].sum() * FRAME_SECONDS
        assert start == pytest.approx(word.start, abs=SLACK + FRAME_SECONDS)
        assert end == pytest.approx(word.end, abs=SLACK + AUDIBLE_PAUSE + FRAME_SECONDS)


@pytest.mark.parametrize("threads", [1, 2, 3])
def test_the_rewritten_voice_sounds_as_the_published_one(threads, monkeypatch):
    monkeypatch.setattr(piper, "NOISE_SCALE", 0)
    voice, symbols = piper.Piper("en_US-bryce-medium", ModelStore(), threads), "ɡʊd mˈɔːnɪŋ " * 5
    sounds = voice.encode(symbols)
    assert sounds.frames.sum() > 3 * piper.MIN_PIECE
    ids = [voice._ids[t][0] for symbol in "^" + symbols for t in (symbol, "_")] + voice._ids["$"]
    file = "en/en_US/bryce/medium/en_US-bryce-medium.onnx"
    (wanted,) = InferenceSession(hf_hub_download("rhasspy/piper-voices", file)).run(
        None, {"input": [ids], "input_lengths": [len(ids)], "scales": [0, 1, 0]}
    )
    assert np.abs(voice.render(sounds, sounds.frames.astype(int)) - wanted.ravel()).max() < 1e-4
