"""Plots, as images to embed in a page."""

import io
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from matplotlib import rc_context
from matplotlib.figure import Figure

from accentor.estimate import Estimate
from accentor.reporting.page import data_url

COLOURS = ("#666666", "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
MARKERS = "osD^vP"
PANELS_ACROSS = 3
# Names come from users: they are not TeX, and the reader's browser has the fonts for them.
STYLE: Any = {"text.parse_math": False, "svg.fonttype": "none", "svg.hashsalt": "", "font.size": 9}

Panel = Mapping[tuple[str, str], Estimate]
"""By row, and by series within the row."""


def plot_intervals(panels: Mapping[str, Panel], line: float | None = None) -> str:
    """A dot and a bar for each estimate, and a dashed `line` such as chance."""
    panels = {title: panel for title, panel in panels.items() if panel}
    keys = [key for panel in panels.values() for key in panel]
    rows, series = (list(dict.fromkeys(names)) for names in zip(*keys, strict=True))
    across = min(len(panels), PANELS_ACROSS)
    down = -(-len(panels) // across)
    height = 0.5 + down * (0.7 + len(rows) * (0.15 + 0.13 * len(series)))
    with _figure(1.5 + 3 * across, height) as figure:
        handles = {}
        for index, (title, panel) in enumerate(panels.items()):
            axes = figure.add_subplot(down, across, index + 1, title=title)
            for (row, name), estimate in panel.items():
                kind = series.index(name)
                y = rows.index(row) + 0.7 * ((kind + 0.5) / len(series) - 0.5)
                colour, marker = COLOURS[kind % len(COLOURS)], MARKERS[kind % len(MARKERS)]
                axes.plot([estimate.low, estimate.high], [y, y], color=colour)
                handles[name] = axes.plot(estimate.value, y, marker, color=colour, markersize=5)[0]
            if line is not None:
                axes.axvline(line, color="black", linestyle="--", linewidth=0.8)
            axes.set_yticks(range(len(rows)), rows if index % across == 0 else [""] * len(rows))
            axes.set_ylim(len(rows) - 0.5, -0.5)
            axes.grid(axis="x", alpha=0.3)
            axes.spines[["top", "right"]].set_visible(False)
        if series != [""]:
            figure.legend(
                handles.values(), handles, loc="outside upper center", ncols=4, frameon=False
            )
        return _embedded(figure)


def plot_lines(lines: Mapping[str, Mapping[int, float]], across: str, up: str) -> str:
    with _figure(6, 3.5) as figure:
        axes = figure.add_subplot(xlabel=across, ylabel=up)
        for (name, line), colour, marker in zip(lines.items(), COLOURS[1:], MARKERS, strict=False):
            axes.plot(list(line), list(line.values()), color=colour, marker=marker, label=name)
        axes.grid(alpha=0.3)
        axes.legend(frameon=False)
        return _embedded(figure)


@contextmanager
def _figure(width: float, height: float) -> Iterator[Figure]:
    with rc_context(STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")
        yield Figure((width, height), layout="constrained")


def _embedded(figure: Figure) -> str:
    image = io.BytesIO()
    figure.savefig(image, format="svg", metadata={"Date": None})
    return data_url(image.getvalue(), "image/svg+xml")
