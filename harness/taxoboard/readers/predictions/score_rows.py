"""Turns items × K scores into answers, some rows at a time, so that a huge array needs little memory."""

import mmap
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from taxoboard.core.arrays import TOP, VOTE_THRESHOLD, Array, Ints, sigmoid
from taxoboard.core.predictions import Answers
from taxoboard.errors import CategoryMismatch, TaxoboardError
from taxoboard.readers.formats.origins import Origins
from taxoboard.readers.matching.target import Context
from taxoboard.readers.predictions.distributions import (
    are_distributions,
    are_probabilities,
    log_odds_of,
    margins_of,
    rounding_slack,
)

BLOCK_CELLS = 2**20


def answers_from_scores(
    scores: Array, origins: Origins, categories: Ints, name: str, context: Context
) -> Answers:
    """The answers that scores give. `origins` are those of their rows, and `categories` of their columns."""
    rows = _ScoreRows(scores, origins, categories)
    if context.options.kind == "one-vs-rest":
        return _answers_by_vote(rows, context)
    if context.options.logits:
        return _answers_from_logits(rows, context)
    return _answers_by_rank(rows, name, context)


def wrong_number_of_scores(score_count: int, category_count: int) -> TaxoboardError:
    problem = f"it has {score_count:,} scores for each item, but the board has {category_count:,} categories."
    return TaxoboardError(CategoryMismatch(problem))


@dataclass(frozen=True, eq=False)
class _ScoreRows:
    """Scores as they came, perhaps in a mapped file that is larger than memory."""

    scores: Array
    origins: Origins
    categories: Ints

    def blocks(self) -> Iterator[tuple[int, Array]]:
        """Each block's first row, and a writable copy of it with its columns in the board's order."""
        height = max(1, BLOCK_CELLS // self.scores.shape[1])
        dtype = np.result_type(self.scores.dtype, np.float32)
        is_in_order = np.array_equal(self.categories, np.arange(len(self.categories)))
        for start in range(0, len(self.scores), height):
            block = np.array(self.scores[start : start + height], dtype=dtype, order="C")
            _release_pages(self.scores)
            has_nan = np.isnan(block.max(axis=1))
            if has_nan.any():
                raise TaxoboardError(
                    f"{self.origins.where(start + int(has_nan.argmax()))} holds NaN or an empty score. "
                    "Give every item a score for every category."
                )
            yield start, block if is_in_order else block[:, np.argsort(self.categories)]


def _release_pages(array: Array) -> None:
    """Give back what has been read of a mapped file, which would count as this process's memory."""
    base: object = array
    while isinstance(base, np.ndarray):
        base = base.base
    # A copy-on-write map would lose its changes.
    if isinstance(base, mmap.mmap) and not array.flags.writeable and hasattr(mmap, "MADV_DONTNEED"):
        base.madvise(mmap.MADV_DONTNEED)


def _answers_from_logits(rows: _ScoreRows, context: Context) -> Answers:
    """The best categories of each row, with the probabilities that a softmax gives."""
    all_log_odds = None
    if context.target.keeps_probabilities:
        all_log_odds = np.empty(rows.scores.shape, np.result_type(rows.scores.dtype, np.float32))
    ranked_blocks = []
    confidence_blocks = []
    for start, block in rows.blocks():
        log_odds = log_odds_of(block)
        if all_log_odds is not None:
            all_log_odds[start : start + len(block)] = log_odds
        ranked, _ = _take_best(block, context)
        ranked_blocks.append(ranked)
        confidence_blocks.append(sigmoid(np.take_along_axis(log_odds, ranked, axis=1)))
    confidence = np.concatenate(confidence_blocks)
    return Answers(np.concatenate(ranked_blocks), confidence=confidence, log_odds=all_log_odds)


def _answers_by_rank(rows: _ScoreRows, name: str, context: Context) -> Answers:
    """The best categories of each row, with its scores: probabilities if every row is a distribution."""
    slack = rounding_slack(rows.scores)
    all_scores = None
    if context.target.keeps_probabilities:
        all_scores = np.empty(rows.scores.shape, np.result_type(rows.scores.dtype, np.float16))

    ranked_blocks = []
    best_score_blocks = []
    is_distribution = np.empty(len(rows.scores), dtype=bool)
    for start, block in rows.blocks():
        span = slice(start, start + len(block))
        is_distribution[span] = are_distributions(block, slack)
        if all_scores is not None:
            all_scores[span] = block
        ranked, best_scores = _take_best(block, context)
        ranked_blocks.append(ranked)
        best_score_blocks.append(best_scores)

    best_scores = np.concatenate(best_score_blocks)
    other_rows = np.flatnonzero(~is_distribution)
    are_whole = np.array_equal(best_scores, best_scores.round())  # votes, which may sum to 1 by chance
    if 0 < len(other_rows) < len(rows.scores) / 2 and not are_whole:
        context.warnings.append(
            f"{name}: most rows are probabilities, but {rows.origins.where(other_rows[0])} does not lie "
            "within 0 to 1 and sum to 1. So the scores only rank the categories."
        )
    ranked = np.concatenate(ranked_blocks)
    if len(other_rows):
        return Answers(ranked, margins=None if all_scores is None else margins_of(all_scores))
    if all_scores is not None:
        all_scores.clip(0, 1, out=all_scores)
    return Answers(ranked, confidence=best_scores.clip(0, 1), probabilities=all_scores)


def _take_best(block: Array, context: Context) -> tuple[Ints, Array]:
    """The five best columns of each row, the first winning a tie, and their scores. It spoils the block."""
    taken = -np.inf
    if block.min() == taken:
        np.maximum(block, np.finfo(block.dtype).min, out=block)
    rows = np.arange(len(block))
    columns_by_rank = []
    scores_by_rank = []
    for _ in range(min(TOP, block.shape[1])):
        best = block.argmax(axis=1)
        columns_by_rank.append(best)
        scores_by_rank.append(block[rows, best])
        block[rows, best] = taken
    context.tied_rows += int(np.count_nonzero(scores_by_rank[0] == scores_by_rank[1]))
    return np.column_stack(columns_by_rank), np.column_stack(scores_by_rank)


def _answers_by_vote(rows: _ScoreRows, context: Context) -> Answers:
    """The answers of one-vs-rest classifiers, each of which claims the items that it scores above 0.5."""
    ranked_blocks = []
    vote_blocks = []
    for start, block in rows.blocks():
        probabilities = sigmoid(block) if context.options.logits else block
        is_outside = ~are_probabilities(probabilities).all(axis=1)
        if is_outside.any():
            raise TaxoboardError(
                f"{rows.origins.where(start + int(is_outside.argmax()))} has a score outside 0 to 1. "
                "One-vs-rest scores are probabilities: apply a sigmoid."
            )
        is_claimed = probabilities > VOTE_THRESHOLD
        ranked_blocks.append(context.target.categories.first_claimed(is_claimed)[:, None])
        claimed_rows, claimants = np.nonzero(is_claimed)
        vote_blocks.append(np.column_stack([start + claimed_rows, claimants]))
    return Answers(np.concatenate(ranked_blocks), votes=np.concatenate(vote_blocks).astype(np.int32))
