"""A table for people to read, before it is spelled in any style."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from taxoboard.core.arrays import TIE
from taxoboard.core.formatting import ABSENT

Row = TypeVar("Row")
Shown = TypeVar("Shown", contravariant=True)
FrameRow = Mapping[str, Any]
"""A row of a data frame, by column."""


@dataclass(frozen=True)
class Column(Generic[Shown]):
    """A heading, and how a row is shown under it."""

    title: str
    text: Callable[[Shown], str]
    align: Literal["left", "right"] = "right"
    merit: Callable[[Shown], float | None] | None = None
    """How good a row's figure is. The highest is set in bold."""
    always: bool = False
    """Whether it is shown even if it is empty, since it was asked for."""


class Cell(NamedTuple):
    text: str
    best: bool = False


@dataclass(frozen=True)
class TextTable:
    """Cells of text under their headings, with a caption above and a note below."""

    caption: str
    titles: Sequence[str]
    aligns: Sequence[Literal["left", "right"]]
    rows: Sequence[Sequence[Cell]]
    note: str = ""

    @classmethod
    def of(
        cls, caption: str, columns: Iterable[Column[Row]], rows: Sequence[Row], note: str = ""
    ) -> "TextTable":
        """The table of some rows, without the columns that have nothing to show."""
        shown = []
        cells_by_column = []
        for column in columns:
            cells = _cells(column, rows)
            if column.always or any(cell.text not in ("", ABSENT) for cell in cells):
                shown.append(column)
                cells_by_column.append(cells)
        return cls(
            caption,
            titles=[column.title for column in shown],
            aligns=[column.align for column in shown],
            rows=list(zip(*cells_by_column, strict=True)),
            note=note,
        )


def text_column(title: str, key: str, empty: str = ABSENT) -> Column[FrameRow]:
    """A frame's column of text."""
    return Column(title, lambda row: row[key] or empty, "left")


def _cells(column: Column[Row], rows: Sequence[Row]) -> list[Cell]:
    if column.merit is None or len(rows) < 2:
        return [Cell(column.text(row)) for row in rows]
    merits = [column.merit(row) for row in rows]
    best = max((merit for merit in merits if merit is not None), default=0.0)
    return [
        Cell(column.text(row), best=merit is not None and merit >= best - TIE)
        for row, merit in zip(rows, merits, strict=True)
    ]
