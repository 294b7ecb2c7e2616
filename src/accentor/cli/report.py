"""What the commands print: progress and errors on stderr, results on stdout."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from time import monotonic
from typing import TextIO

from accentor.progress import Progress
from accentor.reporting.table import Table
from accentor.script import Script

MAX_QUOTED_WORDS = 40
SECONDS_BETWEEN_LOG_LINES = 30
UNBOUNDED_WIDTH = 1000


def say(line: str, stream: TextIO | None = None) -> None:
    stream = stream or sys.stdout
    print(_visible(line, stream), file=stream, flush=True)


def _visible(text: str, stream: TextIO) -> str:
    """A file name can hold line breaks and terminal codes; they stay text."""
    escaped = "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)
    encoding = stream.encoding or "utf-8"
    return escaped.encode(encoding, "backslashreplace").decode(encoding)


def show_tables(tables: Iterable[Table]) -> None:
    from rich import box, console, table

    width = None if sys.stdout.isatty() else UNBOUNDED_WIDTH
    terminal = console.Console(markup=False, emoji=False, highlight=False, width=width)
    for shown in (each for each in tables if each.rows):
        grid = table.Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
        for column in shown.columns:
            grid.add_column(_visible(column, sys.stdout), overflow="fold")
        for row in shown.rows:
            grid.add_row(*(_visible(cell, sys.stdout) for cell in row))
        terminal.print(_visible(shown.title, sys.stdout), style="bold")
        terminal.print(grid)
        terminal.line()


def complain(error: Exception) -> None:
    say(f"error: {error}", sys.stderr)


def quote(script: Script) -> str:
    """The words, with the uncertain ones in brackets."""
    words = [f"[{word.text}]" if word.uncertain else word.text for word in script.words]
    return " ".join(words[:MAX_QUOTED_WORDS]) + (" ..." if len(words) > MAX_QUOTED_WORDS else "")


@contextmanager
def progress_bar(label: str) -> Iterator[Progress]:
    """A bar on a terminal, and an occasional line in a log."""
    if not sys.stderr.isatty():
        yield _log_progress(label)
        return
    from rich import console, progress

    terminal = console.Console(stderr=True, soft_wrap=True)
    with progress.Progress(
        console=terminal, transient=True, redirect_stdout=sys.stdout.isatty()
    ) as bar:
        task = bar.add_task(label, total=1)
        yield lambda share: bar.update(task, completed=share)


def _log_progress(label: str) -> Progress:
    last = monotonic()

    def report(share: float) -> None:
        nonlocal last
        if monotonic() - last >= SECONDS_BETWEEN_LOG_LINES:
            last = monotonic()
            say(f"{label}: {share:.0%}", sys.stderr)

    return report
