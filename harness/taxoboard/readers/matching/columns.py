"""Finds a column by what it holds, or by the name that a flag gives."""

from collections.abc import Sequence

from taxoboard.errors import TaxoboardError, did_you_mean, quote
from taxoboard.readers.column_names import Names, matching, simplify
from taxoboard.readers.formats.table import Table


def find(table: Table, names: Names, what: str, remedy: str = "Rename or remove one.") -> int | None:
    found = matching(table.header, names)
    if len(found) > 1:
        raise ambiguous(table, found, what, remedy)
    return found[0] if found else None


def ambiguous(table: Table, found: Sequence[int], what: str, remedy: str) -> TaxoboardError:
    return TaxoboardError(
        f"both {table.title(found[0])} and {table.title(found[1])} could hold {what}. {remedy}"
    )


def chosen(table: Table, choice: str) -> int:
    """The column that a flag names, by its header or its number from 1."""
    header = table.header or ()
    for spelling in (str, simplify):
        if spelling(choice) in (names := [spelling(name) for name in header]):
            return names.index(spelling(choice))
    if choice.isdecimal() and 1 <= int(choice) <= table.width:
        return int(choice) - 1
    raise TaxoboardError(f"it has no column {quote(choice)}.{did_you_mean(choice, header)}")
