"""Excel and OpenDocument workbooks."""

import io
import re
import zipfile
from typing import TYPE_CHECKING

import polars as pl

from taxoboard.errors import TaxoboardError
from taxoboard.readers import column_names, limits
from taxoboard.readers.formats.file import File, Knows, Part
from taxoboard.readers.formats.numbers import is_number
from taxoboard.readers.formats.table import Table
from taxoboard.readers.formats.text import parsing

if TYPE_CHECKING:
    from fastexcel import ExcelReader

BYTES_PER_CELL = 32
_LAST_CELL = re.compile(rb'<dimension ref="[A-Z0-9]+:(?P<column>[A-Z]+)(?P<row>[0-9]+)"')


def load(file: File) -> list[Part]:
    """The sheets that hold data, leaving out those of notes."""
    import fastexcel

    data = file.read()
    sheets = {}
    with parsing("a workbook"):
        if zipfile.is_zipfile(io.BytesIO(data)):
            _check_workbook_size(zipfile.ZipFile(io.BytesIO(data)), file.needed)
        book = fastexcel.read_excel(data)
        for title in book.sheet_names:
            table = _read_sheet(book, title)
            if table is not None:
                sheets[title] = table
    if not sheets:
        raise TaxoboardError("it is empty.")
    titles = [title for title, table in sheets.items() if _holds_data(table, file.knows)]
    return [Part(sheets[title], title) for title in titles or sheets]


def _read_sheet(book: "ExcelReader", title: str) -> Table | None:
    """A sheet's cells as text, or None if it has none."""
    texts = book.load_sheet(title, header_row=None, skip_rows=0, dtypes="string")
    if not texts.height or not texts.width:
        return None
    numbers = book.load_sheet(title, header_row=None, skip_rows=0, dtypes="float")
    columns = map(_with_all_decimals, pl.DataFrame(texts), pl.DataFrame(numbers))
    return Table.tidy(pl.DataFrame(list(columns)))


def _with_all_decimals(texts: pl.Series, numbers: pl.Series) -> pl.Series:
    """A column's texts, with its fractions in full. Read as text, a cell keeps only nine decimals."""
    is_rounded = texts.cast(pl.Float64, strict=False).ne(numbers) & (numbers != numbers.round())
    return texts.zip_with(~is_rounded.fill_null(False), numbers.cast(pl.String))


def _holds_data(sheet: Table, knows: Knows) -> bool:
    """Whether a sheet starts with two or more numbers, column names, ids or labels."""
    cells = [cell for row in sheet.top() for cell in row if cell]
    return sum(is_number(cell) or column_names.is_column_name(cell) or knows(cell) for cell in cells) > 1


def _check_workbook_size(book: zipfile.ZipFile, needed: int) -> None:
    """Refuse a huge sheet. It is read as a full grid, so one stray cell far out would exhaust the memory."""
    limits.check_archive(book, limits.TABLE_BYTES, needed)
    for member in book.namelist():
        with book.open(member) as stream:
            last_cell = _LAST_CELL.search(stream.read(4096))
        if last_cell:
            cells = _column_number(last_cell["column"]) * int(last_cell["row"])
            limits.check_count(cells, limits.CELLS, "cells, empty ones included")
            limits.check_swelling(packed=limits.MB, unpacked=BYTES_PER_CELL * cells, needed=needed)


def _column_number(letters: bytes) -> int:
    """1 for column A, and 27 for AA."""
    number = 0
    for letter in letters:
        number = 26 * number + letter - ord("A") + 1
    return number
