"""Finds the header of a table, and the titles above it."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import median_high

import numpy as np

from taxoboard.errors import TaxoboardError
from taxoboard.readers.column_names import is_column_name
from taxoboard.readers.formats.file import Knows
from taxoboard.readers.formats.numbers import is_number
from taxoboard.readers.formats.table import SAMPLE_ROWS, Row, Table


def without_titles(table: Table, knows: Knows) -> Table:
    """Drop the lines above a table that are much narrower than it, and its empty columns."""
    if table.header is not None:
        return table
    rows = table.top()
    usual = median_high(len(_filled(row)) for row in rows[len(rows) // 2 :])

    def is_title(row: Row) -> bool:
        first, *rest = cells = _filled(row)
        if first.startswith(("# ", "% ")):  # a comment, unless it is a header as numpy.savetxt writes one
            return not any(map(knows, cells)) and not (rest and all(map(is_column_name, rest)))
        over_index = row[0] is None and usual == 2
        return 2 * len(cells) <= usual and not (knows(first) or over_index or all(map(is_number, cells)))

    start = next((index for index, row in enumerate(rows) if not is_title(row)), 0)
    return table.from_row(start).without_empty_columns()


def with_named_header(table: Table, knows: Knows, least: int = 1) -> Table:
    """Take the row that names at least so many columns, if there is one, out of the cells."""
    if table.header is not None:
        return table
    table = without_titles(table, knows)
    rows = [_filled(row)[:SAMPLE_ROWS] for row in table.top()]
    names = [{cell for cell in row if is_column_name(cell) and not knows(cell)} for row in rows[:10]]
    if "id" in rows[0] and len(set(filter(is_column_name, rows[0]))) > 1:  # whatever the labels are called
        return _promote(table, 0)
    if len(most := max(names, key=len)) >= 2:
        return _promote(table, names.index(most))
    # A lone word such as `target` may be a label, if it comes again.
    if least == 1 and names[0] - {cell for row in rows[1:] for cell in row}:
        return _promote(table, 0)
    return table


def with_header(table: Table, knows: Knows) -> Table:
    """The same, also for a first row that merely looks unlike the rest.

    A wrong guess would lose a row, so this is only for answers, of which every row is accounted for.
    """
    table = with_named_header(table, knows)
    if table.header is not None or table.height < 2:
        return table
    first, second = map(_filled, table.top(2))
    has_numbers = any(map(is_number, first))
    unfamiliar = not has_numbers and not any(map(knows, first)) and any(map(knows, second))
    over_numbers = not has_numbers and len(first) > 1 and 2 * sum(map(is_number, second)) > len(second)
    over_index = table.column(0)[0] is None and table.column(0).null_count() == 1
    return _promote(table, 0) if unfamiliar or over_numbers or over_index else table


def _promote(table: Table, row: int) -> Table:
    header = [cell or "" for cell in table.top()[row]]
    body = table.from_row(row + 1)
    if (body := _without_repeats(body, header)).height == 0:
        raise TaxoboardError("it has a header but no rows.")
    named = max(index for index, name in enumerate(header) if name) + 1
    for index in range(named, body.width):
        if index == named == body.width - 1 and not body.column(index).has_nulls() and body.counts_from(0, 1):
            header = ["", *header[:-1]]  # R writes no name for its row names
        elif 0 < body.column(index).null_count() < body.height:
            raise TaxoboardError(
                f"{body.first(body.column(index).is_not_null())} has more cells than the header. "
                "Put quotes around a cell that holds the separator."
            )
    return replace(body, header=tuple(header))


def _without_repeats(body: Table, header: Sequence[str]) -> Table:
    """Files joined end to end repeat their header."""
    named = [index for index, name in enumerate(header) if name][:SAMPLE_ROWS]
    if len(named) < 2 or not (body.column(named[1]) == header[named[1]]).any():
        return body
    same = [body.column(i).str.strip_prefix("\ufeff").eq_missing(header[i]).to_numpy() for i in named]
    return body.in_order(np.flatnonzero(~np.logical_and.reduce(same)))


def _filled(row: Row) -> list[str]:
    return [cell for cell in row if cell]
