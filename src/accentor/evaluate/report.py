"""An evaluation as one web page that needs no other file."""

import io
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.image import imsave
from rapidfuzz.distance import Levenshtein

from accentor.audio import encode_audio
from accentor.cores import spread
from accentor.corpus.sentences import plain_words
from accentor.dsp.level import decibels
from accentor.dsp.mel import mel_power
from accentor.evaluate.evaluation import SOURCE, Evaluation
from accentor.evaluate.figures import MEANINGS, word_errors
from accentor.evaluate.hearing import read_levelled
from accentor.evaluate.measuring import Item, Measures
from accentor.evaluate.summary import HEADLINES, as_tables, sides
from accentor.plan import mirror
from accentor.progress import Progress, silent
from accentor.reporting.page import data_url, save_page
from accentor.reporting.plots import plot_intervals
from accentor.units import RATE

PLAYED_CASES, LISTED_CASES, PLAYED_SECONDS = 30, 1000, 30
MAX_PLOTTED_SPEAKERS = 30
RANGE_DECIBELS = 70


def save_evaluation(evaluation: Evaluation, path: Path | str, progress: Progress = silent) -> None:
    """The page holds the voices of its worst cases."""
    names = mirror([item.source.entry.place for item in evaluation.items])
    worst = sorted(zip(names, evaluation.items, strict=True), key=lambda x: _badness(x[1]))[::-1]
    cases = spread(lambda case: _case(*case, played=True), worst[:PLAYED_CASES], progress)
    cases += [_case(*case, played=False) for case in worst[PLAYED_CASES:LISTED_CASES]]
    save_page(
        Path(path),
        "evaluation.html",
        tables=list(as_tables(evaluation)),
        plots=list(_plots(evaluation)),
        cases=cases,
        failures=evaluation.failures,
    )


def _badness(item: Item) -> tuple[float, ...]:
    """By word errors, then quality, then length: whichever are known."""

    def of(output: Measures) -> tuple[float, ...]:
        errors, words = word_errors(item.source, output)
        stretch = abs(np.log(output.hearing.length / item.source.hearing.length))
        return tuple(np.nan_to_num([errors / max(words, 1), -output.quality, stretch]))

    return max(map(of, item.outputs.values()))


def _plots(evaluation: Evaluation) -> Iterator[tuple[str, str]]:
    speakers = evaluation.by_speaker
    for title, groups in (
        ("Overall and by accent", {"(all)": evaluation.overall, **evaluation.by_accent}),
        ("By speaker", speakers if 1 < len(speakers) <= MAX_PLOTTED_SPEAKERS else {}),
    ):
        panels = {
            MEANINGS[name].label: {
                (group, side): figures[name]
                for group, scores in groups.items()
                for side, figures in sides(scores).items()
                if name in figures
            }
            for name in (*HEADLINES, "length_error", "mcd_output")
        }
        if any(panels.values()):
            yield title, plot_intervals(panels)


def _case(name: Path, item: Item, *, played: bool) -> dict[str, Any]:
    entry = item.source.entry
    versions = []
    for side, measures in {SOURCE: item.source, **item.outputs}.items():
        heard = measures.hearing.text.split()
        said = plain_words(entry.text or "").split() or item.source.hearing.text.split()
        words = [
            (
                " ".join(said[op.src_start : op.src_end]),
                " ".join(heard[op.dest_start : op.dest_end]),
            )
            for op in Levenshtein.opcodes(said, heard)
        ]
        quality = "" if np.isnan(measures.quality) else f"quality {measures.quality:.2f}"
        media = _media(measures) if played else {}
        versions.append({"side": side, "words": words, "quality": quality, **media})
    return {"name": name.with_suffix(""), "entry": entry, "versions": versions}


def _media(measures: Measures) -> dict[str, Any]:
    samples = read_levelled(measures.entry)[: PLAYED_SECONDS * RATE]
    levels = decibels(mel_power(samples, RATE, bands=80, window=512, hop=160))
    picture = io.BytesIO()
    floor = levels.max() - RANGE_DECIBELS
    imsave(picture, levels, vmin=floor, cmap="magma", origin="lower", format="jpeg")
    return {
        "sound": data_url(encode_audio(samples, RATE, ".mp3"), "audio/mpeg"),
        "picture": data_url(picture.getvalue(), "image/jpeg"),
        "width": levels.shape[1],
    }
