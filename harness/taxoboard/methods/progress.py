"""Shows how far a run has come: a bar on a terminal, a count in a notebook, and a few lines in a log."""

import functools
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn, TimeRemainingColumn

Advance = Callable[[int], None]
"""A function to call with each further amount of work that is finished."""

_LINES_IN_A_LOG = 10

_ESTIMATE_SECONDS = 3600
"""How far back the estimate of the time left looks. A slow split can outlast rich's default, and get none."""


class ProgressReporter:
    """A run's messages and counts. They go to standard error, which leaves standard output to the result."""

    def __init__(self, *, quiet: bool) -> None:
        self._console = Console(stderr=True, quiet=quiet, markup=False, highlight=False, soft_wrap=True)

    def say(self, message: str) -> None:
        self._console.print(message)

    def counting(self, stage: str, *, done: int, total: int) -> AbstractContextManager[Advance]:
        """Show the progress of a stage, from `done` of `total`, for the length of a block."""
        if self._console.is_jupyter and not self._console.quiet:
            return self._counting_in_a_notebook(stage, done, total)
        if self._console.is_terminal:
            return self._counting_on_a_bar(stage, done, total)
        return self._counting_in_a_log(stage, done, total)

    @contextmanager
    def _counting_on_a_bar(self, stage: str, done: int, total: int) -> Iterator[Advance]:
        bar = Progress(
            stage,
            BarColumn(),
            MofNCompleteColumn(),
            TimeElapsedColumn(),
            TimeRemainingColumn(),
            console=self._console,
            speed_estimate_period=_ESTIMATE_SECONDS,
        )
        with bar:
            task = bar.add_task(stage, total=total, completed=done)
            yield functools.partial(bar.advance, task)

    @contextmanager
    def _counting_in_a_notebook(self, stage: str, done: int, total: int) -> Iterator[Advance]:
        """One line that counts, and then goes. rich's bar would need ipywidgets."""
        from IPython.display import Pretty, display

        line = display(Pretty(f"{stage}: {done:,} of {total:,}"), display_id=True)

        def advance(amount: int) -> None:
            nonlocal done
            done += amount
            line.update(Pretty(f"{stage}: {done:,} of {total:,}"))

        yield advance
        line.update(Pretty(""))

    @contextmanager
    def _counting_in_a_log(self, stage: str, done: int, total: int) -> Iterator[Advance]:
        def lines_due() -> int:
            return done * _LINES_IN_A_LOG // total

        def advance(amount: int) -> None:
            nonlocal done
            lines_before = lines_due()
            done += amount
            if lines_due() > lines_before:
                self.say(f"{stage}: {done:,} of {total:,}")

        yield advance
