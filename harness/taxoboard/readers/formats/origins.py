"""Where each row of a table or an array came from, so that a message can point to it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from taxoboard.core.arrays import Array, Ints

LINE = "line"
"""The unit of rows that were read from text."""


@dataclass(frozen=True, eq=False)
class Origins:
    """The origin of each of some rows. It is indexed as they are."""

    numbers: Ints
    """Where each stands in its file, from 1."""
    unit: str = "row"
    """What messages call one."""
    parts: Array | None = None
    """The name of each one's file or split, if they are from several."""

    @classmethod
    def counting(cls, rows: int, unit: str = "row") -> Self:
        """Of rows that stand one below the other from the start."""
        return cls(np.arange(1, rows + 1), unit)

    @classmethod
    def stacked(cls, by_part: Mapping[str, Self]) -> Self:
        """Of the rows of several parts, end to end."""
        numbers = [origins.numbers for origins in by_part.values()]
        parts = np.array(list(by_part), dtype=object).repeat([len(own) for own in numbers])
        first, *_ = by_part.values()
        return cls(np.concatenate(numbers), first.unit, parts)

    def __getitem__(self, rows: Array | slice) -> Self:
        parts = None if self.parts is None else self.parts[rows]
        return replace(self, numbers=self.numbers[rows], parts=parts)

    def where(self, row: int) -> str:
        """How a message names a row, such as `line 7` or `line 7 of fold2.csv`."""
        place = f"{self.unit} {self.numbers[row]}"
        return place if self.parts is None else f"{place} of {self.parts[row]}"
