"""The GMM converter: its maths against known answers, then the whole of it."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from processes import run
from sklearn.mixture import GaussianMixture
from sounds import STORY, median_pitch, noise, recording, resample, silence, spoken, words_of, write

import accentor
from accentor.dsp.pitch import track_pitch
from accentor.dsp.psola import reintone
from accentor.errors import NoSpeechError, TrainedModelError, UsageError
from accentor.gmm import pairing
from accentor.gmm.mapping import transport
from accentor.gmm.mixture import expect, fit_mixture, maximise
from accentor.gmm.model import load_gmm
from accentor.gmm.normalisation import fit_paired, fit_unpaired, warped
from accentor.gmm.speech import measure, prepare
from accentor.gmm.trajectory import likeliest_trajectory, with_deltas
from accentor.units import RATE

SENTENCE = "My brother works in a large hospital near the river."
OTHER_STORY = (
    "The market opens early on Saturday. Farmers bring apples, cheese and fresh bread from the "
    "valley. By ten o'clock the square is full of voices, and a young man plays the violin beside "
    "the fountain. I usually buy too much, and carry it home on my bicycle through the park."
)


def loud_cepstra(samples):
    analysis, loud, _ = measure(prepare(samples))
    return analysis.cepstra[loud]


@given(st.integers(1, 12), st.integers(1, 3), st.integers(0, 999))
def test_the_trajectory_is_the_dense_solution(frames, features, seed):
    random = np.random.default_rng(seed)
    means, precisions = (
        random.normal(size=(frames, 2 * features)),
        random.uniform(0.1, 9, (frames, 2 * features)),
    )
    window, found = (
        np.vstack(np.hsplit(with_deltas(np.eye(frames)), 2)),
        likeliest_trajectory(means, precisions),
    )
    for index in range(features):
        mean, precision = (x[:, [index, features + index]].T.ravel() for x in (means, precisions))
        weighted = window.T * precision
        assert found[:, index] == pytest.approx(
            np.linalg.solve(weighted @ window, weighted @ mean), abs=1e-4
        )


def blobs(seed):
    random = np.random.default_rng(seed)
    parts = [
        random.normal(size=(2000, 3)) @ random.normal(size=(3, 3)) + 4 * centre
        for centre in np.eye(3)
    ]
    return np.concatenate(parts).astype(np.float32)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_a_round_of_em_is_scikit_learns():
    points = blobs(0)
    start, everyone = fit_mixture(points[::20], 3, seed=0), np.tile(range(3), (len(points), 1))
    ours = maximise(points, everyone, expect(start, points, everyone), 3, prior=0)
    precisions = np.linalg.inv(start.covariances.astype(float))
    theirs = GaussianMixture(
        3,
        max_iter=1,
        weights_init=start.weights / start.weights.sum(dtype=float),
        means_init=start.means,
        precisions_init=precisions,
    ).fit(points.astype(float))
    assert ours.weights == pytest.approx(theirs.weights_, abs=1e-3)
    assert ours.means == pytest.approx(theirs.means_, abs=2e-3)
    assert ours.covariances == pytest.approx(theirs.covariances_, abs=5e-3)
    assert np.logaddexp.reduce(ours.log_joint(points), 1).mean() == pytest.approx(
        theirs.score(points), abs=1e-3
    )


def test_transport_gives_the_other_covariance():
    source, target = (np.cov(blobs(seed).T) for seed in (1, 2))
    assert transport(source, target) @ source @ transport(source, target) == pytest.approx(target)


@pytest.mark.parametrize("amount", [-0.08, 0, 0.1])
def test_a_planted_warp_is_found_with_or_without_pairs(amount):
    own, other = (loud_cepstra(spoken(text)) for text in (STORY, OTHER_STORY))
    assert fit_paired(own, warped(own, amount) + 1) == pytest.approx(amount, abs=0.003)
    assert fit_unpaired(own, warped(other, amount) + 1) == pytest.approx(amount, abs=0.015)


def test_a_shorter_vocal_tract_is_a_positive_warp():
    sounds = spoken(STORY), resample(spoken(OTHER_STORY), RATE, RATE / 1.15)
    assert 0.04 < fit_unpaired(*(loud_cepstra(x) for x in sounds)) < 0.1


def test_phonetic_pairs_are_nearest_by_symmetric_divergence():
    p, q = np.random.default_rng(0).dirichlet(np.ones(6), (2, 40))
    divergence = ((p[:, None] - q) * np.log(p[:, None] / q)).sum(axis=2)
    pairs = pairing.pair_phonetically(p, q)
    assert pairs[:40, 1].tolist() == divergence.argmin(axis=1).tolist()
    assert pairs[40:, 0].tolist() == divergence.argmin(axis=0).tolist()


def test_long_readings_are_aligned_in_parts():
    teacher = np.random.default_rng(0).normal(size=(400, 8)).repeat(15, axis=0).astype(np.float32)
    pairs = pairing.pair_in_time(teacher, teacher.repeat(2, axis=0)[::3])
    assert set(pairs[:, 0]) == set(range(6000))
    assert np.abs(pairs[:, 0] - 1.5 * pairs[:, 1]).max() <= 16


@pytest.mark.parametrize(("ratio", "stretch"), [(1, 1), (0.6, 1), (1.6, 1.3)])
def test_pitch_and_pace_change_apart(ratio, stretch):
    samples = spoken(SENTENCE)
    pitch = track_pitch(samples, RATE, 80)
    output, origins = reintone(
        samples, (pitch > 0) * RATE / np.maximum(pitch, 1), 0 * pitch + ratio, 80, stretch
    )
    both = np.array([pitch[origins], track_pitch(output, RATE, 80)])
    before, after = both[:, both.all(axis=0)]
    assert np.percentile(after / before, [25, 75]) == pytest.approx(ratio, rel=0.04)
    assert len(output) - len(samples) == pytest.approx(
        80 * (stretch - 1) * (pitch > 0).sum(), rel=0.15
    )
    assert ratio != 1 or np.abs(output - samples).max() < 1e-5


@pytest.fixture(scope="module")
def voices(tmp_path_factory):
    """A man and a woman, at different rates. Only `same.wav` has the teacher's text."""
    folder = tmp_path_factory.mktemp("voices")
    write(folder / "teacher.wav", resample(spoken(STORY), RATE, 44100), 44100)
    write(folder / "learner.wav", spoken(OTHER_STORY, "john"))
    write(folder / "same.wav", spoken(STORY, "john"))
    write(folder / "new.wav", spoken(SENTENCE))
    return folder


