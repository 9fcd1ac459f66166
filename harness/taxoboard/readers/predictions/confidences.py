"""Finds the scores that stand beside a table's labels, and keeps them if they are probabilities."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from taxoboard.core.arrays import EDGE, NONE, TOP, Floats, Ints
from taxoboard.core.predictions import Answers
from taxoboard.errors import TaxoboardError
from taxoboard.readers import column_names
from taxoboard.readers.formats.file import knows_nothing
from taxoboard.readers.formats.numbers import is_fraction, is_number
from taxoboard.readers.formats.table import Table
from taxoboard.readers.matching.target import Context
from taxoboard.readers.predictions.distributions import are_distributions, rounding_slack
from taxoboard.readers.predictions.ranked_labels import split_lists, tokens_of
from taxoboard.readers.predictions.score_columns import ScoreColumns

CONFIDENCE_STEMS = column_names.CONFIDENCE[0]


def is_confidence(table: Table, index: int) -> bool:
    """Whether a column is named as a confidence, and holds numbers or lists of them."""
    stem, _ = column_names.split_rank(table.name(index))
    return stem in CONFIDENCE_STEMS and table.mostly(index, _holds_only_numbers)


def _holds_only_numbers(cell: str) -> bool:
    return all(is_number(token) for token in tokens_of(cell))


def confidence_columns(table: Table, labels: Sequence[int], candidates: Sequence[int]) -> list[int]:
    """The column with the score of each column of labels, by the header or else by their place."""
    if table.header is None:
        following = [index for index in candidates if index > max(labels)]
        if len(following) == len(labels) and all(table.mostly(index, is_fraction) for index in following):
            return following
        return []

    column_by_rank = {_rank(table, index): index for index in candidates if is_confidence(table, index)}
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
    if not _lie_within_0_and_1(scores, table, column, name, context):
        return Answers(best)
    if (scores.sum(axis=1) > 1 + rounding_slack(scores)).any():
        return Answers(best)

    if len(context.target.categories) == 2 and ranked.shape[1] == 1 and (ranked != NONE).all():
        if (scores < 0.5).any():  # so it may be the second category's probability, whatever the answer
            scores = np.where(ranked == context.labels.order[1], scores, 1 - scores)
        if (scores < 0.5).any():
            return Answers(best)
        # The other category has the rest.
        ranked = np.column_stack([ranked, 1 - ranked])
        scores = np.column_stack([scores, 1 - scores])
    confidence = scores[:, : best.shape[1]]
    return Answers(best, confidence=confidence, probabilities=_distributions(ranked, scores, context))


def _lie_within_0_and_1(scores: Floats, table: Table, column: int, name: str, context: Context) -> bool:
    """Whether all scores could be probabilities.

    Where the column's name says that they are, a few that cannot be are refused, and many draw a warning.
    """
    is_outside = ~((scores >= 0) & (scores <= 1 + EDGE)).all(axis=1)
    if not is_outside.any():
        return True
    if table.name(column).lower().startswith(("conf", "p")):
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
    """Labels with the probabilities of all categories, if the columns hold such.

    The labels are the answers, even where a threshold or a rule has overridden the best score.
    """
    scores = table.numbers(columns.indices)[:, np.argsort(columns.categories)]
    if (ranked == NONE).any() or not are_distributions(scores, rounding_slack(scores)).all():
        return Answers(ranked)
    return Answers(
        ranked,
        confidence=np.take_along_axis(scores, ranked, axis=1),
        probabilities=scores if context.target.keeps_probabilities else None,
    )
