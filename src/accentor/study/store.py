"""A study's folder: one SQLite file, and its clips."""

import json
import secrets
import sqlite3
import threading
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import astuple, fields
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from accentor.errors import StudyError
from accentor.script import Script
from accentor.study.config import MAX_LISTENERS, Design
from accentor.study.records import (
    Answer,
    Background,
    Candidate,
    Item,
    Listener,
    Response,
    Status,
    Trial,
)

VERSION, APPLICATION = 1, 0x41636353
DATABASE, CLIPS = "study.sqlite", "clips"
ABANDONED_HOURS = 2  # after which an unanswered trial no longer reserves its item
_SCHEMA = f"""
PRAGMA application_id = {APPLICATION};
PRAGMA user_version = {VERSION};
PRAGMA journal_mode = WAL;
CREATE TABLE study (design TEXT, secret TEXT, names TEXT);
CREATE TABLE items (
    code TEXT PRIMARY KEY, clips TEXT, recording TEXT, speaker TEXT, accent TEXT, condition TEXT,
    expected INTEGER, status TEXT, words INTEGER, uncertain_words INTEGER, note TEXT,
    fingerprint TEXT);
CREATE TABLE scripts (code TEXT PRIMARY KEY REFERENCES items, script TEXT, original TEXT);
CREATE TABLE listeners (number INTEGER PRIMARY KEY, token TEXT UNIQUE, background TEXT);
CREATE TABLE trials (
    listener INTEGER REFERENCES listeners, position INTEGER, code TEXT REFERENCES items,
    swapped INTEGER, answer TEXT, time TEXT DEFAULT CURRENT_TIMESTAMP,
    PRIMARY KEY (listener, position)) WITHOUT ROWID;
"""
_TRIALS = """SELECT listener, answer, time, position, swapped, items.*
    FROM trials JOIN items USING (code)"""
_LISTENERS = """SELECT number, token, background,
    (SELECT count(answer) FROM trials WHERE listener = number) FROM listeners"""
_SCRIPT = TypeAdapter(Script)


def new_store(folder: Path, design: Design) -> None:
    folder.mkdir(mode=0o700)  # it holds voices, and the secret
    (folder / CLIPS).mkdir()
    with closing(sqlite3.connect(folder / DATABASE)) as database, database:
        database.executescript(_SCHEMA)
        values = design.model_dump_json(), secrets.token_urlsafe(24), "[]"
        database.execute("INSERT INTO study VALUES (?, ?, ?)", values)


