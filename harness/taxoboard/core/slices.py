"""The values of an item column, which are text but may be numbers."""

import math
from collections.abc import Iterable, Sequence

import polars as pl

from taxoboard.core.categories import natural_key


def as_number(text: str) -> float | None:
    try:
        return None if math.isnan(number := float(text)) else number
    except ValueError:
        return None


def are_numbers(values: Iterable[str]) -> bool:
    return all(as_number(value) is not None for value in values)


def values_of(column: pl.Series) -> list[str]:
    """Each once, in order."""
    values = sorted(column.drop_nulls().unique(), key=natural_key)
    return sorted(values, key=float) if are_numbers(values) else values


def matching_values(wanted: object, values: Sequence[str]) -> list[str]:
    """0.1 is 0.10, where it is not there as written."""
    text = str(wanted)
    number = as_number(text)
    return [text] if text in values else [x for x in values if number is not None and as_number(x) == number]
