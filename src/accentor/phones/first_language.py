"""Keeps the pace, the voices and the microphones of first-language speech out of a transform."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from accentor.arrays import Flags, Floats
from accentor.dsp.mfcc import COEFFICIENTS
from accentor.phones.inventory import STATES_PER_PHONE, Spelled
from accentor.phones.model import FEATURES, PhoneModel
from accentor.phones.utterances import Utterance, with_derivatives

SYLLABLE_FRAMES, JOINED_SYLLABLES = 38, 8  # a slow speaker's syllable, and a phrase
SILENT_LEVEL = -2.2  # in deviations of the speaker's speech
COARSE_COEFFICIENTS = 7  # finer ones tell more of the voice than of the sound
TRUST = 0.5  # a first language only hints at how its speakers say English


def as_running_speech(utterances: Sequence[Utterance]) -> list[Utterance]:
    """Syllables that were said alone are trimmed, hurried, and joined into phrases."""
    speakers: dict[str, list[Utterance]] = {}
    for index in np.random.default_rng(0).permutation(len(utterances)).tolist():
        speakers.setdefault(utterances[index].entry.speaker, []).append(utterances[index])
    phrases = []
    for own in speakers.values():
        frames, words = list[Floats](), list[Spelled]()
        for each in own:
            frames.append(_hurried(each))
            words += each.words
            if len(words) >= JOINED_SYLLABLES or each is own[-1]:
                phrases.append(
                    Utterance(each.entry, with_derivatives(np.concatenate(frames)), words)
                )
                frames, words = [], []
    return phrases


def without_voices(native: PhoneModel, adapted: PhoneModel, phones: Flags) -> PhoneModel:
    """Only a share of the coarse changes, and nothing that moves all sounds alike."""
    states, shifts = phones.repeat(STATES_PER_PHONE), adapted.means - native.means
    shifts[states] -= shifts[states].mean(axis=(0, 1))
    shares = np.float32(TRUST) * (np.arange(FEATURES) % COEFFICIENTS < COARSE_COEFFICIENTS)
    variances = native.variances * (adapted.variances / native.variances) ** shares
    return replace(native, means=native.means + shares * shifts, variances=variances)


def _hurried(utterance: Utterance) -> Floats:
    statics, needed = (
        utterance.features[:, :COEFFICIENTS],
        (STATES_PER_PHONE + 1) * len(utterance.phones),
    )
    loud = np.flatnonzero(statics[:, 0] >= min(SILENT_LEVEL, statics[:, 0].max()))
    length = max(min(loud[-1] + 1 - loud[0], SYLLABLE_FRAMES * len(utterance.words)), needed)
    return np.asarray(statics[np.linspace(loud[0], loud[-1], length).round().astype(int)])
