"""Finds the words that were said least as natives say them, and the sound at fault."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from accentor.arrays import Doubles, Floats
from accentor.phones.inventory import NUMBERS, PHONES, SILENCE, STATES_PER_PHONE
from accentor.phones.model import load_phones
from accentor.phones.recognition import Transcription
from accentor.phones.utterances import FRAMES_PER_SECOND

MIN_DOUBT = 14.0  # passed by one word in twenty of LibriSpeech readers whom the model has not heard
_NAMES = dict(
    pair.replace("_", " ").split("=")
    for pair in (
        "AA=a_as_in_“father” AE=a_as_in_“cat” AH=u_as_in_“cup” AO=aw_as_in_“saw” AW=ow_as_in_“now” "
        "AY=i_as_in_“five” EH=e_as_in_“bed” ER=er_as_in_“her” EY=ay_as_in_“day” IH=i_as_in_“sit” "
        "IY=ee_as_in_“see” OW=o_as_in_“go” OY=oy_as_in_“boy” UH=oo_as_in_“book” UW=oo_as_in_“food” "
        "DH=th_as_in_“this” TH=th_as_in_“thin” ZH=s_as_in_“measure” HH=h JH=j"
    ).split()
)


@dataclass(frozen=True)
class Mark:
    due: str
    heard: str
    doubt: float
    """How much better the heard phone fits than the due one, for the root of its length."""

    @property
    def advice(self) -> str:
        due, heard = (_NAMES.get(phone, phone.lower()) for phone in (self.due, self.heard))
        if self.heard == PHONES[SILENCE]:
            return f"Your {due} could hardly be heard."
        return f"Your {due} sounded like {heard}."


def worst_sounds(features: Floats, alignment: Transcription) -> list[Mark]:
    """For each word of the alignment, its sound that another phone beats by most."""
    scores, starts = load_phones().log_likelihoods(features), [w.start for w in alignment.words]
    marks: list[list[Mark]] = [[] for _ in starts]
    for span in alignment.spoken:
        part = scores[round(span.start * FRAMES_PER_SECOND) : round(span.end * FRAMES_PER_SECOND)]
        fits = _fits(part)
        gain = (fits.max() - fits[NUMBERS[span.label]]) / np.sqrt(len(part))
        word = bisect_right(starts, span.start) - 1
        marks[word].append(Mark(span.label, PHONES[fits.argmax()], float(gain)))
    return [max(own, key=lambda mark: mark.doubt) for own in marks]


def worth_showing(marks: Sequence[Mark]) -> list[Mark | None]:
    return [mark if mark.doubt > MIN_DOUBT else None for mark in marks]


def _fits(scores: Floats) -> Doubles:
    """[frames, states] -> [phones]: the score of each one's best way through its states."""
    steps = scores.reshape(len(scores), len(PHONES), STATES_PER_PHONE)
    totals = np.full((len(PHONES), 1 + STATES_PER_PHONE), -np.inf)
    totals[:, 0] = 0
    for frame in steps:
        totals[:, 1:] = np.maximum(totals[:, 1:], totals[:, :-1]) + frame
        totals[:, 0] = -np.inf
    return totals[:, -1]
