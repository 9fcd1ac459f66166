"""Cuts text into cells at a known separator.

polars does the parsing. It takes only strict CSV, so quotes are first put as it wants them.
"""

import re
from collections.abc import Sequence
from itertools import islice

import polars as pl

from taxoboard.errors import TaxoboardError
from taxoboard.readers import limits
from taxoboard.readers.formats.table import SAMPLE_ROWS

SPACE = " "
"""As a separator, it stands for any run of spaces and tabs."""

_BETWEEN_QUOTES = r'[^"]*(?:""[^"]*)*'


def read_cells(text: str, separator: str) -> pl.DataFrame:
    """A row of text for each row of the file, blank ones included. Short rows are filled with nulls."""
    text = _as_strict_csv(text, separator)
    if '"' not in text:
        # Measuring every line takes longer than parsing it, and the first ones are nearly always enough.
        width = max(_row_widths("\n".join(first_lines(text, SAMPLE_ROWS)), separator))
        try:
            return _parse(text, separator, width)
        except (pl.exceptions.ComputeError, pl.exceptions.SchemaError):
            pass
    return _parse(text, separator, max(_row_widths(text, separator)))


def split_lines(lines: Sequence[str], separator: str) -> list[list[str]]:
    """The trimmed cells of each line, taken by itself: a quote never reaches into the next."""
    text = "\n".join(_as_strict_csv(line, separator) for line in lines)
    widths = _row_widths(text, separator)
    rows = _parse(text + "\n", separator, max(widths)).rows()
    return [[(cell or "").strip() for cell in row[:width]] for row, width in zip(rows, widths, strict=True)]


def first_lines(text: str, number: int) -> list[str]:
    """The first lines that are not blank."""
    lines = (match[0] for match in re.finditer(r".+", text))
    return list(islice(filter(str.strip, lines), number))


def _parse(text: str, separator: str, width: int) -> pl.DataFrame:
    limits.check_count(width, limits.COLUMNS, "columns")
    if width * len(text) > limits.CELLS:  # or else its lines need no counting
        limits.check_count(width * text.count("\n"), limits.CELLS, "cells")
    names = [f"c{index}" for index in range(width)]
    quote = '"' if '"' in text else None
    # polars takes the width from the first line, which may be a title. Only then is the text copied.
    first_line = text[: text.find("\n") + 1].strip("\n")
    needs_header = bool(quote) or not first_line or first_line.count(separator) + 1 != width
    if needs_header:
        text = separator.join(names) + "\n" + text
    cells = pl.read_csv(
        text.encode(), has_header=needs_header, separator=separator, quote_char=quote, infer_schema=False
    )
    cells.columns = names
    return cells


def _row_widths(strict_text: str, separator: str) -> list[int]:
    """The number of cells in each row."""
    outside_quotes = re.sub(r'"[^"]*"', "", strict_text)
    return [row.count(separator) + 1 for row in outside_quotes.split("\n")]


def _as_strict_csv(text: str, separator: str) -> str:
    """The same cells, with one separator between them, and quotes only around whole cells."""
    if separator == SPACE:
        text = re.sub(r"(?m)^ +| +$", "", text.replace("\t", SPACE))
    if '"' in text:
        return _with_strict_quotes(text.removesuffix("\n"), separator)
    if separator == SPACE:
        return re.sub(r"  +", SPACE, text)
    return text


def _with_strict_quotes(text: str, separator: str) -> str:
    """Quotes as spreadsheets take them: spaces may come before one, and one inside a cell is a character.

    So `a, "b, c", 5" disk` becomes `a,"b, c","5"" disk"`.
    """
    ends = re.escape(separator) + r"\n"
    # Between two spaces there is no empty cell.
    bare_cell = f'[^"{ends}]+' if separator == SPACE else f'[^"{ends}]*'
    strict_cell = f'(?:"{_BETWEEN_QUOTES}"|{bare_cell})[{ends}]'
    loose_cell = f'(?!\\Z) *(?:"(?P<quoted>{_BETWEEN_QUOTES})(?P<closing>"?))?(?P<rest>[^{ends}]*)'
    # Strict cells are passed over a thousand at a time, which keeps a large file quick.
    pattern = f"(?P<strict>(?:{strict_cell}){{1,1000}})|{loose_cell}(?P<end>[{ends}]?)"
    return re.sub(pattern, _quote_whole_cell, text)


def _quote_whole_cell(match: re.Match[str]) -> str:
    if match["strict"]:
        return match["strict"]
    quoted = match["quoted"] or ""
    is_closed = match["closing"] and not match["rest"].strip()
    if "\n" in quoted.rstrip() and not is_closed:
        line = match.string.count("\n", 0, match.start()) + 1
        raise TaxoboardError(
            f"line {line} has a quote left open, which would hide the rows below it. Close it or remove it."
        )
    rest = match["rest"].replace('"', '""')
    return f'"{quoted}{rest}"{match["end"]}'