def outline(samples):
    return loud_cepstra(samples)[:, 1:].mean(axis=0)


@pytest.mark.parametrize(
    ("way", "learner"), [("acoustic", "learner"), ("phonetic", "learner"), ("dtw", "same")]
)
def test_the_teachers_words_come_in_the_learners_voice(voices, converter, way, learner):
    accentor.train_gmm(voices / f"{learner}.wav", voices / "teacher.wav", voices / way, pairing=way)
    assert len(load_gmm(voices / way).mapping.joint.weights) < 20  # it shrinks to fit
    output = accentor.load_converter(voices / way).convert(recording(spoken(SENTENCE))).samples
    assert words_of(converter.listen(recording(output))) == SENTENCE.lower()[:-1]
    teacher, wanted = spoken(SENTENCE), spoken(SENTENCE, "john")
    assert median_pitch(output) == pytest.approx(median_pitch(wanted), rel=0.15)
    gaps = [np.linalg.norm(outline(output) - outline(other)) for other in (wanted, teacher)]
    assert gaps[0] < gaps[1] / 1.5


def test_the_commands_are_seeded_and_refuse_what_they_cannot_use(voices):
    for name in ("a.gmm", "b.gmm"):
        run(
            "train",
            "gmm",
            "--learner",
            "learner.wav",
            "--teacher",
            "teacher.wav",
            "-o",
            name,
            cwd=voices,
        )
    assert np.array_equal(*(load_gmm(voices / n).mapping.joint.means for n in ("a.gmm", "b.gmm")))
    write(voices / "silent.wav", silence(1))
    result = run("convert", "new.wav", "silent.wav", "-o", "out", "--model", "a.gmm", cwd=voices)
    assert (result.returncode, result.stderr) == (1, "error: silent.wav: no speech found\n")
    assert median_pitch(accentor.read_recording(voices / "out/new.wav").samples) < 130
    masked = run(
        "convert", "new.wav", "-o", "x", "--model", "a.gmm", "--voice", "anonymous", cwd=voices
    )
    assert masked.returncode == 2
    (voices / "cut.gmm").write_bytes((voices / "a.gmm").read_bytes()[:-1])
    with pytest.raises(TrainedModelError, match=r"cut\.gmm: not a whole converter"):
        accentor.load_converter(voices / "cut.gmm")


def test_too_little_speech_or_no_shared_sentence_is_an_error(voices):
    for learner in (voices / "new.wav", write(voices / "noise.wav", noise(30))):
        with pytest.raises(NoSpeechError, match="too little speech"):
            accentor.train_gmm(learner, voices / "teacher.wav", voices / "no.gmm")
    with pytest.raises(UsageError, match="both have read"):
        two = [voices / "learner.wav", voices / "new.wav"]
        accentor.train_gmm(two, voices / "teacher.wav", voices / "no.gmm", pairing="dtw")


def test_a_model_of_format_version_1_opens_whole():
    """It has one component, and turns Piper's "ljspeech" into its "john"."""
    converter = accentor.load_converter(Path(__file__).with_name("synthetic_v1.gmm"))
    output, wanted = (
        converter.convert(recording(spoken(SENTENCE))).samples,
        spoken(SENTENCE, "john"),
    )
    assert median_pitch(output) == pytest.approx(median_pitch(wanted), rel=0.15)
    assert np.linalg.norm(outline(output) - outline(wanted)) < np.linalg.norm(
        outline(output) - outline(spoken(SENTENCE))
    )
