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
from taxoboard.readers.formats.table import NUMERIC_KINDS, Table
from taxoboard.readers.formats.text import parsing

TEXT_KINDS = "USO"
"""NumPy's kinds of strings, bytes and objects."""


def load_object(value: Any) -> Table | Array | Document:
    """The content of a data frame, series, mapping, tensor, array or list."""
    with parsing("a table or an array"):
        if isinstance(value, pl.DataFrame):
            return from_frame(value)
        if is_pandas(value):
            return _from_pandas(value)
        value = detached(value)
        if isinstance(value, Mapping) or _holds_records(value):
            return Document(with_pairs(value))
        if np.ma.is_masked(value):
            value = value.tolist()
        if _holds_batches(value):
            raise TaxoboardError("it is a list of batches. Join them first, as with numpy.concatenate.")
        if isinstance(value, Iterator | KeysView | ValuesView):
            value = list(value)
        return numbers_or_table(np.asarray(value))


def detached(value: Any) -> Any:
    """A tensor in a form that NumPy takes, which has no bfloat16. Anything else stays as it is."""
    if not hasattr(value, "detach"):
        return value
    tensor = value.detach().cpu()
    return tensor.float() if "bfloat16" in str(value.dtype) else tensor


def numbers_or_table(array: Array) -> Table | Array:
    """An array of numbers as it is, and one of text as a table."""
    if array.dtype == object:
        array = np.array(array.tolist())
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


def with_explicit_index(value: Any) -> Any:
    """A pandas object whose index, if it is a range left by slicing, names its rows as any other does."""
    if _is_range(value.index) and not has_default_index(value):
        return value.set_axis(value.index.to_numpy())
    return value


def _is_range(index: Any) -> bool:
    return type(index).__name__ == "RangeIndex"


def _holds_records(value: Any) -> bool:
    """Whether a value is a list of mappings, or a list of such lists."""
    if not isinstance(value, list) or not value:
        return False
    first = value[0]
    if isinstance(first, list) and first:
        first = first[0]
    return isinstance(first, Mapping)


def _holds_batches(value: Any) -> bool:
    """Whether a value is a list of arrays that differ in length."""
    if not isinstance(value, list):
        return False
    lengths = {len(member) for member in value if getattr(member, "ndim", 0)}
    return len(lengths) > 1


def _from_pandas(value: Any) -> Table | Array:
    """The content of a data frame or series. Its index is a column, unless it only numbers the rows."""
    index = value.index
    is_series = value.ndim == 1
    is_numbered = _is_range(index) and index.name is None
    if is_series and is_numbered:
        return numbers_or_table(np.array(_cells(value)))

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
    return pl.Series(values if values.dtype.kind in NUMERIC_KINDS else _cells(column), strict=False)


def _cells(column: Any) -> list[Any]:
    """A pandas column's values, with None for a missing one. An interval or a date goes by its text."""
    cells: list[Any] = []
    for value, is_missing in zip(column.tolist(), column.isna(), strict=True):
        if is_missing:
            cells.append(None)
        elif np.isscalar(value) or isinstance(value, list | tuple | np.ndarray):
            cells.append(value)
        else:
            cells.append(str(value))
    return cells
