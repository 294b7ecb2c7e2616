"""What an organiser sets, from a TOML file or in code."""

import tomllib
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, Field, ValidationError, field_validator, model_validator

from accentor.errors import StudyError, UsageError
from accentor.options import DEFAULT_RECOGNIZER, Accent, Preset
from accentor.outputs import name_systems
from accentor.study.scales import DEFAULT_RATINGS, FIXED_SCALES, RATINGS, Scale
from accentor.tables import read_text

ORIGINAL = "original"
MAX_LISTENERS, MAX_TRIALS = 10_000, 1000
CONSENT = (
    "You will hear recordings of speech and answer questions about them. Your answers, their "
    "times, and what you tell us below are stored for the organiser; your name and address are "
    "not. You may stop at any time, and return with the same link. Please do not record or pass "
    "on what you hear."
)


class Design(BaseModel, frozen=True, extra="forbid"):
    """What a study keeps of its configuration."""

    preset: Preset
    title: str = "Listening test"
    consent: str = CONSENT
    familiarity: str = "Do you often hear English spoken with a foreign accent?"
    scales: tuple[Scale, ...] = Field((), max_length=20)
    trials: int | None = Field(None, ge=1, le=MAX_TRIALS)
    checks: int | None = Field(None, ge=0, le=20)
    control_accent: str = ""
    raters_per_recording: int = Field(2, ge=1)
    accent: Accent = Accent.US
    seed: int = Field(0, ge=0)

    @field_validator("preset", "accent", mode="before")
    @classmethod
    def _fold_case(cls, value: object) -> object:
        return value.strip().lower() if isinstance(value, str) else value

    @field_validator("scales", mode="before")
    @classmethod
    def _look_up(cls, scales: object) -> object:
        if not isinstance(scales, list | tuple):
            return scales
        for name in scales:
            if isinstance(name, str) and name.lower() not in RATINGS:
                raise ValueError(f"{name!r} is none of {', '.join(RATINGS)}")
        return [RATINGS[scale.lower()] if isinstance(scale, str) else scale for scale in scales]

    @model_validator(mode="after")
    def _check_scales(self) -> Self:
        if self.preset in FIXED_SCALES and self.scales not in ((), (FIXED_SCALES[self.preset],)):
            raise ValueError("only the rating and exam presets take scales")
        if len({scale.name for scale in self.scales}) < len(self.scales):
            raise ValueError("two scales have one name")
        if self.preset is Preset.EXAM and any(scale.reference for scale in self.scales):
            raise ValueError("an exam plays no reference, which would reveal the candidate")
        return self

    def settled(self) -> "Design":
        """With the preset's defaults written out, so that later releases cannot change them."""
        defaults = [RATINGS[name] for name in DEFAULT_RATINGS.get(self.preset, ())]
        checks = 0 if self.preset is Preset.EXAM else 2
        values = {name: getattr(self, name) for name in Design.model_fields} | {
            "scales": self.scales or defaults or [FIXED_SCALES[self.preset]],
            "checks": checks if self.checks is None else self.checks,
        }
        return Design.model_validate(values)


class Config(Design, frozen=True):
    recordings: Path
    systems: dict[str, Path] = Field(default_factory=dict)
    natives: Path | None = None
    names: Path | None = None
    listeners: int = Field(20, ge=1, le=MAX_LISTENERS)
    channel: int | None = Field(None, ge=1)
    recognizer: str = DEFAULT_RECOGNIZER

    @model_validator(mode="after")
    def _check_inputs(self) -> Self:
        if self.preset is Preset.EXAM:
            if self.systems:
                raise ValueError("an exam converts the recordings itself, and takes no outputs")
        elif self.names:
            raise ValueError("only an exam blanks names")
        elif not self.systems and self.preset is not Preset.RATING:
            raise ValueError(f"{self.preset} needs at least one system's outputs")
        if self.preset is Preset.ABX and not self.natives:
            raise ValueError("abx needs natives: native readings of the same sentences")
        if self.natives and self.preset not in (Preset.ABX, Preset.SIMILARITY):
            raise ValueError("only abx and similarity take natives; see control_accent")
        if ORIGINAL in self.systems:
            raise ValueError(f"a system may not be named {ORIGINAL}")
        return self


def make_config(**settings: Any) -> Config:
    """The settings of a config file, as arguments."""
    try:
        if isinstance(systems := settings.get("systems"), list | str | Path):
            settings["systems"] = name_systems(systems)
        return Config(**settings)
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(map(str, fault["loc"]))
        cause = "no such setting" if fault["type"] == "extra_forbidden" else fault["msg"]
        raise UsageError(f"{place}: ".lstrip(": ") + cause.removeprefix("Value error, ")) from None
    except TypeError:
        raise UsageError("systems: each must be the name of a folder") from None


def read_config(path: Path | str, **overrides: Any) -> Config:
    """Paths in the file are relative to it."""
    path = Path(path)

    def located(value: object) -> object:
        if isinstance(value, dict):
            return {name: located(each) for name, each in value.items()}
        if isinstance(value, list):
            return list(map(located, value))
        return path.parent / value.replace("\\", "/") if isinstance(value, str) else value

    try:
        settings = _fold_keys(tomllib.loads(read_text(path)))
        if isinstance(scales := settings.get("scales"), list):
            settings["scales"] = [_fold_keys(s) if isinstance(s, dict) else s for s in scales]
        for name in settings.keys() & {"recordings", "systems", "natives", "names"}:
            settings[name] = located(settings[name])
        return make_config(**settings | overrides)
    except tomllib.TOMLDecodeError as error:
        raise StudyError(path, f"not valid TOML: {error}") from error
    except UsageError as error:
        raise StudyError(path, str(error)) from error


def _fold_keys(table: dict[str, Any]) -> dict[str, Any]:
    folded = {key.lower().replace("-", "_"): value for key, value in table.items()}
    if len(folded) < len(table):
        raise UsageError("a setting is given twice, in different spellings")
    return folded
