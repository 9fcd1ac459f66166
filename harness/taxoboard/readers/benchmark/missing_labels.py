"""Tells a mark for "no label", such as -1 or NA, from a category."""

from collections.abc import Collection, Sequence

from taxoboard.readers.formats.numbers import whole_number

BLANK = ""
"""Among the labels to exclude, it stands for an empty cell."""
_SPREADSHEET_ERRORS = ("#N/A", "#DIV/0!", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!")
WORDS_FOR_BLANK = frozenset(
    ("NA", "N/A", "n/a", "<NA>", "NaN", "nan", "NaT", "None", "NULL", "null", "?", *_SPREADSHEET_ERRORS)
)
"""What programs write for a missing value. `none` is more often a category."""


def excludes_blanks(excluded: Collection[str]) -> bool:
    """Whether items with an empty label are to be left out. Any word for a blank says so."""
    return BLANK in excluded or not WORDS_FOR_BLANK.isdisjoint(excluded)


def marks_among(labels: Sequence[str]) -> list[str]:
    """Those of some distinct labels that look like marks for no label.

    They are the words for a blank, and a lone negative number. −1 and 1, with or without 0, are categories.
    """
    marks = [label for label in labels if label in WORDS_FOR_BLANK]
    numbers = {label: whole_number(label) for label in labels if label not in marks}
    negative = [label for label, number in numbers.items() if number is not None and number < 0]
    is_scale = set(numbers.values()) <= {-1, 0, 1}
    if len(negative) == 1 and len(numbers) > 2 and not is_scale:
        marks += negative
    return marks
