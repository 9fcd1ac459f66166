"""CSV and its kin: text with a separator between cells."""

import csv
import io
import re
from dataclasses import replace
from itertools import islice

import numpy as np
import polars as pl

from taxoboard.errors import TaxoboardError
from taxoboard.readers import limits
from taxoboard.readers.formats.file import File, Part
from taxoboard.readers.formats.separators import SPACE, choose_separator, split
from taxoboard.readers.formats.table import SAMPLE_ROWS, Table
from taxoboard.readers.formats.text import decode, parsing

_PRINTED = re.compile(r"(?m)^ *(?:\w+\()?\[(\s*\[[-+.,e\d\s\[\]]+\])\s*\].*")


def load(file: File) -> list[Part]:
    text = decode(file.read())
    if re.search(r"(?im)^@relation\s", text[:100_000]):
        raise TaxoboardError("it is in Weka's ARFF format. Save it as CSV, with a column for the label.")
    if text.startswith("```"):  # pasted from a chat
        text = re.sub(r"(?m)^```.*", "", text)
    with parsing("a table"):
        return [Part(_parse(_without_brackets(text), file))]


def _without_brackets(text: str) -> str:
    """A matrix as NumPy, torch or Python prints it, whose long rows may wrap."""
    # One letter is found twenty times sooner than two.
    printed = "[" in text and "[[" in text and _PRINTED.search(text)
    if not printed:
        return text
    if "..." in printed[1]:
        raise TaxoboardError("it is a printed array with `...` for most cells. Save it with numpy.savetxt.")
    rows = (" ".join(row.replace(",", " ").split()) for row in re.findall(r"\[([^\[\]]*)\]", printed[1]))
    return text[: printed.start()] + "\n".join(rows) + text[printed.end() :]


def _parse(text: str, file: File) -> Table:
    filled = (line[0] for line in re.finditer(r".+", text) if not line[0].isspace())
    lines = list(islice(filled, 1000))
    if not (head := lines[:SAMPLE_ROWS]):
        raise TaxoboardError("it is empty.")
    limits.check_count(max(line.count(each) for line in head for each in ",;\t"), limits.COLUMNS, "columns")
    separator = choose_separator(lines, file)
    if spaced := separator == SPACE:
        text = re.sub(
            r"(?m)^ +| +$" if '"' in text else r"(?m)^ +| +$|(?<= ) +", "", text.replace("\t", SPACE)
        )
    width = max(len(row) for row in split(head, separator))
    limits.check_count(width, limits.COLUMNS, "columns")
    data = text.encode()
    if width * len(data) > limits.CELLS:  # or else its lines need no counting
        limits.check_count(width * data.count(b"\n"), limits.CELLS, "cells")
    if '"' not in text and (cells := _unquoted_cells(data, separator, width)) is not None:
        is_trimmed = text.isascii() and not any(blank in text for blank in set(" \t\v\f") - {separator})
        return replace(Table.tidy(cells, unit="line", is_trimmed=is_trimmed), spaced=spaced)
    # Slower than polars, but it takes quotes as spreadsheets do and counts the lines inside them.
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    numbered = [(row, reader.line_num) for row in reader]
    table = Table.from_rows([row for row, _ in numbered], np.array([line for _, line in numbered]))
    return replace(table, unit="line", spaced=spaced)


def _unquoted_cells(data: bytes, separator: str, width: int) -> pl.DataFrame | None:
    """None if a row is longer than those that were sampled."""
    first = data[: data.find(b"\n")]
    # polars takes the width from the first line, which may be a title.
    lead = (
        b""
        if first and first.count(separator.encode()) + 1 == width
        else (separator.join("-" * width) + "\n").encode()
    )
    try:
        cells = pl.read_csv(
            lead + data, has_header=False, separator=separator, quote_char=None, infer_schema=False
        )
    except (pl.exceptions.ComputeError, pl.exceptions.SchemaError):
        return None
    cells.columns = [f"c{index}" for index in range(cells.width)]
    return cells.slice(bool(lead))
