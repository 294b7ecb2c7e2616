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
        cause = "" if script else str(errors.get(job, "not converted yet"))
        rows.append((status, str(job.source), str(job.destination), cause))
    save_csv(encode_csv([("status", "source", "output", "cause"), *rows]), folder / FILE_NAME)
    return Counter(row[0] for row in rows)
