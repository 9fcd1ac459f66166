"""Tells what separates a text's cells: by its header, then its ending, and only then by the cells."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import median_high

from taxoboard.readers import column_names
from taxoboard.readers.formats.cells import SPACE, split_lines
from taxoboard.readers.formats.file import File, Knows
from taxoboard.readers.formats.numbers import is_number
from taxoboard.readers.formats.table import SAMPLE_ROWS

UNSEPARATED = "\x1f"
"""A separator that no text has, so that each line is one cell."""
SEPARATOR_OF_ENDING = {".csv": ",", ".tsv": "\t"}
HEADER_LINES = 10
"""How far down a header may stand."""
SAMPLE_LINES = 1000
"""How many lines are looked at to tell whether they repeat."""

_THOUSANDS_MARK = re.compile(r"(?<=\d)[.\s](?=\d{3})")

Rows = Sequence[Sequence[str]]


def choose_separator(lines: Sequence[str], file: File) -> str:
    """The separator of a file, of which `lines` are the first that are not blank."""
    head = lines[:SAMPLE_ROWS]
    candidates: dict[str, Rows] = {}
    for separator in file.separators:
        if any(separator in line for line in head) or separator == SPACE:
            rows = split_lines(head, separator)
            if _usual_width(rows) > 1:
                candidates[separator] = rows

    shown_by_header = _by_header(head, candidates)
    if shown_by_header:
        return shown_by_header
    if 2 * _known_rows(split_lines(head, UNSEPARATED), file.knows) > len(head):
        return UNSEPARATED
    # A space is the last resort, since names have spaces in them.
    words = candidates.pop(SPACE, [])
    return _by_ending(file.ending, candidates) or _by_cells(lines, candidates, words, file.knows)


def _by_header(head: Sequence[str], candidates: Mapping[str, Rows]) -> str | None:
    """The separator that cuts one of the first lines into two or more known column names."""
    for index, line in enumerate(head[:HEADER_LINES]):
        for separator, rows in candidates.items():
            cells = rows[index]
            # Words are a header only over as many cells, and `Predicted Label` is one name.
            if separator == SPACE and (len(cells) != _usual_width(rows) or column_names.is_column_name(line)):
                continue
            if len(set(filter(column_names.is_column_name, cells))) > 1:
                return separator
    return None


def _by_ending(ending: str, candidates: Mapping[str, Rows]) -> str | None:
    """The separator that the file's ending declares, if it makes even rows."""
    declared = SEPARATOR_OF_ENDING.get(ending)
    if declared is None or declared not in candidates or not _is_even(candidates[declared]):
        return None
    # Where the comma is the decimal mark, a spreadsheet's CSV has semicolons.
    for separator, rows in candidates.items():
        if separator != declared and _has_decimal_commas(rows):
            return separator
    return declared


def _by_cells(lines: Sequence[str], candidates: Mapping[str, Rows], words: Rows, knows: Knows) -> str:
    """The separator that shows the most ids and labels. `words` are the rows that spaces make, if any."""
    known_words = _known_rows(words, knows)
    if candidates:
        known = {separator: _known_rows(rows, knows) for separator, rows in candidates.items()}
        best = max(candidates, key=lambda separator: (known[separator], _is_even(candidates[separator])))
        if known[best] >= known_words:
            return best
    if words and (known_words or _are_rows(lines, words)):
        return SPACE
    return UNSEPARATED


def _known_rows(rows: Rows, knows: Knows) -> int:
    """How many rows have an id or a label that is not a number."""
    return sum(any(not is_number(cell) and knows(cell) for cell in row) for row in rows)


def _usual_width(rows: Rows) -> int:
    return median_high(map(len, rows))


def _is_even(rows: Rows) -> bool:
    """Whether most rows are of one width, as all but titles and footers would be."""
    rows_by_width = Counter(map(len, rows))
    return 3 * max(rows_by_width.values()) >= 2 * len(rows)


def _has_decimal_commas(rows: Rows) -> bool:
    with_commas = (_THOUSANDS_MARK.sub("", cell) for row in rows[1:] for cell in row if "," in cell)
    return _is_even(rows) and all(map(is_number, with_commas))


def _are_rows(lines: Sequence[str], words: Rows) -> bool:
    """Whether lines of several words are rows. Unlike labels such as `Boeing 737`, those hardly repeat."""
    numeric_rows = sum(all(map(is_number, row)) for row in words)
    if 2 * numeric_rows >= len(words):
        return True
    has_one_heading = column_names.is_column_name(lines[0]) and len(words[0]) != _usual_width(words)
    return not has_one_heading and len(set(lines)) >= 0.9 * len(lines)
