"""Batches that are stopped, run again, short of space, or spread over workers."""

import csv
import json
import os
import subprocess
import sys
import threading
import time
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest
from distributed import LocalCluster
from processes import ACCENTOR, run
from sounds import STORY, recording, spoken, write

from accentor.cores import Lanes, spread

TEXTS = ["Good morning.", "Thank you very much.", "See you tomorrow.", "It is raining."] * 2
CONVERT = ["convert", "in", "-o", "out", "--voice", "anonymous", "--use-text"]


def lay_out(folder, count):
    for number, text in enumerate(TEXTS[:count]):
        write(folder / f"in/{number}.wav", spoken(text))
        (folder / f"in/{number}.txt").write_text(text)


def summary(folder):
    with (folder / "out/accentor-summary.csv").open(encoding="utf-8-sig") as file:
        return [(row["status"] == "failed", row["cause"]) for row in csv.DictReader(file)]


def test_only_what_is_unfinished_or_changed_is_done_again(tmp_path):
    def redone(*options):
        before = {path.stem: path.stat().st_ino for path in tmp_path.glob("out/*.wav")}
        run(*CONVERT, "--jobs", 2, *options, cwd=tmp_path)
        return sorted(
            p.stem for p in tmp_path.glob("out/*.wav") if p.stat().st_ino != before.get(p.stem)
        )

    lay_out(tmp_path, 5)
    (tmp_path / "in/bad.wav").touch()
    assert redone() == list("01234")
    assert summary(tmp_path)[:5] == [(False, "")] * 5
    assert summary(tmp_path)[5][0]
    write(tmp_path / "in/0.wav", spoken(TEXTS[0], "john"))
    (tmp_path / "in/1.txt").write_text("Thank you so much.")
    (tmp_path / "out/2.wav").write_bytes((tmp_path / "out/3.wav").read_bytes())  # not its JSON's
    os.utime(tmp_path / "in/3.wav")
    document = json.loads((tmp_path / "out/4.json").read_text())
    (tmp_path / "out/4.json").write_text(json.dumps(document | {"text": "Good warning."}))
    assert redone() == list("0124")
    assert redone() == []
    assert redone("--timing", "native") == list("01234")


def test_lanes_keep_the_order_and_their_number_among_many_callers():
    lanes, running, seen = Lanes(2), [], []

    def work(item):
        running.append(item)
        seen.append(len(running))
        time.sleep(0.001 * (item % 3))
        running.pop()
        return -item

    results = spread(lambda count: list(lanes.map(work, range(count))), [20, 0, 30, 1])
    assert results == [[-item for item in range(count)] for count in (20, 0, 30, 1)]
    assert max(seen) == 2


@pytest.mark.parametrize("voice", ["anonymous", "keep"])
def test_two_jobs_make_of_one_recording_what_one_does(converter_for, voice):
    source = recording(spoken(STORY))
    one, two = (converter_for(voice, jobs=jobs, cores=jobs).convert(source) for jobs in (1, 2))
    assert one.script == two.script
    assert np.array_equal(one.samples, two.samples)


def test_a_full_disk_leaves_nothing_half_written(tmp_path):
    resource = pytest.importorskip("resource")
    lay_out(tmp_path, 1)
    run(*CONVERT, cwd=tmp_path)
    before = {path.name: path.read_bytes() for path in (tmp_path / "out").iterdir()}
    result = subprocess.run(
        [*ACCENTOR, *CONVERT, "--timing", "native"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000)),
    )
    assert result.stderr == "error: out/0.wav: cannot be written (File too large)\n"
    assert {path.name: path.read_bytes() for path in (tmp_path / "out").iterdir()} == before


def test_the_draft_of_a_killed_run_is_removed_and_others_are_not(tmp_path):
    lay_out(tmp_path, 1)
    die = (
        "import os, pathlib, sys; from accentor.files import staged\n"
        "with staged(pathlib.Path(sys.argv[1])) as draft: draft.touch(); os._exit(9)"
    )
    subprocess.run([sys.executable, "-c", die, "out/anothers.wav"], cwd=tmp_path)
    anothers = set((tmp_path / "out").iterdir())
    subprocess.run([sys.executable, "-c", die, "out/0.wav"], cwd=tmp_path)
    assert len(list(tmp_path.glob("out/.*"))) == 2
    run(*CONVERT, cwd=tmp_path)
    assert set(tmp_path.glob("out/.*")) == anothers


@pytest.mark.parametrize(("sent", "cause"), [(10, "cannot be downloaded"), (100, "fetched afresh")])
def test_a_broken_download_is_reported_and_never_used(tmp_path, sent, cause):
    class Hub(BaseHTTPRequestHandler):
        """Promises 100 bytes, and sends some nonsense."""

        def do_HEAD(self):
            self.send_response(200)
            self.send_header("X-Repo-Commit", "a" * 40)
            self.send_header("ETag", f"{len(self.path):040x}")
            self.send_header("Content-Length", "100")
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            self.wfile.write(b"?" * sent)

    lay_out(tmp_path, 1)
    with HTTPServer(("127.0.0.1", 0), Hub) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        places = {"HF_HUB_CACHE": "hub", "ACCENTOR_CACHE": "cache", "NO_PROXY": "127.0.0.1"}
        address = f"http://127.0.0.1:{hub.server_port}"
        result = run(*CONVERT, cwd=tmp_path, HF_ENDPOINT=address, **places)
        hub.shutdown()
    assert result.returncode == 1
    assert "piper-voices" in result.stderr.splitlines()[-1]
    assert cause in result.stderr.splitlines()[-1]
    assert not [*tmp_path.glob("cache/*"), *tmp_path.glob("out/*")]


def test_a_cluster_finishes_when_a_worker_is_killed(tmp_path):
    lay_out(tmp_path, 8)
    with ExitStack() as stack:

        def start(*command, **options):
            process = stack.enter_context(subprocess.Popen(command, **options))
            stack.callback(process.kill)
            return process

        scheduler = LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None)
        address = stack.enter_context(scheduler).scheduler_address
        options = "--host 127.0.0.1 --nthreads 1 --no-nanny --no-dashboard --memory-limit 0".split()
        workers = [
            start(sys.executable, "-m", "dask", "worker", address, *options) for _ in range(2)
        ]
        scheduler.wait_for_workers(2)
        batch = start(
            *ACCENTOR, *CONVERT, "--cluster", address, cwd=tmp_path, stdout=subprocess.PIPE
        )
        batch.stdout.readline()
        workers[0].kill()
        assert len(list(tmp_path.glob("out/*.wav"))) < 8
        assert b"0 failed" in batch.stdout.read()
    assert summary(tmp_path) == [(False, "")] * 8
    assert [json.loads(p.read_text())["text"] for p in sorted(tmp_path.glob("out/*.json"))] == TEXTS
    assert "0 converted, 8 kept" in run(*CONVERT, cwd=tmp_path).stdout
