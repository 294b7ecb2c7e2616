"""Spreading work over this machine's cores."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

from accentor.progress import Progress, silent

Item = TypeVar("Item")
Result = TypeVar("Result")

MAX_THREADS = 8  # our models gain nothing from more


def all_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return cores or 1


def usable_cores(jobs: int = 1) -> int:
    """For each of so many jobs that run at once."""
    return min(max(all_cores() // jobs, 1), MAX_THREADS)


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
