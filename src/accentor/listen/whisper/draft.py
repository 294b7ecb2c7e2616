"""Guesses Whisper's next tokens from the letters heard, so that it can check several at once."""

from collections.abc import Mapping, Sequence
from itertools import accumulate, islice

from rapidfuzz.distance import Indel
from tokenizers import Tokenizer

from accentor.listen.letters import spelling
from accentor.listen.whisper.beam import Prospects, Tokens

CONTEXT_LETTERS = 16
DRIFT_LETTERS = 100  # how far apart two places are that cost as much as a whole mismatch


class Draft:
    """A `beam.Guesser` for one utterance."""

    def __init__(self, spelled: Sequence[str], tokenizer: Tokenizer, end: int) -> None:
        self._words, self._tokenizer, self._end = spelled, tokenizer, end
        self._letters = "".join(spelled)
        self._starts = [0, *accumulate(map(len, spelled))]
        self._habits: dict[Tokens, int] = {}  # what Whisper chose after one or two tokens
        self._seen = 0

    def __call__(self, tokens: Tokens, known: Mapping[Tokens, Prospects], count: int) -> Tokens:
        for earlier, prospects in islice(known.items(), self._seen, None):
            self._habits[earlier[-2:]] = prospects[0][0]
        self._seen, longer = len(known), tokens
        while len(longer) < len(tokens) + count:
            habit = self._habits.get(longer[-2:])
            more = self._next_word(longer) if habit is None else [habit]
            if not more or habit == self._end:
                break
            longer = (*longer, *more)
        return longer[len(tokens) :][:count]

    def _next_word(self, tokens: Tokens) -> list[int]:
        text = self._tokenizer.decode(tokens)
        written = spelling(text)

        def misfit(start: int) -> float:
            heard = self._letters[max(start - CONTEXT_LETTERS, 0) : start]
            unlike = Indel.normalized_distance(written[-CONTEXT_LETTERS:], heard)
            return unlike + abs(start - len(written)) / DRIFT_LETTERS

        place = self._starts.index(min(self._starts, key=misfit))
        if place == len(self._words):
            return [] if text.endswith((".", "?", "!")) else self._encode(".")
        word = self._words[place]
        opens = not text or text.endswith((".", "?", "!")) or word.partition("'")[0] == "i"
        return self._encode(" " + (word.capitalize() if opens else word))

    def _encode(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids)
