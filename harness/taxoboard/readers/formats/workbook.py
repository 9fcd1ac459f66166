"""Excel and OpenDocument workbooks."""

import io
import re
import zipfile
from functools import reduce

import polars as pl

from taxoboard.errors import TaxoboardError
from taxoboard.readers import column_names, limits
from taxoboard.readers.formats.file import File, Part
from taxoboard.readers.formats.numbers import is_number
from taxoboard.readers.formats.table import Table
from taxoboard.readers.formats.text import parsing


def load(file: File) -> list[Part]:
    """The sheets that hold data, leaving out those of notes."""
    import fastexcel

    data = file.read()
    with parsing("a workbook"):
        if zipfile.is_zipfile(io.BytesIO(data)):
            _check_workbook_size(zipfile.ZipFile(io.BytesIO(data)), file.needed)
        book = fastexcel.read_excel(data)
        sheets = []
        for title in book.sheet_names:
            sheet = book.load_sheet(title, header_row=None, skip_rows=0, dtypes="string")
            if sheet.height and sheet.width:
                numbers = book.load_sheet(title, header_row=None, skip_rows=0, dtypes="float")
                columns = map(_in_full, pl.DataFrame(sheet), pl.DataFrame(numbers))
                sheets.append((Table.tidy(pl.DataFrame(list(columns))), title))
    if not sheets:
        raise TaxoboardError("it is empty.")

    def holds_data(sheet: Table) -> bool:
        cells = [cell for row in sheet.top() for cell in row if cell]
        return (
            sum(is_number(cell) or column_names.is_column_name(cell) or file.knows(cell) for cell in cells)
            > 1
        )

    return [Part(*each) for each in [each for each in sheets if holds_data(each[0])] or sheets]


def _in_full(text: pl.Series, numbers: pl.Series) -> pl.Series:
    """As text, a cell keeps only nine decimals."""
    is_rounded = text.cast(pl.Float64, strict=False).ne(numbers) & (numbers != numbers.round())
    return text.zip_with(~is_rounded.fill_null(False), numbers.cast(pl.String))


def _check_workbook_size(book: zipfile.ZipFile, needed: int) -> None:
    """A sheet is read as a full grid, so that one stray cell in a far corner would exhaust the memory."""
    limits.check_archive(book, limits.TABLE_BYTES, needed)
    for member in book.namelist():
        with book.open(member) as part:
            if corner := re.search(rb'<dimension ref="[A-Z0-9]+:([A-Z]+)([0-9]+)"', part.read(4096)):
                width = reduce(lambda total, letter: 26 * total + letter - ord("A") + 1, corner[1], 0)
                limits.check_count(width * int(corner[2]), limits.CELLS, "cells, empty ones included")
                limits.check_swelling(limits.MB, 32 * width * int(corner[2]), needed)
