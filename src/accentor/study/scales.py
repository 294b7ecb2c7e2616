"""What listeners are asked."""

from typing import Self

from pydantic import BaseModel, Field, model_validator

from accentor.options import Preset

MAX_POINTS = 31


class Scale(BaseModel, frozen=True, extra="forbid"):
    name: str = Field(min_length=1)
    question: str = ""
    low: int = 1
    high: int = 5
    ends: tuple[str, str] = ("", "")
    """What the lowest and the highest score mean."""
    reference: bool = False
    """Whether another recording of the speaker is played for comparison."""

    @model_validator(mode="after")
    def _check_range(self) -> Self:
        if not 0 < self.high - self.low < MAX_POINTS:
            raise ValueError(f"a scale needs 2 to {MAX_POINTS} points from low to high")
        return self


def _rating(name: str, question: str, low: str, high: str) -> Scale:
    return Scale(name=name, question=question, ends=(low, high), reference=name == "likeness")


RATINGS = {
    scale.name: scale
    for scale in (
        _rating("proficiency", "How good is the speaker's English?", "Beginner", "Like a native"),
        _rating("comprehensibility", "How easy is it to understand?", "Very hard", "Very easy"),
        _rating("accentedness", "How strong is the foreign accent?", "None", "Very strong"),
        _rating("quality", "How good is the sound?", "Bad", "Excellent"),
        _rating("likeness", "How like the reference is the voice?", "Not at all", "The same"),
        _rating("fluency", "How fluent is the candidate?", "Halting", "Effortless"),
        _rating("grammar", "How accurate is the grammar?", "Mostly wrong", "Accurate"),
        _rating("vocabulary", "How wide is the vocabulary?", "Very limited", "Wide and precise"),
        _rating("coherence", "How well are the ideas connected?", "Disjointed", "Easy to follow"),
    )
}
DEFAULT_RATINGS = {
    Preset.RATING: ("proficiency", "comprehensibility", "accentedness", "quality"),
    Preset.EXAM: ("fluency", "grammar", "vocabulary", "coherence"),
}
# A choice between A and B is kept as 0 or 1.
FIXED_SCALES = {
    Preset.ABX: Scale(
        name="closer to native", question="Is X's accent closer to A's or to B's?", low=0, high=1
    ),
    Preset.PREFERENCE: Scale(
        name="less accented", question="Which has less of a foreign accent?", low=0, high=1
    ),
    Preset.SIMILARITY: Scale(
        name="same speaker",
        question="Both play backwards. Are they the same person?",
        low=-7,
        high=7,
        ends=("Surely different", "Surely the same"),
    ),
}
CHANCE = {Preset.ABX: 0.5, Preset.PREFERENCE: 0.5, Preset.SIMILARITY: 0.0}
CHOICES = frozenset({Preset.ABX, Preset.PREFERENCE})
