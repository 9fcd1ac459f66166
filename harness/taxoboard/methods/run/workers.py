"""Spreads work over this machine's cores, or over a Dask cluster."""

import multiprocessing
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

from taxoboard.errors import TaxoboardError
from taxoboard.methods.dependencies import require

Task = TypeVar("Task")
Result = TypeVar("Result")

CONNECTION_SECONDS = 10
WORKER_SECONDS = 60


@dataclass(frozen=True)
class Workers:
    processes: int | None
    """How many to start here; None for one on each core."""
    on_cluster: bool = False

    def map(self, work: Callable[[Task], Result], tasks: Sequence[Task]) -> Iterator[Result]:
        """Yield each task's result as soon as it is ready, in any order."""
        import joblib

        if not tasks:
            return
        # Fewer processes get more threads each, so a lone split still has all the cores.
        processes = -1 if self.on_cluster else min(self.processes or joblib.cpu_count(), len(tasks))
        parallel = joblib.Parallel(processes, return_as="generator_unordered", batch_size=1)
        try:
            with warnings.catch_warnings():
                # joblib takes a worker that grew between tasks for a leak, and replaces it. No work is lost.
                warnings.filterwarnings("ignore", "A worker stopped while some jobs were given")
                yield from parallel(joblib.delayed(_do)(work, task) for task in tasks)
        except BrokenExecutor as error:
            raise TaxoboardError(
                "a worker process died, perhaps for lack of memory. Run again with fewer --jobs; "
                "finished splits are kept."
            ) from error


def _do(work: Callable[[Task], Result], task: Task) -> Result:
    """A method may start processes of its own, as a DataLoader does.

    Dask's workers are daemons, which may not, and joblib's would start them in a way that torch cannot use.
    """
    if multiprocessing.parent_process():
        multiprocessing.current_process().daemon = False
        multiprocessing.set_start_method(None, force=True)
    return work(task)


@contextmanager
def cluster(scheduler: str) -> Iterator[Workers]:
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
            threads = joblib.effective_n_jobs(-1)
        except TimeoutError:
            threads = 0
        # Given one thread, joblib would quietly do the work on this machine instead.
        if threads < 2:
            raise TaxoboardError(
                f"the cluster at {scheduler} needs two or more worker threads, and has {threads}. "
                f"Add one with: dask worker {scheduler} --nthreads 1"
            )
        yield Workers(None, on_cluster=True)
