"""Parquet, which packs so well that a few hundred bytes can stand for gigabytes."""

import io
import os
import re
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import polars as pl

from taxoboard.readers import limits
from taxoboard.readers.formats import thrift
from taxoboard.readers.formats.file import File, Part
from taxoboard.readers.formats.frames import from_frame
from taxoboard.readers.formats.text import parsing

BYTES_PER_CELL = 16

# The numbers of the footer's fields, from parquet.thrift.
_NUM_ROWS = 3
_ROW_GROUPS = 4
_COLUMNS = 1
_META_DATA = 3
_NUM_VALUES = 5
_TOTAL_UNCOMPRESSED_SIZE = 6

_STANDARD_ERROR = 2
_standard_error_lock = threading.Lock()


def load(file: File) -> list[Part]:
    """The one table in a Parquet file."""
    return [Part(from_frame(read_parquet(file.read(), file.needed)))]


def read_parquet(data: bytes, needed: int) -> pl.DataFrame:
    """A Parquet file's frame, unless it would unpack to far more than the `needed` bytes."""
    with parsing("Parquet"), _without_panics():
        cells, size = _declared_size(data)
        limits.check_count(cells, limits.CELLS, "cells")
        limits.check_swelling(len(data), size + BYTES_PER_CELL * cells, needed)
        frame = pl.read_parquet(io.BytesIO(data))
        # A text that repeats is held once until the column is changed.
        limits.check_swelling(len(data), sum(map(_text_bytes, frame)), needed)
        return frame


def _text_bytes(column: pl.Series) -> int:
    """The size of a column's texts, each counted as often as it occurs."""
    if isinstance(column.dtype, pl.List | pl.Array):
        return _text_bytes(column.drop_nulls().explode())
    if isinstance(column.dtype, pl.Categorical | pl.Enum):
        counts = column.rename("text").value_counts()
        return sum(len(text or "") * uses for text, uses in counts.iter_rows())
    if column.dtype in (pl.String, pl.Binary):
        return int(column.cast(pl.Binary).bin.size().cast(pl.Int64).sum())
    return 0


def _declared_size(data: bytes) -> tuple[int, int]:
    """The values and the unpacked bytes of all columns, which the footer has and polars does not give."""
    # A file ends in its footer, the footer's length in four bytes, and PAR1.
    if not data.endswith(b"PAR1"):
        raise ValueError("it does not end as Parquet does")
    footer_length = int.from_bytes(data[-8:-4], "little")
    footer = thrift.read_struct(io.BytesIO(data[-8 - footer_length :]))
    chunks = [chunk[_META_DATA] for group in footer[_ROW_GROUPS] for chunk in group[_COLUMNS]]
    values = sum(chunk[_NUM_VALUES] for chunk in chunks)
    size = sum(chunk[_TOTAL_UNCOMPRESSED_SIZE] for chunk in chunks)
    return max(footer[_NUM_ROWS], values), size


@contextmanager
def _without_panics() -> Iterator[None]:
    """Hold back a Rust panic, which is printed straight to standard error, above our own message."""
    with _standard_error_lock, tempfile.TemporaryFile() as held:
        original = os.dup(_STANDARD_ERROR)
        os.dup2(held.fileno(), _STANDARD_ERROR)
        try:
            yield
        finally:
            os.dup2(original, _STANDARD_ERROR)
            os.close(original)
            held.seek(0)
            before_panic = re.split(rb"\n?thread '[^\n]* panicked", held.read())[0]
            os.write(_STANDARD_ERROR, before_panic)
