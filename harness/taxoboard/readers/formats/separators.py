"""Tells what separates a text's cells: by its header, then its ending, and only then by the cells."""

import csv
from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import median_high

from taxoboard.readers import column_names
from taxoboard.readers.formats.file import File
from taxoboard.readers.formats.numbers import is_number
from taxoboard.readers.formats.table import SAMPLE_ROWS

SPACE = " "
UNSEPARATED = "\x1f"
DECLARED = {".csv": ",", ".tsv": "\t"}
HEADER_LINES = 10


def choose_separator(lines: Sequence[str], file: File) -> str:
    """`lines` are the first that are not blank."""
    head = lines[:SAMPLE_ROWS]
    rows = {mark: split(head, mark) for mark in (*file.separators, UNSEPARATED)}
    # A space is the last resort, since names have spaces in them.
    marks = [mark for mark in file.separators if mark != SPACE and median_high(map(len, rows[mark])) > 1]
    spaced = SPACE in file.separators and median_high(map(len, rows[SPACE])) > 1
    for line in range(min(len(head), HEADER_LINES)):
        # Words are a header only over as many cells, and `Predicted Label` is one name.
        is_fitting = spaced and len(rows[SPACE][line]) == median_high(map(len, rows[SPACE]))
        for mark in [*marks, *SPACE * (is_fitting and not column_names.is_column_name(head[line]))]:
            if len(set(filter(column_names.is_column_name, rows[mark][line]))) > 1:
                return mark

    def known(mark: str) -> int:
        return sum(any(not is_number(cell) and file.knows(cell) for cell in row) for row in rows[mark])

    if 2 * known(UNSEPARATED) > len(head):
        return UNSEPARATED
    declared = DECLARED.get(file.ending)
    if declared in marks and _is_even(rows[declared]):
        # Where the comma is the decimal mark, a spreadsheet's CSV has semicolons.
        others = (mark for mark in marks if mark != declared and _has_decimal_commas(rows[mark]))
        return next(others, declared)
    best = max(marks, key=lambda mark: (known(mark), _is_even(rows[mark])), default=None)
    if best and not (spaced and known(SPACE) > known(best)):
        return best
    return SPACE if spaced and (known(SPACE) or _are_rows(lines, rows[SPACE])) else UNSEPARATED


def split(lines: Iterable[str], separator: str) -> list[list[str]]:
    if separator == SPACE:
        lines = (line.replace("\t", SPACE).strip() for line in lines)
    rows = (next(csv.reader([line], delimiter=separator, skipinitialspace=True), []) for line in lines)
    return [[cell.strip() for cell in row] for row in rows]


def _is_even(rows: Sequence[Sequence[str]]) -> bool:
    """Whether most rows are of one width, as all but titles and footers would be."""
    return 3 * max(Counter(map(len, rows)).values()) >= 2 * len(rows)


def _has_decimal_commas(rows: Sequence[Sequence[str]]) -> bool:
    return _is_even(rows) and all(is_number(cell) for row in rows[1:] for cell in row if "," in cell)


def _are_rows(lines: Sequence[str], words: Sequence[Sequence[str]]) -> bool:
    """Whether lines of several words are rows. Unlike labels such as `Boeing 737`, those hardly repeat."""
    if 2 * sum(all(map(is_number, row)) for row in words) >= len(words):
        return True
    is_headed = column_names.is_column_name(lines[0]) and len(words[0]) != median_high(map(len, words))
    return not is_headed and len(set(lines)) >= 0.9 * len(lines)
