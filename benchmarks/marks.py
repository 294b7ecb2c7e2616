"""How often the studio marks a word: of natives, of learners, and where the text has a wrong word.

python benchmarks/marks.py SPEECH
"""

import sys
from pathlib import Path

import numpy as np

import accentor
from accentor.corpus.sentences import plain_words
from accentor.practice.comparison import align_words
from accentor.practice.pronunciation import MIN_DOUBT, worst_sounds


def doubts(entry, words):
    found = align_words(entry.read().samples, [accentor.Word(word, 0, 0) for word in words])
    return [mark.doubt for mark in worst_sounds(*found)]


def main():
    speech, random = Path(sys.argv[1]), np.random.default_rng(0)
    readers = accentor.read_corpus(speech / "librispeech/manifest.tsv")
    natives = accentor.read_corpus(speech / "cmu-arctic/manifest.tsv")[::20]
    groups = {
        "librispeech, unseen readers": accentor.split_corpus(readers, 4, "speaker")[1][::3],
        "cmu-arctic": natives,
        "l2-arctic": accentor.read_corpus(speech / "l2-arctic/manifest.tsv")[::3],
    }
    for name, entries in groups.items():
        found = np.concatenate([doubts(entry, entry.text.split()) for entry in entries])
        print(f"{name}: {np.mean(found > MIN_DOUBT):.1%} of {len(found)} words")

    vocabulary, planted = [word for e in natives for word in plain_words(e.text).split()], []
    for entry in natives:
        words = plain_words(entry.text).split()
        place = random.integers(len(words))
        words[place] = random.choice(
            [w for w in vocabulary if w != words[place] and abs(len(w) - len(words[place])) < 2]
        )
        planted.append(doubts(entry, words)[place])
    print(f"planted wrong words: {np.mean(np.array(planted) > MIN_DOUBT):.1%} of {len(planted)}")


if __name__ == "__main__":
    main()
