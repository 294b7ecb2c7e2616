"""Converts 6 and 60 minutes of joined recordings, to see how time, memory and errors grow.

    python benchmarks/long.py MANIFEST OUT

Each recording's text is compared with the words whose times fall in it, so drift counts as errors.
"""

import json
import sys
from pathlib import Path

import numpy as np
from rapidfuzz.distance import Levenshtein
from speed import ACCENTOR, measure

from accentor import read_corpus
from accentor.audio import write_audio
from accentor.corpus.sentences import plain_words
from accentor.units import RATE


def join(entries, minutes, path):
    """Each recording's text, and when it ends."""
    parts, ends = [], [0.0]
    while ends[-1] < 60 * minutes:
        parts.append(entries[len(parts)].read().samples)
        ends.append(ends[-1] + len(parts[-1]) / RATE)
    write_audio(path, np.concatenate(parts), RATE, {})
    return [plain_words(entry.text).split() for entry in entries[: len(parts)]], ends[1:]


def main():
    entries, out = read_corpus(sys.argv[1]), Path(sys.argv[2])
    out.mkdir(parents=True, exist_ok=True)
    for minutes in (6, 60):
        source, output = out / f"{minutes}.wav", out / f"{minutes}-converted.wav"
        output.unlink(missing_ok=True)
        texts, ends = join(entries, minutes, source)
        source.with_suffix(".tsv").write_text(f"path\n{source.name}\n")  # for speed.py
        seconds, memory = measure([*ACCENTOR, "anonymous", source, "-o", output])
        heard = [[] for _ in texts]
        for word in json.loads(output.with_suffix(".json").read_text())["words"]:
            heard[np.searchsorted(ends, (word["start"] + word["end"]) / 2)] += plain_words(
                word["text"]
            ).split()
        counts = [(Levenshtein.distance(a, b), len(a)) for a, b in zip(texts, heard, strict=True)]
        thirds = [
            round(100 * part[:, 0].sum() / part[:, 1].sum(), 1)
            for part in np.array_split(np.array(counts), 3)
        ]
        print(
            f"{minutes} minutes: {seconds:.0f} s, {memory:.2f} GB, word errors by thirds:",
            *thirds,
            flush=True,
        )


if __name__ == "__main__":
    main()
