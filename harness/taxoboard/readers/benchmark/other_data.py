"""Recognises what people give as labels but cannot be scored, and says what it is and what can be."""

import re
from collections.abc import Sequence

import numpy as np

from taxoboard.core.arrays import Floats
from taxoboard.errors import TaxoboardError, few
from taxoboard.readers import column_names
from taxoboard.readers.benchmark.one_hot import ONES, ZEROS
from taxoboard.readers.formats.numbers import is_fraction, is_number
from taxoboard.readers.formats.table import SAMPLE_ROWS, Table

ONE_LABEL_EACH = "Taxoboard scores one label for each item"

_MOST_FRACTIONS_AS_CATEGORIES = 10
_RESULTS = (
    "so it is a table of scores. Taxoboard needs each method's predictions, item by item, or its "
    "confusion matrices: intervals and tests cannot be made from scores."
)


def check_not_results(table: Table) -> None:
    """Refuse a table of methods' scores, known by a heading such as `accuracy` over numbers."""
    headings = table.header or [cell or "" for cell in table.top(1)[0]]
    for index in column_names.matching(headings, column_names.MEASURE):
        if table.mostly(index, is_fraction):
            raise TaxoboardError(f"it has a column {few([headings[index]])}, {_RESULTS}")


def check_could_hold_labels(table: Table) -> None:
    """Refuse a table with no column named as the labels, if it holds scores, shares or several labels."""
    check_not_results(table)
    first_row = [cell for cell in table.top(1)[0] if cell]
    has_unknown_header = table.header is None and table.height > 1 and not any(map(is_number, first_row))
    body = table.from_row(1) if has_unknown_header else table

    numeric = [index for index in range(body.width) if all(map(is_number, body.sample(index) or [""]))]
    binary = [index for index in numeric if set(body.sample(index)) <= {*ONES, *ZEROS}]
    fractional = [index for index in numeric if any(map(is_fraction, body.sample(index)))]
    if len(fractional) > 1 and len(fractional) + len(binary) >= body.width - 1:
        first_rows = body.in_order(np.arange(min(body.height, SAMPLE_ROWS)))
        _refuse_numbers(first_rows.numbers(fractional + binary).sum(axis=1))
    stems = [column_names.split_rank(heading)[0] for heading in table.header or ()]
    is_listed = (
        sum(stem in ("label", "labels") for stem in stems) > 1
    )  # a list in a cell fills label_0, label_1
    if is_listed or (len(binary) > 1 and len(binary) >= body.width - 1 and not fractional):
        raise TaxoboardError(
            f"it gives an item several labels at once, or none, as multi-label data does. {ONE_LABEL_EACH}: "
            "score each column by itself, as a task with two categories."
        )


def _refuse_numbers(row_sums: Floats) -> None:
    if np.allclose(row_sums, 1, atol=0.05):
        raise TaxoboardError(
            f"each row holds shares of several labels, as soft labels do. {ONE_LABEL_EACH}: give the one "
            "with the largest share. If these are a method's probabilities, give the labels first."
        )
    raise TaxoboardError(f"it has columns of measurements and none of labels, {_RESULTS}")


def check_are_categories(labels: Sequence[str], item_count: int, remedy: str) -> None:
    """Refuse distinct labels that are lists of labels, or measurements. `remedy` is for a false alarm."""
    fractions = [label for label in labels if is_fraction(label)]
    if len(fractions) > _MOST_FRACTIONS_AS_CATEGORIES or 2 * len(fractions) > item_count > 4:
        raise TaxoboardError(
            f"its labels are measurements, such as {few(fractions[:3])}: soft labels, scores, or the targets "
            f"of a regression. {ONE_LABEL_EACH}, from a few categories. {remedy}"
        )

    alone = set(labels)
    of_several_words = [label for label in labels if len(_words(label)) > 1 or label.startswith("[")]
    lists = [label for label in of_several_words if label.startswith("[") or alone.issuperset(_words(label))]
    if len(lists) > 1 and 2 * len(lists) >= len(of_several_words):
        raise TaxoboardError(
            f"some of its labels are lists of labels, such as {few(lists[:3])}. If each is right, name "
            f"their column with acceptable= (--acceptable). Otherwise keep the first of each list. {remedy}"
        )


def _words(label: str) -> list[str]:
    return re.findall(r"[^\s,;|]+", label)
