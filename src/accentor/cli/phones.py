"""`accentor phones`"""

import json
import sys
from collections.abc import Callable, Iterable
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

import accentor
from accentor.cli.report import complain, progress_bar, say, show_tables
from accentor.cli.shared import Inputs, Json, ModelOut, Seed
from accentor.errors import FileError, UsageError
from accentor.options import Language
from accentor.reporting.table import Table

if TYPE_CHECKING:
    from accentor.phones.recognition import Transcription

SHOWN_CONFUSIONS = 10

app = typer.Typer(help="Recognise phones, and adapt to an accent.", no_args_is_help=True)
Model = Annotated[Path | None, Option(metavar="FILE", help="In place of the native model.")]
Map = Annotated[Path | None, Option("--map", metavar="FILE", help="Your own map of syllables.")]


@app.command(no_args_is_help=True)
def train(inputs: Inputs, out: ModelOut) -> None:
    """Train a recogniser on English with its texts."""
    with progress_bar("Training") as progress:
        accentor.train_phones(inputs, out, progress=progress)
    say(f"Saved {out}. Use it with --model {out}")


@app.command(no_args_is_help=True)
def adapt(
    inputs: Inputs,
    out: ModelOut,
    language: Annotated[
        Language, Option(case_sensitive=False, help="Accented English, Cantonese or Mandarin.")
    ],
    phone_map: Map = None,
    model: Model = None,
) -> None:
    """Adapt a recogniser to an accent, from speech with its texts."""
    with progress_bar("Adapting") as progress:
        result = accentor.adapt_phones(
            inputs, out, language=language, phone_map=phone_map, model=model, progress=progress
        )
    say(f"Saved {out}. Tokens: {result.tokens}. Transforms: {result.transforms}.")
    if result.kept:
        say(f"Not in this speech, and so left native: {' '.join(result.kept)}")


@app.command(no_args_is_help=True)
def recognize(inputs: Inputs, model: Model = None, as_json: Json = False) -> None:
    """Print the phones that were said."""

    def show(found: "Transcription") -> None:
        say(_json(found) if as_json else _line(found, [span.label for span in found.spoken]))

    with progress_bar("Recognising") as progress:
        _each(accentor.recognize_phones(inputs, model, progress=progress), show)


@app.command(no_args_is_help=True)
def align(
    inputs: Inputs,
    out: Annotated[
        Path | None, Option("--out", "-o", metavar="DIR", help="For TextGrid and CTM files.")
    ] = None,
    model: Model = None,
    as_json: Json = False,
) -> None:
    """Find the times of the texts' words and phones. Without -o or --json, it prints CTM."""
    from accentor.phones.formats import as_ctm, save_alignment
    from accentor.plan import mirror

    entries = accentor.read_corpus(inputs)
    names = dict(zip(entries, mirror([entry.place for entry in entries]), strict=True))

    def show(found: "Transcription") -> None:
        stem = names[found.entry].with_suffix("")
        if out:
            save_alignment(found, out / stem)
        if as_json:
            say(_json(found))
        elif out:
            say(f"done: {out / stem}.TextGrid")
        else:
            for line in as_ctm(stem.as_posix(), found.spoken).splitlines():
                say(line)

    with progress_bar("Aligning") as progress:
        _each(accentor.align_phones(entries, model, progress=progress), show)


@app.command(no_args_is_help=True)
def score(inputs: Inputs, model: Model = None, as_json: Json = False) -> None:
    """Compare the recognised phones with the dictionary's for the texts."""
    with progress_bar("Scoring") as progress:
        result = accentor.score_phones(inputs, model, progress=progress)
    for failure in result.failures:
        complain(failure)
    figures = {
        name: round(getattr(result, name), 2)
        for name in ("accuracy", "correct", "phones", "substitutions", "deletions", "insertions")
    }
    pairs = [(*pair, count) for pair, count in result.confusions.most_common(SHOWN_CONFUSIONS)]
    if as_json:
        columns = "due", "heard", "count"
        say(
            json.dumps(
                figures | {"confusions": [dict(zip(columns, p, strict=True)) for p in pairs]}
            )
        )
    else:
        totals = Table(
            "Accuracy and correct are in %", list(figures), [list(map(str, figures.values()))]
        )
        confused = Table(
            "Most confused", ["due", "heard", "count"], [list(map(str, p)) for p in pairs]
        )
        show_tables([totals, confused])
    if result.failures:
        raise typer.Exit(1)


@app.command(no_args_is_help=True)
def curve(
    test: Annotated[Path, Argument(metavar="TEST", help="Accented English, with its texts.")],
    en: Annotated[Path | None, Option(metavar="INPUT", help="Other speakers' English.")] = None,
    yue: Annotated[Path | None, Option(metavar="INPUT", help="Cantonese speech.")] = None,
    cmn: Annotated[Path | None, Option(metavar="INPUT", help="Mandarin speech.")] = None,
    report: Annotated[Path, Option(metavar="FILE.html", help="For the plot.")] = Path("curve.html"),
    phone_map: Map = None,
    model: Model = None,
    seed: Seed = 0,
) -> None:
    """Show how accuracy grows with the amount of adaptation speech."""
    from accentor.reporting.page import check_replaceable

    speech = {name.value: path for name, path in zip(Language, (en, yue, cmn), strict=True) if path}
    if not speech:
        raise UsageError("give speech to adapt on: --en, --yue or --cmn")
    check_replaceable(report)
    with progress_bar("Adapting") as progress:
        result = accentor.learning_curve(
            test, speech, phone_map=phone_map, model=model, seed=seed, progress=progress
        )
    result.save(report)
    show_tables([result.table])
    say(f"Plot: {report}", sys.stderr)


def _each(
    results: Iterable["Transcription | FileError"], show: Callable[["Transcription"], None]
) -> None:
    failed = False
    for result in results:
        try:
            if isinstance(result, FileError):
                raise result
            show(result)
        except FileError as error:
            complain(error)
            failed = True
    if failed:
        raise typer.Exit(1)


def _name(found: "Transcription") -> str:
    return str(found.entry.place if found.entry.segment else found.entry.path)


def _line(found: "Transcription", labels: list[str]) -> str:
    return f"{_name(found)}: {' '.join(labels)}"


def _json(found: "Transcription") -> str:
    spans = {"phones": found.spoken, "words": found.words}
    return json.dumps({"path": _name(found)} | {k: list(map(asdict, v)) for k, v in spans.items()})
