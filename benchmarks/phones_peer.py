"""Writes the phone recogniser's lists, and compares it with PocketSphinx's all-phone mode.

    python benchmarks/phones_peer.py SPEECH OUT

It needs the `benchmark` extra. Both are timed on one core, from files to phones, once loaded.
"""

import sys
import time
from pathlib import Path

import numpy as np
from pocketsphinx import Decoder, get_model_path
from scoring import adults

import accentor
from accentor import cores
from accentor.corpus.manifest import format_manifest
from accentor.phones.inventory import PHONES
from accentor.phones.lexicon import spell_english
from accentor.phones.scoring import compare


def write_lists(speech, out):
    train, test = accentor.split_corpus(
        accentor.read_corpus(speech / "librispeech/manifest.tsv"), 4, "speaker"
    )
    lists = {
        "librispeech-train": train,
        "librispeech-test": test,
        "learners": adults(speech),
        "cmu-arctic": accentor.read_corpus(speech / "cmu-arctic/manifest.tsv")[::30],
        "l2-arctic": accentor.read_corpus(speech / "l2-arctic/dev.tsv"),
        "speechocean762": accentor.read_corpus(speech / "speechocean762/dev.tsv"),
    }
    out.mkdir(parents=True, exist_ok=True)
    for name, entries in lists.items():
        (out / f"{name}.tsv").write_text(format_manifest(entries, out), newline="")
    return lists


def sphinx(decoder, entry):
    decoder.start_utt()
    decoder.process_raw(
        (entry.read().samples.clip(-1, 1) * 32767).astype(np.int16).tobytes(), full_utt=True
    )
    decoder.end_utt()
    return [segment.word for segment in decoder.seg() if segment.word in PHONES[1:]]


def main():
    lists = write_lists(*map(Path, sys.argv[1:]))
    cores.MAX_THREADS = 1
    phone_model = get_model_path("en-us/en-us-phone.lm.bin")
    decoder = Decoder(
        allphone=phone_model, lm=None, lw=2.0, beam=1e-20, pbeam=1e-20
    )  # as it advises
    systems = {
        "accentor": lambda entries: [
            [s.label for s in t.spoken] for t in accentor.recognize_phones(entries)
        ],
        "pocketsphinx": lambda entries: [sphinx(decoder, entry) for entry in entries],
    }
    for name in ("cmu-arctic", "l2-arctic", "speechocean762"):
        words = [spell_english(entry.text) for entry in lists[name]]
        due = [[PHONES[phone] for word in own for phone in word.ways[0]] for own in words]
        for system, recognise in systems.items():
            recognise(lists[name][:1])
            start = time.perf_counter()
            heard = recognise(lists[name])
            seconds, score = time.perf_counter() - start, compare(zip(due, heard, strict=True))
            print(f"{name}, {system}: accuracy {score.accuracy:.1f}, {seconds:.2f} s", flush=True)


if __name__ == "__main__":
    main()
