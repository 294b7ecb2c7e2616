"""Runs a plan through a converter. One bad file never stops the rest."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from accentor.audio import read_header
from accentor.conversion import Converter, check_replaceable
from accentor.cores import each_in_parallel
from accentor.corpus.entry import read_part
from accentor.errors import FileError, OutputError
from accentor.plan import Job
from accentor.progress import Progress, silent
from accentor.script import Script
from accentor.sidecar import read_correction, sidecar_path
from accentor.units import Seconds

MAX_WORKERS = 2
LONG_RECORDING: Seconds = 20 * 60


@dataclass(frozen=True)
class Outcome:
    job: Job
    result: Script | FileError


def count_workers(sources: Sequence[Path], cores: int) -> int:
    """How many recordings to convert at once. Each is held whole, and all must fit in 2 GB."""
    headers = map(read_header, set(sources))
    if any(header and header.duration > LONG_RECORDING for header in headers):
        return 1
    return min(len(sources), cores, MAX_WORKERS)


def run_batch(
    jobs: Sequence[Job],
    converter: Converter,
    *,
    channel: int | None = None,
    workers: int = 1,
    only_corrected: bool = False,
    progress: Progress = silent,
) -> Iterator[Outcome]:
    """Convert and save each job, yielding outcomes in order.

    A correction typed into an output's JSON is never lost: it outranks the job's own text.
    `only_corrected` passes over the jobs that have no new correction.
    """
    inputs = {_identity(job.source) for job in jobs} - {None}

    def work(job: Job, advance: Progress) -> Outcome | None:
        try:
            if _identity(job.destination) in inputs:
                raise OutputError(job.destination, "the output would replace an input")
            script = _convert(job, converter, channel, only_corrected, advance)
        except FileError as error:
            # A fresh error, since the traceback would keep the recording in memory.
            return Outcome(job, type(error)(error.path, error.cause))
        return Outcome(job, script) if script else None

    yield from filter(None, each_in_parallel(work, jobs, progress, workers))


def _convert(
    job: Job, converter: Converter, channel: int | None, only_corrected: bool, progress: Progress
) -> Script | None:
    check_replaceable(job.destination)
    correction = read_correction(sidecar_path(job.destination))
    if only_corrected and (correction is None or correction.spoken):
        return None
    recordings = [read_part(job.source, job.segment, channel)]  # popped, so that it can be freed
    if correction and not correction.fits(recordings[0].duration):
        raise OutputError(
            sidecar_path(job.destination),
            f"holds a correction for another recording than {job.source}; move it away",
        )
    text = correction.text if correction else job.text
    conversion = converter.convert(recordings.pop(), text, progress)
    conversion.save(job.destination, corrected=bool(correction))
    return conversion.script


def _identity(path: Path) -> tuple[int, int] | None:
    """The same for every name and link of one file."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_dev, status.st_ino
