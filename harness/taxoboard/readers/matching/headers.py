"""Finds the header of a table, and the titles above it."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import median_high

import numpy as np

from taxoboard.errors import TaxoboardError
from taxoboard.readers.column_names import is_column_name, simplify
from taxoboard.readers.formats.file import Knows
from taxoboard.readers.formats.numbers import is_number
from taxoboard.readers.formats.table import SAMPLE_ROWS, Row, Table

_HEADER_WITHIN = 30
"""A header is looked for in so many of the first rows."""


def without_titles(table: Table, knows: Knows) -> Table:
    """The table without the titles and notes above it, and without empty columns."""
    if table.header is not None:
        return table
    rows = table.top()
    usual_width = median_high(len(_filled(row)) for row in rows[len(rows) // 2 :])
    start = next((index for index, row in enumerate(rows) if not _is_title(row, usual_width, knows)), 0)
    return table.from_row(start).without_empty_columns()


def with_named_header(table: Table, knows: Knows, chosen: Sequence[str] = (), least: int = 1) -> Table:
    """The table, headed by any row with the `chosen` names, or else with `least` familiar ones."""
    if table.header is not None:
        return table
    wanted = {simplify(name) for name in chosen if not name.isdecimal()}
    for index, row in enumerate(table.top(_HEADER_WITHIN) if wanted else ()):
        if wanted <= set(map(simplify, _filled(row))):
            return _headed_by(table, index)

    table = without_titles(table, knows)
    rows = [_filled(row)[:SAMPLE_ROWS] for row in table.top()]

    # `id` beside another name is a header, whatever the labels are called.
    if "id" in rows[0] and len({cell for cell in rows[0] if is_column_name(cell)}) > 1:
        return _headed_by(table, 0)

    names_by_row = [_column_names(row, knows) for row in rows[:_HEADER_WITHIN]]
    most_names = max(names_by_row, key=len)
    if len(most_names) >= 2:
        return _headed_by(table, names_by_row.index(most_names))

    # A lone word such as `target` may be a label, if it comes again. Only notes may stand above it.
    for index, names in enumerate(names_by_row if least == 1 else ()):
        later_cells = {cell for row in rows[index + 1 :] for cell in row}
        if names - later_cells:
            return _headed_by(table, index)
        is_note = any(" " in cell for cell in rows[index]) and not any(map(knows, rows[index]))
        if not is_note or (later_cells.intersection(rows[index]) and not rows[index][0].startswith("#")):
            break
    return table


def with_header(table: Table, knows: Knows, chosen: Sequence[str] = ()) -> Table:
    """The table, headed by a row of familiar names, or by a first row that merely looks unlike the rest.

    A wrong guess would lose a row, so this is only for answers, of which every row is accounted for.
    """
    table = with_named_header(table, knows, chosen)
    if table.header is None and table.height > 1 and _first_row_differs(table, knows):
        return _headed_by(table, 0)
    return table


def _is_title(row: Row, usual_width: int, knows: Knows) -> bool:
    cells = _filled(row)
    if not cells:
        return False
    if cells[0].startswith(("# ", "% ")):
        # It is a comment, unless it is a header as numpy.savetxt writes one.
        names_columns = len(cells) > 1 and all(is_column_name(cell) for cell in cells[1:])
        return not names_columns and not any(knows(cell) for cell in cells)
    is_data = knows(cells[0]) or all(is_number(cell) for cell in cells)
    if 2 * len(cells) > usual_width:
        return not is_data and _is_sentence(cells, usual_width, knows)
    is_header_over_index = row[0] is None and usual_width == 2
    return not (is_header_over_index or is_data)


def _is_sentence(cells: Sequence[str], usual_width: int, knows: Knows) -> bool:
    """Whether a row is a note that its own commas have cut into more cells than the table has."""
    has_names = any(is_column_name(cell) or knows(cell) for cell in cells)
    return len(cells) > usual_width and not has_names and any(" " in cell for cell in cells)


def _column_names(cells: Sequence[str], knows: Knows) -> set[str]:
    """The cells that are familiar names of columns, and no labels or ids."""
    return {cell for cell in cells if is_column_name(cell) and not knows(cell)}


def _first_row_differs(table: Table, knows: Knows) -> bool:
    """Whether the first row has the blank corner of an index, or is words over data."""
    first_column = table.column(0)
    if first_column[0] is None and first_column.null_count() == 1:
        return True
    first, second = (_filled(row) for row in table.top(2))
    if any(is_number(cell) for cell in first):
        return False
    is_over_known_cells = not any(knows(cell) for cell in first) and any(knows(cell) for cell in second)
    is_over_numbers = 2 * sum(is_number(cell) for cell in second) > len(second)
    if len(first) == 1:
        is_over_numbers = is_over_numbers and not knows(first[0])
    return is_over_known_cells or is_over_numbers


def _headed_by(table: Table, row: int) -> Table:
    """The rows below one row, with that row for their header."""
    header = [cell or "" for cell in table.top()[row]]
    body = _without_repeated_headers(table.from_row(row + 1), header)
    if body.height == 0:
        raise TaxoboardError("it has a header but no rows.")

    header_width = max(index for index, name in enumerate(header) if name) + 1
    if _has_row_names_of_r(body, header_width):
        return replace(body, header=("", *header[:-1]))
    for index in range(header_width, body.width):
        column = body.column(index)
        if 0 < column.null_count() < body.height:
            raise TaxoboardError(
                f"{body.first(column.is_not_null())} has more cells than the header. "
                "Put quotes around a cell that holds the separator."
            )
    # A note above the header may have been wider than the table.
    kept = [
        index for index in range(body.width) if index < header_width or not body.column(index).has_nulls()
    ]
    return replace(body, header=tuple(header)).keeping(kept)


def _has_row_names_of_r(body: Table, header_width: int) -> bool:
    """Whether the header is a cell short because R writes no name for the column that counts its rows."""
    last = body.width - 1
    return header_width == last and not body.column(last).has_nulls() and body.counts_from(0, 1)


def _without_repeated_headers(body: Table, header: Sequence[str]) -> Table:
    """The rows that do not repeat the header, as files that were joined end to end do."""
    named = [index for index, name in enumerate(header) if name][:SAMPLE_ROWS]
    if len(named) < 2:
        return body
    second = named[1]  # the first may start with a byte order mark
    if not (body.column(second) == header[second]).any():
        return body
    is_header = np.full(body.height, True)
    for index in named:
        is_header &= body.column(index).str.strip_prefix("\ufeff").eq_missing(header[index]).to_numpy()
    return body.in_order(np.flatnonzero(~is_header))


def _filled(row: Row) -> list[str]:
    return [cell for cell in row if cell]
