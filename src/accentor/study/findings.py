"""An analysis as tables, as plain data for JSON, and as a page with plots."""

import math
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from accentor.estimate import Estimate
from accentor.reporting.page import save_page
from accentor.reporting.plots import plot_intervals
from accentor.reporting.table import Table
from accentor.study.analysis import Analysis, Row
from accentor.study.scales import CHANCE

SIMULATED = "SIMULATED ANSWERS: no person gave them, and they are not listening results."
TITLES = {
    "means": "Means",
    "shifts": "Score shift: converted less original",
    "bias": "Bias: each accent's shift less the native control's",
    "uncertain_words": "Uncertain words, which also shift scores",
    "by_accent": "Means by accent",
    "listener_groups": "Listener groups: members less others (Welch's t-test)",
    "speakers": "Differences between speakers (ANOVA)",
    "agreement": "Agreement (Krippendorff's alpha)",
    "coverage": "Listeners for each speaker (aim for 5 or more)",
}


def notes(analysis: Analysis) -> list[str]:
    chance = CHANCE.get(analysis.design.preset)
    return [
        f"{analysis.listeners} listeners count; {analysis.left_out} more failed an attention "
        "check or were simulated beside people.",
        "Intervals are 95%, over listeners. Each p is corrected for its table by Holm's method."
        + ("" if chance is None else f" Means are tested against {chance:g}."),
    ]


def as_tables(analysis: Analysis) -> Iterator[Table]:
    for name, rows in analysis.findings.items():
        if rows:
            columns = [column.replace("_", " ") for column in rows[0]]
            cells = [[_cell(*pair) for pair in row.items()] for row in rows]
            yield Table(_title(analysis, name), columns, cells)


def as_data(analysis: Analysis) -> dict[str, Any]:
    def plain(value: object) -> object:
        if isinstance(value, Estimate):
            return {name: plain(number) for name, number in asdict(value).items()}
        return None if isinstance(value, float) and math.isnan(value) else value

    return {
        "preset": analysis.design.preset,
        "simulated": analysis.simulated,
        "listeners": analysis.listeners,
        "left_out": analysis.left_out,
    } | {
        name: [{column: plain(value) for column, value in row.items()} for row in rows]
        for name, rows in analysis.findings.items()
    }


def save_analysis(analysis: Analysis, path: Path | str) -> None:
    chance, plots = CHANCE.get(analysis.design.preset), []
    for name, value, line in (
        ("means", "mean", chance),
        ("shifts", "shift", 0),
        ("bias", "shift", 0),
        ("by_accent", "mean", chance),
    ):
        panels: dict[str, dict[tuple[str, str], Estimate]] = {}
        for row in analysis.findings[name]:
            panels.setdefault(row["scale"], {})[_place(row)] = row[value]
        if panels:
            plots.append((_title(analysis, name), plot_intervals(panels, line)))
    save_page(
        Path(path),
        "analysis.html",
        name=analysis.design.title,
        warning=SIMULATED * analysis.simulated,
        remarks=notes(analysis),
        plots=plots,
        tables=list(as_tables(analysis)),
    )


def _place(row: Row) -> tuple[str, str]:
    return (
        (row["accent"] or "(all)", row["condition"]) if "accent" in row else (row["condition"], "")
    )


def _title(analysis: Analysis, name: str) -> str:
    return TITLES[name] + " (simulated)" * analysis.simulated


def _cell(column: str, value: object) -> str:
    if isinstance(value, Estimate):
        return value.format(2, signed=column != "mean")
    if not isinstance(value, float):
        return str(value)
    if math.isnan(value):
        return "too few answers"
    if column == "p":
        return "<0.001" if value < 0.001 else f"{value:.3f}"
    return f"{value:.2f}"
