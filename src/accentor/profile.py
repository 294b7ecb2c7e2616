"""Who is speaking, with nothing of what they said."""

from dataclasses import dataclass

from accentor.arrays import Floats


@dataclass(frozen=True)
class Manner:
    pitch: float
    """The median, in Hz."""
    spread: float
    """The octaves that the middle 70% of the pitch spans."""
    pace: float
    """How long words last, against a native's."""


@dataclass(frozen=True)
class Colour:
    """A filter that follows the sound: what is left of a voice once the timbre is set."""

    steady: Floats
    """[bands]: the gain in dB for every sound."""
    keys: Floats
    """[keys, coefficients]: the shapes of synthesised sounds."""
    changes: Floats
    """[keys, bands]: the gain in dB that nearness to each key adds."""


@dataclass(frozen=True)
class VoiceProfile:
    """One person's voice. It is personal data: anything can be said in it."""

    manner: Manner
    timbre: Floats
    """[128]: the style of Kokoro's decoder."""
    colour: Colour
