"""Finds listed names in a script, also where the recogniser has spelled them its own way."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from anyascii import anyascii
from rapidfuzz import process
from rapidfuzz.distance import Indel

from accentor.errors import ManifestError
from accentor.options import Accent
from accentor.script import FILLERS, Script, Word, bare, ending
from accentor.speak.phonemes import pronounce
from accentor.tables import SEPARATORS, read_table, read_text

MIN_LIKENESS, MIN_NEAR_LETTERS = 0.72, 4
MAX_JOINED_WORDS = 3  # "Xiaoming" may be heard as "show me in"
MAX_NAME_WORDS = 3
_COLUMN = re.compile(
    r"(?:(?:first|middle|last|given|family|full|sur|fore|candidate|student)\W?_?)?names?"
)
_INTRODUCTION = re.compile(r"(?:\bmy (?:\w+ )?(?:sur)?name(?: is|'s)|\bcall me)$")
# Names that are also words. With a capital inside a sentence, they are names all the same.
_EVERYDAY = frozenset(
    "a an and be but can do go he her him how i in is it long may me my no oh on or she so the to "
    "we well why will yes you".split()
)


def read_names(path: Path) -> list[str]:
    """A name on each line, or a table with one or more columns of names."""
    lines = read_text(path).splitlines()
    cells = [[c.strip(' "').lower() for c in re.split(f"[{SEPARATORS}]", line)] for line in lines]
    columns = next(filter(None, ([c for c in row if _COLUMN.fullmatch(c)] for row in cells)), [])
    if columns:
        rows = read_table(path, columns[-1], gaps=True)
        lines = [row.get(column, "") for _, row in rows for column in columns]
    parts = set()
    for word in (word for line in lines for word in re.split(rf"[\s\"{SEPARATORS}]+", line)):
        if not re.search(r"[\d@]", word := anyascii(word)):
            # "XiaoMing" and "Anne-Marie" may be said, or heard, in parts.
            parts |= set(map(_letters, [word, *re.findall(r"[A-Z]?[a-z']+|[A-Z]+", word)]))
    if not (names := sorted(part for part in parts if len(part) > 1)):
        raise ManifestError(path, "it lists no names")
    return names


def blank(word: Word) -> Word:
    """Brackets mark a word that raters must not hear."""
    return word if is_blank(word) else replace(word, text=f"[{word.text}]")


def is_blank(word: Word) -> bool:
    return word.text.startswith("[")


class NameFinder:
    def __init__(self, names: Iterable[str]) -> None:
        self._names = frozenset(names)
        self._spellings = sorted(self._names)
        self._sounds = [_sounds(name) for name in self._spellings]

    def blank_names(self, script: Script) -> Script:
        """Only a person can tell whether a near miss is a name, so it is held for review."""
        sure, doubtful = self.find(script.words)
        words = list(script.words)
        for index in doubtful:
            words[index] = replace(words[index], uncertain=True, confidence=0)
        for index in sure | doubtful:
            words[index] = blank(words[index])
        held = script.needs_review or bool(doubtful)
        return replace(script, words=tuple(words), needs_review=held)

    def find(self, words: Sequence[Word]) -> tuple[set[int], set[int]]:
        """The places of words that are listed names, and of others that may be."""
        if not self._names:
            return set(), set()
        words = [replace(word, text=word.text.strip("[]")) for word in words]
        listed = {i for i, word in enumerate(words) if _letters(word.text) in self._names}
        proper = {i for i in range(len(words)) if _is_proper(words, i)}
        introduced = _introduced(words)
        sure = {
            index
            for index in listed
            if index in proper | introduced
            or (words[index].text[0].isupper() and bare(words[index].text) not in _EVERYDAY)
        }
        beside = {index + 1 for index in sure if not ending(words[index].text)}
        beside |= {index - 1 for index in sure if index and not ending(words[index - 1].text)}
        doubtful = introduced | (beside & proper)
        doubtful |= {i for i in listed if words[i].uncertain or i in beside} - {
            i for i in listed if bare(words[i].text) in _EVERYDAY and words[i].text.islower()
        }
        for index in proper - sure:
            if span := self._near_miss(words, index):
                doubtful |= set(span)
        return sure, doubtful - sure

    def _near_miss(self, words: Sequence[Word], index: int) -> range | None:
        """The words around `index` that sound most like a name, if any do."""
        best, found = MIN_LIKENESS, None
        for length in range(1, MAX_JOINED_WORDS + 1):
            for first in range(max(index - length + 1, 0), min(index, len(words) - length) + 1):
                span = range(first, first + length)
                parts = [_letters(words[place].text) for place in span]
                if len(letters := "".join(parts)) < MIN_NEAR_LETTERS:
                    continue
                sounds = "".join(map(_sounds, parts))
                for query, known in ((letters, self._spellings), (sounds, self._sounds)):
                    match = process.extractOne(query, known, scorer=Indel.normalized_similarity)
                    if match and match[1] > best:
                        best, found = match[1], span
        return found


def _is_proper(words: Sequence[Word], index: int) -> bool:
    """Whether it has a capital that neither a sentence's start nor "I" explains."""
    text = words[index].text
    opens = index == 0 or bool(set(ending(words[index - 1].text)) & set(".?!"))
    return text[0].isupper() and not opens and bare(text).partition("'")[0] != "i"


def _introduced(words: Sequence[Word]) -> set[int]:
    """What follows "my name is" is a name, however it was heard."""
    places = [index for index, word in enumerate(words) if bare(word.text) not in FILLERS]
    texts, found = [bare(words[index].text) for index in places], set()
    for start in range(1, len(places)):
        if _INTRODUCTION.search(" ".join(texts[max(start - 4, 0) : start])):
            for count, index in enumerate(places[start : start + MAX_NAME_WORDS]):
                if count and not _is_proper(words, index):
                    break
                found.add(index)
    return found


def _letters(text: str) -> str:
    return re.sub(r"[^a-z]", "", bare(text).removesuffix("'s"))


@lru_cache(maxsize=50_000)
def _sounds(letters: str) -> str:
    return re.sub("[ˈˌː]", "", pronounce([letters], Accent.US)[0]) if letters else ""
