"""A table, whatever it came from. Its cells are matched as text, but numbers that came as such stay so."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import polars as pl

from taxoboard.core.arrays import Array, Floats, Ints
from taxoboard.errors import TaxoboardError, quote
from taxoboard.readers import limits
from taxoboard.readers.formats.numbers import whole_number
from taxoboard.readers.formats.origins import LINE, Origins
from taxoboard.readers.formats.text import parsing

SAMPLE_ROWS = 50
"""How many rows are looked at to tell what a table is."""

NO_NAME = ("",)
"""The header of a plain list, in which every row is data, even an empty one."""

NUMERIC_KINDS = "biuf"
"""NumPy's kinds of booleans, integers and floats."""

Cell = str | float | None
Row = Sequence[str | None]


@dataclass(frozen=True, eq=False)
class Table:
    """Rows and columns of cells, which remember where they stood so that a message can point to them."""

    cells: pl.DataFrame
    """Numbers or trimmed text, and null where empty."""
    origins: Origins
    header: tuple[str, ...] | None = None
    spaced: bool = False
    """Whether spaces separate its cells, so that a name may have been cut into several."""

    @classmethod
    def tidy(
        cls,
        cells: pl.DataFrame,
        origins: Origins | None = None,
        header: Sequence[str] | None = None,
        *,
        is_trimmed: bool = False,
    ) -> Self:
        """A table of the cells, trimmed unless they are already, and without its empty rows.

        In a lone column, an empty cell is a missing value and stays, unless it is a blank line of a file.
        """
        is_lone = cells.width == 1
        is_quoted_blank = cells.dtypes == [pl.String] and cells.to_series().eq_missing("")
        if not is_trimmed:
            cells = pl.DataFrame([_trimmed(column) for column in cells])
        if all(column.null_count() == len(column) for column in cells):
            raise TaxoboardError("it is empty.")
        if origins is None:
            origins = Origins.counting(cells.height)
        if (header is None or not is_lone) and all(column.has_nulls() for column in cells):
            is_filled = cells.select(pl.any_horizontal(pl.all().is_not_null())).to_series() | is_quoted_blank
            cells = cells.filter(is_filled)
            origins = origins[is_filled.to_numpy()]
        names = None if header is None else tuple(name.strip() for name in header)
        return cls(cells, origins, names)

    @classmethod
    def from_rows(
        cls,
        rows: Sequence[Sequence[Cell]],
        origins: Origins | None = None,
        header: Sequence[str] | None = None,
    ) -> Self:
        """A table of rows that may differ in length."""
        width = max([len(header or ()), *map(len, rows)])
        limits.check_count(width, limits.COLUMNS, "columns")
        limits.check_count(width * len(rows), limits.CELLS, "cells")
        columns = {}
        for index in range(width):
            columns[f"c{index}"] = [row[index] if index < len(row) else None for row in rows]
        return cls.tidy(pl.DataFrame(columns, strict=False, infer_schema_length=None), origins, header)

    @classmethod
    def from_array(cls, array: Array) -> Self:
        """A table of a matrix, or of a vector as one column."""
        if array.ndim > 2:
            raise TaxoboardError(f"an array of shape {array.shape} is no table.")
        with parsing("a table"):
            if array.dtype.kind == "S":
                array = array.astype(str)
            transposed = array.reshape(len(array), -1).T
            polars_takes_it = array.dtype.kind in NUMERIC_KINDS and array.dtype.isnative
            columns = transposed if polars_takes_it else transposed.tolist()
            cells = pl.DataFrame({f"c{index}": column for index, column in enumerate(columns)}, strict=False)
            return cls.tidy(cells, header=NO_NAME if cells.width == 1 else None)

    @classmethod
    def stacked(cls, tables: Mapping[str, Self]) -> Self:
        """Tables of the same columns, one below the other. Messages name a row's table by its key."""
        first, *_ = tables.values()
        frames = [
            table.cells.rename(dict(zip(table.cells.columns, first.cells.columns, strict=True)))
            for table in tables.values()
        ]
        origins = Origins.stacked({name: table.origins for name, table in tables.items()})
        return replace(first, cells=pl.concat(frames, how="vertical_relaxed"), origins=origins)

    @property
    def height(self) -> int:
        return self.cells.height

    @property
    def width(self) -> int:
        return self.cells.width

    @property
    def is_from_text(self) -> bool:
        """Whether it was cut from lines of text, which could be read in other ways too."""
        return self.origins.unit == LINE

    def column(self, index: int) -> pl.Series:
        """A column as text."""
        return self.cells.to_series(index).cast(pl.String)

    def top(self, rows: int = SAMPLE_ROWS) -> Sequence[Row]:
        """The first rows as text."""
        return self.cells.head(rows).cast(pl.String).rows()

    def sample(self, index: int) -> list[str]:
        """The filled cells among a column's first."""
        return self.cells.to_series(index).head(SAMPLE_ROWS).cast(pl.String).drop_nulls().to_list()

    def mostly(self, index: int, test: Callable[[str], bool]) -> bool:
        """Whether over half of a column's sample passes a test."""
        sample = self.sample(index)
        return 2 * sum(map(test, sample)) > len(sample)

    def counts_from(self, index: int, start: int) -> bool:
        """Whether a column merely numbers the rows."""
        row_numbers = pl.int_range(start, start + self.height, eager=True)
        return self.column(index).equals(row_numbers.cast(pl.String))

    def name(self, index: int) -> str:
        """A column's heading, or empty text if there is no header."""
        return self.header[index] if self.header else ""

    def title(self, index: int) -> str:
        """How a message names a column."""
        return quote(self.name(index)) if self.name(index) else f"column {index + 1}"

    def where(self, row: int) -> str:
        """How a message names a row, such as `line 7`."""
        return self.origins.where(row)

    def first(self, marked: pl.Series) -> str:
        """Where the first marked row stands."""
        return self.where(marked.arg_true()[0])

    def with_columns(self, columns: Sequence[pl.Series]) -> Self:
        """The table with new cells for some columns, each derived from `column` and so still named as it."""
        return replace(self, cells=self.cells.with_columns(columns))

    def from_row(self, start: int) -> Self:
        """The table from a row on."""
        return replace(self, cells=self.cells.slice(start), origins=self.origins[start:])

    def in_order(self, rows: Ints) -> Self:
        """The table of the given rows alone, in that order."""
        return replace(self, cells=self.cells[rows], origins=self.origins[rows])

    def without_empty_columns(self) -> Self:
        filled = [index for index, column in enumerate(self.cells) if column.null_count() < self.height]
        return self.keeping(filled)

    def keeping(self, columns: Sequence[int]) -> Self:
        """The table of the given columns alone, in that order."""
        header = self.header and tuple(self.header[index] for index in columns)
        return replace(self, cells=self.cells[:, list(columns)], header=header)

    def filled(self, index: int, what: str) -> pl.Series:
        """A column as text. An empty cell is refused, as a row that has no `what`."""
        column = self.column(index)
        if column.has_nulls():
            raise TaxoboardError(
                f"{self.first(column.is_null())} has no {what}. Fill it in or remove the row."
            )
        return column

    def names(self, index: int, what: str) -> pl.Series:
        """A column of ids or labels. A cell that is empty or spans lines is refused."""
        column = self.filled(index, what)
        is_broken = column.str.contains(r"[\x00-\x08\x0a-\x1f]")
        if is_broken.any():
            raise TaxoboardError(
                f"the {what} that ends on {self.first(is_broken)} spans lines or holds a control code. "
                "Is a quote left open?"
            )
        return column

    def whole_numbers(self, index: int, what: str) -> Ints:
        """A column of whole numbers, however they are spelt. Any other cell is refused."""
        column = self.filled(index, what)
        numbers = column.cast(pl.Int32, strict=False)
        if numbers.has_nulls():
            number_of_cell = {cell: whole_number(cell) for cell in column.unique(maintain_order=True)}
            for cell, number in number_of_cell.items():
                if number is None or abs(number) >= 2**31:
                    raise TaxoboardError(
                        f"{self.first(column == cell)}: the {what} {quote(cell)} is not a whole number."
                    )
            numbers = column.replace_strict(number_of_cell, return_dtype=pl.Int32)
        return numbers.to_numpy()

    def numbers(self, columns: Sequence[int]) -> Floats:
        """Some columns as a matrix, NaN where empty. Decimal commas and percent signs are understood."""
        written = self.cells[:, list(columns)]
        plain = pl.col(pl.String).str.replace(",", ".", literal=True).str.strip_suffix("%")
        values = written.with_columns(plain).cast(pl.Float64, strict=False)
        for cells, parsed in zip(written, values, strict=True):
            if parsed.null_count() > cells.null_count():
                is_wrong = parsed.is_null() & cells.is_not_null()
                cell = cells.filter(is_wrong)[0]
                raise TaxoboardError(f"{self.first(is_wrong)}: {quote(cell)} is not a number.")
        return values.to_numpy(order="c", writable=True)


def _trimmed(column: pl.Series) -> pl.Series:
    """A column of numbers or of trimmed text, with null for NaN and for empty text."""
    if column.dtype.is_float():
        return column.fill_nan(None)
    if column.dtype.is_numeric():
        return column
    text = column.cast(pl.String).str.strip_chars()
    if column.dtype == pl.Boolean:
        text = text.str.to_titlecase()  # as Python spells them
    return text.replace("", None) if (text == "").any() else text
