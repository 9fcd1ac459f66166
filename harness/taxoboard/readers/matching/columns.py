"""Finds a column by what it holds, or by the name that a flag gives."""

from collections.abc import Sequence

from taxoboard.errors import TaxoboardError, did_you_mean, quote
from taxoboard.readers.column_names import Names, matching, simplify
from taxoboard.readers.formats.table import Table

_UNUSED_SHOWN = 8


def find(table: Table, names: Names, what: str, remedy: str = "Rename or remove one.") -> int | None:
    """The column with one of the names, if any. Two with equally sure names are refused."""
    candidates = matching(table.header, names)
    if len(candidates) > 1:
        raise ambiguous(table, candidates, what, remedy)
    return candidates[0] if candidates else None


def ambiguous(table: Table, candidates: Sequence[int], what: str, remedy: str) -> TaxoboardError:
    """The error for several columns that could each hold `what`."""
    first = table.title(candidates[0])
    second = table.title(candidates[1])
    return TaxoboardError(f"both {first} and {second} could hold {what}. {remedy}")


def chosen(table: Table, choice: str) -> int:
    """The column that a flag names, by its header or its number from 1."""
    header = table.header or ()
    if choice in header:
        return header.index(choice)
    simple_names = [simplify(name) for name in header]
    if simplify(choice) in simple_names:
        return simple_names.index(simplify(choice))
    if choice.isdecimal() and 1 <= int(choice) <= table.width:
        return int(choice) - 1
    raise TaxoboardError(f"it has no column {quote(choice)}.{did_you_mean(choice, header)}")


def chosen_series(table: Table, choice: str) -> list[int]:
    """The column that a flag names, or else the columns that a list of that name was spread over."""
    names = [simplify(name) for name in table.header or ()]
    series = [index for index, name in enumerate(names) if name.rstrip("0123456789") == simplify(choice)]
    return series if series and simplify(choice) not in names else [chosen(table, choice)]


def not_used(table: Table, unused: Sequence[int]) -> str:
    """The phrase that names the columns that were passed over."""
    titles = ", ".join(table.title(index) for index in unused[:_UNUSED_SHOWN])
    more = " …" if len(unused) > _UNUSED_SHOWN else ""
    return f"not used: {titles}{more}"
