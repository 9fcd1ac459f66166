"""The ROC and precision–recall curves, whose areas are AUROC and average precision."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from taxoboard.core.arrays import Array, Bools, Floats
from taxoboard.scoring.rankings import columns_of
from taxoboard.scoring.truth import Truth

GRID_POINTS = 257
RECALLS = np.linspace(0, 1, GRID_POINTS)
FALSE_POSITIVE_RATES = RECALLS**2
"""Closer together near 0, where a good method's curve rises."""


@dataclass(frozen=True, eq=False)
class Curves:
    """Both curves, from the strictest threshold to the laxest."""

    false_positive_rate: Floats
    true_positive_rate: Floats
    recall: Floats
    precision: Floats
    """Each holds from the recall before it up to its own."""

    def on_grid(self) -> "Curves":
        """The same curves at a fixed few points, so that they can be averaged, or sent in little room."""
        if self.recall is RECALLS:
            return self
        heights = np.interp(FALSE_POSITIVE_RATES, self.false_positive_rate, self.true_positive_rate)
        # Read in the middle of each step, the precisions keep the area.
        middles = np.append(0, (RECALLS[:-1] + RECALLS[1:]) / 2)
        return Curves(
            false_positive_rate=np.append(0, FALSE_POSITIVE_RATES),
            true_positive_rate=np.append(0, heights),
            recall=RECALLS,
            precision=self.precision[np.searchsorted(self.recall, middles)],
        )


def curves_of(scores: Array, truth: Truth, positive: int | None) -> Curves:
    """The `positive` category's curves, or else the mean of all; of several trials or runs, their mean."""
    if truth.trials == 1 and positive is not None:
        return _of_column(scores[:, positive], truth.category == positive)
    by_trial = []
    for rows in truth.rows_by_trial:
        of_categories = _of_categories(scores[rows], truth.category[rows], positive)
        by_trial.append(_mean([curves.on_grid() for curves in of_categories]))
    return _mean(by_trial)


def _of_categories(scores: Array, category: Array, positive: int | None) -> Iterator[Curves]:
    for target, column in columns_of(scores, positive):
        is_positive = category == target
        if is_positive.any():
            yield _of_column(column, is_positive)


def _of_column(column: Array, is_positive: Bools) -> Curves:
    """A point for each distinct score as the threshold, after one at which nothing is found."""
    thresholds, ties = np.unique(column, return_counts=True)
    named = np.cumsum(ties[::-1])
    positives = np.sort(column[is_positive])
    hits = len(positives) - np.searchsorted(positives, thresholds[::-1])
    recall = np.append(0, hits / len(positives))
    return Curves(
        false_positive_rate=np.append(0, (named - hits) / (len(column) - len(positives))),
        true_positive_rate=recall,
        recall=recall,
        precision=np.append(1, hits / named),
    )


def _mean(on_grid: Sequence[Curves]) -> Curves:
    return Curves(
        false_positive_rate=on_grid[0].false_positive_rate,
        true_positive_rate=np.mean([curves.true_positive_rate for curves in on_grid], axis=0),
        recall=RECALLS,
        precision=np.mean([curves.precision for curves in on_grid], axis=0),
    )
