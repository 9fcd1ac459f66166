"""Labels that are ranked, best first: in several columns, or as a list in one cell."""

from collections.abc import Callable, Sequence

import numpy as np
import polars as pl

from taxoboard.core.arrays import NONE, Array, Ints
from taxoboard.errors import TaxoboardError, count
from taxoboard.readers.formats.lists import tokens_of
from taxoboard.readers.formats.numbers import is_number
from taxoboard.readers.matching.label_matcher import LabelMatcher
from taxoboard.readers.matching.target import Context

MOST_ROWS_WITH_REPEATS = 1 / 3


def repeats_first(ranked: Array) -> bool:
    """Whether some row's first label is also its second."""
    if ranked.shape[1] < 2:
        return False
    first = ranked[:, 0]
    return bool(((first == ranked[:, 1]) & (first >= 0)).any())


def is_no_ranking(ranked: Array) -> bool:
    """Whether rows repeat labels too often to be rankings.

    A long ranking may repeat a label now and then. Votes, or the truth beside answers, do so often.
    """
    if not repeats_first(ranked):
        return False
    if ranked.shape[1] == 2:
        return True
    ordered = np.sort(ranked, axis=1)
    is_repeat = (ordered[:, 1:] == ordered[:, :-1]) & (ordered[:, 1:] >= 0)
    return bool(is_repeat.any(axis=1).mean() > MOST_ROWS_WITH_REPEATS)


def looks_like_ranks(values: Array, context: Context, *, has_decimals: bool) -> bool:
    """Whether K columns are ranked labels, not scores: each row has the same K whole numbers.

    Rows of 0 and 1 are a tree's probabilities if they are written with decimals, and otherwise refused.
    """
    if not np.array_equal(values, np.round(values)):
        return False
    ordered = np.sort(values, axis=1)
    has_repeats = (ordered[:, 1:] == ordered[:, :-1]).any()
    if has_repeats or (ordered != ordered[0]).any():
        return False
    if ordered[0].tolist() == [0, 1]:
        if has_decimals:
            return False
        kinds = [context.option("kind", kind) for kind in ("predictions", "scores")]
        raise TaxoboardError(f"its two columns could be ranked labels or scores. Give {' or '.join(kinds)}.")
    return True


def warn_of_unknown_answers(best: Ints, name: str, context: Context) -> None:
    """Say how many of the best answers were on no list, where the options let such count as wrong."""
    if not context.options.unknown_as_none:
        return
    unknown = np.count_nonzero(best == NONE)
    if unknown:
        context.warnings.append(
            f"{name}: {unknown:,} of {count(len(best), 'answer')} named no category, and count as wrong."
        )


def holds_lists(sample: Sequence[str], labels: LabelMatcher) -> bool:
    """Whether most of a column's first cells are lists of labels."""
    return 2 * sum(_is_list(cell, labels) for cell in sample) > len(sample)


def _is_list(cell: str, labels: LabelMatcher) -> bool:
    if labels.could_be(cell):
        return False
    if cell.startswith(("[", "(")):
        return True
    tokens = tokens_of(cell)
    fewest = 3 if is_number(cell) else 2  # 0,93 is a number with a decimal comma
    return len(tokens) >= fewest and labels.could_be(tokens[0])


def split_lists(column: pl.Series, is_one_value: Callable[[str], bool]) -> list[pl.Series]:
    """A column of lists as a column for each rank, with nulls where a list is short."""
    lists: list[list[str]] = []
    for cell in column:
        if cell is None:
            lists.append([])
        elif is_one_value(cell):
            lists.append([cell])
        else:
            lists.append(tokens_of(cell))
    rank_count = max(1, *(len(values) for values in lists))
    return [
        pl.Series([values[rank] if rank < len(values) else None for values in lists], dtype=pl.String)
        for rank in range(rank_count)
    ]
