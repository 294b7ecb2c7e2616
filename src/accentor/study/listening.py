"""A listener's way through a study. What these functions return is all that a listener learns."""

from typing import Any

from accentor.errors import UsageError
from accentor.options import Preset
from accentor.study.assignment import next_exam_trial, plan_trials
from accentor.study.records import Answer, Background, Listener
from accentor.study.scales import CHOICES, Scale
from accentor.study.store import Store

_PLAYERS = {
    Preset.ABX: ("A", "B", "X"),
    Preset.PREFERENCE: ("A", "B"),
    Preset.SIMILARITY: ("First voice", "Second voice"),
    Preset.RATING: ("Recording", "Reference"),
    Preset.EXAM: ("Recording",),
}


def consent(store: Store, token: str, background: Background) -> None:
    """Trials are dealt only now, so that links that nobody uses leave no speaker unheard."""
    with store.changing():
        listener = store.listener(token)
        if listener and not listener.background:
            arrival = store.put_background(listener.number, background)
            if store.design.preset is not Preset.EXAM:
                for trial in plan_trials(store.design, store.items(), store.uses(), arrival):
                    store.add_trial(listener.number, trial)


def answer(store: Store, listener: Listener, position: int, given: Answer) -> bool:
    """Whether this answer stands. Sending it twice is harmless; another changes nothing."""
    scales = store.design.scales
    if position > listener.answered or not store.trial(listener.number, position):
        raise UsageError("that question has not been asked")
    if len(given.scores) != len(scales) or not all(
        scale.low <= score <= scale.high for scale, score in zip(scales, given.scores, strict=True)
    ):
        raise UsageError("each question needs one of its own answers")
    return store.put_answer(listener.number, position, given) == given


def view(store: Store, listener: Listener) -> dict[str, Any]:
    """What to show now: the consent page, a trial, or the end."""
    design, position = store.design, listener.answered
    page: dict[str, Any] = {"title": design.title, "answered": position}
    if not listener.background:
        return page | {"step": "consent", "text": design.consent, "question": design.familiarity}
    is_exam = design.preset is Preset.EXAM
    if is_exam:
        _draw(store, listener)
    if not (trial := store.trial(listener.number, position)):
        return page | {"step": "done", "more_may_come": is_exam}
    return page | {
        "step": "trial",
        "total": None if is_exam else len(store.codes_given(listener.number)),
        "code": trial.item.code if is_exam else None,
        "players": _PLAYERS[design.preset][: len(trial.clips)],
        "questions": [_question(scale, design.preset) for scale in design.scales],
    }


def _draw(store: Store, listener: Listener) -> None:
    with store.changing():
        given = store.codes_given(listener.number)
        if len(given) == listener.answered and (
            trial := next_exam_trial(
                store.design, store.items(), store.uses(live=True), given, listener.number
            )
        ):
            store.add_trial(listener.number, trial)


def _question(scale: Scale, preset: Preset) -> dict[str, Any]:
    points = range(scale.low, scale.high + 1)
    labels = "AB" if preset in CHOICES else map(str, points)
    choices = list(zip(points, labels, strict=True))
    return {"text": scale.question or scale.name, "choices": choices, "ends": scale.ends}
