"""Finds the scores that stand beside a table's labels, and keeps them if they are probabilities."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from taxoboard.core.arrays import NONE, TOP, Floats, Ints
from taxoboard.core.predictions import Answers
from taxoboard.errors import TaxoboardError
from taxoboard.readers import column_names
from taxoboard.readers.formats.file import knows_nothing
from taxoboard.readers.formats.lists import tokens_of
from taxoboard.readers.formats.numbers import is_fraction, is_number
from taxoboard.readers.formats.table import Table
from taxoboard.readers.matching.target import Context
from taxoboard.readers.predictions.distributions import (
    are_distributions,
    are_probabilities,
    margins_of,
    rounding_slack,
)
from taxoboard.readers.predictions.lone_column import category_in_heading, log_odds_of_two
from taxoboard.readers.predictions.ranked_labels import split_lists
from taxoboard.readers.predictions.score_columns import ScoreColumns

CONFIDENCE_STEMS = column_names.CONFIDENCE[0]


def is_confidence(table: Table, index: int) -> bool:
    """Whether a column is named as a confidence, and holds numbers or lists of them."""
    return column_names.is_confidence_name(table.name(index)) and table.mostly(index, _holds_only_numbers)


def _holds_only_numbers(cell: str) -> bool:
    return all(is_number(token) for token in tokens_of(cell))


def confidence_columns(
    table: Table, labels: Sequence[int], candidates: Sequence[int], context: Context
) -> list[int]:
    """The column with the score of each column of labels, by the header or else by their place."""
    if table.header is None:
        following = [index for index in candidates if index > max(labels)]
        if len(following) == len(labels) and all(table.mostly(index, is_fraction) for index in following):
            return following
        return []

    if len(labels) == 1 and len(context.target.categories) == 2:
        of_one_category = [
            index
            for index in candidates
            if index not in labels
            and category_in_heading(table.name(index), context) is not None
            and table.mostly(index, is_fraction)
        ]
        if len(of_one_category) == 1:
            return of_one_category

    # Of several, the first with the plainest name is taken.
    named = [index for index in candidates if is_confidence(table, index)]
    named.sort(key=lambda index: column_names.split_rank(table.name(index))[0] not in CONFIDENCE_STEMS)
    column_by_rank = {_rank(table, index): index for index in reversed(named)}
    ranks = [_rank(table, index) for index in labels]
    ranks_differ = len(set(ranks)) == len(ranks)
    all_are_scored = all(rank in column_by_rank for rank in ranks)
    if ranks_differ and all_are_scored and set(labels).isdisjoint(column_by_rank.values()):
        return [column_by_rank[rank] for rank in ranks]
    return []


def _rank(table: Table, index: int) -> int | None:
    _, rank = column_names.split_rank(table.name(index))
    return rank


def read_confidences(table: Table, indices: Sequence[int], rank_count: int) -> Floats | None:
    """(rows, ranks): the scores in a column for each rank, or in one column of lists; else None."""
    if not indices:
        return None
    try:
        if len(indices) < rank_count or not table.mostly(indices[0], is_number):
            ranks = split_lists(table.column(indices[0]), is_one_value=knows_nothing)
            cells = pl.DataFrame({str(rank): column for rank, column in enumerate(ranks)})
            table = replace(table, cells=cells)
            indices = range(len(ranks))
        return table.numbers(indices) if len(indices) == rank_count else None
    except TaxoboardError:
        return None  # text among the scores does not spoil the labels


def with_confidences(
    ranked: Ints, scores: Floats, table: Table, column: int, name: str, context: Context
) -> Answers:
    """Labels in the order of their scores, with those if they are probabilities.

    `column` is the one that the first label's score came from.
    """
    order = np.argsort(-scores, axis=1, kind="stable")  # the labels need not come best first
    ranked = np.take_along_axis(ranked, order, axis=1)
    scores = np.take_along_axis(scores, order, axis=1)
    if "%" in table.sample(column)[0]:
        scores = scores / 100
    scores = np.where(ranked == NONE, np.nan_to_num(scores), scores)  # no answer needs no score

    best = ranked[:, :TOP]
    is_one_of_two = len(context.target.categories) == 2 and ranked.shape[1] == 1 and (ranked != NONE).all()
    if not _lie_within_0_and_1(scores, table, column, name, context):
        return _with_margin_of_two(ranked[:, 0], scores[:, 0]) if is_one_of_two else Answers(best)
    if (scores.sum(axis=1) > 1 + rounding_slack(scores)).any():
        return Answers(best)
    scores = scores.clip(0, 1)

    if is_one_of_two:
        return _with_probability_of_two(ranked[:, 0], scores[:, 0], table.name(column), context)
    confidence = scores[:, : best.shape[1]]
    return Answers(best, confidence=confidence, probabilities=_distributions(ranked, scores, context))


def _with_probability_of_two(answers: Ints, scores: Floats, heading: str, context: Context) -> Answers:
    """Answers with a probability beside each: that of one category throughout, or else that of the answer."""
    category = category_in_heading(heading, context)
    if category is None and (scores >= 0.5).all():
        log_odds = log_odds_of_two(scores, 1) * np.where(answers == 1, 1, -1)[:, None]
        confidence = scores
    else:
        if category is None:
            category = _category_by_threshold(answers, scores)
        if category is None:
            return Answers(answers[:, None])
        log_odds = log_odds_of_two(scores, category)
        confidence = np.where(answers == category, scores, 1 - scores)
    return Answers(answers[:, None], confidence=confidence[:, None], log_odds=log_odds)


def _with_margin_of_two(answers: Ints, scores: Floats) -> Answers:
    """Answers with a score beside each, which is kept if one category is answered wherever it is high."""
    category = _category_by_threshold(answers, scores)
    if category is None or np.isnan(scores).any() or len(np.unique(answers)) == 1:
        return Answers(answers[:, None])
    return Answers(answers[:, None], margins=np.outer(scores, [-1, 1] if category == 1 else [1, -1]))


def _category_by_threshold(answers: Ints, scores: Floats) -> int | None:
    """The one of two categories that is answered wherever the score passes some threshold, if either is."""
    for category in (0, 1):
        high = scores[answers == category]
        low = scores[answers != category]
        if len(low) and low.max() <= (high.min() if len(high) else 0.5):
            return category
    return None


def _lie_within_0_and_1(scores: Floats, table: Table, column: int, name: str, context: Context) -> bool:
    """Whether all scores could be probabilities.

    Where the column's name says that they are, a few that cannot be are refused, and many draw a warning.
    """
    is_outside = ~are_probabilities(scores).all(axis=1)
    if not is_outside.any():
        return True
    if "score" not in table.name(column).lower() and table.name(column):
        row = int(is_outside.argmax())
        fault = f"{table.where(row)}: {table.title(column)} is not a probability, from 0 to 1."
        if is_outside.mean() <= 0.5 and not np.isnan(scores).any():
            raise TaxoboardError(f"{fault} Correct it, or remove the column.")
        context.warnings.append(f"{name}: {fault} The column is not used.")
    return False


def _distributions(ranked: Ints, scores: Floats, context: Context) -> Floats | None:
    """(rows, K): the probabilities in the board's order, if they are wanted and every category has one."""
    ranks_all = ranked.shape[1] == len(context.target.categories) and (ranked != NONE).all()
    if not (ranks_all and context.target.keeps_probabilities):
        return None
    probabilities = np.zeros(ranked.shape)
    np.put_along_axis(probabilities, ranked, scores, axis=1)
    return probabilities if are_distributions(probabilities, rounding_slack(scores)).all() else None


def with_scores_beside(ranked: Ints, table: Table, columns: ScoreColumns, context: Context) -> Answers:
    """Labels with the probabilities or other scores of all categories.

    The labels are the answers, even where a threshold or a rule has overridden the best score.
    """
    scores = table.numbers(columns.indices)[:, np.argsort(columns.categories)]
    if (ranked == NONE).any() or np.isnan(scores).any():
        return Answers(ranked)
    if not are_distributions(scores, rounding_slack(scores)).all():
        return Answers(ranked, margins=margins_of(scores) if context.target.keeps_probabilities else None)
    scores = scores.clip(0, 1)
    return Answers(
        ranked,
        confidence=np.take_along_axis(scores, ranked, axis=1),
        probabilities=scores if context.target.keeps_probabilities else None,
    )
