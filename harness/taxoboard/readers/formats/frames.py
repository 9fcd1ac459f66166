"""Tables with typed columns, from Parquet or a data frame. A list in a cell becomes columns."""

from collections.abc import Sequence

import polars as pl

from taxoboard.readers import limits
from taxoboard.readers.formats.table import Table


def from_frame(frame: pl.DataFrame) -> Table:
    names = ["" if name.startswith("__index_level_") else name for name in frame.columns]
    return from_columns(names, frame.get_columns())


def from_columns(names: Sequence[str], columns: Sequence[pl.Series]) -> Table:
    named = []
    for name, column in zip(names, columns, strict=True):
        if isinstance(column.dtype, pl.List | pl.Array):
            lists = column.arr.to_list() if isinstance(column.dtype, pl.Array) else column
            longest = max(lists.list.len().fill_null(0), default=0)
            limits.check_count(longest, limits.COLUMNS, "columns")
            named += [(f"{name}_{i}", lists.list.get(i, null_on_oob=True)) for i in range(longest)]
        else:
            named.append((name, column))
    named = [(name, column) for name, column in named if not column.dtype.is_nested()]
    cells = pl.DataFrame({f"c{index}": column for index, (_, column) in enumerate(named)})
    return Table.tidy(cells, header=[name for name, _ in named])
