"""A table for people to read, before it is spelled in any style."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Generic, Literal, NamedTuple, TypeVar

from taxoboard.core.arrays import TIE
from taxoboard.core.formatting import ABSENT

Row = TypeVar("Row")
Shown = TypeVar("Shown", contravariant=True)


@dataclass(frozen=True)
class Column(Generic[Shown]):
    title: str
    text: Callable[[Shown], str]
    align: Literal["left", "right"] = "right"
    merit: Callable[[Shown], float | None] | None = None
    """The highest is the best, and is set in bold."""
    always: bool = False
    """Whether it is shown even if it is empty, since it was asked for."""


class Cell(NamedTuple):
    text: str
    best: bool = False


@dataclass(frozen=True)
class TextTable:
    caption: str
    titles: Sequence[str]
    aligns: Sequence[Literal["left", "right"]]
    rows: Sequence[Sequence[Cell]]
    note: str = ""

    @classmethod
    def of(
        cls, caption: str, columns: Iterable[Column[Row]], rows: Sequence[Row], note: str = ""
    ) -> "TextTable":
        """Columns with nothing to show are left out."""
        made = [(column, _cells(column, rows)) for column in columns]
        filled = [
            (x, cells)
            for x, cells in made
            if x.always or any(cell.text not in ("", ABSENT) for cell in cells)
        ]
        titles, aligns = [column.title for column, _ in filled], [column.align for column, _ in filled]
        return cls(caption, titles, aligns, list(zip(*(cells for _, cells in filled), strict=True)), note)


def _cells(column: Column[Row], rows: Sequence[Row]) -> list[Cell]:
    if column.merit is None or len(rows) < 2:
        return [*map(cache(Cell), map(column.text, rows))]  # a long table repeats most of its texts
    merits = [*map(column.merit, rows)]
    best = max((merit for merit in merits if merit is not None), default=0.0)
    return [
        Cell(column.text(row), merit is not None and merit >= best - TIE)
        for row, merit in zip(rows, merits, strict=True)
    ]
