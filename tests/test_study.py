"""A study's configuration, dealing of trials, store and export. Every listener is simulated."""

import csv
import io
import sqlite3
from collections import Counter
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from fastapi.testclient import TestClient
from sounds import tone, write

import accentor
from accentor.errors import OutputError, StudyError
from accentor.models import ModelStore
from accentor.study.assignment import next_exam_trial, plan_trials
from accentor.study.config import Design
from accentor.study.records import Item, Status
from accentor.study.store import DATABASE, Store
from accentor.web.listener import listener_routes
from accentor.web.organiser import organiser_routes
from accentor.web.server import make_app

BACKGROUND = {"native": True, "familiar": False, "simulated": True}


def items(speakers=8, sentences=10):
    return [
        Item(f"{s}{n}{c}", ("a", "b"), f"{s}/{n}", f"speaker{s}", f"accent{s % 2}", c)
        for s in range(speakers)
        for n in range(sentences)
        for c in ("original", "ours")
    ]


def deal(design, pool, listeners):
    uses, dealt = Counter(), []
    for arrival in range(listeners):
        dealt.append(plan_trials(design, pool, uses, arrival))
        uses.update(trial.item.code for trial in dealt[-1])
    return dealt, uses


@pytest.mark.parametrize(("trials", "listeners"), [(3, 16), (16, 20), (40, 12)])
def test_listeners_are_spread_evenly_and_never_hear_a_recording_twice(trials, listeners):
    pool = items()
    dealt, uses = deal(Design(preset="rating", trials=trials), pool, listeners)
    speakers = Counter(s for own in dealt for s in {trial.item.speaker for trial in own})
    assert len(speakers) == 8
    assert np.ptp(list(speakers.values())) <= 1
    assert np.ptp([uses[item.code] for item in pool]) <= 2
    for own in dealt:
        assert len({trial.item.recording for trial in own}) == trials
        assert abs(sum(trial.item.condition == "ours" for trial in own) - trials / 2) <= 1.5


def test_order_and_sides_are_seeded_and_checks_are_spread():
    pool = [*items(), *(Item(f"check{n}", ("a", "a"), expected=n) for n in (0, 1))]
    design = Design(preset="preference", trials=20)
    dealt, _ = deal(design, pool, 10)
    assert (
        dealt
        == deal(design, pool, 10)[0]
        != deal(design.model_copy(update={"seed": 1}), pool, 10)[0]
    )
    for own in dealt:
        first, second = (trial.position for trial in own if trial.item.expected is not None)
        assert 0 < first <= 11 <= second
        assert 9 <= sum(trial.swapped for trial in own) <= 11


def test_each_open_exam_recording_gets_its_raters_and_a_held_one_none():
    design = Design(preset="exam", raters_per_recording=2).settled()
    pool = [*items(2, 3), Item("held", (), status=Status.HELD)]
    uses, given = Counter(), {rater: [] for rater in range(3)}
    for rater in [0, 1, 0, 2] * 20:
        if trial := next_exam_trial(design, pool, uses, given[rater], rater):
            given[rater].append(trial.item.code)
            uses[trial.item.code] += 1
    assert uses == {item.code: 2 for item in pool[:-1]}
    assert all(len(set(codes)) == len(codes) for codes in given.values())


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('preset = "abx"\nsystems = ["a"]', "abx needs natives"),
        ('preset = "rating"\nlistners = 3', "listners: no such setting"),
        ('preset = "rating"\nscales = ["beauty"]', "'beauty' is none of"),
        ('preset = "exam"\nscales = ["likeness"]', "would reveal the candidate"),
        ('preset = "rating"\nsystems = [1]', "systems"),
        ("preset = rating", "not valid TOML"),
    ],
)
def test_a_bad_config_names_file_and_cause(tmp_path, text, cause):
    (tmp_path / "s.toml").write_text(f'recordings = "in"\n{text}')
    with pytest.raises(StudyError, match=rf"s\.toml: .*{cause}"):
        accentor.read_config(tmp_path / "s.toml")


def test_a_config_reads_the_same_however_it_was_typed(tmp_path):
    (tmp_path / "a.toml").write_text('preset="rating"\nrecordings="x/in"\ncontrol_accent="us"')
    typed = "\ufeffPreset = 'Rating'\r\n\r\nRECORDINGS = 'x\\in'\r\ncontrol-accent = 'us'\r\n"
    (tmp_path / "b.toml").write_bytes(typed.encode())
    assert accentor.read_config(tmp_path / "a.toml") == accentor.read_config(tmp_path / "b.toml")


