"""Times every command, the Python API and the HTTP API, on a small input and on a large one.

    python benchmarks/commands.py SPEECH OUT

"First use" starts with nothing prepared or compiled, and the models downloaded; what an earlier
row has prepared stays. The small input is one sentence, or the least that the command takes.
"""

import os
import shlex
import shutil
import subprocess
import sys
import time
from pathlib import Path

import httpx
from long import join
from speed import measure

from accentor import read_corpus

ACCENTOR = [sys.executable, "-m", "accentor"]
# {one} is a recording, {few} a list of four speakers', {hkk} and {bdl} one speaker's each.
COMMANDS = [
    "--help",
    "convert {one} -o {out}.wav --voice anonymous",
    "convert {one} -o {out}.wav --voice anonymous --accent gb",
    "convert {one} -o {out}.wav",
    "convert {few} -o {size}-ours --voice anonymous --use-text",
    "demo -o {out}",
    "enroll {hkk} -o {size}.voice",
    "convert {one} -o {out}.wav --voice {size}.voice",
    "split {few} -o {out}",
    "evaluate {few} {size}-ours --report {out}.html",
    "train gmm --learner {hkk} --teacher {bdl} -o {size}.gmm",
    "convert {one} -o {out}.wav --model {size}.gmm",
    "train vtn --source {hkk} --target {bdl} --steps {steps} -o {size}.vtn",
    "convert {one} -o {out}.wav --model {size}.vtn",
    "phones recognize {one}",
    "phones align {few} -o {out}",
    "phones score {few}",
    "phones adapt {hkk} --language en -o {out}.phones",
    "phones curve {bdl} --en {hkk} --report {out}.html",
    "phones train {bdl} -o {out}.phones",
    "study create {few} {size}-ours --preset rating -o {size}-study",
    "study create {few} --preset exam -o {out}",
    "study export {size}-study",
]
API = """
import sys, time
start = time.perf_counter()
import accentor
for path in sys.argv[2:]:
    accentor.convert(path, voice=sys.argv[1]).save("api.wav")
    print(f"{time.perf_counter() - start:.1f}")
    start = time.perf_counter()
"""
SIZES = {"first": 1, "small": 1, "large": 8}


def write_inputs(speech, size, scale):
    def write(name, entries):
        rows = [f"{e.path}\t{e.speaker}\t{e.accent}\t{e.text}\n" for e in entries]
        Path(name).write_text("path\tspeaker\taccent\ttext\n" + "".join(rows), encoding="utf-8")
        return name

    learners = read_corpus(speech / "l2-arctic/manifest.tsv")
    hkk = [entry for entry in learners if entry.speaker == "HKK"][-12 * scale :]
    natives = read_corpus(speech / "cmu-arctic/manifest.tsv")
    bdl = [e for e in natives if e.speaker == "bdl" and e.text in {each.text for each in hkk}]
    one = f"{size}.wav"
    join([e for e in learners if e.speaker == "TNI"][::-1], 2 if scale > 1 else 0.01, Path(one))
    lists = {"few": learners[7 :: 50 // scale], "hkk": hkk, "bdl": bdl}
    names = {name: write(f"{size}-{name}.tsv", entries) for name, entries in lists.items()}
    return names | {"size": size, "one": one, "steps": 10 * scale}


def time_http(inputs):
    start = time.perf_counter()
    with subprocess.Popen([*ACCENTOR, "serve", "--port", "0"], stdout=subprocess.PIPE) as server:
        try:
            address = server.stdout.readline().split()[-1].decode()
            show("serve, until it answers", f"{time.perf_counter() - start:.1f}")
            with httpx.Client(base_url=address, timeout=600, trust_env=False) as client:
                for voice in ("anonymous", "keep"):
                    replies = [
                        client.post("/api/convert", files={"audio": audio}, data={"voice": voice})
                        for audio in (Path(each["one"]).read_bytes() for each in inputs)
                    ]
                    times = (reply.raise_for_status().elapsed.total_seconds() for reply in replies)
                    show(f"POST /api/convert, {voice}", *(f"{each:.1f}" for each in times))
        finally:
            server.kill()


def show(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def main():
    speech, out = (Path(name).resolve() for name in sys.argv[1:3])
    out.mkdir(parents=True)
    os.chdir(out)
    os.environ |= {"ACCENTOR_CACHE": "cache", "NUMBA_CACHE_DIR": "cache/numba"}
    inputs = [write_inputs(speech, size, scale) for size, scale in SIZES.items()]
    show("seconds", "first use", "small", "large", "its GB")
    for number, command in enumerate(COMMANDS):
        lines = [command.format(**each, out=f"{each['size']}-{number}") for each in inputs]
        runs = [measure([*ACCENTOR, *shlex.split(line)]) for line in lines]
        show(command, *(f"{seconds:.1f}" for seconds, _ in runs), f"{runs[-1][1]:.1f}")
    for voice in ("anonymous", "keep"):
        call = [sys.executable, "-c", API, voice, *(each["one"] for each in inputs)]
        show(f"accentor.convert, {voice}", *subprocess.check_output(call, text=True).split())
    time_http(inputs)
    shutil.rmtree("cache")


if __name__ == "__main__":
    main()
