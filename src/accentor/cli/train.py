"""`accentor train`"""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from accentor.cli.report import progress_bar, say
from accentor.cli.shared import ModelOut, Seed
from accentor.options import DEFAULT_PAIRING, Pairing

app = typer.Typer(help="Train a converter of your own.", no_args_is_help=True)


@app.command(no_args_is_help=True)
def gmm(
    learner: Annotated[list[Path], Option(metavar="INPUT", help="Whose voice. May be repeated.")],
    teacher: Annotated[list[Path], Option(metavar="INPUT", help="Whose accent. May be repeated.")],
    out: ModelOut,
    pairing: Annotated[
        Pairing, Option(case_sensitive=False, help="dtw needs the same sentences from both.")
    ] = DEFAULT_PAIRING,
    normalise: Annotated[bool, Option(help="Normalise the vocal tract's length.")] = True,
    seed: Seed = 0,
) -> None:
    """Learn to say a teacher's recordings in a learner's voice. Needs no text."""
    from accentor.gmm.training import train_gmm

    with progress_bar("Training") as progress:
        train_gmm(
            learner,
            teacher,
            out,
            pairing=pairing,
            normalise=normalise,
            seed=seed,
            progress=progress,
        )
    say(f"Saved {out}. Use it with: accentor convert TEACHER_AUDIO -o OUT --model {out}")
