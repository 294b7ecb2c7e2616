"""An evaluation as tables, and as plain data for JSON."""

import math
from collections.abc import Iterator, Mapping
from itertools import combinations
from typing import Any

from accentor.estimate import Estimate
from accentor.evaluate.evaluation import SOURCE, Evaluation, Figures, Scores
from accentor.evaluate.figures import MEANINGS
from accentor.reporting.table import Table

HEADLINES = ("wer_output", "accent_output", "mos_output", "voice")


def as_data(evaluation: Evaluation) -> list[dict[str, Any]]:
    """One object for each system."""

    def flat(scores: Scores, system: str) -> dict[str, Any]:
        figures = dict(sorted((scores.source | scores.systems[system]).items()))
        values = {name: round(figure.value, 3) for name, figure in figures.items()}
        intervals = {name: _interval(figure) for name, figure in figures.items()}
        return {"files": scores.files, **values, "intervals": intervals}

    def difference(figure: Estimate) -> dict[str, Any]:
        return {"difference": round(figure.value, 3), "interval": _interval(figure)}

    return [
        {
            "outputs": system,
            **flat(evaluation.overall, system),
            "failures": [str(failure) for failure in evaluation.failures],
            "by_speaker": {name: flat(s, system) for name, s in evaluation.by_speaker.items()},
            "by_accent": {name: flat(s, system) for name, s in evaluation.by_accent.items()},
            "versus": {
                other: {name: difference(figure) for name, figure in figures.items()}
                for other, figures in others.items()
            },
        }
        for system, others in evaluation.overall.differences.items()
    ]


def sides(scores: Scores) -> dict[str, Figures]:
    """The source and each system, all under the names of the outputs' figures."""
    source = {k: scores.source[m.source] for k, m in MEANINGS.items() if m.source in scores.source}
    return {SOURCE: source, **scores.systems}


def as_tables(evaluation: Evaluation) -> Iterator[Table]:
    overall = evaluation.overall
    yield _by_figure(f"{overall.files} recordings, with 95% intervals", sides(overall))
    pairs = combinations([SOURCE, *overall.systems], 2)
    differences = {f"{b} less {a}": overall.differences[b][a] for a, b in pairs}
    yield _by_figure(
        "Paired differences; * where the interval excludes 0", differences, signed=True
    )
    for label, groups in (("accent", evaluation.by_accent), ("speaker", evaluation.by_speaker)):
        if len(groups) > 1:
            yield _by_group(label, groups)


def _by_figure(title: str, columns: Mapping[str, Figures], *, signed: bool = False) -> Table:
    rows = [
        [meaning.label, *(_cell(figures, name, signed=signed) for figures in columns.values())]
        for name, meaning in MEANINGS.items()
        if any(name in figures for figures in columns.values())
    ]
    return Table(title, ["figure", *columns], rows)


def _by_group(label: str, groups: Mapping[str, Scores]) -> Table:
    lines = [(g, side, f) for g, scores in groups.items() for side, f in sides(scores).items()]
    names = [name for name in HEADLINES if any(name in figures for *_, figures in lines)]
    names = names or ["length_error"]
    rows = [[group, side, *(_cell(f, name) for name in names)] for group, side, f in lines]
    return Table(f"By {label}", [label, "system", *(MEANINGS[n].label for n in names)], rows)


def _cell(figures: Figures, name: str, *, signed: bool = False) -> str:
    if not (figure := figures.get(name)):
        return ""
    mark = " *" if signed and figure.excludes_zero else ""
    return figure.format(MEANINGS[name].decimals, signed=signed) + mark


def _interval(figure: Estimate) -> list[float] | None:
    return None if math.isnan(figure.low) else [round(figure.low, 3), round(figure.high, 3)]
