"""`accentor train`"""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from accentor.cli.report import progress_bar, say
from accentor.cli.shared import ModelOut, Models, Seed
from accentor.errors import needs_extra
from accentor.options import DEFAULT_PAIRING, Pairing, Size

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


@app.command(no_args_is_help=True)
def vtn(
    source: Annotated[
        list[Path], Option(metavar="INPUT", help="Accented speech. May be repeated.")
    ],
    out: ModelOut,
    target: Annotated[
        Path | None,
        Option(
            metavar="INPUT", help="One speaker's readings; else our synthesiser says the texts."
        ),
    ] = None,
    pretrain: Annotated[
        Path | None, Option(metavar="INPUT", help="More of the target speaker, of any sentences.")
    ] = None,
    start: Annotated[
        Path | None, Option(metavar="FILE", help="A trained VTN to go on from.")
    ] = None,
    preset: Annotated[
        Size,
        Option(case_sensitive=False, help="small trains on a CPU; base is the published model."),
    ] = Size.SMALL,
    steps: Annotated[int | None, Option(min=1, metavar="N", help="Of training on pairs.")] = None,
    d_vectors: Annotated[
        bool, Option("--d-vectors", help="Tell the encoder who is speaking.")
    ] = False,
    seed: Seed = 0,
    models: Models = None,
) -> None:
    """Train a Voice Transformer Network. The same command goes on with a stopped run."""
    with needs_extra("train"):
        from accentor.vtn.training import train_vtn

    with progress_bar("Training") as progress:
        train_vtn(
            source,
            out,
            target=target or (),
            pretrain=pretrain or (),
            start=start,
            preset=preset,
            steps=steps,
            d_vectors=d_vectors,
            seed=seed,
            models=models,
            progress=progress,
        )
    say(f"Saved {out}. Use it with: accentor convert INPUT -o OUT --model {out}")
