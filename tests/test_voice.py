"""Keeping a voice, with the real models."""

import numpy as np
import onnxruntime
import pytest
from huggingface_hub import hf_hub_download
from sounds import (
    STORY,
    as_recording,
    median_pitch,
    noise,
    recording,
    resample,
    silence,
    spoken,
    words_of,
)

from accentor import Accent, Script, Timing, Word, read_recording
from accentor.cores import Lanes
from accentor.dsp.envelope import BANDS, CEPSTRUM, envelope
from accentor.dsp.pitch import fill_unvoiced, track_pitch
from accentor.errors import UsageError
from accentor.models import ModelStore
from accentor.profile import Manner
from accentor.speak import kokoro
from accentor.speak.intonation import rises
from accentor.speak.phonemes import KOKORO, pronounce
from accentor.speak.reading import Reader
from accentor.units import RATE
from accentor.voice import timbre
from accentor.voice.passage import measure, typical
from accentor.voice.sketch import timbre_space

SENTENCE = "My brother works in a large hospital near the river."
MANNER = Manner(pitch=140, spread=0.5, pace=1)


@pytest.fixture(scope="module")
def reader():
    return Reader(kokoro.Kokoro(ModelStore(), threads=2), Accent.US, Timing.NATIVE, Lanes())


@pytest.fixture
def keeper(converter_for):
    return converter_for(voice="keep")


def untimed(text):
    return tuple(Word(word, 0, 0) for word in text.split())


def spectrum(samples):
    pitch = fill_unvoiced(track_pitch(samples, RATE, 200), 150)
    mean = typical([envelope(samples, RATE, 200, pitch)])
    return mean - mean.mean()


def test_the_rewritten_graph_sounds_as_the_published_one(reader):
    model = reader.kokoro
    sounds = model.encode("ɡˈʊd mˈɔɹnɪŋ.")
    frames = np.rint(sounds.frames).astype(int)
    ours = model.render(sounds, frames, *model.intone(sounds, frames), model.mean_timbre)
    published = onnxruntime.InferenceSession(
        hf_hub_download(kokoro.CHECKPOINT.name, kokoro.GRAPH_FILE)
    )
    style = np.r_[model.mean_timbre, model.prosody]
    inputs = {"input_ids": sounds.ids[None], "style": style[None], "speed": np.ones(1, np.float32)}
    # Rounding moves the phase of the pitch, so the samples agree only closely.
    assert np.corrcoef(ours, published.run(None, inputs)[0][0])[0, 1] > 0.98


def test_the_shipped_timbre_space_is_kokoros(reader):
    assert timbre_space().mean == pytest.approx(reader.kokoro.mean_timbre, abs=1e-3)


def test_the_timbre_solve_agrees_with_one_dense_system():
    random, count, kept = np.random.default_rng(0), 3, timbre.COEFFICIENTS
    gates, shifts = random.standard_normal((30, count)), random.standard_normal((count, BANDS, 5))
    differences, variances = 5 * random.standard_normal((30, BANDS)), random.uniform(2, 9, BANDS)
    by_place = np.einsum("sg,gba,bc->csa", gates, shifts, CEPSTRUM[:, :kept]).reshape(-1, 5)
    design = np.hstack([by_place, np.kron(np.eye(kept), gates)])
    steps_per_sample = timbre.STEPS_PER_SAMPLE + 30 / timbre.MAX_SAMPLES
    weighted = design.T / np.repeat(variances[:kept] * steps_per_sample, 30)
    prior = np.diag(np.r_[np.ones(5), 1 / timbre._rest_variances(count).ravel()])
    targets = (differences @ CEPSTRUM[:, :kept]).T.ravel()
    dense = np.linalg.solve(weighted @ design + prior, weighted @ targets)
    place, _ = timbre.solve(gates, differences, variances, shifts)
    assert place == pytest.approx(dense[:5], abs=1e-4)


def test_a_planted_timbre_is_found(reader, converter):
    space = timbre_space()
    planted = 0.8 * np.random.default_rng(1).standard_normal(len(space.axes), np.float32)
    take = reader.voice(
        reader.read(reader.phrase(untimed(SENTENCE)), MANNER), space.mean + planted @ space.axes
    )
    heard = recording(silence(0.3), resample(take.samples, kokoro.RATE, RATE), silence(0.3))
    words = converter.listen(heard, SENTENCE).words
    found = timbre.fit_timbre([measure(heard, words)], [reader.read(reader.phrase(words), MANNER)])
    assert np.corrcoef(found - space.mean, planted @ space.axes)[0, 1] > 0.5


