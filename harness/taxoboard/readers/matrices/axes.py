"""Finds the K × K numbers of a confusion matrix, and puts its rows and columns in the board's order."""

from collections.abc import Sequence

import numpy as np

from taxoboard.core.arrays import Array, Floats
from taxoboard.errors import TaxoboardError, few, quote
from taxoboard.readers.formats.numbers import is_number, whole_number
from taxoboard.readers.formats.table import Table
from taxoboard.readers.matching.target import Context

MARGINS = ("all", "total", "sum", "grand total")


def matrices_from_array(array: Array, classes: Sequence[str] | None, context: Context) -> list[Floats]:
    """One matrix, or one for each trial along the first axis or, as in MATLAB, the last."""
    size = len(context.target.categories)
    if array.ndim == 3 and array.shape[1:] != (size, size) == array.shape[:2]:
        array = np.moveaxis(array, 2, 0)
    if array.ndim not in (2, 3) or array.shape[-2:] != (size, size):
        raise _wrong_size(array.shape, size)
    return [
        _ordered(np.array(each, dtype=np.float64), classes, classes, "", context)
        for each in array.reshape(-1, size, size)
    ]


def matrix_from_table(table: Table, name: str, context: Context) -> Floats:
    size = len(context.target.categories)
    header, body = _without_header(without_margins(table, context), context)
    texts = [index for index in range(body.width) if _is_text(body.sample(index))]
    side = _row_names_column(header, body, texts, context)
    if header and side == 0 and not header[-1] and table.header is None:
        header = ["", *header[:-1]]  # R writes no corner

    corner = header[side] if header and side is not None else ""
    if corner.lower().startswith("pred") and not context.options.transpose and not context.target.test_counts:
        context.warnings.append(
            f"{name}: its corner says {quote(corner)}. If its rows are the predictions, add --transpose."
        )

    cells = [
        i
        for i in range(body.width)
        if i not in (side, *texts) and not (header and _is_margin(header[i], context))
    ]
    if not cells or not body.height:
        raise _wrong_size((body.height, len(cells)), size)
    values, columns = body.numbers(cells), header and [header[index] for index in cells]
    rows = None if side is None else body.column(side).fill_null("").to_list()
    if rows and _is_margin(rows[-1], context):
        values, rows = values[:-1], rows[:-1]
    if not (rows and columns) and values.shape != (size, size):
        raise _wrong_size(values.shape, size)
    is_turned = _say_predicted(rows, context) and not _say_predicted(columns, context)
    if is_turned and not context.options.transpose:
        values, rows, columns = values.T, columns, rows
    return _ordered(values, rows or columns, columns or rows, name, context)


def _say_predicted(names: Sequence[str] | None, context: Context) -> bool:
    return all("pred" in name.lower() and not context.labels.knows(name) for name in names or [""])


def _is_margin(title: str | None, context: Context) -> bool:
    return title is not None and title.casefold() in MARGINS and not context.labels.knows(title)


def without_margins(table: Table, context: Context) -> Table:
    """Where the categories are numbers, a last row and column of totals would hide that they are names."""
    if _is_margin(table.column(0)[-1], context) and table.height > 1:
        table = table.in_order(np.arange(table.height - 1))
    is_last = _is_margin((table.header or table.top(1)[0])[-1], context) and table.width > 1
    return table.keeping(range(table.width - 1)) if is_last else table


def _without_header(table: Table, context: Context) -> tuple[list[str] | None, Table]:
    if table.header is not None:
        return list(table.header), table
    size, top = len(context.target.categories), [cell or "" for cell in table.top(1)[0]]
    names = list(filter(None, top))
    has_corner = table.height > 1 and not is_number(top[0]) and is_number(table.column(0)[1] or "")
    numbered = table.height == size + 1 and _counts(names[-size:], size, context)
    return (top, table.from_row(1)) if _is_text(names) or has_corner or numbered else (None, table)


def _row_names_column(
    header: Sequence[str] | None, body: Table, texts: Sequence[int], context: Context
) -> int | None:
    if named := [index for index in texts if any(map(context.labels.knows, body.sample(index)))]:
        return named[0]
    size, left = len(context.target.categories), body.column(0).fill_null("").to_list()
    if body.width > size and _counts(left, size, context):
        return 0
    if header and "" in header:  # a data frame's index: first in CSV, last in Parquet
        return header.index("")
    return next(iter(texts), None)


def _is_text(cells: Sequence[str]) -> bool:
    return 2 * sum(map(is_number, cells)) < len(cells)


def _counts(cells: Sequence[str], size: int, context: Context) -> bool:
    """Whether numbers along an edge are the categories, not counts."""
    distinct = {whole_number(cell) for cell in cells} - {None}
    return len(distinct) == len(cells) == size and all(map(context.labels.could_be, cells))


def _ordered(
    values: Floats, rows: Sequence[str] | None, columns: Sequence[str] | None, name: str, context: Context
) -> Floats:
    labels, size = context.labels, len(context.target.categories)
    if context.options.transpose:
        values, rows, columns = values.T, columns, rows
    if rows is None or columns is None:
        at = np.ix_(labels.order, labels.order)
    else:
        if max(values.shape) > size or values.shape != (len(rows), len(columns)):
            raise _wrong_size(values.shape, size)
        true = labels.resolve_axis(rows, "the row names")
        predicted = labels.resolve_axis(columns, "the column names")
        counts = list(context.target.test_counts.values())
        tested = np.flatnonzero(sum(each.sum(axis=0) for each in counts)).tolist() if counts else range(size)
        if not set(tested) <= set(true):
            raise _wrong_size(values.shape, size)
        if unnamed := [
            category for position, category in enumerate(labels.categories.ids) if position not in predicted
        ]:
            context.warnings.append(f"{name}: no column for {few(unnamed)}, taken as never predicted.")
        at = np.ix_(true, predicted)
    matrix = np.zeros((size, size))
    matrix[at] = values
    return matrix


def _wrong_size(shape: Sequence[int], size: int) -> TaxoboardError:
    return TaxoboardError(
        f"the matrix is {' × '.join(map(str, shape))}, but the board has {size} categories: "
        f"it must be {size} × {size}."
    )
