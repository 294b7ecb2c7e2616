"""A short queue of long jobs, which run one at a time and report as they go."""

import asyncio
from collections.abc import AsyncIterator, Callable
from concurrent.futures import CancelledError, ThreadPoolExecutor
from typing import Any

MAX_JOBS = 8  # running or waiting

Report = Callable[[Any], None]


class Queue:
    """Only the event loop's thread may use it."""

    def __init__(self) -> None:
        self._worker, self._jobs = ThreadPoolExecutor(1), 0

    @property
    def is_full(self) -> bool:
        return self._jobs >= MAX_JOBS

    def submit(self, job: Callable[[Report], None]) -> AsyncIterator[Any]:
        """What the job reports, and then its error, if any. It stops once nobody listens."""
        loop, reports, abandoned = asyncio.get_running_loop(), asyncio.Queue[Any](), False

        def report(event: object) -> None:
            if abandoned:
                raise CancelledError
            loop.call_soon_threadsafe(reports.put_nowait, event)

        def finish(future: asyncio.Future[None]) -> None:
            self._jobs -= 1
            reports.put_nowait(None if future.cancelled() else future.exception())

        async def listen() -> AsyncIterator[Any]:
            nonlocal abandoned
            try:
                while (event := await reports.get()) is not None:
                    if isinstance(event, BaseException):
                        raise event
                    yield event
            finally:
                abandoned = True

        self._jobs += 1
        loop.run_in_executor(self._worker, job, report).add_done_callback(finish)
        return listen()
