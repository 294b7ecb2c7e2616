"""Spreading work over this machine's cores."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

from accentor.progress import Progress, silent

Item = TypeVar("Item")
Result = TypeVar("Result")

MAX_THREADS = 8  # our models gain nothing from more


def all_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return cores or 1


def usable_cores(jobs: int = 1, cores: int | None = None) -> int:
    """For each of so many jobs that share `cores`, or the whole machine."""
    return min(max((cores or all_cores()) // jobs, 1), MAX_THREADS)


class Lanes:
    """Runs `jobs` pieces of work at once, of however many recordings.

    Two pieces on a core each are done sooner than on two cores in turn, but one alone is slower.
    """

    def __init__(self, jobs: int = 1, cores: int | None = None) -> None:
        self.jobs, self.threads = jobs, usable_cores(jobs, cores)
        self._pool = ThreadPoolExecutor(jobs)

    def map(self, work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        """In order. It starts few items ahead, so that it stops soon when nobody waits."""
        if self.jobs == 1:
            yield from map(work, items)
            return
        started = deque[Future[Result]]()
        for item in items:
            started.append(self._pool.submit(work, item))
            if len(started) > 2 * self.jobs:
                yield started.popleft().result()
        yield from (future.result() for future in started)


@contextmanager
def thread_pool(workers: int | None = None) -> Iterator[ThreadPoolExecutor]:
    """A pool that drops its waiting work on an error or an interrupt."""
    pool = ThreadPoolExecutor(workers or usable_cores())
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)


def spread(
    work: Callable[[Item], Result], items: Sequence[Item], progress: Progress = silent
) -> list[Result]:
    """Each item's result, in order. It gains only where `work` releases the interpreter's lock."""
    return list(each_in_parallel(lambda item, _: work(item), items, progress))


def each_in_parallel(
    work: Callable[[Item, Progress], Result],
    items: Sequence[Item],
    progress: Progress = silent,
    workers: int | None = None,
) -> Iterator[Result]:
    """For long work, which reports its own progress and stops there once nobody waits for it."""
    stopped, lock, done = threading.Event(), threading.Lock(), 0.0

    def run(item: Item) -> Result:
        reported = 0.0

        def advance(share: float) -> None:
            nonlocal done, reported
            if stopped.is_set():
                raise CancelledError
            with lock:
                done, reported = done + share - reported, share
                progress(done / len(items))

        result = work(item, advance)
        advance(1)
        return result

    with thread_pool(workers) as pool:
        try:
            yield from pool.map(run, items)
        finally:
            stopped.set()
