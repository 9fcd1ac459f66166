"""Python's objects, each recognised without importing its library."""

from collections.abc import Iterator, KeysView, Mapping, ValuesView
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from taxoboard.core.arrays import Array
from taxoboard.errors import TaxoboardError
from taxoboard.readers.formats.documents import Document, with_pairs
from taxoboard.readers.formats.frames import from_columns, from_frame
from taxoboard.readers.formats.table import Table
from taxoboard.readers.formats.text import parsing


def load_object(value: Any) -> Table | Array | Document:
    """A data frame, series, mapping, tensor, array or list."""
    with parsing("a table or an array"):
        if isinstance(value, pl.DataFrame):
            return from_frame(value)
        if is_pandas(value):
            return _from_pandas(value)
        value = detached(value)
        if isinstance(value, Mapping) or (isinstance(value, list) and _holds_records(value)):
            return Document(with_pairs(value))
        if np.ma.is_masked(value):
            value = value.tolist()
        if isinstance(value, list) and len({len(each) for each in value if getattr(each, "ndim", 0)}) > 1:
            raise TaxoboardError("it is a list of batches. Join them first, as with numpy.concatenate.")
        is_lazy = isinstance(value, Iterator | KeysView | ValuesView)
        return numbers_or_table(np.asarray(list(value) if is_lazy else value))


def detached(value: Any) -> Any:
    """A tensor in a form that NumPy takes, which has no bfloat16. Anything else stays as it is."""
    if not hasattr(value, "detach"):
        return value
    return value.detach().cpu().float() if "bfloat16" in str(value.dtype) else value.detach().cpu()


def numbers_or_table(array: Array) -> Table | Array:
    if array.dtype == object:
        array = np.array(array.tolist())
    if array.size == 0 or array.ndim == 0:
        raise TaxoboardError("it is empty." if array.size == 0 else "it holds a single value, not a table.")
    if array.dtype.kind not in "biufUSO":
        raise TaxoboardError(f"it holds values of type {array.dtype}, which are neither numbers nor text.")
    return array if array.dtype.kind in "biuf" else Table.from_array(array)


def is_pandas(value: Any) -> bool:
    return hasattr(value, "reset_index")


def has_default_index(value: Any) -> bool:
    return bool(value.index.equals(value.reset_index(drop=True).index))


def with_explicit_index(value: Any) -> Any:
    """A slice keeps a range as its index, which names its rows as any other index does."""
    is_range = type(value.index).__name__ == "RangeIndex"
    return value.set_axis(value.index.to_numpy()) if is_range and not has_default_index(value) else value


def _holds_records(rows: list[Any]) -> bool:
    first = next(iter(rows), None)
    return isinstance(first[0] if isinstance(first, list) and first else first, Mapping)


def _from_pandas(value: Any) -> Table | Array:
    """An index is a column, unless it only numbers the rows."""
    index, frame = value.index, value.to_frame() if value.ndim == 1 else value
    numbered = type(index).__name__ == "RangeIndex" and index.name is None
    if numbered and value.ndim == 1:
        return numbers_or_table(np.array(_cells(value)))
    levels = [] if numbered else [index.get_level_values(level) for level in range(index.nlevels)]
    columns = [*levels, *(column for _, column in frame.items())]
    series = [
        pl.Series(each.to_numpy() if each.to_numpy().dtype.kind in "biuf" else _cells(each), strict=False)
        for each in columns
    ]
    names = ["" if column.name is None else str(column.name) for column in columns]
    if value.ndim == 1:
        names[-2:] = "id", "label"
    table = from_columns(names, series)
    nameless = (numbered and type(frame.columns).__name__ == "RangeIndex") or None in index.names[1:]
    return replace(table, header=None) if nameless else table


def _cells(column: Any) -> list[Any]:
    """An interval or a date goes by its text."""
    plain = (list, tuple, np.ndarray)
    cells = (x if np.isscalar(x) or isinstance(x, plain) else str(x) for x in column.tolist())
    return [None if absent else cell for cell, absent in zip(cells, column.isna(), strict=True)]
