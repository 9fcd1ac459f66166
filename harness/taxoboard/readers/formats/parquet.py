"""Parquet, which packs so well that a few hundred bytes can stand for gigabytes."""

import io
import os
import re
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import polars as pl

from taxoboard.readers import limits
from taxoboard.readers.formats.file import File, Part
from taxoboard.readers.formats.frames import from_frame
from taxoboard.readers.formats.text import parsing

BYTES_PER_CELL = 16
_standard_error = threading.Lock()


def load(file: File) -> list[Part]:
    return [Part(from_frame(read_parquet(file.read(), file.needed)))]


def read_parquet(data: bytes, needed: int) -> pl.DataFrame:
    with parsing("Parquet"), _without_panics():
        cells, size = _declared_size(data)
        limits.check_count(cells, limits.CELLS, "cells")
        limits.check_swelling(len(data), size + BYTES_PER_CELL * cells, needed)
        frame = pl.read_parquet(io.BytesIO(data))
        # A text that repeats is held once until the column is changed.
        limits.check_swelling(len(data), sum(map(_text_bytes, frame)), needed)
        return frame


def _text_bytes(column: pl.Series) -> int:
    if isinstance(column.dtype, pl.List | pl.Array):
        return _text_bytes(column.explode(empty_as_null=False))
    if isinstance(column.dtype, pl.Categorical | pl.Enum):
        return sum(len(text or "") * uses for text, uses in column.rename("").value_counts().iter_rows())
    is_text = column.dtype in (pl.String, pl.Binary)
    return int(column.cast(pl.Binary).bin.size().cast(pl.Int64).sum()) if is_text else 0


def _declared_size(data: bytes) -> tuple[int, int]:
    """The values and the unpacked bytes of all columns, which the footer has and polars does not give."""
    if not data.endswith(b"PAR1"):
        raise ValueError("it does not end as Parquet does")
    footer = _thrift(io.BytesIO(data[-8 - int.from_bytes(data[-8:-4], "little") :]), _STRUCT)
    # By their numbers in parquet.thrift: row_groups, columns, meta_data, num_values, total_uncompressed_size.
    chunks = [chunk[3] for group in footer[4] for chunk in group[1]]
    return max(footer[3], sum(chunk[5] for chunk in chunks)), sum(chunk[6] for chunk in chunks)


_BOOLEANS, _BYTE, _DOUBLE, _BINARY, _LIST, _STRUCT = (1, 2), 3, 7, 8, 9, 12


def _thrift(stream: io.BytesIO, kind: int) -> Any:
    """One value in Thrift's compact protocol. A struct is a mapping from its fields' numbers."""
    if kind == _STRUCT:
        values, number = {}, 0
        while head := stream.read(1)[0]:
            number = number + (head >> 4) if head >> 4 else _varint(stream) >> 1
            values[number] = None if head & 15 in _BOOLEANS else _thrift(stream, head & 15)
        return values
    if kind == _LIST:
        length, inner = divmod(stream.read(1)[0], 16)
        return [_thrift(stream, inner) for _ in range(length if length < 15 else _varint(stream))]
    if kind in (*_BOOLEANS, _BYTE, _DOUBLE):
        return stream.read(8 if kind == _DOUBLE else 1)[0]
    return stream.read(_varint(stream)) if kind == _BINARY else _varint(stream) >> 1


def _varint(stream: io.BytesIO) -> int:
    value = shift = 0
    while (byte := stream.read(1)[0]) > 127 and shift < 64:
        value, shift = value | (byte & 127) << shift, shift + 7
    return value | byte << shift


@contextmanager
def _without_panics() -> Iterator[None]:
    """Rust prints a panic straight to standard error, above the message that explains it."""
    with _standard_error, tempfile.TemporaryFile() as held:
        original = os.dup(2)
        os.dup2(held.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(original, 2)
            os.close(original)
            held.seek(0)
            os.write(2, re.split(rb"\n?thread '[^\n]* panicked", held.read())[0])
