"""attempts/: the keeper's record of every entry's arrival, with its predictions.

The predictions are kept so that the history, like every other figure, is scored on the labels as they are.
"""

from collections.abc import Sequence
from pathlib import Path

import polars as pl
from pydantic import AwareDatetime

from taxoboard.board.schema import Hex256, Schema
from taxoboard.board.settings import ATTEMPTS
from taxoboard.board.submissions.manifest import data_file
from taxoboard.core.attempts import Attempt, Breach, stamp
from taxoboard.errors import naming
from taxoboard.readers.formats.text import decode, parsing, read_bytes

ATTEMPTS_FILE = f"{ATTEMPTS}/attempts.csv"


class _Row(Schema):
    """A line of attempts.csv."""

    time: AwareDatetime
    team: str = ""
    method: str
    folder: str
    predictions_sha256: Hex256
    breach: Breach | None = None


def read_attempts(board: Path) -> list[Attempt]:
    """The attempts on record, in the order of their arrival."""
    path = board / ATTEMPTS_FILE
    if not path.exists():
        return []
    with naming(path), parsing("a table"):
        table = pl.read_csv(decode(read_bytes(path)).encode(), infer_schema=False, raise_if_empty=False)

    attempts = []
    for line, cells in enumerate(table.iter_rows(named=True), start=2):
        if not any(cells.values()):
            continue
        with naming(f"{path}, line {line}"):
            row = _Row.of(**{column: cell or None for column, cell in cells.items()})
        attempts.append(Attempt(**dict(row)))
    return attempts


def attempts_csv(attempts: Sequence[Attempt]) -> bytes:
    """The file that puts all these attempts on record."""
    rows = [
        {
            "time": stamp(attempt.time),
            "team": attempt.team or None,
            "method": attempt.method,
            "folder": attempt.folder,
            "predictions_sha256": attempt.predictions_sha256,
            "breach": attempt.breach,
        }
        for attempt in attempts
    ]
    return pl.DataFrame(rows, dict.fromkeys(_Row.model_fields, pl.String)).write_csv().encode()


def archive_file(attempt: Attempt) -> str:
    """Where the record keeps an attempt's predictions, from the board's folder."""
    return f"{ATTEMPTS}/{data_file(attempt.predictions_sha256)}"
