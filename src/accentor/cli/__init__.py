"""The command line. Commands import the heavy modules late, so that `--help` is instant."""

import logging
import os
import sys
from importlib.metadata import version
from typing import Annotated

import typer

from accentor.cli import phones, study, train
from accentor.cli.convert import convert
from accentor.cli.demo import demo
from accentor.cli.enroll import enroll
from accentor.cli.evaluate import evaluate
from accentor.cli.report import complain
from accentor.cli.serve import serve
from accentor.cli.split import split
from accentor.errors import AccentorError, UsageError

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command(no_args_is_help=True)(convert)
app.command(no_args_is_help=True)(enroll)
app.command(no_args_is_help=True)(evaluate)
app.command(no_args_is_help=True)(split)
app.add_typer(train.app, name="train")
app.add_typer(phones.app, name="phones")
app.add_typer(study.app, name="study")
app.command()(serve)
app.command()(demo)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"accentor {version('accentor')}")
        raise typer.Exit


@app.callback()
def _options(
    _version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Convert accented English to a native accent, on this machine."""


def main() -> None:
    # NumPy's products here are tiny, and its idle threads would spin on the models' cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    logger = logging.getLogger("accentor")
    logger.setLevel(logging.INFO)
    logger.addHandler(logging.StreamHandler())
    try:
        app(prog_name="accentor")
    except (AccentorError, OSError) as error:
        complain(error)
        sys.exit(2 if isinstance(error, UsageError) else 1)
