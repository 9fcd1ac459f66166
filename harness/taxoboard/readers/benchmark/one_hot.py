"""Labels as a column for each category, with a single 1 in each row."""

from dataclasses import replace

import numpy as np
import polars as pl

from taxoboard.core.categories import Categories
from taxoboard.readers.formats.table import Table

ONE, ZERO = ("1", "1.0", "True"), ("0", "0.0", "False")


def from_one_hot(table: Table) -> tuple[Table, Categories] | None:
    """A table of id and label, and the categories in the order of the columns. None if it is not one-hot."""
    flags = [index for index in range(table.width) if set(table.sample(index)) <= {*ONE, *ZERO}]
    others = [index for index in range(table.width) if index not in flags]
    if len(flags) < 2 or len(others) > 1 or table.height < 3:
        return None
    marks = np.column_stack([table.column(index).is_in(ONE).fill_null(False) for index in flags])
    names = [table.name(index) or str(place) for place, index in enumerate(flags)]
    if (marks.sum(axis=1) != 1).any() or len(set(names)) < len(names):
        return None
    cells = {"id": table.column(others[0])} if others else {}
    cells["label"] = pl.Series(names).gather(marks.argmax(axis=1))
    return replace(table, cells=pl.DataFrame(cells), header=tuple(cells)), Categories.of(names)
