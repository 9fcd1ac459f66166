"""Python's objects, each recognised without importing its library."""

import re
from collections.abc import Collection, Iterator, KeysView, Mapping, Sequence, ValuesView
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from taxoboard.core.arrays import Array
from taxoboard.errors import TaxoboardError
from taxoboard.readers.formats.documents import Document, is_missing, with_pairs
from taxoboard.readers.formats.frames import from_columns, from_frame
from taxoboard.readers.formats.table import NUMERIC_KINDS, Table
from taxoboard.readers.formats.text import parsing

TEXT_KINDS = "USTO"
"""NumPy's kinds of strings, bytes and objects."""


def load_object(value: Any) -> Table | Array | Document:
    """The content of a data frame, series, mapping, tensor, array or list."""
    with parsing("a table or an array"):
        if isinstance(value, Table):
            return value
        if isinstance(value, pl.DataFrame):
            return from_frame(value)
        if is_pandas(value):
            return _from_pandas(value)
        value = lasting(value)
        if isinstance(value, Mapping) or _holds_records(value):
            return Document(with_pairs(value))
        if np.ma.is_masked(value):
            value = value.tolist()
        if isinstance(value, list | tuple):
            value = _plain_list(value)
        return numbers_or_table(as_array(value))


def lasting(value: Any) -> Any:
    """A value that can be read twice: a list in place of a generator."""
    return list(value) if isinstance(value, Iterator | KeysView | ValuesView) else value


def joined_batches(value: Any, row_counts: Collection[int]) -> Any:
    """A list of arrays end to end, if only that gives one of the `row_counts`. Others stay as they are."""
    if not isinstance(value, list) or not all(getattr(member, "ndim", 0) for member in value):
        return value
    lengths = [len(member) for member in value]
    if len(value) in row_counts or sum(lengths) not in row_counts or not set(lengths).isdisjoint(row_counts):
        return value
    with parsing("batches"):
        return np.concatenate([as_array(member) for member in value])


def _plain_list(values: Sequence[Any]) -> Sequence[Any]:
    """A list that NumPy reads rightly: with arrays for tensors, and None for NaN, which would become text."""
    if values and hasattr(values[0], "detach"):
        values = [as_array(value) for value in values]
    if values and np.ndim(values[0]) and len({len(row) for row in values}) > 1:
        raise TaxoboardError(
            "its rows differ in length, as batches or several labels for an item would. Give one label, or "
            "one row of scores, for each item."
        )
    has_text = any(isinstance(value, str) for value in values)
    return [None if is_missing(value) else value for value in values] if has_text else values


def as_array(value: Any) -> Array:
    """Anything as an array, with the small floats that NumPy lacks, such as bfloat16, made single."""
    is_small_float = re.search("bfloat16|float8", str(getattr(value, "dtype", ""))) is not None
    if hasattr(value, "detach"):
        value = value.detach().cpu()
        return np.asarray(value.float() if is_small_float else value)
    return np.asarray(value, dtype=np.float32 if is_small_float else None)


def numbers_or_table(array: Array) -> Table | Array:
    """An array of numbers as it is, and one of text as a table."""
    if array.dtype.kind in "OT":
        values = [None if is_missing(value) else value for value in array.ravel().tolist()]
        array = np.array(values).reshape(*array.shape, *np.array(values[:1]).shape[1:])
    if array.size == 0:
        raise TaxoboardError("it is empty.")
    if array.ndim == 0:
        raise TaxoboardError("it holds a single value, not a table.")
    if array.dtype.kind in NUMERIC_KINDS:
        return array
    if array.dtype.kind in TEXT_KINDS:
        return Table.from_array(array)
    raise TaxoboardError(f"it holds values of type {array.dtype}, which are neither numbers nor text.")


def is_pandas(value: Any) -> bool:
    """Whether a value is a pandas data frame or series."""
    return hasattr(value, "reset_index")


def has_default_index(value: Any) -> bool:
    """Whether a pandas object's index is 0, 1, 2 …"""
    return bool(value.index.equals(value.reset_index(drop=True).index))


def have_same_rows(first: Any, second: Any) -> bool:
    """Whether the indexes of two pandas objects name the same rows, in whatever order."""
    return len(first) == len(second) and set(first.index) == set(second.index)


def with_explicit_index(value: Any) -> Any:
    """A pandas object whose index, if it is a range left by slicing, names its rows as any other does."""
    if _is_range(value.index) and not has_default_index(value):
        return value.set_axis(value.index.to_numpy())
    return value


def _is_range(index: Any) -> bool:
    return type(index).__name__ == "RangeIndex"


def _holds_records(value: Any) -> bool:
    """Whether a value is a list of mappings, or a list of such lists."""
    if not isinstance(value, list | tuple) or not value:
        return False
    first = value[0]
    if isinstance(first, list) and first:
        first = first[0]
    return isinstance(first, Mapping)


def _from_pandas(value: Any) -> Table | Array:
    """The content of a data frame or series. Its index is a column, unless it only numbers the rows."""
    index = value.index
    is_series = value.ndim == 1
    is_numbered = _is_range(index) and index.name is None
    if is_series and is_numbered:
        values = value.to_numpy()
        is_whole = values.dtype.kind in "iub"  # which has no missing value
        return numbers_or_table(values if is_whole else np.array(_cells(value)))

    frame = value.to_frame() if is_series else value
    columns = [] if is_numbered else [index.get_level_values(level) for level in range(index.nlevels)]
    columns += [column for _, column in frame.items()]
    names = ["" if column.name is None else str(column.name) for column in columns]
    if is_series:
        names[-2:] = ["id", "label"]
    table = from_columns(names, [_to_polars(column) for column in columns])

    is_bare_grid = is_numbered and _is_range(frame.columns)
    has_nameless_levels = None in index.names[1:]
    return replace(table, header=None) if is_bare_grid or has_nameless_levels else table


def _to_polars(column: Any) -> pl.Series:
    values = column.to_numpy()
    if values.dtype.kind in NUMERIC_KINDS:
        return pl.Series(values)
    cells = _cells(column)
    is_one_type = len({type(cell) for cell in cells} - {type(None)}) <= 1
    if is_one_type or all(isinstance(cell, int | float | None) for cell in cells):
        return pl.Series(cells, strict=False)
    return pl.Series([None if cell is None else str(cell) for cell in cells], dtype=pl.String)


def _cells(column: Any) -> list[Any]:
    """A pandas column's values, with None for a missing one. An interval or a date goes by its text."""
    cells: list[Any] = []
    for value, is_absent in zip(column.tolist(), column.isna(), strict=True):
        if is_absent:
            cells.append(None)
        elif isinstance(value, np.ndarray | np.generic):
            cells.append(value.tolist())
        elif np.isscalar(value) or isinstance(value, list | tuple):
            cells.append(value)
        else:
            cells.append(str(value))
    return cells
