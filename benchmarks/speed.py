"""Times Accentor against a baseline, whole process against whole process. Linux or macOS.

    python benchmarks/speed.py MANIFEST OUT [--voice keep] [--baseline "COMMAND"]

The baseline is called as `COMMAND MANIFEST OUT`. The default one needs the `benchmark` extra.
"""

import argparse
import os
import shlex
import shutil
import subprocess
import sys
import time
from pathlib import Path

from accentor import read_recording
from accentor.corpus import read_manifest

ACCENTOR = [sys.executable, "-m", "accentor", "convert", "--voice"]
CASCADE = shlex.join([sys.executable, str(Path(__file__).with_name("cascade.py"))])
MAXRSS_BYTES = 1 if sys.platform == "darwin" else 1024


def measure(command):
    """Seconds, and peak gigabytes."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {shlex.join(map(str, command))}")
    return time.perf_counter() - start, usage.ru_maxrss * MAXRSS_BYTES / 1e9


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("manifest", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--baseline", default=CASCADE)
    parser.add_argument("--voice", default="anonymous")
    args = parser.parse_args()
    paths = [entry.path.resolve() for entry in read_manifest(args.manifest)]
    audio = sum(read_recording(path).duration for path in paths)
    systems = {
        "accentor": ([*ACCENTOR, args.voice], ["-o"]),
        "baseline": (shlex.split(args.baseline), []),
    }

    # One file first, untimed, so that neither pays for downloading or preparing its models.
    args.out.mkdir(parents=True, exist_ok=True)
    warm_up = args.out / "warm-up.tsv"
    warm_up.write_text(f"path\n{paths[0]}\n", encoding="utf-8")
    seconds = {}
    print(f"{len(paths)} files, {audio:.0f} s of audio")
    for name, (command, flag) in systems.items():
        for folder in (name, f"warm-up-{name}"):  # finished outputs would be kept
            shutil.rmtree(args.out / folder, ignore_errors=True)
        measure([*command, warm_up, *flag, args.out / f"warm-up-{name}"])
        seconds[name], memory = measure([*command, args.manifest, *flag, args.out / name])
        factor = seconds[name] / audio
        print(f"{name}: {seconds[name]:.1f} s, real-time factor {factor:.3f}, {memory:.2f} GB")
    print(f"Accentor is {seconds['baseline'] / seconds['accentor']:.2f} times as fast")


if __name__ == "__main__":
    main()
