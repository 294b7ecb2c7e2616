"""The phones, and words as strings of them."""

from dataclasses import dataclass

PHONES = tuple(
    "SIL AA AE AH AO AW AY B CH D DH EH ER EY F G HH IH IY JH K L M N NG OW OY P R S SH T TH UH UW "
    "V W Y Z ZH".split()
)
NUMBERS = {phone: number for number, phone in enumerate(PHONES)}
SILENCE = 0
STATES_PER_PHONE = 3
STATES = STATES_PER_PHONE * len(PHONES)


@dataclass(frozen=True)
class Spelled:
    """A word or a syllable."""

    text: str
    ways: tuple[tuple[int, ...], ...]
    """Its pronunciations as phone numbers, the usual one first."""


def numbered(phones: str) -> tuple[int, ...]:
    """Stress digits are dropped. An unknown phone is a KeyError."""
    return tuple(NUMBERS[phone.rstrip("012")] for phone in phones.upper().split())
