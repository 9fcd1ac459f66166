"""The values of an item column, which are text but may be numbers."""

import math
import re
from collections.abc import Iterable, Sequence

import polars as pl

from taxoboard.core.categories import natural_key


def as_number(text: str) -> float | None:
    """The number that a text spells, if it spells one."""
    try:
        number = float(text)
    except ValueError:
        return None
    return None if math.isnan(number) else number


def are_numbers(values: Iterable[str]) -> bool:
    return all(as_number(value) is not None for value in values)


def are_ordered(values: Sequence[str]) -> bool:
    """Whether the values are numbers, or three names or more that differ only in one, as c01 to c100 do."""
    patterns = {tuple(re.split(r"\d+(?:\.\d+)?", value)) for value in values}
    return are_numbers(values) or (len(values) > 2 and len(patterns) == 1 and len(patterns.pop()) == 2)


def values_of(column: pl.Series) -> list[str]:
    """The column's distinct values, in order."""
    values = sorted(column.drop_nulls().unique(), key=natural_key)
    return sorted(values, key=float) if are_numbers(values) else values


def matching_values(wanted: object, values: Sequence[str]) -> list[str]:
    """The value as it is written, or else those that are the same number, as 0.10 is for 0.1."""
    text = str(wanted)
    if text in values:
        return [text]
    number = as_number(text)
    if number is None:
        return []
    return [value for value in values if as_number(value) == number]
