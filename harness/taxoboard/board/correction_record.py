"""The record of corrections: a row for each change that `relabel` made to an item."""

from pathlib import Path

import polars as pl

from taxoboard.board import encryption, protocol_files
from taxoboard.core.dataset import Corrected
from taxoboard.errors import naming
from taxoboard.readers.formats.text import parsing

RECORD_FILE = "protocol/corrections.csv"
SEALED_RECORD_FILE = "protocol/corrections.enc"
COLUMNS = pl.Schema(
    {"correction": pl.Int64, "time": pl.String, "id": pl.String, "old": pl.String, "new": pl.String}
)
"""A correction is one call of `relabel`. `old` and `new` are categories' ids, or null for dropped."""


def read_record(board: Path, *, hidden: bool) -> pl.DataFrame:
    """The record, which is encrypted where the labels are hidden. It is empty if there is none."""
    path = board / (SEALED_RECORD_FILE if hidden else RECORD_FILE)
    if not path.exists():
        return pl.DataFrame(schema=COLUMNS)
    table = encryption.unseal(board, SEALED_RECORD_FILE) if hidden else protocol_files.read_table(path)
    with naming(path), parsing("a record of corrections"):
        return table.select(COLUMNS.names()).cast(COLUMNS)


def record_file(record: pl.DataFrame, key: bytes | None) -> dict[str, bytes]:
    """The file that holds the record, by its name. With a `key`, it is encrypted."""
    if key:
        return {SEALED_RECORD_FILE: encryption.seal(record, key)}
    return {RECORD_FILE: record.write_csv().encode()}


def net_changes(record: pl.DataFrame) -> pl.DataFrame:
    """Columns id, old and new, for the items that are not as they were at first."""
    ends = record.group_by("id", maintain_order=True).agg(pl.col("old").first(), pl.col("new").last())
    return ends.filter(pl.col("old").ne_missing(pl.col("new")))


def tally(record: pl.DataFrame) -> Corrected:
    """How many items have another label than at first, and how many are dropped."""
    changes = net_changes(record)
    dropped = changes["new"].null_count()
    return Corrected(changes.height - dropped, dropped)
