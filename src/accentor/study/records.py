"""What a study stores."""

from dataclasses import dataclass
from enum import StrEnum

from pydantic import BaseModel, Field, StrictInt

from accentor.script import Script

MAX_COMMENT = 2000


class Status(StrEnum):
    OPEN = "open"
    HELD = "held"
    FAILED = "failed"


@dataclass(frozen=True)
class Item:
    """What is played in one trial. Only its code and its sound ever reach a listener."""

    code: str
    clips: tuple[str, ...]
    recording: str = ""
    speaker: str = ""
    accent: str = ""
    condition: str = ""
    expected: int | None = None
    """The answer that an attention check asks for."""
    status: Status = Status.OPEN
    words: int = 0
    uncertain_words: int = 0
    note: str = ""
    fingerprint: str = ""
    """Of a candidate's file."""


@dataclass(frozen=True)
class Candidate:
    code: str
    recording: str
    script: Script
    original: str
    """The name of its clip, which is kept only while the recording is held."""


@dataclass(frozen=True)
class Trial:
    position: int
    item: Item
    swapped: bool
    """Whether the first two clips change places."""

    @property
    def clips(self) -> tuple[str, ...]:
        clips = self.item.clips
        return (clips[1], clips[0], *clips[2:]) if self.swapped else clips


class Background(BaseModel, frozen=True):
    """What a listener says of themselves when they consent."""

    native: bool
    familiar: bool
    language: str = Field("", max_length=200)
    simulated: bool = False


class Answer(BaseModel, frozen=True):
    scores: tuple[StrictInt, ...]
    """One for each scale. Of A and B as they were shown, A is 0."""
    comment: str = Field("", max_length=MAX_COMMENT)


@dataclass(frozen=True)
class Listener:
    number: int
    token: str
    background: Background | None
    """None before consent."""
    answered: int


@dataclass(frozen=True)
class Response:
    listener: int
    trial: Trial
    answer: Answer
    time: str
