"""Runs a batch on Dask workers that share its storage. It needs the `cluster` extra."""

import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from dataclasses import replace
from functools import lru_cache

from distributed import Client, KilledWorker, as_completed, get_worker

from accentor.batch import Handling, Outcome, run_job, tidy_up, without_clashes
from accentor.choices import Choices
from accentor.conversion import Converter
from accentor.errors import AudioError, ClusterError
from accentor.plan import Job
from accentor.progress import Progress, silent

PATIENCE_SECONDS = 30

_loading = threading.Lock()


def run_on_cluster(
    jobs: Sequence[Job],
    choices: Choices,
    handling: Handling,
    address: str,
    progress: Progress = silent,
) -> Iterator[Outcome]:
    """Outcomes as they come. The jobs of a worker that dies go to the others."""
    jobs, clashes = without_clashes(jobs)
    yield from clashes
    tidy_up(jobs)
    try:
        with Client(address, timeout=PATIENCE_SECONDS) as client:
            client.wait_for_workers(1, PATIENCE_SECONDS)
            placed = [
                replace(j, source=j.source.absolute(), destination=j.destination.absolute())
                for j in jobs
            ]
            shared = {"choices": choices.absolute(), "handling": handling}
            futures = dict(zip(client.map(_work, placed, pure=False, **shared), jobs, strict=True))
            for done, future in enumerate(as_completed(futures), start=1):
                job = futures.pop(future)  # or the workers would keep every result
                try:
                    outcome = future.result()
                except KilledWorker:
                    outcome = Outcome(job, AudioError(job.source, "workers keep dying on it"))
                progress(done / len(jobs))
                if outcome:
                    yield replace(outcome, job=job)
    except (OSError, ValueError, CancelledError) as error:
        raise ClusterError(
            f"{address}: the scheduler or its workers cannot be reached: {error}"
        ) from error


def _work(job: Job, choices: Choices, handling: Handling) -> Outcome | None:
    with _loading:
        converter = _converter(choices, handling.settings)
    return run_job(job, converter, handling, silent)


@lru_cache(maxsize=1)
def _converter(choices: Choices, _settings: str | None) -> Converter:
    """`_settings` change with a voice or model file's content, so that it is loaded again."""
    threads = get_worker().state.nthreads  # no more: other workers may share the machine
    return choices.load(threads, cores=threads)
