"""The doubtful parts of a held recording, and corrections to them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from accentor.dsp.runs import runs
from accentor.errors import UsageError
from accentor.listen.tokens import has_other_script, tokenise
from accentor.listen.transcript import differences
from accentor.script import Script, Word, bare
from accentor.study.names import NameFinder, blank
from accentor.units import Seconds

CONTEXT_WORDS, MAX_WORDS = 2, 14
MAX_CONTEXT_GAP: Seconds = 1.5
MIN_WORD: Seconds = 0.08
USUAL_WORD: Seconds = 0.35


@dataclass(frozen=True)
class Snippet:
    """The script's words from `first` up to `last`: none, where speech gave no words."""

    first: int
    last: int
    start: Seconds
    end: Seconds
    risk: float
    """The chance that something in it is wrong."""


def snippets(script: Script) -> list[Snippet]:
    """Worst first."""
    words = script.words
    confidence = np.array([word.confidence for word in words])
    starts, ends = np.array([(word.start, word.end) for word in words]).T
    joined = starts[1:] - ends[:-1] < MAX_CONTEXT_GAP
    shown = np.array([word.uncertain for word in words]) | (confidence < 0.5)
    if not (shown.any() or script.unclear):
        shown[confidence.argmin()] = True
    for _ in range(CONTEXT_WORDS):
        shown = shown | np.r_[False, shown[:-1] & joined] | np.r_[shown[1:] & joined, False]

    found = []
    for first, last in runs(shown):
        for phrase in np.split(
            np.arange(first, last), np.flatnonzero(~joined[first : last - 1]) + 1
        ):
            for part in np.array_split(phrase, -(-len(phrase) // MAX_WORDS)):
                times = float(starts[part[0]]), float(ends[part[-1]])
                risk = 1 - float(confidence[part].prod())
                found.append(Snippet(int(part[0]), int(part[-1]) + 1, *times, risk))
    for start, end in script.unclear:
        place = int(np.searchsorted(starts, (start + end) / 2))
        found.append(Snippet(place, place, start, end, 1))
    return sorted(found, key=lambda snippet: (-snippet.risk, snippet.start))


def correct(script: Script, corrections: Mapping[int, str], finder: NameFinder) -> Script:
    """`corrections` holds new texts by the snippets' places. Unchanged words keep their times."""
    parts = snippets(script)
    if any(not 0 <= number < len(parts) for number in corrections):
        raise UsageError("a correction is for a snippet that the recording does not have")
    kept, added = dict(enumerate(script.words)), []
    for number, text in corrections.items():
        snippet = parts[number]
        old = [kept.pop(index) for index in range(snippet.first, snippet.last)]
        if text.split() == [word.text for word in old]:
            added += old
        else:
            added += _retimed(old, _parse(text), snippet)
    words = sorted([*kept.values(), *added], key=lambda word: word.start)
    # A name that was typed in is blanked too, but not one whose brackets were taken off.
    heard = {(_plain(word), word.start) for word in script.words}
    for index in finder.find(words)[0]:
        if (_plain(words[index]), words[index].start) not in heard:
            words[index] = blank(words[index])
    return replace(script, words=tuple(words), needs_review=False)


def _parse(text: str) -> list[Word]:
    """Words with no times yet."""
    if has_other_script(text):
        raise UsageError(f"only English can be spoken, not {text!r}")
    words: list[Word] = []
    for index, part in enumerate(re.split(r"\[([^][]*)\]", text)):
        if set(part) & set("[]"):
            raise UsageError(f"a bracket has no partner in {text!r}")
        for token in tokenise(part):
            *leading, final = token.readings[0] or ("",)
            said = [Word(each, 0, 0) for each in (*leading, final + token.mark) if final]
            words += map(blank, said) if index % 2 else said
    return words


def _retimed(old: Sequence[Word], new: Sequence[Word], snippet: Snippet) -> list[Word]:
    evenly = _spread(new, snippet.start, snippet.end)
    if not old:
        return evenly
    words, taken, used = [], 0, 0
    changes = differences(list(map(_plain, old)), list(map(_plain, new)))
    for first, last, part in (*changes, (len(old), len(old), slice(len(new), len(new)))):
        same = zip(old[taken:first], new[used : part.start], strict=True)
        words += [Word(typed.text, heard.start, heard.end) for heard, typed in same]
        if first < last:
            start, end = old[first].start, old[last - 1].end
        else:  # added words go into the gap, if there is one
            start = old[first - 1].end if first else snippet.start
            end = old[first].start if first < len(old) else snippet.end
            end = min(end, start + USUAL_WORD * len(new[part]))
        if end - start < MIN_WORD * len(new[part]):
            return evenly
        words += _spread(new[part], start, end)
        taken, used = last, part.stop
    return words


def _spread(words: Sequence[Word], start: Seconds, end: Seconds) -> list[Word]:
    """Share the time by the words' lengths."""
    edges = np.cumsum([0, *(len(_plain(word)) + 2 for word in words)])
    edges = np.round(start + (end - start) * edges / max(edges[-1], 1), 3).tolist()
    return [Word(word.text, *edges[index : index + 2]) for index, word in enumerate(words)]


def _plain(word: Word) -> str:
    return bare(word.text.strip("[]"))
