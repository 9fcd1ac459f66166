"""CSV and its kin: text with a separator between cells."""

import csv
import io
import re
from collections.abc import Sequence
from itertools import islice
from statistics import median_high

import numpy as np
import polars as pl

from taxoboard.errors import TaxoboardError
from taxoboard.readers import limits
from taxoboard.readers.column_names import is_column_name
from taxoboard.readers.formats.file import File, Knows, Part
from taxoboard.readers.formats.numbers import is_number
from taxoboard.readers.formats.table import SAMPLE_ROWS, Table
from taxoboard.readers.formats.text import decode, parsing

WHITESPACE = " "
UNSEPARATED = "\x1f"


def load(file: File) -> list[Part]:
    text = decode(file.read())
    with parsing("a table"):
        return [Part(_parse(text, file.knows, file.separators))]


def _parse(text: str, knows: Knows, separators: str) -> Table:
    filled = (line[0] for line in re.finditer(r".+", text) if not line[0].isspace())
    head = list(islice(filled, SAMPLE_ROWS))
    if not head:
        raise TaxoboardError("it is empty.")
    limits.check_count(max(line.count(each) for line in head for each in ",;\t"), limits.COLUMNS, "columns")
    separator = _separator(head, knows, separators)
    if separator == WHITESPACE:
        text = "\n".join(" ".join(line.split()) for line in text.split("\n"))
    width = max(len(row) for row in _split(head, separator))
    limits.check_count(width, limits.COLUMNS, "columns")
    if width * len(text) > limits.CELLS:  # else there cannot be too many lines
        limits.check_count(width * text.count("\n"), limits.CELLS, "cells")
    if '"' not in text:
        # The spare column catches any row that is longer than those sampled.
        cells = pl.read_csv(
            text.encode(),
            has_header=False,
            separator=separator,
            quote_char=None,
            schema={f"c{index}": pl.String for index in range(width + 1)},
            missing_columns="insert",
            truncate_ragged_lines=True,
        )
        if cells.to_series(width).null_count() == cells.height:
            return Table.tidy(cells.drop(f"c{width}"), unit="line")
    # Slower than polars, but it takes quotes as spreadsheets do and counts the lines inside them.
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    numbered = [(row, reader.line_num) for row in reader]
    return Table.from_rows(
        [row for row, _ in numbered], np.array([line for _, line in numbered]), unit="line"
    )


def _split(lines: Sequence[str], separator: str) -> list[list[str]]:
    if separator == WHITESPACE:
        lines = [" ".join(line.split()) for line in lines]
    rows = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    return [[cell.strip() for cell in row] for row in rows]


def _separator(head: Sequence[str], knows: Knows, separators: str) -> str:
    """Of the separators that split most lines, the first to uncover the most lines with a familiar cell."""
    best, most = UNSEPARATED, -1
    for separator in (*separators, UNSEPARATED):
        if separator != UNSEPARATED and not any(separator in line.replace("\t", " \t") for line in head):
            continue
        rows = _split(head, separator)
        if separator == UNSEPARATED or median_high(map(len, rows)) > 1:
            familiar = sum(any(is_number(c) or is_column_name(c) or knows(c) for c in row) for row in rows)
            if familiar > most:
                best, most = separator, familiar
            if familiar == len(rows):
                break
    return best
