"""How likely each word is to have been heard right, and when a person should check."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from accentor.arrays import Flags, Floats
from accentor.dsp.level import moving_mean
from accentor.listen.proposals import Kind
from accentor.listen.sound import Sound
from accentor.listen.transcript import Transcript
from accentor.listen.verify import Verdict

# A logistic model of `evidence`, fitted on speechocean762 by benchmarks/fit_confidence.py.
WEIGHTS = np.array([0.11, 0.26, -0.53, -1.14, 0.24, 1.26, 1.16, 0.34, 2.83], np.float32)
BIAS = -1.68

# Marks point a reviewer to the worst words, so the bar rises where every word is somewhat doubtful.
UNCERTAIN_RISK, UNCERTAIN_SHARE_OF_NEARBY = 0.08, 0.65
SURELY_UNCERTAIN_RISK = 0.5
NEARBY_WORDS = 6  # on either side
REVIEW_MEAN_RISK = 0.2
REVIEW_NEARBY_RISK = 0.5
MAX_DEFICIT = 6.0  # nats; stands for a word that no rival contests


def evidence(
    sound: Sound, transcript: Transcript, verdict: Verdict, is_word: Callable[[str], bool]
) -> Floats:
    """[words, features]: what the two recognisers reveal about each word of a verdict."""
    middles = [(end + start) // 2 for (_, end), (start, _) in pairwise(verdict.spans)]
    misfits = [part.sum() for part in np.split(verdict.misfit, middles)]
    doubts = [-part.max(axis=1).sum() for part in np.split(sound.log_probs, middles)]
    contests = []
    for choice in verdict.choices:
        first, last = choice.proposal.source, choice.proposal.target
        deficits = [r.deficit for r in transcript.rivals if r.first < last and first < r.last]
        if choice.proposal.kind is not Kind.WRITTEN:
            deficits = [0.0]
        contests += [(min([*deficits, MAX_DEFICIT]), np.log1p(len(deficits)))] * len(choice.spans)
    rows = [
        [
            np.log1p(misfit),
            np.log1p(10 * doubt),
            deficit,
            rivals,
            np.log(len(word)),
            misfit > 1 and not is_word(word),
            sound.doubt,
            np.log1p(np.mean(misfits)),
            np.log1p(-transcript.log_prob / max(len(transcript.tokens), 1)),
        ]
        for word, misfit, doubt, (deficit, rivals) in zip(
            verdict.words, misfits, doubts, contests, strict=True
        )
    ]
    return np.array(rows, np.float32)


def risks(evidence: Floats) -> Floats:
    """The chance that each word was misheard."""
    return np.asarray(1 / (1 + np.exp(-(evidence @ WEIGHTS + BIAS))), np.float32)


def uncertain(word_risks: Sequence[float]) -> Flags:
    risk = np.array(word_risks, np.float32)
    bar = UNCERTAIN_RISK + UNCERTAIN_SHARE_OF_NEARBY * moving_mean(risk, NEARBY_WORDS)
    return np.asarray(risk > np.minimum(bar, SURELY_UNCERTAIN_RISK))


def needs_review(word_risks: Sequence[float]) -> bool:
    """Whether the recording is doubtful as a whole, or garbled in one place."""
    risk = np.array(word_risks, np.float32)
    return bool(
        risk.mean() > REVIEW_MEAN_RISK or moving_mean(risk, NEARBY_WORDS).max() > REVIEW_NEARBY_RISK
    )
