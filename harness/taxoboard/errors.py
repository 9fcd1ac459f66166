"""The one error that a user can cause, and the phrases its messages share."""

import difflib
import errno
import inspect
import traceback
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

UNKNOWN_TOKEN = "no team has that token. Copy it again, or ask the organiser for a new one."
MOST_PROBLEMS = 20
"""How many of an error's problems a user is shown."""

_PACKAGE = Path(__file__).parent


class TaxoboardError(Exception):
    """A fault in a user's files or request. Each of `problems` names a cause and its remedy."""

    def __init__(self, *problems: str) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        return "\n".join(self.problems)


class TaxoboardWarning(UserWarning):
    """Input that was taken, but may not mean what its author thinks."""


class CategoryMismatch(str):
    """A problem that says that some answers do not fit the list of categories.

    To a user it is a message like any other. Its type tells a caller that made the list to doubt the list.
    """


class Problems:
    """A collector of faults, so that a user hears of all of them at once."""

    def __init__(self) -> None:
        self.found: list[str] = []

    def add(self, problem: str) -> None:
        self.found.append(problem)

    @contextmanager
    def collecting(self) -> Iterator[None]:
        """Keep the problems of an error that is raised inside, and go on after the block."""
        try:
            yield
        except TaxoboardError as error:
            self.found.extend(error.problems)

    def raise_any(self) -> None:
        """Raise one error with each distinct problem, if there are any."""
        if self.found:
            raise TaxoboardError(*dict.fromkeys(self.found))


@contextmanager
def naming(source: object) -> Iterator[None]:
    """Put a file's name before every problem raised inside. Each problem keeps its type."""
    try:
        yield
    except TaxoboardError as error:
        named = [type(problem)(f"{source}: {problem}") for problem in error.problems]
        raise TaxoboardError(*named) from None


def warn(message: str) -> None:
    """Issue a `TaxoboardWarning`, which Python shows at the user's own line."""
    stacklevel = 1
    for frame, _ in traceback.walk_stack(inspect.currentframe()):
        if not Path(frame.f_code.co_filename).is_relative_to(_PACKAGE):
            break
        stacklevel += 1
    warnings.warn(message, TaxoboardWarning, stacklevel=stacklevel)


def is_disk_full(error: BaseException) -> bool:
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def no_such_images(paths: Sequence[Path]) -> TaxoboardError:
    """The error for image files that a board lists, but that are not there."""
    return TaxoboardError(f"no such image: {few(paths)}. Is --images the folder that holds this board's?")


def quote(text: str, longest: int = 80) -> str:
    """A user's text in quotes, cut short if it is long."""
    return repr(text if len(text) <= longest else text[:longest] + "…")


def few(things: Sequence[object], total: int | None = None, shown: int = 3) -> str:
    """The first few of many: "'a', 'b', 'c' and 7 more". Give the `total` if `things` are not all."""
    listed = ", ".join(quote(thing) if isinstance(thing, str) else str(thing) for thing in things[:shown])
    if total is None:
        total = len(things)
    return f"{listed} and {total - shown:,} more" if total > shown else listed


def count(number: int, noun: str, plural: str = "") -> str:
    """A number with its noun: "1 row", "2,000 rows"."""
    plural = plural or f"{noun}s"
    return f"{number:,} {noun if number == 1 else plural}"


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A sentence to append that suggests the nearest known word, or "" if none is near."""
    by_folded = {name.casefold(): name for name in known}
    nearest = difflib.get_close_matches(word[:200].casefold(), by_folded, n=1, cutoff=0.5)
    return f" Did you mean {quote(by_folded[nearest[0]])}?" if nearest else ""
