"""Finds the scores in a table: a column for each category, a list in each cell, or one column for two."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from taxoboard.core.arrays import Floats, Ints
from taxoboard.errors import TaxoboardError, few
from taxoboard.readers.formats.lists import tokens_of
from taxoboard.readers.formats.numbers import is_fraction, is_number
from taxoboard.readers.formats.table import Table
from taxoboard.readers.matching.label_matcher import Coding
from taxoboard.readers.matching.target import Context
from taxoboard.readers.predictions.ranked_labels import looks_like_ranks
from taxoboard.readers.predictions.score_rows import wrong_number_of_scores


class ScoreColumns(NamedTuple):
    """The columns that hold a score for every category."""

    indices: Sequence[int]
    categories: Ints
    """The category of each column."""
    coding: Coding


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
    if len(candidates) == category_count and (required or are_scores(table, candidates, context)):
        return ScoreColumns(candidates, context.labels.order, Coding.COLUMNS)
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
        if all(is_number(label) for label in labels) and not are_scores(table, indices, context):
            return None

    categories = context.labels.resolve_axis(labels, "the header")
    lacking = sorted(set(range(len(category_ids))) - set(categories))
    if lacking:
        lacking_ids = [category_ids[category] for category in lacking]
        raise TaxoboardError(
            f"it has no column of scores for {few(lacking_ids)}. Head each with its category's id."
        )
    # Columns that are numbered from 0 are what pandas makes of any array.
    are_numbered = labels == [str(number) for number in range(len(labels))]
    are_names = not are_numbered and context.labels.coding_of(labels) in (Coding.NAMES, Coding.NUMBERS)
    return ScoreColumns(indices, np.array(categories), Coding.NAMES if are_names else Coding.COLUMNS)


def are_scores(table: Table, indices: Sequence[int], context: Context) -> bool:
    """Whether K columns with no telling names are scores, not labels or a label and a confidence."""
    if not all(table.mostly(index, is_number) for index in indices):
        return False
    values = table.numbers(indices)
    is_whole_column = (values == values.round()).all(axis=0)
    if is_whole_column.all():
        is_one_hot = ((values == 0) | (values == 1)).all() and (values.sum(axis=1) == 1).all()
        has_decimals = not table.sample(indices[0])[0].isdecimal()
        return not looks_like_ranks(values, context, has_decimals=has_decimals) and bool(is_one_hot)
    may_hold_labels = is_whole_column & (values.max(axis=0) > 0)
    rows_sum_to_one = np.allclose(values.sum(axis=1), 1, atol=0.02)
    return rows_sum_to_one or not may_hold_labels.any()


def is_lone_score(table: Table, index: int, context: Context) -> bool:
    """Whether the one column of answers holds a score for each item, and not a label."""
    options = context.options
    sample = table.sample(index)
    fractions = [cell for cell in sample if is_fraction(cell)]
    if not sample or options.kind == "predictions" or any(context.labels.knows(cell) for cell in fractions):
        return False
    says_scores = options.logits or options.kind is not None
    looks_like_scores = bool(fractions) and all(is_number(cell) for cell in sample)
    if not (says_scores or looks_like_scores):
        return False

    heading = table.name(index).lower()
    may_be_of_best_answer = "conf" in heading or "score" in heading or table.header == ("filename", "prob")
    is_settled = says_scores or options.positive is not None
    if may_be_of_best_answer and not is_settled and table.numbers([index]).min() >= 0.5:
        raise _labels_are_lacking()
    return True


def holds_lists_of_scores(table: Table, index: int) -> bool:
    """Whether a column's cells are lists of scores, such as `[0.1, 0.7, 0.2]`."""
    sample = table.sample(index)
    if not sample or not all(cell.startswith("[") for cell in sample):
        return False
    return any(is_fraction(token) for cell in sample for token in _first_values(cell))


def scores_in_lists(table: Table, index: int, context: Context) -> Floats:
    """(rows, K): the scores in a column of lists. A short list rules out the categories that it lacks."""
    lists = [_first_values(cell) for cell in table.filled(index, "scores")]
    scores = Table.from_rows(lists, table.origins)
    values = np.nan_to_num(scores.numbers(range(scores.width)), nan=-np.inf, posinf=np.inf, neginf=-np.inf)
    if (values[:, 1:] <= values[:, :-1]).all():  # the best few, sorted
        raise _labels_are_lacking()
    if scores.width != len(context.target.categories):
        raise wrong_number_of_scores(scores.width, len(context.target.categories))
    return values


def _first_values(cell: str) -> list[str]:
    """The values in a list. Where it holds a list for each category, they are the first of each."""
    if not cell.startswith("[["):
        return tokens_of(cell)
    try:
        members: list[Any] = json.loads(cell)
    except (ValueError, RecursionError):
        return []
    return [str(member[0]) for member in members if isinstance(member, list) and member]


def _labels_are_lacking() -> TaxoboardError:
    return TaxoboardError(
        "it has probabilities, but not their labels. Save those too; timm's inference.py does so "
        "with --include-index."
    )
