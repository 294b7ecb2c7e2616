"""Every kind of study, completed in headless Chromium by a simulated listener."""

import csv
import io
import json
from contextlib import closing

import pytest
from playwright.sync_api import expect
from processes import run, serving
from sounds import spoken, write

import accentor
from accentor.study.store import Store


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    for kind, voice in (("in", "john"), ("ours", "ljspeech"), ("natives", "ljspeech")):
        for name, text in (("a", "Good morning."), ("b", "Thank you.")):
            write(folder / kind / f"{name}.wav", spoken(text, voice))
    (folder / "m.csv").write_text("path,speaker,accent\nin/a.wav,Al,hindi\nin/b.wav,Al,hindi")
    return folder


def consent(page):
    """By keyboard alone."""

    def as_simulated(route):
        route.continue_(post_data=json.dumps(route.request.post_data_json | {"simulated": True}))

    page.route("**/consent", as_simulated)
    expect(page.get_by_role("heading", name="Before you start")).to_be_focused()
    for key in ("Tab", "Space", "Tab", "x", "Tab", "Space", "Tab", "Enter"):
        page.keyboard.press(key)


def listen(page):
    for player in page.locator("audio").all():
        player.evaluate("audio => { audio.playbackRate = 8; }")
        player.press("Space")
        expect(player).to_have_js_property("ended", True)


def answer(page, choice):
    for question in page.locator("fieldset").all():
        question.locator(f"input[value='{choice}']").press("Space")
    page.get_by_role("button", name="Save and continue").press("Enter")


@pytest.mark.parametrize(
    ("preset", "options", "questions"),
    [
        ("abx", ["--natives", "natives"], 4),
        ("similarity", ["--natives", "natives"], 4),
        ("rating", [], 4),
        ("preference", [], 4),
    ],
)
def test_a_listener_completes_it_on_a_phone(corpus, page, photograph, preset, options, questions):
    arguments = "m.csv", "ours", "--preset", preset, "--listeners", 1, *options, "-o", preset
    assert run("study", "create", *arguments, cwd=corpus).returncode == 0
    page.set_viewport_size({"width": 360, "height": 700})
    study = corpus / preset
    with (
        serving("study", "serve", study, until="Organiser") as links,
        closing(Store(study)) as store,
    ):
        page.goto(links[0])
        photograph("consent")
        consent(page)
        for position in range(questions):
            heading = page.get_by_role("heading", name=f"Question {position + 1} of {questions}")
            expect(heading).to_be_visible()
            expected = store.trial(1, position).item.expected
            if position == 0:
                answer(page, 1)
                expect(page.get_by_role("alert")).to_contain_text("listen to the end")
                photograph(preset)
            if position == 1:
                page.reload()
                expect(heading).to_be_visible()
            assert page.evaluate("document.documentElement.scrollWidth") <= 360
            listen(page)
            answer(page, 1 if expected is None else expected)
        expect(page.get_by_role("heading", name="Thank you")).to_be_visible()
    analysis = json.loads(run("study", "analyze", preset, "--json", cwd=corpus).stdout)
    assert (analysis["listeners"], analysis["simulated"]) == (1, True)


def test_an_exam_is_reviewed_then_rated(tmp_path, page, photograph):
    write(tmp_path / "in/<b>7.wav", spoken("Hello, my name is Robert and I like football."))
    (tmp_path / "names.txt").write_text("Maria Santos")
    (tmp_path / "exam.toml").write_text(
        'preset = "exam"\ntitle = "<i>Oral</i>"\nrecordings = "in"\nnames = "names.txt"\n'
        'listeners = 1\n[[scales]]\nname = "task"\nquestion = "Was it done?"\nlow = 0\nhigh = 9'
    )
    result = run("study", "create", "exam.toml", "-o", "exam", cwd=tmp_path)
    assert "0 items ready, 1 held" in result.stdout
    with serving("study", "serve", tmp_path / "exam", until="Organiser") as (rater, organiser):
        page.goto(rater)
        consent(page)
        expect(page.get_by_text("may be released later")).to_be_visible()

        page.goto(organiser)
        expect(page.get_by_role("heading", name="<i>Oral</i>")).to_be_visible()
        photograph("organiser")
        page.get_by_role("button", name="Review").click()
        words = page.get_by_role("textbox")
        expect(words).to_have_value("name is [Robert] and I")
        expect(page.locator("audio")).to_have_js_property("ended", True)
        photograph("review")
        words.fill("name is [Robert] but I")
        words.press("Enter")
        page.keyboard.press("Enter")
        expect(page.get_by_text("Open to listeners: 1")).to_be_visible(timeout=60_000)

        page.goto(rater)
        expect(page.get_by_text("Was it done?")).to_be_visible()
        photograph("exam")
        listen(page)
        answer(page, 7)
        expect(page.get_by_text("Answers saved: 1")).to_be_visible()
    export = accentor.export_study(tmp_path / "exam", by_recording=True).decode()
    (row,) = csv.DictReader(io.StringIO(export))
    assert (row["recording"], row["note"], row["task"]) == ("<b>7.wav", "corrected", "7.0")
    assert len(list((tmp_path / "exam/clips").iterdir())) == 1  # the original is gone
