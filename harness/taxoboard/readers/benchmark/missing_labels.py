"""Tells a mark for "no label", such as -1 or NA, from a category."""

from collections.abc import Collection, Sequence

import numpy as np

from taxoboard.core.arrays import Ints
from taxoboard.readers.formats.numbers import is_number, whole_number

BLANK = ""
"""Among the labels to exclude, it stands for an empty cell."""
_SPREADSHEET_ERRORS = ("#N/A", "#DIV/0!", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!")
WORDS_FOR_BLANK = frozenset(
    ("NA", "N/A", "n/a", "<NA>", "NaN", "nan", "NaT", "None", "NULL", "null", "?", *_SPREADSHEET_ERRORS)
)
"""What programs write for a missing value. `none` is more often a category."""
_INFINITIES = ("inf", "-inf", "infinity", "-infinity")


def excludes_blanks(excluded: Collection[str]) -> bool:
    """Whether items with an empty label are to be left out. Any word for a blank says so."""
    return BLANK in excluded or not WORDS_FOR_BLANK.isdisjoint(excluded)


def marks_among(labels: Sequence[str], label_of_row: Ints) -> list[str]:
    """Those of some distinct labels that look like marks for no label.

    They are the words for a blank, a lone negative number, and a stray word among numbers. −1 and 1, with or
    without 0, are categories.
    """
    marks = [label for label in labels if label in WORDS_FOR_BLANK]
    numbers = {label: whole_number(label) for label in labels if label not in marks}
    negative = [label for label, number in numbers.items() if number is not None and number < 0]
    is_scale = set(numbers.values()) <= {-1, 0, 1}
    if len(negative) == 1 and len(numbers) > 2 and not is_scale:
        marks += negative
    words = [label for label in numbers if not is_number(label) or label.lower() in _INFINITIES]
    if len(words) == 1 and len(numbers) > 2 and _is_stray(words[0], labels, label_of_row):
        marks += words
    return marks


def _is_stray(word: str, labels: Sequence[str], label_of_row: Ints) -> bool:
    """Whether the one word among numbers is no category, as `other` or `3+` in several rows may be."""
    return word.lower() in _INFINITIES or np.count_nonzero(label_of_row == labels.index(word)) == 1
