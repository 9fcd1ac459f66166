"""A table for people to read, before it is spelled in any style."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from taxoboard.core.arrays import TIE
from taxoboard.core.formatting import ABSENT
from taxoboard.core.names import printable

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
    is_level: Callable[[Shown], bool] = lambda row: False
    """Whether a row's figure cannot be told from the best."""


class Cell(NamedTuple):
    text: str
    best: bool = False
    is_level: bool = False
    """Whether it is not the best, but cannot be told from it."""


@dataclass(frozen=True)
class TextTable:
    """Cells of text under their headings, with a caption above and a note below."""

    caption: str
    titles: Sequence[str]
    aligns: Sequence[Literal["left", "right"]]
    rows: Sequence[Sequence[Cell]]
    note: str = ""
    subject: str = ""
    """In a paper, what its figures are, where no heading says so."""
    banner: str = ""
    """In a paper, a heading over all columns but the first."""
    panels: Mapping[int, str] = field(default_factory=dict)
    """In a paper, the heading that comes before each of some rows."""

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
            printable(caption),
            titles=[printable(column.title) for column in shown],
            aligns=[column.align for column in shown],
            rows=list(zip(*cells_by_column, strict=True)),
            note=printable(note),
        )

    def head(self, most: int) -> "TextTable":
        """The table with only so many rows."""
        if len(self.rows) <= most:
            return self
        note = f"The first {most} of {len(self.rows):,} rows. {self.note}"
        return replace(self, rows=self.rows[:most], note=note.strip())


def text_column(title: str, key: str, empty: str = ABSENT) -> Column[FrameRow]:
    """A frame's column of text."""
    return Column(title, lambda row: row[key] or empty, "left")


def _cells(column: Column[Row], rows: Sequence[Row]) -> list[Cell]:
    texts = [printable(column.text(row)) for row in rows]
    if column.merit is None or len(rows) < 2:
        return list(map(Cell, texts))
    merits = [column.merit(row) for row in rows]
    best = max((merit for merit in merits if merit is not None), default=0.0)
    cells = []
    for row, text, merit in zip(rows, texts, merits, strict=True):
        is_best = merit is not None and merit >= best - TIE
        cells.append(Cell(text, is_best, is_level=not is_best and column.is_level(row)))
    return cells
