"""Tables with typed columns, from Parquet or a data frame. A list in a cell becomes columns."""

from collections.abc import Sequence
from contextlib import suppress

import polars as pl

from taxoboard.readers import limits
from taxoboard.readers.formats.table import Table


def from_frame(frame: pl.DataFrame) -> Table:
    """A frame's table. An index that pandas saved without a name has none here either."""
    names = ["" if name.startswith("__index_level_") else name for name in frame.columns]
    return from_columns(names, frame.get_columns())


def from_columns(names: Sequence[str], columns: Sequence[pl.Series]) -> Table:
    """A table of the columns that hold values of any type, or lists of them."""
    flat: list[tuple[str, pl.Series]] = []
    for name, column in zip(names, map(_as_stored, columns), strict=True):
        if isinstance(column.dtype, pl.List | pl.Array):
            flat += [(f"{name}_{index}", values) for index, values in enumerate(_list_columns(column))]
        else:
            flat.append((name, column))
    cells = pl.DataFrame({f"c{index}": _as_cells(column) for index, (_, column) in enumerate(flat)})
    return Table.tidy(cells, header=[name for name, _ in flat])


def _as_stored(column: pl.Series) -> pl.Series:
    """A column of one of Arrow's extension types, such as a tensor, as the plain values that it holds."""
    is_extension = hasattr(column.dtype, "ext_storage")
    return column.ext.storage() if is_extension else column


def _as_cells(column: pl.Series) -> pl.Series:
    """A column that can be read as text. One of pictures, durations or records only names its type."""
    if column.dtype.is_numeric():
        return column
    if not (column.dtype.is_nested() or column.dtype.is_object()):
        with suppress(pl.exceptions.PolarsError):
            return column if column.dtype == pl.Boolean else column.cast(pl.String)
    return pl.repeat(f"<{column.dtype.base_type()}>", len(column), eager=True)


def _list_columns(column: pl.Series) -> list[pl.Series]:
    """A column for each place in a column's lists."""
    lists = column.arr.to_list() if isinstance(column.dtype, pl.Array) else column
    longest = max(lists.list.len().fill_null(0), default=0)
    limits.check_count(longest, limits.COLUMNS, "columns")
    return [lists.list.get(index, null_on_oob=True) for index in range(longest)]
