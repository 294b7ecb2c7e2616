"""The studio and its API, from a real server process."""

import base64
import json
from concurrent.futures import ThreadPoolExecutor

import httpx
import numpy as np
import pytest
from fastapi.testclient import TestClient
from playwright.sync_api import expect
from processes import serving
from sounds import STORY, median_pitch, recording, silence, spoken, words_of, write

import accentor
from accentor.audio import read_header
from accentor.practice.comparison import compare_words
from accentor.practice.pronunciation import Mark
from accentor.web.studio import make_studio
from accentor.web.work import MAX_JOBS

SENTENCE = "She reads the paper every morning."
PATIENCE = 120_000  # milliseconds


@pytest.fixture(scope="module")
def address():
    with serving("serve", until="Studio") as links:
        yield links[-1].rstrip("/")


@pytest.fixture(scope="module")
def client(address):
    with httpx.Client(base_url=address, timeout=300, trust_env=False) as client:
        yield client


@pytest.fixture
def post(client, tmp_path):
    def post(samples, path="convert", files=None, **fields):
        audio = "talk.wav", write(tmp_path / "talk.wav", samples).read_bytes()
        return client.post(f"/api/{path}", files={"audio": audio, **(files or {})}, data=fields)

    return post


def test_a_file_comes_back_as_the_command_makes_it(post, tmp_path, converter):
    (tmp_path / "out.wav").write_bytes(post(spoken(SENTENCE), voice="anonymous").content)
    assert (
        words_of(converter.listen(accentor.read_recording(tmp_path / "out.wav")))
        == SENTENCE.lower()[:-1]
    )
    assert "Synthetic" in read_header(tmp_path / "out.wav").tags["comment"]


@pytest.mark.parametrize("timing", ["keep", "native"])
def test_sentences_stream_before_the_result(post, timing):
    response = post(spoken(STORY), reply="stream", voice="anonymous", text=STORY, timing=timing)
    events = [json.loads(line) for line in response.text.splitlines()]
    kinds = [next(iter(event)) for event in events]
    assert kinds.count("sentence") == 5
    assert events[kinds.index("sentence") + 1]["progress"] < 0.9
    streamed = sum(len(base64.b64decode(event.get("sentence", ""))) for event in events)
    assert streamed == pytest.approx(len(base64.b64decode(events[-1]["file"])), rel=0.03)
    words = events[-1]["words"]
    assert " ".join(word["text"] for word in words) == STORY
    starts = np.array(
        [[word[side]["start"] for word in words] for side in ("original", "converted")]
    )
    assert (np.diff(starts) > 0).all()
    assert timing == "native" or np.median(np.abs(starts[0] - starts[1])) < 0.05


def test_bad_input_is_refused_with_its_cause(post, client):
    for response, cause in (
        (post(silence(1)), "talk.wav: no speech found"),
        (post(silence(601)), "limit of 10 minutes"),
        (post(spoken(SENTENCE), "enroll"), "too little English speech"),
        (post(spoken(SENTENCE), vioce="anonymous"), "vioce"),
        (post(spoken(SENTENCE), voice="/etc/hostname"), "voice"),
        (post(spoken(SENTENCE), files={"voice_file": ("me.voice", b"x")}), "me.voice: not a whole"),
        (client.post("/api/convert", files={"audio": ("a.mp3", b"junk")}), "a.mp3: not audio"),
    ):
        assert response.status_code == 422
        assert cause in response.json()["detail"]
    assert "no speech" in post(silence(1), reply="stream").text
    assert client.get("/openapi.json").json()["paths"].keys() == {"/api/convert", "/api/enroll"}


def test_each_of_many_clients_gets_its_own_result_or_is_told_to_wait(client, tmp_path):
    files = [
        write(tmp_path / f"{n}.wav", np.r_[spoken(SENTENCE), silence(n / 10)]) for n in range(20)
    ]

    def ask(path):
        fields = {"voice": "anonymous", "text": SENTENCE}
        return client.post("/api/convert", files={"audio": path.read_bytes()}, data=fields)

    with ThreadPoolExecutor(20) as pool:
        responses = list(pool.map(ask, files))
    assert sum(response.is_success for response in responses) >= MAX_JOBS
    for path, response in zip(files, responses, strict=True):
        if response.is_success:
            (tmp_path / "out.wav").write_bytes(response.content)
            assert read_header(tmp_path / "out.wav").duration == pytest.approx(
                read_header(path).duration, abs=0.01
            )
        else:
            assert (response.status_code, "busy" in response.text) == (503, True)


