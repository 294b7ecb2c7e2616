"""The search, on made-up decoders whose answers are known."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import log_softmax

from accentor.listen.whisper.beam import BEAMS, CANDIDATES, MAX_DEFICIT, search

END, VOCABULARY, LONGEST = 0, 12, 14


class Decoder:
    """Insists on being asked as a real one must be."""

    def __init__(self, prospects):
        self.prospects, self.passes, self.seen = prospects, 0, set()

    def __call__(self, sequences):
        for tokens in sequences:
            assert tokens not in self.seen
            assert not tokens or tokens[:-1] in self.seen
            self.seen.add(tokens)
        self.passes += 1
        return [self.prospects(tokens) for tokens in sequences]


def best_of(log_probs):
    return [(int(token), log_probs[token]) for token in np.argsort(-log_probs)[:CANDIDATES]]


def chain(seed):
    """Each token depends on the two before it."""
    table = log_softmax(3 * np.random.default_rng(seed).normal(size=[VOCABULARY] * 3), axis=2)
    return lambda tokens: best_of(table[(END, END, *tokens)[-2:]])


def reading(text, doubts=()):
    """Sure of `text`, but for a second choice at some places."""

    def prospects(tokens):
        logits, place = np.zeros(100), len(tokens)
        logits[(*text, END)[min(place, len(text))]] = 20
        logits[99] = 19 * (place in doubts)
        return best_of(log_softmax(logits))

    return prospects


def one_token_at_a_time(prospects):
    beam, finished = [(0.0, ())], []
    while beam:
        grown = [
            (score + more, (*tokens, token))
            for score, tokens in beam
            for token, more in (prospects(tokens) if len(tokens) < LONGEST else [(END, 0)])
            if tokens or token != END
        ]
        grown.sort(reverse=True)
        finished += [(score, tokens[:-1]) for score, tokens in grown[:BEAMS] if tokens[-1] == END]
        beam = [each for each in grown if each[1][-1] != END][:BEAMS]
    return max(finished)


def no_guess(tokens, known, count):
    return ()


@given(st.integers(0, 10_000), st.booleans())
def test_it_finds_what_plain_beam_search_does_whatever_the_guesses(seed, guessing):
    prospects, chance = chain(seed), np.random.default_rng(seed)

    def wild_guess(tokens, known, count):
        return tuple(chance.integers(1, VOCABULARY, max(count, 0)).tolist())

    found = search(Decoder(prospects), wild_guess if guessing else no_guess, END, LONGEST)
    assert found[0][:2] == one_token_at_a_time(prospects)
    assert found == sorted(found, reverse=True)
    assert len({each.tokens for each in found}) == len(found) <= BEAMS
    assert found[-1].log_prob > found[0].log_prob - MAX_DEFICIT


def test_right_guesses_save_passes():
    text = tuple(range(1, 41))
    slow, quick = Decoder(reading(text)), Decoder(reading(text))
    search(slow, no_guess, END, 60)
    (found,) = search(quick, lambda tokens, _, count: text[len(tokens) :][:count], END, 60)
    assert found.tokens == text
    assert (slow.passes, quick.passes) == (41, 5)


def test_rivals_that_rejoin_the_best_cost_little():
    text = tuple(range(1, 41))
    decoder = Decoder(reading(text, doubts=(3, 20)))
    found = search(decoder, no_guess, END, 60)
    doubted = {tuple(i for i, token in enumerate(each.tokens) if token == 99) for each in found}
    assert doubted == {(), (3,), (20,), (3, 20)}
    assert len(decoder.seen) == 41 + 2 * 4


def test_a_word_said_many_times_is_counted():
    text = (1, *[2] * 9, 3, *[4, 5] * 5, 6)
    assert search(Decoder(reading(text, doubts=(0,))), no_guess, END, 60)[0].tokens == text
