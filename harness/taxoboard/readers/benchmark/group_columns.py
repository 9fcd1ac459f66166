"""Reads which items belong together: as declared, from a column such as `patient`, or from an index."""

from collections.abc import Mapping, Sequence
from typing import Any

import polars as pl

from taxoboard.core.dataset import Groups
from taxoboard.errors import TaxoboardError, count, quote
from taxoboard.readers import column_names
from taxoboard.readers.benchmark.slice_columns import value_for_each_row
from taxoboard.readers.formats.table import Table
from taxoboard.readers.matching import columns

_MISSING_IN_PYTHON = ["nan", "NaN", "NaT", "<NA>"]
"""What a missing value becomes in an array of text."""
_NO_PERSON = [*_MISSING_IN_PYTHON, "NA", "N/A", "n/a", "#N/A", "None", "null", "NULL"]
"""What stands for a blank in a column of people. In a column of regions, NA may be a name."""


def are_declined(wanted: Any) -> bool:
    """Whether the argument `groups` says that all items are independent."""
    return wanted is False or (isinstance(wanted, str) and wanted.casefold() == "none")


def are_declared(wanted: Any) -> bool:
    """Whether the argument `groups` names a column, or gives values."""
    return wanted is not None and not are_declined(wanted)


def declared_column(wanted: Any, table: Table) -> int | None:
    """The column that the argument `groups` names, if it names one."""
    if isinstance(wanted, str) and are_declared(wanted):
        return columns.chosen(table, wanted)
    return None


def columns_of_people(table: Table) -> list[int]:
    """The columns whose headings, such as `patient`, say that they hold groups."""
    return column_names.matching(table.header, column_names.GROUP)


def declared_groups(wanted: Any, table: Table, rows: pl.Series) -> Groups:
    """The groups of the items in `rows` of the table. `wanted` names a column, or is a value for each row."""
    column = declared_column(wanted, table)
    if column is None:
        values = value_for_each_row(wanted, table, "`groups`")
        heading = None
    else:
        values = table.column(column)
        heading = table.name(column) or None

    groups = Groups(tidy_groups(values.gather(rows), _MISSING_IN_PYTHON), heading)
    if groups.values.has_nulls():
        first_row = rows.filter(groups.values.is_null())[0]
        raise TaxoboardError(
            f"{count(groups.values.null_count(), 'item has', 'items have')} no group, the first in "
            f"{table.where(first_row)}. Give every item one: a new one, if it belongs with no other."
        )
    if groups.count == 1:
        raise TaxoboardError(
            f"all items are in one group, {quote(groups.values[0])}, and an interval needs two or more. "
            "Give finer groups, or take the items as independent with groups=False (--groups none)."
        )
    return groups


def groups_among(item_columns: Mapping[str, pl.Series]) -> Groups | None:
    """The groups in the first column that is headed like `patient`, and joins some items but not all."""
    headings = list(item_columns)
    for position in column_names.matching(headings, column_names.GROUP):
        heading = headings[position]
        groups = Groups(tidy_groups(item_columns[heading], _NO_PERSON), heading, is_declared=False)
        if groups.join_some_items:
            return groups
    return None


def tidy_groups(values: pl.Series, blanks: Sequence[str] = ("",)) -> pl.Series:
    """The values with `blanks` as null, and spelt alike where they look alike, as with a no-break space."""
    return values.str.normalize("NFC").str.replace_all(r"\s+", " ").replace(list(blanks), None)
