"""Batches that are stopped, run again, short of space, or spread over workers."""

import csv
import json
import os
import subprocess
import sys
from contextlib import ExitStack

import pytest
from distributed import LocalCluster
from processes import ACCENTOR, run
from sounds import spoken, write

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