@pytest.fixture
def study(tmp_path):
    """A preference test between loud low tones and a system's soft high ones."""
    rows = ["path,speaker,accent"]
    for n in range(4):
        write(tmp_path / f"in/secret{n}.wav", tone(0.3, 200), tags={"artist": "secret"})
        write(tmp_path / f"secretsystem/secret{n}.wav", tone(0.3, 900, 22050) / 9, 22050)
        rows.append(f"in/secret{n}.wav,secretspeaker{n},secretaccent")
    (tmp_path / "m.csv").write_text("\n".join(rows))
    config = accentor.make_config(
        preset="preference",
        recordings=tmp_path / "m.csv",
        systems=[tmp_path / "secretsystem"],
        checks=0,
    )
    accentor.create_study(config, tmp_path / "study")
    with pytest.raises(OutputError, match="never replaced"):
        accentor.create_study(config, tmp_path / "study")
    with closing(Store(tmp_path / "study")) as store:
        app = make_app(listener_routes(store), organiser_routes(store, ModelStore()))
        yield store, TestClient(app), f"/listen/{store.listeners()[0].token}"


def test_a_listener_learns_nothing_and_their_choice_is_credited_on_either_side(study, tmp_path):
    store, client, link = study
    responses, choices = [client.post(f"{link}/consent", json=BACKGROUND)], []
    for position in range(4):
        pitches, clips = [], [client.get(f"{link}/clips/{position}/{n}") for n in (0, 1)]
        for clip in clips:
            (tmp_path / "clip").write_bytes(clip.content)
            samples = accentor.read_recording(tmp_path / "clip").samples
            assert samples.std() == pytest.approx(0.05, rel=0.1)
            pitches.append(np.abs(np.fft.rfft(samples)).argmax())
        assert len({(c.headers["etag"], c.headers["last-modified"]) for c in clips}) == 1
        choices.append(int(np.argmax(pitches)))
        answer = {"scores": choices[-1:], "comment": '=HYPERLINK("x")\n<b>é'}
        responses += [*clips, client.post(f"{link}/answers/{position}", json=answer)]
    assert responses[-1].json()["step"] == "done"
    assert sorted(choices) == [0, 0, 1, 1]
    assert not any(b"secret" in r.content or "secret" in str(r.headers) for r in responses)
    rows = list(csv.DictReader(io.StringIO(accentor.export_study(store.folder).decode())))
    assert {(row["condition"], row["score"], row["comment"], row["simulated"]) for row in rows} == {
        ("secretsystem over original", "1", '\'=HYPERLINK("x")\n<b>é', "True")
    }


def test_an_answer_counts_once_and_only_in_its_turn(study):
    store, client, link = study

    def send(position, *scores):
        return client.post(f"{link}/answers/{position}", json={"scores": scores}).status_code

    assert send(0, 1) == 422  # before consent
    client.post(f"{link}/consent", json=BACKGROUND)
    assert [send(1, 1), send(0, 2), send(0), send(0, "1"), send(2**70, 1)] == [422] * 5
    assert [send(0, 1), send(0, 1), send(0, 0)] == [200, 200, 409]
    assert client.post(f"{link}/consent", json=BACKGROUND).json()["answered"] == 1
    assert [response.answer.scores for response in store.responses()] == [(1,)]
    assert client.get(f"{link}/clips/2/0").status_code == 404
    assert client.post(f"{link}/answers/1", content=b" " * 2_000_000).status_code == 413


def test_results_need_the_organisers_secret(study):
    store, client, link = study
    for path in ("overview", "export", "held/x", "held/x/snippets/0"):
        for secret in ("", link.rpartition("/")[2]):
            headers = {"Authorization": f"Bearer {secret}"}
            assert client.get(f"/organiser/{path}", headers=headers).status_code == 401
    assert client.post("/organiser/listeners").status_code == 401
    assert client.get("/listen/guess/state").status_code == 404
    allowed = client.get("/organiser/export", headers={"Authorization": f"Bearer {store.secret}"})
    assert allowed.text.startswith("\ufefflistener,")


def restore(folder, version=1):
    with closing(sqlite3.connect(folder / DATABASE)) as database:
        database.executescript(Path(__file__).with_name("study_v1.sql").read_text())
        database.execute(f"PRAGMA user_version = {version}")


def test_a_study_of_format_version_1_opens_whole(tmp_path):
    restore(tmp_path)
    with closing(Store(tmp_path)) as store:
        (held,) = store.candidates(Status.HELD)
        assert (store.names, held.recording) == (["maria"], "b.wav")
        assert held.script.text == "I am [Mario]"
        assert [listener.answered for listener in store.listeners()] == [1, 0]
    row = accentor.export_study(tmp_path, by_recording=True).decode().splitlines()[1]
    assert row == "kkk,a.wav,Ann,korean,anonymous,open,,True,1,4.0"


def test_a_newer_or_foreign_store_is_refused(tmp_path):
    restore(tmp_path, version=2)
    with pytest.raises(StudyError, match="newer Accentor"):
        Store(tmp_path)
    (tmp_path / DATABASE).write_text("junk" * 100)
    with pytest.raises(StudyError, match="not a database"):
        Store(tmp_path)
