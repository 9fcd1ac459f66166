"""attempts/: the keeper's record of every entry's arrival, with its predictions.

They are kept so that the history, like every other figure, is scored on the labels as they are now.
"""

import csv
import io
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from pydantic import AwareDatetime, Field

from taxoboard.board.schema import Schema
from taxoboard.board.settings import ATTEMPTS
from taxoboard.board.submissions.manifest import data_file
from taxoboard.core.attempts import Attempt, Breach, stamp
from taxoboard.errors import naming
from taxoboard.readers.formats.text import decode, parsing, read_bytes

ATTEMPTS_FILE = f"{ATTEMPTS}/attempts.csv"


class _Row(Schema):
    time: AwareDatetime
    team: str = ""
    method: str
    folder: str
    predictions_sha256: Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]
    breach: Breach | None = None


def read_attempts(board: Path) -> list[Attempt]:
    if not (path := board / ATTEMPTS_FILE).exists():
        return []
    with naming(path), parsing("a table"):
        rows = list(csv.DictReader(io.StringIO(decode(read_bytes(path)))))
    attempts = []
    for line, row in enumerate(rows, 2):
        with naming(f"{path}, line {line}"):
            attempts.append(Attempt(**vars(_Row.of(**{str(key): cell or None for key, cell in row.items()}))))
    return attempts


def attempts_file(attempts: Sequence[Attempt]) -> dict[str, bytes]:
    writer = csv.DictWriter(
        text := io.StringIO(), list(_Row.model_fields), extrasaction="ignore", lineterminator="\n"
    )
    writer.writeheader()
    writer.writerows(vars(each) | {"time": stamp(each.time)} for each in attempts)
    return {ATTEMPTS_FILE: text.getvalue().encode()}


def archived(attempt: Attempt, data: bytes) -> dict[str, bytes]:
    return {f"{ATTEMPTS}/{data_file(attempt.predictions_sha256)}": data} if attempt.is_scored else {}
