"""How each recording of a batch stands."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from accentor.errors import FileError
from accentor.plan import Job
from accentor.sidecar import read_script, sidecar_path
from accentor.tables import encode_csv, save_csv

FILE_NAME = "accentor-summary.csv"
DONE, NEEDS_REVIEW, FAILED = STATUSES = "done", "needs review", "failed"


def save_summary(
    jobs: Sequence[Job], errors: Mapping[Job, FileError], folder: Path
) -> Counter[str]:
    """Also gives the number of each status. It covers what earlier runs have finished."""
    rows = []
    for job in jobs:
        script = None if job in errors else read_script(sidecar_path(job.destination))
        status = FAILED if script is None else NEEDS_REVIEW if script.needs_review else DONE
        cause = errors[job].cause if job in errors else "" if script else "not converted yet"
        # The folder may be handed on, so it tells nothing of where the sources lie.
        rows.append((status, job.destination.relative_to(folder).as_posix(), cause))
    save_csv(encode_csv([("status", "output", "cause"), *rows]), folder / FILE_NAME)
    return Counter(row[0] for row in rows)
