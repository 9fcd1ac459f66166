"""Finds the scores in a table: a column for each category, or one column for two categories."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from taxoboard.core.arrays import Array, Ints
from taxoboard.errors import TaxoboardError, few, quote
from taxoboard.readers.formats.numbers import is_fraction, is_number
from taxoboard.readers.formats.table import Table
from taxoboard.readers.matching.label_matcher import LabelMatcher
from taxoboard.readers.matching.target import Context
from taxoboard.readers.predictions.distributions import with_complement
from taxoboard.readers.predictions.ranked_labels import looks_like_ranks, tokens_of
from taxoboard.readers.predictions.score_rows import wrong_number_of_scores

_CATEGORY_IN_TITLE = re.compile(
    r"""
      (?:p|prob[a-z]*|score) [ _(.]+ (.+?) \)?    # P(cat), prob_cat
    | (.+?) [ _] prob[a-z]*                       # cat_probability
    | (.*\D.*)                                    # cat, but not 0, which is what pandas calls any column
    """,
    re.IGNORECASE | re.VERBOSE,
)


class ScoreColumns(NamedTuple):
    """The columns that hold a score for every category."""

    indices: Sequence[int]
    categories: Ints
    """The category of each column."""


def find_score_columns(
    table: Table, candidates: Sequence[int], context: Context, *, required: bool
) -> ScoreColumns | None:
    """The columns of scores among the candidates, or None if the table holds no scores.

    If scores are `required`, or all candidates hold fractions, a table that lacks some is refused.
    """
    all_fractions = len(candidates) > 1 and all(table.mostly(index, is_fraction) for index in candidates)
    must_be_scores = required or all_fractions
    if table.header is not None:
        return _named_score_columns(table, candidates, context, must_be_scores=must_be_scores)

    category_count = len(context.target.categories)
    if len(candidates) == category_count and (required or are_scores(table, candidates)):
        return ScoreColumns(candidates, context.labels.order)
    if must_be_scores:
        raise wrong_number_of_scores(len(candidates), category_count)
    return None


def _named_score_columns(
    table: Table, candidates: Sequence[int], context: Context, *, must_be_scores: bool
) -> ScoreColumns | None:
    """The columns of numbers whose titles name the categories."""
    category_ids = context.target.categories.ids
    titles = {index: table.name(index) for index in candidates if table.mostly(index, is_number)}
    label_by_column = context.labels.unframed(titles)
    indices = list(label_by_column)
    labels = list(label_by_column.values())
    if not must_be_scores:
        if len(labels) < len(category_ids):
            return None
        # Numbers may head ranked labels as well as scores.
        if all(is_number(label) for label in labels) and not are_scores(table, indices):
            return None

    categories = context.labels.resolve_axis(labels, "the header")
    lacking = sorted(set(range(len(category_ids))) - set(categories))
    if lacking:
        lacking_ids = [category_ids[category] for category in lacking]
        raise TaxoboardError(
            f"it has no column of scores for {few(lacking_ids)}. Head each with its category's id."
        )
    return ScoreColumns(indices, np.array(categories))


def are_scores(table: Table, indices: Sequence[int]) -> bool:
    """Whether K columns with no telling names are scores, not labels or a label and a confidence."""
    if not all(table.mostly(index, is_number) for index in indices):
        return False
    values = table.numbers(indices)
    is_whole_column = (values == values.round()).all(axis=0)
    if is_whole_column.all():
        is_one_hot = ((values == 0) | (values == 1)).all() and (values.sum(axis=1) == 1).all()
        return not looks_like_ranks(values) and bool(is_one_hot)
    may_hold_labels = is_whole_column & (values.max(axis=0) > 0)
    rows_sum_to_one = np.allclose(values.sum(axis=1), 1, atol=0.02)
    return rows_sum_to_one or not may_hold_labels.any()


def scores_from_one_column(table: Table, index: int, context: Context) -> Array | None:
    """Two categories' scores in the board's order, or None if the column holds labels."""
    options = context.options
    sample = table.sample(index)
    fractions = [cell for cell in sample if is_fraction(cell)]
    if not sample or options.kind == "predictions" or any(context.labels.knows(cell) for cell in fractions):
        return None
    if all(_is_list_of_scores(cell) for cell in sample):
        raise _labels_are_lacking()
    says_scores = options.logits or options.kind is not None
    looks_like_scores = bool(fractions) and all(is_number(cell) for cell in sample)
    if not (says_scores or looks_like_scores):
        return None

    column = table.numbers([index])
    is_named_as_confidence = table.name(index).lower().startswith("conf")
    is_from_timm = table.header == ("filename", "prob")
    if (is_named_as_confidence or is_from_timm) and column.min() >= 0.5:
        raise _labels_are_lacking()  # it is the probability of the best answer, whichever that was
    scores = with_complement(column, context)
    category = _category_of_column(table.name(index), context.labels)
    context.notes.append(
        f"the one column is the probability of {quote(context.target.categories.ids[category])}"
    )
    return scores if category == 1 else scores[:, ::-1]


def _is_list_of_scores(cell: str) -> bool:
    return cell.startswith("[") and any(is_fraction(token) for token in tokens_of(cell))


def _labels_are_lacking() -> TaxoboardError:
    return TaxoboardError(
        "it has probabilities, but not their labels. Save those too; timm's inference.py does so "
        "with --include-index."
    )


def _category_of_column(title: str, labels: LabelMatcher) -> int:
    """The category that a lone column of scores is for: the one in its title, or else the second."""
    match = _CATEGORY_IN_TITLE.fullmatch(title)
    named = labels.only(match[1] or match[2] or match[3]) if match else None
    return int(labels.order[1]) if named is None else named
