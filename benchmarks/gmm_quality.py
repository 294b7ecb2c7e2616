"""Trains the GMM converter on 70 sentences, and scores it on the other 30.

    python benchmarks/gmm_quality.py SPEECH OUT

OUT keeps each pair's lists and outputs, so that the referee can score them too.
"""

import argparse
from pathlib import Path

import numpy as np

import accentor
from accentor.cores import Lanes
from accentor.corpus.entry import Segment
from accentor.corpus.manifest import format_manifest
from accentor.corpus.sentences import Readings
from accentor.gmm.converter import GmmConverter
from accentor.gmm.speech import measure_speaker
from accentor.gmm.training import fit_gmm
from accentor.models import ModelStore
from accentor.options import Pairing
from accentor.progress import silent
from accentor.speak import piper
from accentor.speak.anonymous import AnonymousSpeaker

PAIRS = [("ASI", "bdl"), ("HKK", "bdl"), ("TNI", "slt"), ("YDCK", "slt")]
FIGURES = ["closer_to_like", "voice_like", "wer_output", "accent_output", "mos_output"]


def lists(speech, learner, teacher):
    """The learner's and the teacher's training sentences, then their test sentences."""
    own = [
        e for e in accentor.read_corpus(speech / "l2-arctic/manifest.tsv") if e.speaker == learner
    ]
    natives = accentor.read_corpus(speech / "cmu-arctic/manifest.tsv")
    readings = Readings(entry for entry in natives if entry.speaker == teacher)
    for part in accentor.split_corpus(own, test=30):
        yield part
        yield [readings.of(entry)[0] for entry in part]


def synthetic_teacher(entries, folder):
    """Accentor's British voice, for want of British recordings."""
    speaker = AnonymousSpeaker(accentor.Accent.GB, accentor.Timing.NATIVE, ModelStore(), Lanes())
    for number, entry in enumerate(entries):
        words = tuple(accentor.Word(word, 0, 0) for word in entry.text.split())
        script, path = accentor.Script(words, 1), folder / f"{number}.wav"
        accentor.Conversion(speaker.speak(script), piper.RATE, script).save(path)
        yield accentor.Entry(path, entry.text, "gb")


def phrases(entries):
    """Each recording cut into runs of three words."""
    for found in accentor.align_phones(entries):
        for first in range(0, len(found.words), 3):
            words = found.words[first : first + 3]
            segment = Segment(str(first), words[0].start, words[-1].end)
            text = " ".join(word.label for word in words)
            yield accentor.Entry(found.entry.path, text, found.entry.speaker, segment=segment)


def run(speech, out, learner, teacher, like, test, ways):
    out.mkdir(parents=True, exist_ok=True)
    for name, entries in (("like", like), ("test", test)):
        (out / f"{name}.tsv").write_text(format_manifest(entries, out), newline="")
    frames = [measure_speaker(side, silent, whole=True) for side in (teacher, learner)]
    for name, way in ways.items():
        converter = GmmConverter(fit_gmm(*frames, *way))
        jobs = accentor.plan_batch([out / "test.tsv"], out / name).jobs
        list(accentor.run_batch(jobs, converter, workers=2))
    natives = speech / "cmu-arctic/manifest.tsv"
    result = accentor.evaluate_outputs(
        test, [out / way for way in ways], natives=natives, like=like
    )
    scores = {
        way: [own[name].value for name in FIGURES] for way, own in result.overall.systems.items()
    }
    for way, values in scores.items():
        print(out.name, way, np.round(values, 3), flush=True)
    print(out.name, "teacher's WER", round(result.overall.source["wer_source"].value, 1))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("speech", type=Path)
    parser.add_argument("out", type=Path)
    args = parser.parse_args()
    np.set_printoptions(suppress=True)
    print(*FIGURES)
    ways = {p + "-plain" * (not n): (p, n) for p in Pairing for n in (True, False)}
    usual = {"phonetic": ways["phonetic"]}
    for pair in PAIRS:
        run(args.speech, args.out / "-".join(pair), *lists(args.speech, *pair), usual)
    # Normalisation finds next to no warp within one sex, so the ways are compared across sexes.
    run(args.speech, args.out / "TNI-bdl", *lists(args.speech, "TNI", "bdl"), ways)
    _, learner, _, like = lists(args.speech, "TNI", "slt")
    learner, out = list(phrases(learner)), args.out / "slt-gb"
    teacher = list(synthetic_teacher(learner, out / "phrases"))
    test = list(synthetic_teacher(like, out / "sentences"))
    run(args.speech, out, learner, teacher, like, test, usual)


if __name__ == "__main__":
    main()
