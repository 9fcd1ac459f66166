"""The one error that a user can cause, and the phrases its messages share."""

import difflib
import inspect
import traceback
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path


class TaxoboardError(Exception):
    """A fault in a user's files or request. Each of `problems` names a cause and its remedy."""

    def __init__(self, *problems: str) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        return "\n".join(self.problems)


class TaxoboardWarning(UserWarning):
    """Input that was taken, but may not mean what its author thinks."""


def warn(message: str) -> None:
    """Python shows it at the caller's own line."""
    callers = (Path(frame.f_code.co_filename) for frame, _ in traceback.walk_stack(inspect.currentframe()))
    outside = (n for n, file in enumerate(callers, 1) if not file.is_relative_to(Path(__file__).parent))
    warnings.warn(message, TaxoboardWarning, next(outside, 1))


class Problems:
    """Gathers faults, so that a user hears of all of them at once."""

    def __init__(self) -> None:
        self.found: list[str] = []

    def add(self, problem: str) -> None:
        self.found.append(problem)

    @contextmanager
    def collecting(self) -> Iterator[None]:
        try:
            yield
        except TaxoboardError as error:
            self.found.extend(error.problems)

    def raise_any(self) -> None:
        if self.found:
            raise TaxoboardError(*dict.fromkeys(self.found))


@contextmanager
def naming(source: object) -> Iterator[None]:
    """Put a file's name before every problem raised inside."""
    try:
        yield
    except TaxoboardError as error:
        raise TaxoboardError(*(f"{source}: {problem}" for problem in error.problems)) from None


def no_such_images(paths: Sequence[Path]) -> TaxoboardError:
    return TaxoboardError(f"no such image: {few(paths)}. Is --images the folder that holds this board's?")


def quote(text: str, longest: int = 80) -> str:
    return repr(text if len(text) <= longest else text[:longest] + "…")


def few(things: Sequence[object], total: int | None = None, shown: int = 3) -> str:
    """The first few of many: "'a', 'b', 'c' and 7 more"."""
    listed = ", ".join(quote(thing) if isinstance(thing, str) else str(thing) for thing in things[:shown])
    rest = (len(things) if total is None else total) - shown
    return f"{listed} and {rest:,} more" if rest > 0 else listed


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def did_you_mean(word: str, known: Iterable[str]) -> str:
    by_folded = {name.casefold(): name for name in known}
    nearest = difflib.get_close_matches(word[:200].casefold(), by_folded, n=1, cutoff=0.5)
    return f" Did you mean {quote(by_folded[nearest[0]])}?" if nearest else ""
