"""Tells when two texts, or two recordings, are of the same sentence."""

import re
import unicodedata
from collections.abc import Iterable

from num2words import num2words

from accentor.corpus.entry import Entry


def plain_words(text: str) -> str:
    """Lower-case words with no marks, and numbers spelled out, as error rates compare them."""
    text = re.sub(r"\d{1,30}", lambda digits: f" {_spell(digits[0])} ", text)
    text = re.sub("['’\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.lower()))
    return " ".join(re.findall(r"[^\W_]+", text))


def sentence_of(entry: Entry) -> str:
    """Its words; without a text, its file's name, which parallel corpora share."""
    return plain_words(entry.text or "") or entry.place.stem


class Readings:
    """Finds a corpus's recordings of a sentence: by its words or, without them, by name."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self._by_words: dict[str, list[Entry]] = {}
        self._by_name: dict[str, list[Entry]] = {}
        for entry in entries:
            self._by_words.setdefault(plain_words(entry.text or ""), []).append(entry)
            self._by_name.setdefault(entry.place.stem, []).append(entry)

    def of(self, entry: Entry) -> list[Entry]:
        namesakes = self._by_name.get(entry.place.stem, [])
        if words := plain_words(entry.text or ""):
            return self._by_words.get(words) or [other for other in namesakes if not other.text]
        return namesakes


def _spell(digits: str) -> str:
    return str(num2words(digits, to="year" if len(digits) == 4 else "cardinal"))
