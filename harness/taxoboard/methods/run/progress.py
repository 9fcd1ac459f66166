"""Shows how far a run has come: a bar on a terminal, and a few plain lines in a log."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn, TimeRemainingColumn

_LINES_IN_A_LOG = 10


class Reporter:
    """Writes to standard error, which leaves standard output to the result."""

    def __init__(self, *, quiet: bool) -> None:
        self._console = Console(stderr=True, quiet=quiet, markup=False, highlight=False, soft_wrap=True)

    def say(self, message: str) -> None:
        self._console.print(message)

    @contextmanager
    def counting(self, stage: str, done: int, total: int) -> Iterator[Callable[[int], None]]:
        """Give the block a function to call with each further amount that it finishes."""
        if self._console.is_terminal or self._console.is_jupyter:
            columns = (BarColumn(), MofNCompleteColumn(), TimeElapsedColumn(), TimeRemainingColumn())
            # A slow split can outlast rich's default window, and leave no estimate at all.
            with Progress(stage, *columns, console=self._console, speed_estimate_period=3600) as bar:
                task = bar.add_task(stage, total=total, completed=done)
                yield lambda amount: bar.advance(task, amount)
            return

        def log(amount: int) -> None:
            nonlocal done
            before, done = done, done + amount
            if done * _LINES_IN_A_LOG // total > before * _LINES_IN_A_LOG // total:
                self.say(f"{stage}: {done:,} of {total:,}")

        yield log
