"""Looks for words lost or doubled where a long recording with no pauses is cut into pieces.

    python benchmarks/seams.py MANIFEST

Every pause is cut out of six minutes of speech. Errors are counted in the word on either side of
each seam of Whisper's, and in all the others.
"""

import sys
from collections import Counter

import numpy as np
from rapidfuzz.distance import Levenshtein
from rich.progress import track

from accentor import Device, Recording, read_corpus
from accentor.cores import Lanes
from accentor.listen.dictation import MAX_UTTERANCE
from accentor.listen.letters import FRAME_SECONDS
from accentor.listen.listener import Listener
from accentor.listen.segments import utterances
from accentor.models import ModelStore
from accentor.options import DEFAULT_RECOGNIZER
from accentor.script import bare
from accentor.units import RATE

SECONDS = 360


def main():
    listener = Listener(DEFAULT_RECOGNIZER, ModelStore(), Device.CPU, Lanes())
    said, parts = [], []
    for entry in track(read_corpus(sys.argv[1])[::7], "Cutting out the pauses"):
        recording = entry.read()
        for word in listener.listen(recording, entry.text).words:
            said.append(bare(word.text))
            parts.append(recording.samples[round(word.start * RATE) : round(word.end * RATE)])
        if sum(map(len, parts)) > SECONDS * RATE:
            break
    recording, lengths = Recording(np.concatenate(parts)), np.array(list(map(len, parts)))
    middles = (np.cumsum(lengths) - lengths / 2) / RATE
    seams = [
        last * FRAME_SECONDS for _, last in utterances(listener.spell(recording), MAX_UTTERANCE)
    ]
    beside = {place + side for place in np.searchsorted(middles, seams[:-1]) for side in (-1, 0)}
    heard = [bare(word.text) for word in listener.listen(recording).words]
    edits = Counter((e.src_pos in beside, e.tag) for e in Levenshtein.editops(said, heard))
    for near, words in ((True, len(beside)), (False, len(said) - len(beside))):
        lost, added, wrong = (edits[near, tag] for tag in ("delete", "insert", "replace"))
        place = "at seams" if near else "elsewhere"
        print(f"{words} words {place}: {lost} lost, {added} added, {wrong} misheard")


if __name__ == "__main__":
    main()
