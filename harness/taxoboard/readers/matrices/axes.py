"""Finds the K × K numbers of a confusion matrix, and puts its rows and columns in the board's order."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from taxoboard.core.arrays import Array, Floats
from taxoboard.errors import TaxoboardError, few, quote
from taxoboard.readers.formats.numbers import is_number, whole_number
from taxoboard.readers.formats.table import Table
from taxoboard.readers.matching.target import Context

MARGINS = ("all", "total", "sum", "grand total")
"""What a row or a column of totals is called."""


@dataclass(frozen=True, eq=False)
class Grid:
    """A matrix's numbers as they were written, with the names along each axis that has any."""

    values: Floats
    row_names: Sequence[str] | None
    column_names: Sequence[str] | None

    def transposed(self) -> Self:
        return type(self)(self.values.T, row_names=self.column_names, column_names=self.row_names)


def matrices_from_array(array: Array, classes: Sequence[str] | None, context: Context) -> list[Floats]:
    """One matrix, or one for each trial along the first axis or, as in MATLAB, the last."""
    size = len(context.target.categories)
    square = (size, size)
    if array.ndim == 3 and array.shape[:2] == square and array.shape[1:] != square:
        array = np.moveaxis(array, 2, 0)
    if array.ndim not in (2, 3) or array.shape[-2:] != square:
        raise _wrong_size(array.shape, size)
    matrices = []
    for values in array.reshape(-1, size, size):
        grid = Grid(np.array(values, dtype=np.float64), row_names=classes, column_names=classes)
        matrices.append(_in_board_order(grid, name="", context=context))
    return matrices


def matrix_from_table(table: Table, name: str, context: Context) -> Floats:
    """The matrix in a table that may also have names, totals and notes. Warnings call it `name`."""
    size = len(context.target.categories)
    grid = _find_grid(table, context)
    if not (grid.row_names and grid.column_names) and grid.values.shape != (size, size):
        raise _wrong_size(grid.values.shape, size)
    is_turned = _say_predicted(grid.row_names, context) and not _say_predicted(grid.column_names, context)
    if is_turned and not context.options.transpose:
        grid = grid.transposed()
    return _in_board_order(grid, name, context)


def without_margins(table: Table, context: Context) -> Table:
    """The table without a last row and column of totals, which hide that numbers on an edge are names."""
    if _is_margin(table.column(0)[-1], context) and table.height > 1:
        table = table.in_order(np.arange(table.height - 1))
    top_row = table.header or table.top(1)[0]
    if _is_margin(top_row[-1], context) and table.width > 1:
        table = table.keeping(range(table.width - 1))
    return table


def _find_grid(table: Table, context: Context) -> Grid:
    header, body = _split_header(without_margins(table, context), context)
    text_columns = [index for index in range(body.width) if _is_text(body.sample(index))]
    names_column = _row_names_column(header, body, text_columns, context)
    if header and names_column == 0 and not header[-1] and table.header is None:
        header = ["", *header[:-1]]  # R writes no corner
    if header and names_column is not None:
        _check_corner(header[names_column], context)

    other_columns = {names_column, *text_columns}
    number_columns = [index for index in range(body.width) if index not in other_columns]
    if header:
        number_columns = [index for index in number_columns if not _is_margin(header[index], context)]
    if not number_columns or not body.height:
        raise _wrong_size((body.height, len(number_columns)), len(context.target.categories))

    values = body.numbers(number_columns)
    column_names = [header[index] for index in number_columns] if header else None
    row_names = None if names_column is None else body.column(names_column).fill_null("").to_list()
    if row_names and _is_margin(row_names[-1], context):
        values = values[:-1]
        row_names = row_names[:-1]
    return Grid(values, row_names, column_names)


def _split_header(table: Table, context: Context) -> tuple[list[str] | None, Table]:
    """The names over the columns, if there are any, and the rows below them."""
    if table.header is not None:
        return list(table.header), table
    size = len(context.target.categories)
    top_row = [cell or "" for cell in table.top(1)[0]]
    filled = list(filter(None, top_row))
    has_corner = table.height > 1 and not is_number(top_row[0]) and is_number(table.column(0)[1] or "")
    is_numbered = table.height == size + 1 and _are_category_numbers(filled[-size:], context)
    if _is_text(filled) or has_corner or is_numbered:
        return top_row, table.from_row(1)
    return None, table


