"""Runs a plan through a converter. One bad file never stops the rest."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from accentor.audio import Header, read_header
from accentor.conversion import Converter, check_replaceable, seal
from accentor.cores import all_cores, each_in_parallel
from accentor.corpus.entry import read_part
from accentor.errors import FileError, OutputError
from accentor.files import digest, discard_drafts
from accentor.plan import Job
from accentor.progress import Progress, silent
from accentor.script import Script
from accentor.sidecar import read_correction, read_script, sidecar_path
from accentor.units import Seconds

USUAL_JOBS = 2  # each takes memory, of which a laptop has little
LONG: Seconds = 60


@dataclass(frozen=True)
class Outcome:
    job: Job
    result: Script | FileError
    kept: bool = False
    """Whether an earlier run had finished it."""


@dataclass(frozen=True)
class Handling:
    channel: int | None
    only_corrected: bool
    settings: str | None


def count_jobs(sources: Sequence[Path], asked: int | None = None) -> int:
    """How many pieces of sound to work on at once. A short recording alone has too few to share."""
    is_short = len(sources) == 1 and (read_header(sources[0]) or Header({}, 0)).duration < LONG
    return 1 if is_short else min(asked or USUAL_JOBS, all_cores())


def run_batch(
    jobs: Sequence[Job],
    converter: Converter,
    *,
    channel: int | None = None,
    workers: int = 1,
    only_corrected: bool = False,
    settings: str | None = None,
    progress: Progress = silent,
) -> Iterator[Outcome]:
    """Convert and save each job, yielding outcomes in order.

    A correction typed into an output's JSON is never lost: it outranks the job's own text.
    `only_corrected` passes over the jobs that have no new correction. With `settings`, which must
    stand for all of the converter's, an output is kept if it was made so from the same input.
    """
    clashes = {outcome.job: outcome for outcome in without_clashes(jobs)[1]}
    handling = Handling(channel, only_corrected, settings)
    tidy_up(jobs)

    def work(job: Job, advance: Progress) -> Outcome | None:
        return clashes.get(job) or run_job(job, converter, handling, advance)

    yield from filter(None, each_in_parallel(work, jobs, progress, workers))


def tidy_up(jobs: Sequence[Job]) -> None:
    """After a run that was killed while it wrote."""
    outputs = [job.destination for job in jobs]
    discard_drafts([*outputs, *map(sidecar_path, outputs)])


def without_clashes(jobs: Sequence[Job]) -> tuple[list[Job], list[Outcome]]:
    """The jobs that may run, and the failures of those that would replace an input."""
    inputs, safe, clashes = {_identity(job.source) for job in jobs} - {None}, [], []
    for job in jobs:
        if _identity(job.destination) in inputs:
            clashes.append(
                Outcome(job, OutputError(job.destination, "the output would replace an input"))
            )
        else:
            safe.append(job)
    return safe, clashes


def run_job(
    job: Job, converter: Converter, handling: Handling, progress: Progress
) -> Outcome | None:
    try:
        return _convert(job, converter, handling, progress)
    except FileError as error:
        return Outcome(job, error.detached())


def _convert(
    job: Job, converter: Converter, handling: Handling, progress: Progress
) -> Outcome | None:
    check_replaceable(job.destination)
    sidecar = sidecar_path(job.destination)
    correction = read_correction(sidecar)
    if handling.only_corrected and (correction is None or correction.spoken):
        return None
    text, origin = correction.text if correction else job.text, ""
    if handling.settings and (source := digest(job.source)):
        origin = repr((handling.settings, source, job.segment, handling.channel, text))
        unedited = correction is None or correction.spoken
        if unedited and (script := read_script(sidecar, seal(origin, job.destination))):
            return Outcome(job, script, kept=True)
    recording = read_part(job.source, job.segment, handling.channel)
    if correction and not correction.fits(recording.duration):
        raise OutputError(
            sidecar, f"holds a correction for another recording than {job.source}; move it away"
        )
    conversion = converter.convert(recording, text, progress)
    conversion.save(job.destination, corrected=bool(correction), origin=origin)
    return Outcome(job, conversion.script)


def _identity(path: Path) -> tuple[int, int] | None:
    """The same for every name and link of one file."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_dev, status.st_ino
