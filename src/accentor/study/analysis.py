"""What a study's answers show."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from accentor.errors import StudyError
from accentor.study import statistics
from accentor.study.config import ORIGINAL, Design
from accentor.study.export import Score, counted, read_scores
from accentor.study.records import Item
from accentor.study.scales import CHANCE
from accentor.study.store import Store

Row: TypeAlias = dict[str, Any]


@dataclass(frozen=True)
class Analysis:
    design: Design
    simulated: bool
    listeners: int
    left_out: int
    """Listeners who failed an attention check, or are simulated ones among people."""
    findings: dict[str, list[Row]]
    """Tables by name. Each `p` is corrected by Holm's method for the other rows of its table."""


def analyze_study(folder: Path | str) -> Analysis:
    with closing(Store(folder)) as store:
        design, scores, items = store.design, read_scores(store), store.items()
    if not scores:
        raise StudyError(folder, "nobody has answered yet")
    if not counted(scores):
        raise StudyError(folder, "every listener has failed an attention check")
    return analyze_scores(design, scores, items)


def analyze_scores(design: Design, scores: Sequence[Score], items: Sequence[Item] = ()) -> Analysis:
    table = pd.DataFrame(map(vars, counted(scores)))
    shifts = list(_shifts(table))
    findings = {
        "means": _means(table, ["scale", "condition"], CHANCE.get(design.preset)),
        "shifts": (_tested(labels, means, "shift", 0) for labels, means in shifts),
        "bias": _net_shifts(shifts, design.control_accent),
        "uncertain_words": _uncertain_words(items),
        "by_accent": _means(table[table.accent != ""], ["scale", "condition", "accent"]),
        "listener_groups": _listener_groups(table),
        "speakers": _speakers(table[table.speaker != ""]),
        "agreement": _agreement(table),
        "coverage": _coverage(table, items),
    }
    listeners = table.listener.nunique()
    left_out = len({score.listener for score in scores}) - listeners
    corrected = {name: _corrected(rows) for name, rows in findings.items()}
    return Analysis(design, bool(table.simulated.any()), listeners, left_out, corrected)


def _groups(table: pd.DataFrame, keys: list[str]) -> Iterator[tuple[Row, pd.DataFrame]]:
    for values, group in table.groupby(keys):
        yield dict(zip(keys, values, strict=True)), group


def _by_listener(scores: pd.DataFrame) -> "pd.Series[float]":
    return scores.groupby("listener").score.mean()


def _tested(labels: Row, means: "pd.Series[float]", name: str, chance: float | None) -> Row:
    estimate, p = statistics.mean_against(means, chance or 0)
    return labels | {"listeners": len(means), name: estimate} | ({} if chance is None else {"p": p})


def _means(table: pd.DataFrame, keys: list[str], chance: float | None = None) -> Iterator[Row]:
    for labels, scores in _groups(table, keys):
        yield _tested(labels, _by_listener(scores), "mean", chance)


def _shifts(table: pd.DataFrame) -> Iterator[tuple[Row, "pd.Series[float]"]]:
    """For each listener, their mean for converted speech less that for the originals."""
    for labels, scores in _groups(table, ["scale", "accent"]):
        before = _by_listener(scores[scores.condition == ORIGINAL])
        for system, after in _groups(scores[scores.condition != ORIGINAL], ["condition"]):
            if len(shift := (_by_listener(after) - before).dropna()):
                yield labels | system, shift


def _net_shifts(shifts: Sequence[tuple[Row, "pd.Series[float]"]], control: str) -> Iterator[Row]:
    """A native's scores shift too, by conversion errors and the synthetic voice: not by bias."""
    controls = {
        (labels["scale"], labels["condition"]): shift
        for labels, shift in shifts
        if control and labels["accent"].casefold() == control.casefold()
    }
    for labels, shift in shifts:
        natives = controls.get((labels["scale"], labels["condition"]), shift)
        if natives is not shift and len(net := (shift - natives).dropna()):
            yield _tested(labels, net, "shift", 0)


def _uncertain_words(items: Sequence[Item]) -> Iterator[Row]:
    words, uncertain = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
    for item in items:
        words[item.condition, item.accent] += item.words
        uncertain[item.condition, item.accent] += item.uncertain_words
    for (condition, accent), count in sorted((+words).items()):
        share = 100 * uncertain[condition, accent] / count
        yield {"condition": condition, "accent": accent, "words": count, "percent": share}


def _listener_groups(table: pd.DataFrame) -> Iterator[Row]:
    for labels, scores in _groups(table, ["scale", "condition"]):
        for group in ("native", "familiar"):
            members, others = (_by_listener(scores[scores[group] == s]) for s in (True, False))
            if len(members) and len(others):
                gap, p = statistics.difference(members, others)
                sizes = {"group": group, "members": len(members), "others": len(others)}
                yield labels | sizes | {"difference": gap, "p": p}


def _speakers(table: pd.DataFrame) -> Iterator[Row]:
    for labels, scores in _groups(table, ["scale", "condition"]):
        if scores.speaker.nunique() > 1:
            names = ("F", "df_between", "df_within", "p")
            yield labels | dict(zip(names, statistics.between_speakers(scores), strict=True))


def _agreement(table: pd.DataFrame) -> Iterator[Row]:
    for labels, scores in _groups(table, ["scale"]):
        shared = int((scores.id.value_counts() > 1).sum())
        yield labels | {"shared_items": shared, "alpha": statistics.agreement(scores)}


def _coverage(table: pd.DataFrame, items: Sequence[Item]) -> Iterator[Row]:
    heard = table.groupby("speaker").listener.nunique()
    counts = [int(heard.get(speaker, 0)) for speaker in {item.speaker for item in items} - {""}]
    if counts:
        yield {"speakers": len(counts), "fewest_listeners": min(counts), "most": max(counts)}


def _corrected(rows: Iterable[Row]) -> list[Row]:
    rows = list(rows)
    if rows and "p" in rows[0]:
        for row, p in zip(rows, statistics.holm([row["p"] for row in rows]), strict=True):
            row["p"] = p
    return rows
