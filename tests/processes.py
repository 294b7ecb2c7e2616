"""Runs whole processes, as a user does."""

import os
import subprocess
import sys
from contextlib import contextmanager

ACCENTOR = [sys.executable, "-m", "accentor"]


def run(*arguments, cwd, **environment):
    command = [*ACCENTOR, *map(str, arguments)]
    result = subprocess.run(
        command, cwd=cwd, env=os.environ | environment, capture_output=True, encoding="utf-8"
    )
    assert "Traceback" not in result.stderr
    return result


@contextmanager
def serving(*arguments, until):
    """Yields the links that a server prints, up to the line that holds `until`. Then kills it."""
    command = [*ACCENTOR, *map(str, arguments), "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as process:
        try:
            links = []
            for line in process.stdout:
                links.append(line.split()[-1])
                if until in line:
                    break
            yield links
        finally:
            process.kill()
