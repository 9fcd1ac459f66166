"""Finds the remarks that people write below a matrix."""

from collections.abc import Sequence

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
    end = table.height
    while end >= size and _is_remark(_filled_cells(table, end - 1), context):
        end -= 1
    if end < size or end == table.height:
        return table, ""
    last_row = _filled_cells(table, end - 1)
    if sum(map(is_number, last_row)) < size:
        return table, ""
    first_remark = " ".join(_filled_cells(table, end))
    matrix = table.in_order(np.arange(end)).without_empty_columns()
    return matrix, f"{table.where(end)}, {quote(first_remark)}"


def _filled_cells(table: Table, row: int) -> list[str]:
    return [cell for cell in table.from_row(row).top(1)[0] if cell]


def _is_remark(cells: Sequence[str], context: Context) -> bool:
    """Whether a row has words, and is neither a row of the matrix nor led by an id or a label."""
    numbers = sum(map(is_number, cells))
    words = len(cells) - numbers
    is_matrix_row = numbers >= len(context.target.categories) and words <= 2
    return words > 0 and not is_matrix_row and not context.knows(cells[0])