class Store:
    """Threads may share it. A change is on the disk when its method, or `changing`, returns."""

    def __init__(self, folder: Path | str) -> None:
        self.folder, self._lock = Path(folder), threading.RLock()
        self.clips, path = self.folder / CLIPS, self.folder / DATABASE
        if not path.is_file():
            raise StudyError(folder, "not a study, as `accentor study create` makes them")
        try:
            self._database = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
        except sqlite3.Error as error:
            raise StudyError(path, f"cannot be opened ({error})") from error
        if self._run("PRAGMA application_id")[0][0] != APPLICATION:
            raise StudyError(path, "not a study's database")
        if self._run("PRAGMA user_version")[0][0] > VERSION:
            raise StudyError(folder, "made by a newer Accentor; upgrade to open it")
        self._run("PRAGMA synchronous = FULL")
        design, secret, names = self._run("SELECT * FROM study")[0]
        self.design, self.secret = Design.model_validate_json(design), str(secret)
        self.names: list[str] = json.loads(names)

    def close(self) -> None:
        self._database.close()

    @contextmanager
    def changing(self) -> Iterator[None]:
        """All of the changes inside, or none."""
        with self._lock:
            self._run("BEGIN IMMEDIATE")
            try:
                yield
                self._run("COMMIT")
            finally:
                self._database.rollback()

    def set_names(self, names: Iterable[str]) -> None:
        self.names = sorted(names)
        self._run("UPDATE study SET names = ?", json.dumps(self.names))

    def items(self) -> list[Item]:
        return [_item(row) for row in self._run("SELECT * FROM items ORDER BY rowid")]

    def item(self, code: str) -> Item:
        return _item(self._run("SELECT * FROM items WHERE code = ?", code)[0])

    def put_item(self, item: Item) -> None:
        code, clips, *rest = astuple(item)
        marks = ", ".join("?" * len(fields(Item)))
        self._run(f"REPLACE INTO items VALUES ({marks})", code, json.dumps(clips), *rest)

    def put_script(self, code: str, script: Script, original: str) -> None:
        text = _SCRIPT.dump_json(script).decode()
        self._run("REPLACE INTO scripts VALUES (?, ?, ?)", code, text, original)

    def candidates(self, status: Status, code: str | None = None) -> list[Candidate]:
        rows = self._run(
            """SELECT code, recording, script, original FROM items JOIN scripts USING (code)
            WHERE status = ? AND code = coalesce(?, code)""",
            status,
            code,
        )
        return [Candidate(row[0], row[1], _SCRIPT.validate_json(row[2]), row[3]) for row in rows]

    def invite(self, count: int) -> None:
        with self.changing():
            if self._run("SELECT count(*) FROM listeners")[0][0] + count > MAX_LISTENERS:
                raise StudyError(self.folder, f"past the limit of {MAX_LISTENERS} listeners")
            for _ in range(count):
                self._run("INSERT INTO listeners (token) VALUES (?)", secrets.token_urlsafe(16))

    def listeners(self) -> list[Listener]:
        return [_listener(row) for row in self._run(f"{_LISTENERS} ORDER BY number")]

    def listener(self, token: str) -> Listener | None:
        return next(map(_listener, self._run(f"{_LISTENERS} WHERE token = ?", token)), None)

    def put_background(self, listener: int, background: Background) -> int:
        """How many have consented so far."""
        text = background.model_dump_json()
        self._run("UPDATE listeners SET background = ? WHERE number = ?", text, listener)
        return int(self._run("SELECT count(background) FROM listeners")[0][0])

    def uses(self, *, live: bool = False) -> dict[str, int]:
        """How often each item has been given to a listener; if `live`, and not abandoned."""
        recent = f"WHERE answer NOT NULL OR time > datetime('now', '-{ABANDONED_HOURS} hours')"
        return dict(self._run(f"SELECT code, count(*) FROM trials {recent * live} GROUP BY code"))

    def add_trial(self, listener: int, trial: Trial) -> None:
        self._run(
            "INSERT INTO trials (listener, position, code, swapped) VALUES (?, ?, ?, ?)",
            listener,
            trial.position,
            trial.item.code,
            trial.swapped,
        )

    def codes_given(self, listener: int) -> list[str]:
        return [row[0] for row in self._run("SELECT code FROM trials WHERE listener = ?", listener)]

    def trial(self, listener: int, position: int) -> Trial | None:
        rows = self._run(f"{_TRIALS} WHERE listener = ? AND position = ?", listener, position)
        return next(map(_trial, rows), None)

    def put_answer(self, listener: int, position: int, answer: Answer) -> Answer:
        """The answer that stands, which is the first one given."""
        place, keys = "WHERE listener = ? AND position = ?", (listener, position)
        change = f"UPDATE trials SET answer = ?, time = CURRENT_TIMESTAMP {place} AND answer ISNULL"
        self._run(change, answer.model_dump_json(), *keys)
        return Answer.model_validate_json(
            self._run(f"SELECT answer FROM trials {place}", *keys)[0][0]
        )

    def responses(self) -> list[Response]:
        return [
            Response(row[0], _trial(row), Answer.model_validate_json(row[1]), row[2])
            for row in self._run(f"{_TRIALS} WHERE answer NOT NULL ORDER BY listener, position")
        ]

    def _run(self, statement: str, *values: object) -> list[Any]:
        try:
            with self._lock:
                return self._database.execute(statement, values).fetchall()
        except sqlite3.Error as error:
            raise StudyError(self.folder / DATABASE, str(error)) from error


def _item(row: Any) -> Item:
    code, clips, recording, speaker, accent, condition, expected, status, *rest = row
    labels = recording, speaker, accent, condition
    return Item(code, tuple(json.loads(clips)), *labels, expected, Status(status), *rest)


def _trial(row: Any) -> Trial:
    return Trial(row[3], _item(row[5:]), bool(row[4]))


def _listener(row: Any) -> Listener:
    number, token, background, answered = row
    return Listener(
        number, token, background and Background.model_validate_json(background), answered
    )
