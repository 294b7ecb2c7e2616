"""Beam search that asks its decoder about many tokens at once, and about few in all.

A pass through the decoder costs little more for ten tokens than for one, since its time goes into
reading the weights. So the search runs as far as the known tokens take it, and asks about the
places where it is stuck together with a guess at what follows each.
The decoder checks every guess, though in int8 the tokens of one pass shift each other a little.

A hypothesis that has agreed with a likelier one for a few tokens is at the same place in the sound.
From there it shares that one's prospects, and costs nothing.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

BEAMS = 5
CANDIDATES = BEAMS + 1  # the next tokens that matter: one may be the end
MAX_DEFICIT = 8.0  # nats behind the best hypothesis, past which none is kept
AGREEMENT = 4  # tokens
MAX_LAG = 3  # tokens; with more, the agreement may be a phrase that was said twice
LEADER_GUESSES, RIVAL_GUESSES = 8, 1

Tokens = tuple[int, ...]
Prospects = Sequence[tuple[int, float]]
"""The `CANDIDATES` likeliest next tokens, best first, with their log probabilities."""
Decoder = Callable[[Sequence[Tokens]], Sequence[Prospects]]
"""Each sequence that it is given extends, by one token, another that it has been given."""
Guesser = Callable[[Tokens, Mapping[Tokens, Prospects], int], Tokens]
"""Up to so many tokens that may follow a sequence, given all that the decoder has said."""


class Hypothesis(NamedTuple):
    log_prob: float
    tokens: Tokens
    context: Tokens = ()
    """What the decoder is asked about in its place."""


def search(decode: Decoder, guess: Guesser, end: int, max_tokens: int) -> list[Hypothesis]:
    """Up to `BEAMS` sequences, best first, never empty, and without their `end`."""
    known: dict[Tokens, Prospects] = {}
    leaders: dict[Tokens, Hypothesis] = {}
    while True:
        finished, stuck = _advance(known, leaders, end, max_tokens)
        if not stuck:
            return finished
        asked: dict[Tokens, None] = {}
        for tokens, reach in stuck.items():
            ahead = tokens + guess(tokens, known, min(reach, max_tokens - len(tokens)))
            asked |= {ahead[:length]: None for length in range(len(tokens), len(ahead) + 1)}
        known.update(zip(asked, decode(list(asked)), strict=True))


def _advance(
    known: Mapping[Tokens, Prospects], leaders: dict[Tokens, Hypothesis], end: int, max_tokens: int
) -> tuple[list[Hypothesis], dict[Tokens, int]]:
    """Plain beam search, but a hypothesis that is not `known` waits, and holds its place.

    Gives the finished hypotheses, and the waiting contexts with how far to guess ahead of each.
    """
    beam, finished, stuck = [Hypothesis(0.0, ())], list[Hypothesis](), dict[Tokens, int]()
    for length in range(max_tokens + 1):
        grown = []
        for rank, hypothesis in enumerate(beam):
            log_prob, tokens, _ = hypothesis
            if len(tokens) < length:
                grown.append(hypothesis)
            elif (context := _join(hypothesis, leaders)) in known:
                is_full = max(length, len(context)) >= max_tokens
                grown += [
                    Hypothesis(log_prob + more, (*tokens, token), (*context, token))
                    for token, more in ([(end, 0.0)] if is_full else known[context])
                    if tokens or token != end
                ]
            else:
                grown.append(hypothesis)
                reach = RIVAL_GUESSES if rank else LEADER_GUESSES
                stuck[context] = max(reach, stuck.get(context, 0))
        grown.sort(reverse=True)
        floor = max(grown[:1] + finished).log_prob - MAX_DEFICIT
        finished += [Hypothesis(p, t[:-1]) for p, t, _ in grown[:BEAMS] if t[-1:] == (end,)]
        finished = sorted((h for h in finished if h.log_prob > floor), reverse=True)[:BEAMS]
        if len(finished) == BEAMS:
            floor = finished[-1].log_prob
        beam = [h for h in grown if h.log_prob > floor and h.tokens[-1:] != (end,)][:BEAMS]
        if not any(len(hypothesis.tokens) > length for hypothesis in beam):
            break
    return finished, stuck


def _join(hypothesis: Hypothesis, leaders: dict[Tokens, Hypothesis]) -> Tokens:
    """The context of the likeliest hypothesis that is at the same place, perhaps its own."""
    log_prob, tokens, context = hypothesis
    leader = leaders.get(place := tokens[-AGREEMENT:])
    if (
        leader
        and leader.log_prob > log_prob
        and abs(len(leader.tokens) - len(tokens)) <= MAX_LAG
        and len(set(place)) == AGREEMENT  # "no no no no" is at no one place
    ):
        return leader.context
    leaders[place] = hypothesis
    return context
