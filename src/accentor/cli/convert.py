"""`accentor convert`"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from accentor.cli.report import complain, progress_bar, quote, say, show_tables
from accentor.cli.shared import Channel, Inputs, Models, Processor, Recognizer
from accentor.errors import FileError, UsageError, needs_extra
from accentor.options import DEFAULT_RECOGNIZER, Accent, Device, Timing, Voice
from accentor.reporting.table import Table

if TYPE_CHECKING:
    from accentor.batch import Outcome
    from accentor.plan import Job


def convert(
    inputs: Inputs,
    out: Annotated[
        Path, Option("--out", "-o", help="An audio file for one recording, else a folder.")
    ],
    voice: Annotated[
        str | None,
        Option(
            metavar="keep|anonymous|FILE",
            help="The speaker's own (the default), one for everyone, or one made by enroll.",
        ),
    ] = None,
    accent: Annotated[
        Accent, Option(case_sensitive=False, help="American or British.")
    ] = Accent.US,
    timing: Annotated[
        Timing | None,
        Option(
            case_sensitive=False,
            help="keep leaves each word and pause in place, and is the default when anonymous.",
        ),
    ] = None,
    text: Annotated[str | None, Option(help="What the one recording says.")] = None,
    use_text: Annotated[
        bool, Option("--use-text", help="Take the words from the manifest or corpus.")
    ] = False,
    corrected: Annotated[
        bool, Option("--corrected", help="Convert only the recordings whose JSON you have edited.")
    ] = False,
    model: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help="A converter that you trained. Several run in turn."),
    ] = None,
    jobs: Annotated[
        int | None, Option(min=1, metavar="N", help="Work on N at once, up to one for each core.")
    ] = None,
    cluster: Annotated[
        str | None, Option(metavar="ADDRESS", help="Run on the workers of this Dask scheduler.")
    ] = None,
    channel: Channel = None,
    recognizer: Recognizer = DEFAULT_RECOGNIZER,
    device: Processor = Device.AUTO,
    models: Models = None,
) -> None:
    """Say recordings again in a native accent, word for word."""
    from accentor.batch import Handling, count_jobs, run_batch
    from accentor.choices import Choices
    from accentor.plan import plan_batch, refuse_unmasking

    chosen = voice, timing, text, use_text, corrected, accent != Accent.US
    if model and (any(chosen) or recognizer != DEFAULT_RECOGNIZER):
        raise UsageError("a trained model sets the voice, accent and timing, and takes no text")
    if jobs and cluster:
        raise UsageError("a cluster's workers set their own threads; leave out --jobs")
    plan = plan_batch(inputs, out, text=text, use_text=use_text)
    for failure in plan.failures:
        complain(failure)
    if not plan.jobs:
        raise typer.Exit(1)
    if voice is None and not model:
        refuse_unmasking(plan.jobs)
    voice = Voice.KEEP if voice is None else voice
    choices = Choices(voice, accent, timing, recognizer, tuple(model or ()), device, models)
    handling = Handling(channel, corrected, choices.fingerprint)
    with progress_bar("Converting") as progress:
        if cluster:
            with needs_extra("cluster"):
                from accentor.cluster import run_on_cluster
            outcomes = run_on_cluster(plan.jobs, choices, handling, cluster, progress)
        else:
            workers = count_jobs([job.source for job in plan.jobs], jobs)
            if model:  # a network takes a recording's pieces in turn
                workers = min(workers, len(plan.jobs))
            converter = choices.load(workers)
            outcomes = run_batch(
                plan.jobs, converter, workers=workers, progress=progress, **vars(handling)
            )
        counts, errors = _show(outcomes)
    if len(plan.jobs) > 1:
        _summarise(plan.jobs, errors, out)
    failed = len(errors) + len(plan.failures)
    kept = f", {counts['kept']} kept from an earlier run" * bool(counts["kept"])
    say(f"{counts['converted']} converted{kept}, {counts['held']} to review, {failed} failed")
    if counts["held"]:
        say('To correct one, edit "text" in its .json, then run this again with --corrected.')
    if failed:
        raise typer.Exit(1)


def _show(outcomes: Iterable["Outcome"]) -> tuple[Counter[str], dict["Job", FileError]]:
    counts, errors = Counter[str](), {}
    for outcome in outcomes:
        if isinstance(result := outcome.result, FileError):
            complain(result)
            errors[outcome.job] = result
            continue
        counts["kept" if outcome.kept else "converted"] += 1
        counts["held"] += result.needs_review
        status = "needs review" if result.needs_review else "done"
        gaps = "".join(
            f" (no words for {start:.1f}-{end:.1f} s)" for start, end in result.unclear[:3]
        )
        words = f": {quote(result)}{gaps}" if result.words else ""
        say(f"{status}: {outcome.job.destination}{words}")
    return counts, errors


def _summarise(jobs: Sequence["Job"], errors: Mapping["Job", FileError], out: Path) -> None:
    from accentor.summary import FILE_NAME, STATUSES, save_summary

    counts = save_summary(jobs, errors, out)
    show_tables([Table(str(out / FILE_NAME), STATUSES, [[str(counts[s]) for s in STATUSES]])])
