"""CSV and its kin: text with a separator between cells."""

import re
from dataclasses import replace

import polars as pl

from taxoboard.core.arrays import Ints
from taxoboard.errors import TaxoboardError
from taxoboard.readers import limits
from taxoboard.readers.formats.cells import SPACE, first_lines, read_cells
from taxoboard.readers.formats.file import File, Part
from taxoboard.readers.formats.origins import LINE, Origins
from taxoboard.readers.formats.separators import SAMPLE_LINES, choose_separator
from taxoboard.readers.formats.table import SAMPLE_ROWS, Table
from taxoboard.readers.formats.text import decode, parsing

_PRINTED_MATRIX = re.compile(r"(?m)^ *(?:\w+\()?\[(?P<rows>\s*\[[-+.,e\d\s\[\]]+\])\s*\].*")
_PRINTED_ROW = re.compile(r"\[([^\[\]]*)\]")


def load(file: File) -> list[Part]:
    """The one table in a text file."""
    text = decode(file.read())
    if re.search(r"(?im)^@relation\s", text[:100_000]):
        raise TaxoboardError("it is in Weka's ARFF format. Save it as CSV, with a column for the label.")
    if text.startswith("```"):  # pasted from a chat
        text = re.sub(r"(?m)^```.*", "", text)
    with parsing("a table"):
        return [Part(_table(_without_brackets(text), file))]


def _without_brackets(text: str) -> str:
    """The text, with a line for each row of a matrix that NumPy, torch or Python printed and wrapped."""
    if "[" not in text:  # which spares a large file the search
        return text
    printed = _PRINTED_MATRIX.search(text) if "[[" in text else None
    if printed is None:
        return text
    if "..." in printed["rows"]:
        raise TaxoboardError("it is a printed array with `...` for most cells. Save it with numpy.savetxt.")
    rows = [" ".join(row.replace(",", " ").split()) for row in _PRINTED_ROW.findall(printed["rows"])]
    return text[: printed.start()] + "\n".join(rows) + text[printed.end() :]


def _table(text: str, file: File) -> Table:
    lines = first_lines(text, SAMPLE_LINES)
    if not lines:
        raise TaxoboardError("it is empty.")
    for line in lines[:SAMPLE_ROWS]:
        limits.check_count(max(map(line.count, ",;\t")), limits.COLUMNS, "columns")

    separator = choose_separator(lines, file)
    cells = read_cells(text, separator)
    if '"' in text:
        table = Table.tidy(cells, Origins(_last_lines(cells), LINE))
    else:
        table = Table.tidy(
            cells, Origins.counting(cells.height, LINE), is_trimmed=_has_no_blanks(text, separator)
        )
    return replace(table, spaced=separator == SPACE)


def _last_lines(cells: pl.DataFrame) -> Ints:
    """The line on which each row ends, given that a quoted cell may span several."""
    breaks = pl.sum_horizontal(pl.all().str.count_matches("\n", literal=True))
    return cells.select((breaks + 1).cum_sum().cast(pl.Int64)).to_series().to_numpy()


def _has_no_blanks(text: str, separator: str) -> bool:
    """Whether no cell could need trimming, which is slow in a large file."""
    blanks = set(" \t\v\f") - {separator}
    return text.isascii() and not any(blank in text for blank in blanks)
