"""attempts/: the keeper's record of every entry's arrival, with its predictions.

The predictions are kept so that the history, like every other figure, is scored on the labels as they are.
The record is read and written for every upload, so each of its lines is parsed or made only once.
"""

import csv
import io
import re
from collections.abc import Collection, Iterable, Sequence
from functools import cache, lru_cache
from pathlib import Path

from pydantic import AwareDatetime, PositiveInt

from taxoboard.board.schema import Hex256, Schema
from taxoboard.board.settings import ATTEMPTS
from taxoboard.board.submissions.manifest import data_file
from taxoboard.board.submissions.store import owned_folder
from taxoboard.core.attempts import Attempt, Breach, stamp
from taxoboard.core.names import folder_name
from taxoboard.errors import TaxoboardError, few, naming, quote
from taxoboard.files import names_in
from taxoboard.readers.formats.text import decode, parsing, read_bytes

ATTEMPTS_FILE = f"{ATTEMPTS}/attempts.csv"
RESTORE = "Restore it from git or a backup."

_FORMULA = re.compile(r"'*[-=+@]")
"""How a name starts that a spreadsheet would run, with any quotes that guard it."""


class _Row(Schema):
    """A line of attempts.csv. Format 2 had no `number` and no `withdrawn`, and guarded no name."""

    number: PositiveInt | None = None
    time: AwareDatetime
    team: str = ""
    method: str
    folder: str
    predictions_sha256: Hex256
    breach: Breach | None = None
    withdrawn: bool = False


def read_attempts(board: Path) -> list[Attempt]:
    """The attempts on record, in the order of their times, however the file is sorted."""
    path = board / ATTEMPTS_FILE
    if not path.exists():
        return []
    with naming(path):
        return list(_attempts_in(read_bytes(path)))


@lru_cache(maxsize=1)
def _attempts_in(data: bytes) -> tuple[Attempt, ...]:
    header, *lines = decode(data).split("\n")
    numbered = []
    for line_number, line in enumerate(lines, start=2):
        try:
            if line.strip(", "):
                numbered.append(_attempt_in(line, header))
        except TaxoboardError as error:
            raise TaxoboardError(*(f"line {line_number}: {problem}" for problem in error.problems)) from None

    numbers = {number for number, _ in numbered}
    lacking = sorted(set(range(1, len(numbered) + 1)) - numbers)
    if any(numbers) and lacking:
        raise TaxoboardError(f"it does not add up: it lacks attempt {few(lacking)}. {RESTORE}")
    numbered.sort(key=lambda pair: (pair[1].time, pair[0]))
    return tuple(attempt for _, attempt in numbered)


@cache
def _attempt_in(line: str, header: str) -> tuple[int, Attempt]:
    """A line's number in the record, or 0 if it has none, and its attempt."""
    with parsing("a table", RESTORE):
        cells = dict(zip(*csv.reader([header, line]), strict=False))
    row = _Row.of(**{column: cell or None for column, cell in cells.items()})
    team = row.team
    method = row.method
    if row.number is not None:
        team = _unguarded(team)
        method = _unguarded(method)
    if row.folder not in (owned_folder(team, method), folder_name(method)):
        raise TaxoboardError(
            f"it does not add up: {quote(method)} of {quote(team)} is not the entry in {quote(row.folder)}. "
            f"A spreadsheet may have rewritten a name, as it does 007. {RESTORE}"
        )
    attempt = Attempt(row.time, team, method, row.folder, row.predictions_sha256, row.breach, row.withdrawn)
    return row.number or 0, attempt


def attempts_csv(attempts: Sequence[Attempt]) -> bytes:
    """The file that puts all these attempts on record, numbered in the order of their times."""
    in_order = sorted(attempts, key=lambda attempt: attempt.time)
    lines = [f"{number},{_line_of(attempt)}" for number, attempt in enumerate(in_order, start=1)]
    return "".join([_line(_Row.model_fields), *lines]).encode()


@cache
def _line_of(attempt: Attempt) -> str:
    names = [_guarded(attempt.team), _guarded(attempt.method)]
    marks = [attempt.breach or "", "true" if attempt.is_withdrawn else ""]
    return _line([stamp(attempt.time), *names, attempt.folder, attempt.predictions_sha256, *marks])


def _line(cells: Iterable[str]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerow(cells)
    return text.getvalue()


def _guarded(name: str) -> str:
    return f"'{name}" if _FORMULA.match(name) else name


def _unguarded(cell: str) -> str:
    return cell.removeprefix("'") if _FORMULA.match(cell) else cell


def archive_file(attempt: Attempt) -> str:
    """Where the record keeps an attempt's predictions, from the board's folder."""
    return f"{ATTEMPTS}/{data_file(attempt.predictions_sha256)}"


def stray_archives(board: Path, attempts: Collection[Attempt]) -> list[str]:
    """The files of predictions that are of none of the attempts, as when rows of the record were lost."""
    known = {data_file(attempt.predictions_sha256) for attempt in attempts}
    return sorted(name for name in set(names_in(board / ATTEMPTS)) - known if name.startswith("predictions-"))