def test_other_sites_and_callers_without_the_token_are_refused(converter):
    local = TestClient(make_studio(converter), "http://127.0.0.1:8000")
    for origin in ("http://other.test", "http://127.0.0.1:9000", "null"):
        assert local.post("/api/convert", headers={"Origin": origin}).status_code == 403
    assert local.get("/", headers={"Host": "other.test:8000"}).status_code == 403
    assert local.post("/api/convert", headers={"Content-Length": "999999999"}).status_code == 413
    shared = TestClient(make_studio(converter, "key"))
    assert shared.post("/api/enroll", headers={"Authorization": "Bearer no"}).status_code == 401
    assert shared.post("/api/enroll", headers={"Authorization": "Bearer key"}).status_code == 422


def test_a_planted_wrong_word_is_marked(converter):
    assert Mark("V", "W", 9).advice == "Your v sounded like w."
    source = recording(spoken("She reads the poker every morning."))
    words = compare_words(source, converter.convert(source, SENTENCE))
    assert words[3].advice
    assert sum(bool(word.advice) for word in words) <= 2


def test_a_learner_records_compares_corrects_enrols_and_downloads(
    address, page, photograph, tmp_path
):
    page.context.grant_permissions(["microphone"])
    page.goto(address)
    page.get_by_role("button", name="Record", exact=True).press("Enter")
    stop = page.get_by_role("button", name="Stop")
    expect(stop).to_be_focused()
    page.wait_for_timeout(6000)  # while the microphone's recording plays
    stop.press("Enter")
    words = page.locator("#words")
    expect(words).to_contain_text("moving", timeout=PATIENCE)
    assert page.evaluate("performance.getEntriesByName('sentence').length") > 0
    expect(words.locator(".playing")).to_have_count(1)
    assert all(
        any(path.get_attribute("d") for path in words.locator(f"path.{side}").all())
        for side in ("original", "converted")
    )

    page.get_by_label("Slow down").check()
    page.get_by_label("Loop the word").check()
    words.get_by_role("button", name="north").press("Enter")
    for side in ("#original", "#converted", "#original"):
        page.locator(side).evaluate(
            "a => new Promise(done => a.addEventListener('timeupdate', () => a.paused || done()))"
        )
    assert page.locator("#original").evaluate("a => [a.playbackRate, a.preservesPitch]") == [
        0.6,
        True,
    ]
    page.get_by_label("Loop the word").uncheck()
    photograph("studio")
    page.get_by_label("Misheard?").fill("fourth")
    page.get_by_label("Misheard?").press("Enter")
    expect(words.get_by_role("button", name="fourth")).to_be_visible(timeout=PATIENCE)

    page.set_viewport_size({"width": 360, "height": 700})
    page.get_by_text("Teach it your voice").click()
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Choose a recording").click()
    chooser.value.set_files(write(tmp_path / "her.wav", spoken(STORY)))
    expect(page.get_by_text("Your voice is ready")).to_be_visible(timeout=PATIENCE)
    page.get_by_role("button", name="Convert again").click()
    expect(page.get_by_role("heading", name="Compare")).to_be_focused(timeout=PATIENCE)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    photograph("studio-phone")
    for button, name in (("Download", "out.wav"), ("Save my voice", "me.voice")):
        with page.expect_download() as download:
            page.get_by_role("button", name=button).click()
        download.value.save_as(tmp_path / name)
    output = accentor.read_recording(tmp_path / "out.wav").samples
    assert median_pitch(output) == pytest.approx(
        accentor.load_voice(tmp_path / "me.voice").manner.pitch, rel=0.1
    )
    assert median_pitch(output) > 170  # hers, where the recording is a man's


def test_a_refused_microphone_says_what_to_do_and_a_dropped_file_works(address, page, tmp_path):
    page.context.grant_permissions([])
    page.goto(address)
    page.get_by_role("button", name="Record", exact=True).click()
    expect(page.get_by_role("alert")).to_contain_text("Allow it with the icon")
    page.get_by_role("combobox", name="Voice").select_option("anonymous")
    content = list(write(tmp_path / "a.wav", spoken(SENTENCE)).read_bytes())
    carry = """bytes => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([new Uint8Array(bytes)], "a"));
        return transfer;
    }"""
    page.dispatch_event("body", "drop", {"dataTransfer": page.evaluate_handle(carry, content)})
    expect(page.locator("#words")).to_contain_text("paper", timeout=PATIENCE)
