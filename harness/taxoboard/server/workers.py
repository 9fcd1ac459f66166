"""A few worker processes, each replaced if it dies or takes too long."""

import asyncio
import multiprocessing
import os
import tempfile
import traceback
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path

from pebble import ProcessPool

from taxoboard.errors import is_disk_full
from taxoboard.server import jobs
from taxoboard.server.jobs import IN_DOUBT, Job, Reply, refusal

WORKER_COUNT = 2


class Workers:
    """The processes that do jobs on one board, each job within so many `seconds`."""

    def __init__(self, board: Path, scratch: Path, seconds: float) -> None:
        self.board = board
        self.scratch = scratch
        self.seconds = seconds
        self._pool: ProcessPool | None = None

    async def start(self) -> None:
        """Start the workers, and wait until one has read the board."""
        await asyncio.wrap_future(self._working_pool().schedule(os.getpid))

    def stop(self) -> None:
        """End the workers, and any jobs that they are doing."""
        if self._pool is not None:
            self._pool.stop()
            self._pool.join()
            self._pool = None

    async def do(self, job: Job) -> Reply:
        """The reply to a job, whatever becomes of its worker."""
        try:
            try:
                return await self._schedule(job)
            except BrokenProcessPool:  # it broke before the job had started
                return await self._schedule(job)
        except TimeoutError:
            return refusal(
                408, f"reading it took more than {self.seconds:g} s. Send a smaller file.", IN_DOUBT
            )
        except Exception as error:  # the worker died, or passed on a fault that no reader expects
            if is_disk_full(error):
                return jobs.fault(error)
            traceback.print_exc()
            return refusal(
                500, "the server failed while it read the file. Is it larger than needed?", IN_DOUBT
            )

    async def _schedule(self, job: Job) -> Reply:
        with tempfile.TemporaryDirectory(dir=self.scratch, ignore_cleanup_errors=True) as scratch:
            future = self._working_pool().schedule(jobs.do, (job, self.board, scratch), timeout=self.seconds)
            reply: Reply = await asyncio.wrap_future(future)
            return reply

    def _working_pool(self) -> ProcessPool:
        """The pool, made anew if Pebble has given it up, as it does when a worker dies while all are idle."""
        if self._pool is None or not self._pool.active:
            self.stop()
            self._pool = ProcessPool(
                WORKER_COUNT,
                initializer=jobs.start_worker,
                initargs=(self.board,),
                context=multiprocessing.get_context("spawn"),  # polars does not survive a fork
            )
        return self._pool
