"""A study's answers, joined to what was played. Only the organiser sees this."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import astuple, dataclass, fields
from pathlib import Path
from statistics import fmean

from accentor.study.scales import CHOICES
from accentor.study.store import Store
from accentor.tables import encode_csv


@dataclass(frozen=True)
class Score:
    """One listener's answer on one scale."""

    listener: int
    simulated: bool
    attentive: bool
    """Whether they failed no attention check."""
    native: bool
    familiar: bool
    language: str
    position: int
    time: str
    id: str
    recording: str
    speaker: str
    accent: str
    condition: str
    scale: str
    score: int
    """For a choice, 1 is the native reading or the system named first, on whichever side it was."""
    comment: str


def read_scores(store: Store) -> list[Score]:
    responses, scales = store.responses(), store.design.scales
    backgrounds = {each.number: each.background for each in store.listeners() if each.background}
    inattentive = {
        response.listener
        for response in responses
        if response.trial.item.expected not in (None, response.answer.scores[0])
    }
    scores = []
    for response in responses:
        trial, item, said = response.trial, response.trial.item, backgrounds[response.listener]
        if item.expected is not None:
            continue
        who = said.simulated, response.listener not in inattentive, said.native, said.familiar
        when = trial.position + 1, response.time
        what = item.code, item.recording, item.speaker, item.accent, item.condition
        flipped = trial.swapped and store.design.preset in CHOICES
        for scale, score in zip(scales, response.answer.scores, strict=True):
            result = scale.name, 1 - score if flipped else score, response.answer.comment
            cells = response.listener, *who, said.language, *when, *what, *result
            scores.append(Score(*cells))
    return scores


def counted(scores: Sequence[Score]) -> list[Score]:
    """Those of attentive listeners. Simulated ones count only while no person has answered."""
    simulated = all(score.simulated for score in scores)
    return [score for score in scores if score.attentive and score.simulated == simulated]


def export_study(folder: Path | str, *, by_recording: bool = False) -> bytes:
    with closing(Store(folder)) as store:
        return export_csv(store, by_recording=by_recording)


def export_csv(store: Store, *, by_recording: bool = False) -> bytes:
    """A row for each score, or for each recording with its means, also if it has none yet."""
    scores = read_scores(store)
    rows = _by_recording(store, counted(scores)) if by_recording else _by_score(scores)
    return encode_csv(rows)


def _by_score(scores: Sequence[Score]) -> list[Sequence[object]]:
    return [[field.name for field in fields(Score)], *map(astuple, scores)]


def _by_recording(store: Store, scores: Sequence[Score]) -> list[Sequence[object]]:
    scales = [scale.name for scale in store.design.scales]
    given: dict[tuple[str, str], list[int]] = {}
    for score in scores:
        given.setdefault((score.id, score.scale), []).append(score.score)
    simulated = any(score.simulated for score in scores)
    labels = ["id", "recording", "speaker", "accent", "condition", "status", "note"]
    rows: list[Sequence[object]] = [[*labels, "simulated", "listeners", *scales]]
    for item in sorted(store.items(), key=lambda item: item.recording):
        if item.expected is None:
            own = [given.get((item.code, scale), []) for scale in scales]
            means = [round(fmean(each), 3) if each else None for each in own]
            what = item.code, item.recording, item.speaker, item.accent, item.condition
            rows.append([*what, item.status, item.note, simulated, len(own[0]), *means])
    return rows