def _row_names_column(
    header: Sequence[str] | None, body: Table, text_columns: Sequence[int], context: Context
) -> int | None:
    """The column that names the rows, if there is one."""
    for index in text_columns:
        if any(map(context.labels.knows, body.sample(index))):
            return index
    left_edge = body.column(0).fill_null("").to_list()
    if body.width > len(context.target.categories) and _are_category_numbers(left_edge, context):
        return 0
    if header and "" in header:  # a data frame's index: first in CSV, last in Parquet
        return header.index("")
    return text_columns[0] if text_columns else None


def _check_corner(corner: str, context: Context) -> None:
    """Refuse a corner that may name either axis as the predictions. Known test counts would show which."""
    is_settled = context.options.transpose or context.options.as_given or context.target.test_counts
    if corner.lower().startswith("pred") and not is_settled:
        raise TaxoboardError(
            f"its corner says {quote(corner)}. If its rows are the predictions, add "
            f"{context.option('transpose', True)}; if its columns are, {context.option('as_given', True)}."
        )


def _say_predicted(names: Sequence[str] | None, context: Context) -> bool:
    """Whether the names along an axis are all like `Predicted cat`."""
    if not names:
        return False
    return all("pred" in name.lower() and not context.labels.knows(name) for name in names)


def _is_margin(title: str | None, context: Context) -> bool:
    return title is not None and title.casefold() in MARGINS and not context.labels.knows(title)


def _is_text(cells: Sequence[str]) -> bool:
    """Whether fewer than half of the cells are numbers."""
    return 2 * sum(map(is_number, cells)) < len(cells)


def _are_category_numbers(cells: Sequence[str], context: Context) -> bool:
    """Whether numbers along an edge are the categories, not counts."""
    distinct = {whole_number(cell) for cell in cells} - {None}
    has_each_once = len(distinct) == len(cells) == len(context.target.categories)
    return has_each_once and all(map(context.labels.could_be, cells))


def _in_board_order(grid: Grid, name: str, context: Context) -> Floats:
    """A grid as a K × K matrix, with the true categories in its rows. Names on one axis serve for both."""
    size = len(context.target.categories)
    if context.options.transpose:
        grid = grid.transposed()
    row_names = grid.row_names or grid.column_names
    column_names = grid.column_names or grid.row_names
    matrix = np.zeros((size, size))
    if row_names is None or column_names is None:
        matrix[np.ix_(context.labels.order, context.labels.order)] = grid.values
        return matrix

    shape = grid.values.shape
    if max(shape) > size or shape != (len(row_names), len(column_names)):
        raise _wrong_size(shape, size)
    true = context.labels.resolve_axis(row_names, "the row names")
    predicted = context.labels.resolve_axis(column_names, "the column names")
    if not _tested_categories(context) <= set(true):
        raise _wrong_size(shape, size)
    ids = context.labels.categories.ids
    unnamed = [category for position, category in enumerate(ids) if position not in predicted]
    if unnamed:
        context.warnings.append(f"{name}: no column for {few(unnamed)}, taken as never predicted.")
    matrix[np.ix_(true, predicted)] = grid.values
    return matrix


def _tested_categories(context: Context) -> set[int]:
    """The categories that have test items in any split, or all of them if that is not known."""
    test_counts = context.target.test_counts
    if not test_counts:
        return set(range(len(context.target.categories)))
    totals = sum(counts.sum(axis=0) for counts in test_counts.values())
    return set(np.flatnonzero(totals).tolist())


def _wrong_size(shape: Sequence[int], size: int) -> TaxoboardError:
    return TaxoboardError(
        f"the matrix is {' × '.join(map(str, shape))}, but the board has {size} categories: "
        f"it must be {size} × {size}."
    )
