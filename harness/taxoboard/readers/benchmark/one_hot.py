"""Labels as a column for each category, with a single 1 in each row."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from taxoboard.core.categories import Categories
from taxoboard.readers.formats.table import Table

ONES = ("1", "1.0", "True")
ZEROS = ("0", "0.0", "False")


def from_one_hot(table: Table, besides: Sequence[int]) -> tuple[Table, Categories] | None:
    """A table of id and label, and the categories in the order of the columns. None if it is not one-hot.

    The columns `besides` are neither ids nor categories, and are kept as they are.
    """
    candidates = [index for index in range(table.width) if index not in besides]
    binary_columns = [index for index in candidates if set(table.sample(index)) <= {*ONES, *ZEROS}]
    other_columns = [index for index in candidates if index not in binary_columns]
    if len(binary_columns) < 2 or len(other_columns) > 1 or table.height < 3:
        return None
    is_one = np.column_stack([table.column(index).is_in(ONES).fill_null(False) for index in binary_columns])
    names = [table.name(index) or str(position) for position, index in enumerate(binary_columns)]
    if (is_one.sum(axis=1) != 1).any() or len(set(names)) < len(names):
        return None
    cells = {}
    if other_columns:
        cells["id"] = table.column(other_columns[0])
    cells["label"] = pl.Series(names).gather(is_one.argmax(axis=1))
    for index in besides:
        cells.setdefault(table.name(index), table.column(index))
    return replace(table, cells=pl.DataFrame(cells), header=tuple(cells)), Categories.of(names)
