"""Spreads work over this machine's cores or over a Dask cluster, through joblib."""

import multiprocessing
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

from taxoboard.errors import TaxoboardError
from taxoboard.methods.environment import require

Task = TypeVar("Task")
Output = TypeVar("Output")

CONNECTION_SECONDS = 10
"""How long to wait for a cluster's scheduler to answer."""

WORKER_SECONDS = 60
"""How long to wait for a cluster's first worker to join."""

_ALL_WORKERS = -1
"""The `n_jobs` that asks joblib for every worker there is."""


@dataclass(frozen=True)
class WorkerPool:
    """Where joblib does the work: in processes on this machine, or within `cluster_pool` on a cluster."""

    processes: int | None = None
    """How many processes to start on this machine; None for one on each core."""
    on_cluster: bool = False

    def map(self, function: Callable[[Task], Output], tasks: Sequence[Task]) -> Iterator[Output]:
        """Yield the function's output for each task as soon as it is ready, in any order."""
        import joblib

        if not tasks:
            return
        # Fewer processes get more threads each, so a lone split still has all the cores.
        local_processes = min(self.processes or joblib.cpu_count(), len(tasks))
        n_jobs = _ALL_WORKERS if self.on_cluster else local_processes
        parallel = joblib.Parallel(n_jobs, return_as="generator_unordered", batch_size=1)
        calls = (joblib.delayed(_call_allowing_subprocesses)(function, task) for task in tasks)
        try:
            with warnings.catch_warnings():
                # joblib takes a worker that grew between tasks for a leak, and replaces it. No work is lost.
                warnings.filterwarnings("ignore", "A worker stopped while some jobs were given")
                yield from parallel(calls)
        except BrokenExecutor as error:
            raise TaxoboardError(
                "a worker process died, perhaps for lack of memory. Run again with fewer --jobs; "
                "finished splits are kept."
            ) from error


@contextmanager
def cluster_pool(scheduler: str) -> Iterator[WorkerPool]:
    """Send joblib's work to the Dask scheduler at an address, for the length of the block."""
    require("--scheduler", "distributed", extra="cluster")
    import joblib
    from distributed import Client

    try:
        client = Client(scheduler, timeout=CONNECTION_SECONDS)
    except (OSError, ValueError) as error:
        raise TaxoboardError(f"no Dask scheduler answers at {scheduler}: {error}") from error
    with client, joblib.parallel_config("dask", wait_for_workers_timeout=WORKER_SECONDS):
        try:
            n_threads = joblib.effective_n_jobs(_ALL_WORKERS)
        except TimeoutError:
            n_threads = 0
        # Given one thread, joblib would quietly do the work on this machine instead.
        if n_threads < 2:
            raise TaxoboardError(
                f"the cluster at {scheduler} needs two or more worker threads, and has {n_threads}. "
                f"Add one with: dask worker {scheduler} --nthreads 1"
            )
        yield WorkerPool(on_cluster=True)


def _call_allowing_subprocesses(function: Callable[[Task], Output], task: Task) -> Output:
    """Return `function(task)`, where the function may start processes of its own, as a DataLoader does."""
    is_worker = multiprocessing.parent_process() is not None
    if is_worker:
        # Dask's workers are daemons, which may start none.
        multiprocessing.current_process().daemon = False
        # joblib's workers would start them in a way that torch cannot use.
        multiprocessing.set_start_method(None, force=True)
    return function(task)
