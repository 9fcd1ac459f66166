"""Finds the K columns of a table of scores, and the category of each."""

from collections.abc import Sequence

import numpy as np

from taxoboard.core.arrays import Ints
from taxoboard.errors import TaxoboardError, few
from taxoboard.readers.formats.numbers import is_fraction, is_number
from taxoboard.readers.formats.table import Table
from taxoboard.readers.matching.target import Context
from taxoboard.readers.predictions.scores import look_like_ranks


def score_columns(
    table: Table, rest: Sequence[int], context: Context, *, insist: bool
) -> tuple[Sequence[int], Ints] | None:
    """None if the table holds no scores. To `insist` is to know that it does."""
    size, labels = len(context.target.categories), context.labels
    all_fractions = len(rest) > 1 and all(table.mostly(index, is_fraction) for index in rest)
    if table.header is None:
        if len(rest) == size and (insist or are_scores(table, rest)):
            return rest, labels.order
        if insist or all_fractions:
            raise TaxoboardError(
                f"it has {len(rest):,} scores for each item, but the board has {size:,} categories."
            )
        return None

    found = labels.unframed({index: table.name(index) for index in rest if table.mostly(index, is_number)})
    numbered = all(map(is_number, found.values()))
    complete = len(found) >= size and (insist or not numbered or are_scores(table, list(found)))
    if not (complete or insist or all_fractions):
        return None
    categories = labels.resolve_axis(list(found.values()), "the header")
    if lacking := [labels.categories.ids[each] for each in sorted(set(range(size)) - set(categories))]:
        raise TaxoboardError(
            f"it has no column of scores for {few(lacking)}. Head each with its category's id."
        )
    return list(found), np.array(categories)


def are_scores(table: Table, indices: Sequence[int]) -> bool:
    """Whether K columns with no telling names are scores, not labels or a label and a confidence."""
    if not all(table.mostly(index, is_number) for index in indices):
        return False
    values = table.numbers(indices)
    whole = (values == values.round()).all(axis=0)
    if whole.all():
        one_hot = ((values == 0) | (values == 1)).all() and (values.sum(axis=1) == 1).all()
        return not look_like_ranks(values) and bool(one_hot)
    return not (whole & (values.max(axis=0) > 0)).any() or bool(np.allclose(values.sum(axis=1), 1, atol=0.02))
