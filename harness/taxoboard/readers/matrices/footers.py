"""Finds the remarks that people write below a matrix."""

from collections.abc import Sequence
from itertools import takewhile

import numpy as np

from taxoboard.errors import quote
from taxoboard.readers.formats.numbers import is_number
from taxoboard.readers.formats.table import SAMPLE_ROWS, Table
from taxoboard.readers.matching.target import Context


def split_footer(table: Table, context: Context) -> tuple[Table, str]:
    """A table that may be a matrix, without its last lines if they are text; and those, for a message."""
    size = len(context.target.categories)
    if table.header is not None or not size < table.height <= size + SAMPLE_ROWS:
        return table, ""
    start = max(table.height - SAMPLE_ROWS - 2, 0)
    rows = [list(filter(None, row)) for row in table.from_row(start).top(table.height)]

    def is_remark(row: Sequence[str]) -> bool:
        words = sum(not is_number(cell) for cell in row)
        is_row = len(row) - words >= size and words <= 2
        return words > 0 and not is_row and not context.knows(row[0])

    end = table.height - len(list(takewhile(is_remark, reversed(rows))))
    if end < size or end == table.height or sum(map(is_number, rows[end - start - 1])) < size:
        return table, ""
    footer = f"{table.where(end)}, {quote(' '.join(rows[end - start]))}"
    return table.in_order(np.arange(end)).without_empty_columns(), footer