def test_each_output_is_nearest_to_its_own_speaker(keeper):
    child = resample(spoken(SENTENCE, "ljspeech"), RATE, RATE / 1.25)
    sources = [spoken(SENTENCE, "john"), spoken(SENTENCE, "ljspeech"), child]
    for index, source in enumerate(sources):
        output = as_recording(keeper.convert(recording(source), SENTENCE))
        assert words_of(keeper.listen(output)) == SENTENCE.lower()[:-1]
        assert median_pitch(output.samples) == pytest.approx(median_pitch(source), rel=0.08)
        distances = [np.std(spectrum(output.samples) - spectrum(other)) for other in sources]
        assert np.argmin(distances) == index


def test_real_speakers_are_told_apart_on_other_sentences(keeper, speech):
    folders = [speech / "l2-arctic" / name for name in ("ASI", "HKK", "TNI", "YDCK")]
    files = [sorted(folder.glob("*.flac")) for folder in folders]
    voices = [spectrum(np.concatenate([read_recording(f).samples for f in x[1:6]])) for x in files]
    for index, own in enumerate(files):
        output = as_recording(keeper.convert(read_recording(own[0]))).samples
        assert np.argmin([np.std(spectrum(output) - voice) for voice in voices]) == index


def test_the_room_is_left_behind(keeper):
    source = np.r_[silence(0.5), spoken(SENTENCE), silence(0.5)]
    output = as_recording(keeper.convert(recording(source + noise(9, 0.01)[: len(source)])))
    assert words_of(keeper.listen(output)) == SENTENCE.lower()[:-1]
    levels = output.samples[: len(output.samples) // 320 * 320].reshape(-1, 320).std(axis=1)
    assert np.percentile(levels[levels > 1e-5], 5) < 0.003


def test_a_question_stays_a_question(keeper):
    def ending(text):
        output = as_recording(keeper.convert(recording(spoken("You are coming home.")), text))
        pitch = track_pitch(output.samples, RATE, 160)
        return np.median(pitch[pitch > 0][-8:]) / np.median(pitch[pitch > 0])

    assert ending("You are coming home?") > 1.2
    assert ending("You are coming home.") < 1.05


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Is it far?", True),
        ("So, um, what's that?", False),
        ("In which year?", False),
        ("What?", True),
        ("It is far.", False),
    ],
)
def test_only_yes_or_no_questions_rise(text, expected):
    assert rises(untimed(text)) == expected


def test_one_voice_lasts_through_a_recording(keeper):
    conversion = keeper.convert(recording(spoken(STORY, "john")), STORY)
    first, second = np.array_split(as_recording(conversion).samples, 2)
    assert median_pitch(first) == pytest.approx(median_pitch(second), rel=0.06)
    stranger = spectrum(spoken(STORY, "ljspeech"))
    assert np.std(spectrum(first) - spectrum(second)) < np.std(spectrum(first) - stranger) / 2


def test_a_single_word_converts(keeper):
    output = keeper.convert(recording(silence(0.3), spoken("Seven."), silence(0.3)), "Seven.")
    assert words_of(keeper.listen(as_recording(output))) == "seven"


def test_a_script_alone_has_no_voice(keeper):
    with pytest.raises(UsageError, match="no voice"):
        keeper.speak(Script(untimed("Hello."), 1))


@pytest.mark.parametrize("accent", ["us", "gb"])
def test_kept_timing_in_a_kept_voice(converter, converter_for, accent):
    parts = silence(1), spoken("My brother works"), silence(1.5), spoken("in a large hospital.")
    source = recording(*parts, silence(0.5))
    keeper = converter_for(voice="keep", accent=accent, timing="keep")
    conversion = keeper.convert(source, "My brother works in a large hospital.")
    again = converter.listen(as_recording(conversion))
    assert words_of(again) == "my brother works in a large hospital"
    assert again.duration == pytest.approx(source.duration, abs=0.001)
    for word, said in zip(again.words, conversion.script.words, strict=True):
        assert (word.start, word.end) == pytest.approx((said.start, said.end), abs=0.15)


def test_the_accents_differ_in_kokoros_spelling():
    words = ["car", "bath", "water", "goat"]
    assert pronounce(words, Accent.US, KOKORO) == ["kˈɑɹ", "bˈæθ", "wˈɔTəɹ", "ɡˈOt"]
    assert pronounce(words, Accent.GB, KOKORO) == ["kˈɑː", "bˈɑːθ", "wˈɔːtə", "ɡˈQt"]


def test_a_sentence_past_kokoros_limit_is_still_read(reader):
    phrase = reader.phrase(untimed("WWW " * 30))
    assert len(phrase.sounds.frames) == len(phrase.layout.tokens) > kokoro.MAX_TOKENS
