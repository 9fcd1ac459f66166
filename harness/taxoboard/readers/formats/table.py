"""A table, whatever it came from. Its cells are matched as text, but numbers that came as such stay so."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import polars as pl

from taxoboard.core.arrays import Array, Floats, Ints
from taxoboard.errors import TaxoboardError, quote
from taxoboard.readers import limits
from taxoboard.readers.formats.numbers import whole_number
from taxoboard.readers.formats.text import parsing

SAMPLE_ROWS = 50
"""How many rows are looked at to tell what a table is."""

NO_NAME = ("",)
"""The header of a plain list, in which every row is data, even an empty one."""

Cell = str | float | None
Row = Sequence[str | None]


@dataclass(frozen=True, eq=False)
class Table:
    cells: pl.DataFrame
    """Numbers or trimmed text, and null where empty."""
    lines: Ints
    """Where each row stands in its file, from 1."""
    header: tuple[str, ...] | None = None
    unit: str = "line"
    spaced: bool = False
    """Whether spaces separate its cells, so that a name may have been cut into several."""

    @classmethod
    def tidy(
        cls,
        cells: pl.DataFrame,
        lines: Ints | None = None,
        header: Sequence[str] | None = None,
        unit: str = "row",
        *,
        is_trimmed: bool = False,
    ) -> Self:
        cells = cells if is_trimmed else pl.DataFrame([_tidy(column) for column in cells])
        if all(column.null_count() == len(column) for column in cells):
            raise TaxoboardError("it is empty.")
        lines = np.arange(1, cells.height + 1) if lines is None else lines
        if header != NO_NAME and all(column.has_nulls() for column in cells):
            filled = cells.select(pl.any_horizontal(pl.all().is_not_null())).to_series()
            cells, lines = cells.filter(filled), lines[filled.to_numpy()]
        return cls(cells, lines, None if header is None else tuple(name.strip() for name in header), unit)

    @classmethod
    def from_rows(
        cls,
        rows: Sequence[Sequence[Cell]],
        lines: Ints | None = None,
        header: Sequence[str] | None = None,
        unit: str = "row",
    ) -> Self:
        width = max([len(header or ()), *map(len, rows)])
        limits.check_count(width, limits.COLUMNS, "columns")
        limits.check_count(width * len(rows), limits.CELLS, "cells")
        columns = {f"c{i}": [row[i] if i < len(row) else None for row in rows] for i in range(width)}
        return cls.tidy(pl.DataFrame(columns, strict=False, infer_schema_length=None), lines, header, unit)

    @classmethod
    def from_array(cls, array: Array) -> Self:
        if array.ndim > 2:
            raise TaxoboardError(f"an array of shape {array.shape} is no table.")
        with parsing("a table"):
            columns = (array.astype(str) if array.dtype.kind == "S" else array).reshape(len(array), -1).T
            values = columns if array.dtype.kind in "biuf" and array.dtype.isnative else columns.tolist()
            cells = pl.DataFrame({f"c{index}": each for index, each in enumerate(values)}, strict=False)
            return cls.tidy(cells, header=NO_NAME if array.ndim == 1 else None)

    @property
    def height(self) -> int:
        return self.cells.height

    @property
    def width(self) -> int:
        return self.cells.width

    def column(self, index: int) -> pl.Series:
        return self.cells.to_series(index).cast(pl.String)

    def top(self, rows: int = SAMPLE_ROWS) -> Sequence[Row]:
        return self.cells.head(rows).cast(pl.String).rows()

    def sample(self, index: int) -> list[str]:
        """The filled cells among a column's first."""
        return self.cells.to_series(index).head(SAMPLE_ROWS).cast(pl.String).drop_nulls().to_list()

    def mostly(self, index: int, test: Callable[[str], bool]) -> bool:
        sample = self.sample(index)
        return 2 * sum(map(test, sample)) > len(sample)

    def counts_from(self, index: int, start: int) -> bool:
        """Whether a column merely numbers the rows."""
        return self.column(index).equals(pl.int_range(start, start + self.height, eager=True).cast(pl.String))

    def name(self, index: int) -> str:
        return self.header[index] if self.header else ""

    def title(self, index: int) -> str:
        """How a message names a column."""
        return quote(self.name(index)) if self.name(index) else f"column {index + 1}"

    def where(self, row: int) -> str:
        return f"{self.unit} {self.lines[row]}"

    def first(self, marked: pl.Series) -> str:
        """Where the first marked row stands."""
        return self.where(marked.arg_true()[0])

    def from_row(self, start: int) -> Self:
        return replace(self, cells=self.cells.slice(start), lines=self.lines[start:])

    def in_order(self, rows: Ints) -> Self:
        return replace(self, cells=self.cells[rows], lines=self.lines[rows])

    def without_empty_columns(self) -> Self:
        return self.keeping([i for i, column in enumerate(self.cells) if column.null_count() < self.height])

    def keeping(self, columns: Sequence[int]) -> Self:
        header = self.header and tuple(self.header[index] for index in columns)
        return replace(self, cells=self.cells[:, list(columns)], header=header)

    def filled(self, index: int, what: str) -> pl.Series:
        """A column that may have no empty cell."""
        column = self.column(index)
        if column.has_nulls():
            raise TaxoboardError(
                f"{self.first(column.is_null())} has no {what}. Fill it in or remove the row."
            )
        return column

    def names(self, index: int, what: str) -> pl.Series:
        """A column of ids or labels: each cell one filled line."""
        column = self.filled(index, what)
        if (broken := column.str.contains(r"[\x00-\x08\x0a-\x1f]")).any():
            raise TaxoboardError(
                f"the {what} that ends on {self.first(broken)} spans lines or holds a control code. "
                "Is a quote left open?"
            )
        return column

    def whole_numbers(self, index: int, what: str) -> Ints:
        column = self.filled(index, what)
        numbers = column.cast(pl.Int32, strict=False)
        if numbers.has_nulls():
            spelled = {cell: whole_number(cell) for cell in column.unique(maintain_order=True)}
            for cell, number in spelled.items():
                if number is None or abs(number) >= 2**31:
                    raise TaxoboardError(
                        f"{self.first(column == cell)}: the {what} {quote(cell)} is not a whole number."
                    )
            numbers = column.replace_strict(spelled, return_dtype=pl.Int32)
        return numbers.to_numpy()

    def numbers(self, columns: Sequence[int]) -> Floats:
        """(rows, columns), NaN where a cell is empty. Decimal commas and percent signs are understood."""
        text = self.cells[:, list(columns)]
        plain = pl.col(pl.String).str.replace(",", ".", literal=True).str.strip_suffix("%")
        values = text.with_columns(plain).cast(pl.Float64, strict=False)
        for cells, parsed in zip(text, values, strict=True):
            if parsed.null_count() > cells.null_count():
                wrong = parsed.is_null() & cells.is_not_null()
                raise TaxoboardError(f"{self.first(wrong)}: {quote(cells.filter(wrong)[0])} is not a number.")
        return values.to_numpy(order="c", writable=True)


def _tidy(column: pl.Series) -> pl.Series:
    if column.dtype.is_numeric():
        return column.fill_nan(None) if column.dtype.is_float() else column
    text = column.cast(pl.String).str.strip_chars()
    text = text.str.to_titlecase() if column.dtype == pl.Boolean else text
    return text.replace("", None) if (text == "").any() else text
