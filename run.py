#!/usr/bin/env python3
"""Runs Accentor from a checkout, and first sets up .venv with the locked packages if need be.

python run.py demo        any accentor command
python run.py test        the tests; further arguments go to pytest
python run.py lint        ruff on all code, and mypy on the source
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
LOCK, FULL_LOCK = ROOT / "requirements.lock", ROOT / "requirements-dev.lock"
NEED_PYTORCH = {"test", "lint", "evaluate", "vtn"}  # the other commands are spared its gigabytes


def python(*arguments, **options):
    if status := subprocess.call([PYTHON, "-m", *arguments], **options):
        sys.exit(status)


def set_up(lock):
    recipe = lock.read_bytes() + (ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)
    fingerprint, stamp = hashlib.sha256(recipe).hexdigest(), ENVIRONMENT / lock.name
    if stamp.exists() and stamp.read_text() == fingerprint:
        return
    print(f"Installing into {ENVIRONMENT} (first use only)", file=sys.stderr)
    venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    python("pip", "install", "--requirement", lock, "--editable", ROOT, stdout=sys.stderr)
    stamp.write_text(fingerprint)


def main():
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Accentor needs Python 3.11 or later")
    arguments = sys.argv[1:]
    set_up(FULL_LOCK if NEED_PYTORCH & set(arguments[:2]) else LOCK)
    if arguments[:1] == ["test"]:
        python("pytest", *arguments[1:], cwd=ROOT)
    elif arguments == ["lint"]:
        python("ruff", "check", cwd=ROOT)
        python("ruff", "format", "--check", cwd=ROOT)
        python("mypy", cwd=ROOT)
    else:
        python("accentor", *arguments)


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        sys.exit(130)
