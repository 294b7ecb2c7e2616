"""The figures, as functions of how much each recording weighs.

Weights of 0 and 1 pick a speaker or an accent, and random ones make a bootstrap.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from rapidfuzz.distance import Levenshtein

from accentor.arrays import Doubles, Floats
from accentor.corpus.sentences import plain_words
from accentor.evaluate.linkability import equal_error_rate
from accentor.evaluate.measuring import Measures

Figure: TypeAlias = Callable[[Doubles], Doubles]
"""Weights [draws, recordings] -> [draws]; not a number where no recording has the figure."""


@dataclass(frozen=True)
class Meaning:
    label: str
    decimals: int
    source: str | None = None
    """The figure that the unconverted recordings have in its place."""


MEANINGS = {
    "wer_output": Meaning("word errors, %", 1, "wer_source"),
    "cer_output": Meaning("letter errors, %", 1, "cer_source"),
    "accent_output": Meaning("accent distance", 3, "accent_source"),
    "mos_output": Meaning("predicted quality, 1 to 5", 2, "mos_source"),
    "voice": Meaning("voice similarity", 3),
    "voice_share": Meaning("share of the voice kept", 3),
    "voice_like": Meaning("similarity to --like", 3),
    "closer_to_like": Meaning("closer to --like, %", 1),
    "eer_source_to_output": Meaning("EER against sources, %", 1, "eer_source"),
    "eer_output": Meaning("EER among outputs, %", 1, "eer_source"),
    "length_error": Meaning("length error, %", 1),
    "pause_overlap": Meaning("pause overlap", 2),
    "mcd_output": Meaning("mel-cepstral distortion, dB", 2, "mcd_source"),
    "f0_error_output": Meaning("F0 error, cents", 0, "f0_error_source"),
}


def source_figures(sources: Sequence[Measures]) -> dict[str, Figure]:
    figures = _either_side(sources, sources, "source")
    if (voices := _voices(sources)) is not None:
        figures["eer_source"] = equal_error_rate(voices, voices, [s.entry for s in sources])
    return figures


def output_figures(
    sources: Sequence[Measures], outputs: Sequence[Measures], like: Floats | None
) -> dict[str, Figure]:
    pairs = [(s.hearing, o.hearing) for s, o in zip(sources, outputs, strict=True)]
    pauses = [(before.pauses, after.pauses) for before, after in pairs]
    figures = _either_side(sources, outputs, "output") | {
        "length_error": ratio([100 * abs(b.length / a.length - 1) for a, b in pairs]),
        "pause_overlap": ratio(
            [2 * len(a & b) for a, b in pauses], [len(a) + len(b) for a, b in pauses]
        ),
    }
    before, after = _voices(sources), _voices(outputs)
    if before is None or after is None:
        return figures
    entries = [source.entry for source in sources]
    others = _other_recordings(before, [entry.speaker for entry in entries])
    figures |= {
        "voice": ratio((before * after).sum(axis=1)),
        "voice_share": ratio((after * others).sum(axis=1), (before * others).sum(axis=1)),
        "eer_source_to_output": equal_error_rate(before, after, entries),
        "eer_output": equal_error_rate(after, after, entries),
    }
    if like is not None:
        to_like, to_sources = after @ _unit(like.sum(axis=0)), after @ _unit(before.sum(axis=0))
        figures |= {
            "voice_like": ratio(to_like),
            "closer_to_like": ratio(100 * (to_like > to_sources)),
        }
    return figures


def ratio(numerators: ArrayLike, denominators: ArrayLike = 1) -> Figure:
    """The ratio of two weighted sums, without the recordings whose numerator is not a number."""
    known = ~np.isnan(np.asarray(numerators, float))
    above, below = np.where(known, numerators, 0), np.where(known, denominators, 0)

    def figure(weights: Doubles) -> Doubles:
        total = weights @ below
        return np.asarray(weights @ above / np.where(total > 0, total, np.nan))

    return figure


def word_errors(source: Measures, heard: Measures) -> tuple[float, int]:
    """Errors, and words said."""
    return _errors(plain_words(source.entry.text or "").split(), heard.hearing.text.split())


def _either_side(
    sources: Sequence[Measures], measured: Sequence[Measures], side: str
) -> dict[str, Figure]:
    pairs = list(zip(sources, measured, strict=True))
    words = np.array([word_errors(*pair) for pair in pairs])
    letters = np.array([_errors(plain_words(s.entry.text or ""), m.hearing.text) for s, m in pairs])
    return {
        f"wer_{side}": ratio(100 * words[:, 0], words[:, 1]),
        f"cer_{side}": ratio(100 * letters[:, 0], letters[:, 1]),
        f"accent_{side}": ratio([m.accent for m in measured]),
        f"mos_{side}": ratio([m.quality for m in measured]),
        f"mcd_{side}": ratio([m.distortion.cepstral for m in measured]),
        f"f0_error_{side}": ratio([m.distortion.pitch for m in measured]),
    }


def _errors(said: Sequence[str], heard: Sequence[str]) -> tuple[float, int]:
    return Levenshtein.distance(said, heard) if said else np.nan, len(said)


def _voices(measured: Sequence[Measures]) -> Floats | None:
    return None if measured[0].voice is None else np.array([m.voice for m in measured])


def _other_recordings(voices: Floats, speakers: Sequence[str]) -> Floats:
    """For each recording, the mean voice of its speaker's others; not a number without any."""
    names, index, counts = np.unique(speakers, return_inverse=True, return_counts=True)
    totals = np.zeros((len(names), voices.shape[1]), np.float32)
    np.add.at(totals, index, voices)
    totals[(names == "") | (counts == 1)] = np.nan
    return _unit(totals[index] - voices)


def _unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))
