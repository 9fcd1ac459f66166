"""Tables with typed columns, from Parquet or a data frame. A list in a cell becomes columns."""

from collections.abc import Sequence

import polars as pl

from taxoboard.readers import limits
from taxoboard.readers.formats.table import Table


def from_frame(frame: pl.DataFrame) -> Table:
    """A frame's table. An index that pandas saved without a name has none here either."""
    names = ["" if name.startswith("__index_level_") else name for name in frame.columns]
    return from_columns(names, frame.get_columns())


def from_columns(names: Sequence[str], columns: Sequence[pl.Series]) -> Table:
    """A table of the columns that hold single values, or lists of them. Others are left out."""
    flat: list[tuple[str, pl.Series]] = []
    for name, column in zip(names, columns, strict=True):
        if isinstance(column.dtype, pl.List | pl.Array):
            flat += [(f"{name}_{index}", values) for index, values in enumerate(_list_columns(column))]
        else:
            flat.append((name, column))
    flat = [(name, column) for name, column in flat if not column.dtype.is_nested()]
    cells = pl.DataFrame({f"c{index}": column for index, (_, column) in enumerate(flat)})
    return Table.tidy(cells, header=[name for name, _ in flat])


def _list_columns(column: pl.Series) -> list[pl.Series]:
    """A column for each place in a column's lists."""
    lists = column.arr.to_list() if isinstance(column.dtype, pl.Array) else column
    longest = max(lists.list.len().fill_null(0), default=0)
    limits.check_count(longest, limits.COLUMNS, "columns")
    return [lists.list.get(index, null_on_oob=True) for index in range(longest)]
