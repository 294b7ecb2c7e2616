"""Refits the weights in accentor/listen/confidence.py, and prints them.

    python benchmarks/fit_confidence.py speechocean762/manifest.tsv \
        --hold-out speechocean762/dev.tsv speechocean762/children.tsv
"""

import argparse
import random
from pathlib import Path

import numpy as np
from rich.progress import track
from scoring import misheard, read_rows

from accentor import Device, read_recording
from accentor.cores import Lanes
from accentor.listen.confidence import evidence
from accentor.listen.dictation import cross_check
from accentor.listen.letters import spelled_words
from accentor.listen.listener import Listener
from accentor.listen.transcript import Transcript
from accentor.models import ModelStore
from accentor.options import DEFAULT_RECOGNIZER

RECORDINGS = 260


def fit_logistic(features, labels):
    """Newton's method with a unit Gaussian prior on the weights. The last weight is the bias."""
    design = np.column_stack([features, np.ones(len(features))])
    weights, prior = np.zeros(design.shape[1]), np.diag([1.0] * features.shape[1] + [0.0])
    for _ in range(25):
        chance = 1 / (1 + np.exp(-design @ weights))
        curvature = design.T * (chance * (1 - chance)) @ design + prior
        weights -= np.linalg.solve(curvature, design.T @ (chance - labels) + prior @ weights)
    return weights


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("manifest", type=Path)
    parser.add_argument("--hold-out", type=Path, nargs="+", required=True)
    args = parser.parse_args()
    held = {row["speaker"] for manifest in args.hold_out for row in read_rows(manifest)}
    rows = [
        row
        for row in read_rows(args.manifest)
        if row["speaker"] not in held and int(row["age"]) >= 18
    ]
    random.Random(0).shuffle(rows)

    listener = Listener(DEFAULT_RECOGNIZER, ModelStore(), Device.CPU, Lanes())
    features, labels = [], []
    for row in track(rows[:RECORDINGS], "Listening"):
        sound = listener.spell(read_recording(row["path"]))
        guesses = listener.whisper.transcribe(sound.samples, spelled_words(sound.log_probs))
        transcript = Transcript.of(guesses)
        if verdict := cross_check(sound, transcript, listener.whisper):
            features.append(evidence(sound, transcript, verdict, listener.whisper.is_word))
            labels += misheard(row["text"], verdict.words)
    *weights, bias = fit_logistic(np.concatenate(features), np.array(labels)).round(2).tolist()
    print(f"WEIGHTS = np.array({weights}, np.float32)\nBIAS = {bias}")


if __name__ == "__main__":
    main()
