"""Writes the training and test lists behind the VTN's results.

    python benchmarks/vtn_lists.py SPEECH OUT

No test sentence is in a list that its model, or a model that it starts from, is trained on.
"""

import sys
from pathlib import Path

from scoring import adults

from accentor import read_corpus, split_corpus
from accentor.corpus.manifest import format_manifest
from accentor.corpus.sentences import sentence_of


def main():
    speech, out = map(Path, sys.argv[1:])
    natives, learners, readers = (
        read_corpus(speech / name)
        for name in (
            "cmu-arctic/manifest.tsv",
            "l2-arctic/manifest.tsv",
            "librispeech/manifest.tsv",
        )
    )

    def read_by(speaker, entries, without=()):
        banned = set(map(sentence_of, without))
        return [e for e in entries if e.speaker == speaker and sentence_of(e) not in banned]

    bdl_train, bdl_test = split_corpus(read_by("bdl", natives, learners), test=50)
    tni_train, tni_test = split_corpus(read_by("TNI", learners), test=15)
    lists = {
        "bdl-train": bdl_train,
        "bdl-test": bdl_test,
        "slt": read_by("slt", natives, [*learners, *bdl_test]),
        "tni-train": tni_train,
        "tni-test": tni_test,
        "bdl": read_by("bdl", natives, tni_test),
        "many": adults(speech)[::3] + [e for e in readers if len(e.text) < 130],
    }
    out.mkdir(parents=True, exist_ok=True)
    for name, entries in lists.items():
        (out / f"{name}.tsv").write_text(format_manifest(entries, out), newline="")
        print(name, len(entries))


if __name__ == "__main__":
    main()
