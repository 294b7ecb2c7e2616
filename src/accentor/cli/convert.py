"""`accentor convert`"""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

import accentor
from accentor.cli.report import complain, progress_bar, quote, say
from accentor.cli.shared import Channel, Inputs, Models, Processor, Recognizer
from accentor.errors import FileError, UsageError
from accentor.options import DEFAULT_RECOGNIZER, Accent, Device, Timing, Voice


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
    channel: Channel = None,
    recognizer: Recognizer = DEFAULT_RECOGNIZER,
    device: Processor = Device.AUTO,
    models: Models = None,
) -> None:
    """Say recordings again in a native accent, word for word."""
    from accentor.batch import count_workers, run_batch
    from accentor.conversion import Converter
    from accentor.cores import usable_cores
    from accentor.plan import plan_batch, refuse_unmasking

    chosen = voice, timing, text, use_text, corrected, accent != Accent.US
    if model and (any(chosen) or recognizer != DEFAULT_RECOGNIZER):
        raise UsageError("a trained model sets the voice, accent and timing, and takes no text")
    plan = plan_batch(inputs, out, text=text, use_text=use_text)
    for failure in plan.failures:
        complain(failure)
    if not plan.jobs:
        raise typer.Exit(1)
    if voice is None and not model:
        refuse_unmasking(plan.jobs)
    workers = count_workers([job.source for job in plan.jobs], usable_cores())
    converter: Converter = (
        accentor.load_converter(*model, models=models, jobs=workers)
        if model
        else accentor.BuiltinConverter(
            voice=Voice.KEEP if voice is None else voice,
            accent=accent,
            timing=timing,
            recognizer=recognizer,
            models=models,
            device=device,
            jobs=workers,
        )
    )
    converted, held, failed = 0, 0, len(plan.failures)
    with progress_bar("Converting") as progress:
        for outcome in run_batch(
            plan.jobs,
            converter,
            channel=channel,
            workers=workers,
            only_corrected=corrected,
            progress=progress,
        ):
            if isinstance(result := outcome.result, FileError):
                complain(result)
                failed += 1
                continue
            converted += 1
            held += result.needs_review
            status = "needs review" if result.needs_review else "done"
            gaps = "".join(
                f" (no words for {start:.1f}-{end:.1f} s)" for start, end in result.unclear[:3]
            )
            say(f"{status}: {outcome.job.destination}: {quote(result)}{gaps}".rstrip(": "))
    say(f"{converted} converted, {held} to review, {failed} failed")
    if held:
        say('To correct one, edit "text" in its .json, then run this again with --corrected.')
    if failed:
        raise typer.Exit(1)
