"""Trains the recogniser from audio and text alone: a flat start, then embedded Baum-Welch."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from accentor.arrays import Floats
from accentor.cores import spread
from accentor.corpus import Inputs, read_corpus
from accentor.errors import AudioError
from accentor.phones.counts import Counts, count
from accentor.phones.inventory import PHONES, SILENCE, STATES, STATES_PER_PHONE
from accentor.phones.lexicon import spell_english
from accentor.phones.model import FORMAT, PhoneModel, save_phones
from accentor.phones.recognition import align_utterance
from accentor.phones.utterances import FRAMES_PER_SECOND, Utterance, load_all
from accentor.progress import Progress, silent, stage

SCHEDULE = {1: 8, 2: 3, 4: 3, 8: 4, 16: 6}  # rounds for each number of Gaussians
MAX_SECONDS = 60  # a flat start cannot find its way through a longer recording
FIRST_STAY, QUIET_SHARE = 0.6, 0.1
PRIOR_FRAMES, VARIANCE_FLOOR = 2.0, 0.01
SPLIT_DEVIATIONS = 0.2


def train_phones(inputs: Inputs, out: Path | str, *, progress: Progress = silent) -> PhoneModel:
    """Train on transcribed English, and save the model as `out`."""
    FORMAT.check_replaceable(Path(out))
    utterances = load_all(read_corpus(inputs), spell_english, stage(progress, 0, 0.2))
    for each in utterances:
        if len(each.features) > MAX_SECONDS * FRAMES_PER_SECOND:
            raise AudioError(each.entry.path, f"past the limit of {MAX_SECONDS} s for training")
    model = fit_phones(utterances, stage(progress, 0.2, 1))
    save_phones(model, out)
    return model


def fit_phones(utterances: Sequence[Utterance], progress: Progress = silent) -> PhoneModel:
    model = flat_start(utterances)
    floor = VARIANCE_FLOOR * model.variances[-1, 0]
    rounds = [gaussians for gaussians, times in SCHEDULE.items() for _ in range(times)]
    for done, gaussians in enumerate(rounds):
        if gaussians > model.weights.shape[1]:
            model = split(model)
        counts = count(
            model, utterances, stage(progress, done / len(rounds), (done + 1) / len(rounds))
        )
        model = reestimate(model, counts, floor)
    return replace(model, bigram=_bigram(model, utterances))


def flat_start(utterances: Sequence[Utterance]) -> PhoneModel:
    """Every phone is all of the speech, and silence its quietest part."""
    frames = np.concatenate([each.features[::10] for each in utterances])
    quiet = frames[frames[:, 0] <= np.quantile(frames[:, 0], QUIET_SHARE)]
    means = np.tile(frames.mean(axis=0), (STATES, 1, 1))
    means[STATES_PER_PHONE * SILENCE :][:STATES_PER_PHONE] = quiet.mean(axis=0)
    return PhoneModel(
        np.ones((STATES, 1), np.float32),
        means,
        np.tile(frames.var(axis=0) + 1e-4, (STATES, 1, 1)),
        np.full(STATES, FIRST_STAY, np.float32),
        np.full((len(PHONES), len(PHONES)), 1 / len(PHONES), np.float32),
    )


def reestimate(model: PhoneModel, counts: Counts, floor: Floats) -> PhoneModel:
    """A few frames' worth of the old model hold rare Gaussians steady. Likelihood still rises."""
    frames, occupied = counts.frames[..., None] + PRIOR_FRAMES, counts.frames.sum(axis=1)
    means = (counts.sums + PRIOR_FRAMES * model.means) / frames
    squares = (counts.squares + PRIOR_FRAMES * (model.variances + model.means**2)) / frames
    weights = (counts.frames + PRIOR_FRAMES * model.weights) / (occupied[:, None] + PRIOR_FRAMES)
    stay = (counts.stays + PRIOR_FRAMES * model.stay) / (occupied + PRIOR_FRAMES)
    return PhoneModel(
        np.maximum(weights, 1e-6).astype(np.float32),
        means.astype(np.float32),
        np.maximum(squares - means**2, floor).astype(np.float32),
        stay.clip(0.01, 0.99).astype(np.float32),
        model.bigram,
    )


def split(model: PhoneModel) -> PhoneModel:
    """Each Gaussian becomes two, a little apart."""
    signs = np.random.default_rng(0).choice(np.array([-1, 1], np.float32), model.means.shape)
    step = SPLIT_DEVIATIONS * np.sqrt(model.variances) * signs
    return replace(
        model,
        weights=np.tile(model.weights * np.float32(0.5), 2),
        means=np.hstack([model.means + step, model.means - step]),
        variances=np.hstack([model.variances, model.variances]),
    )


def _bigram(model: PhoneModel, utterances: Sequence[Utterance]) -> Floats:
    """From the alignments, since only they tell where the silences are."""
    pairs = np.full((len(PHONES), len(PHONES)), 0.5, np.float32)
    for alignment in spread(lambda each: align_utterance(model, each), utterances):
        phones = [PHONES.index(span.label) for span in alignment.phones]
        np.add.at(pairs, (phones[:-1], phones[1:]), 1)
    return np.asarray(pairs / pairs.sum(axis=1, keepdims=True))
