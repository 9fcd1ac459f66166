"""Measures of how well scores rank each category's items above the others: AUROC and average precision.

Scores are (R, K) in any precision, and are never copied whole.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from taxoboard.core.arrays import TIE, Array, Floats, Ints, members_of
from taxoboard.scoring.truth import Truth

BLOCK_CELLS = 2**22
TILE_ROWS = 512
"""Transposed at a time, so as to stay within the processor's cache."""
PRECISION_COARSENESS = 2.0
"""An item moves the precision at all the positives below it, and so counts for more than its weight."""


@dataclass(frozen=True, eq=False)
class Areas:
    """The areas under each trial's two curves, and each row's outcome on them."""

    auroc: Floats
    auroc_outcomes: Floats
    """DeLong's."""
    average_precision: Floats
    precision_outcomes: Floats
    precision_bias: float
    """What average precision gains by counting each positive towards its own precision."""


def areas_of(scores: Array, truth: Truth, positive: int | None) -> Areas | None:
    """The means over categories or, of two, the `positive` one's. None if a trial tests only one category."""
    if np.count_nonzero(truth.counts, axis=1).min() < 2:
        return None
    aurocs = np.zeros(truth.counts.shape)
    shares = np.zeros(truth.counts.shape)
    precisions = np.zeros(truth.trials)
    biases = np.zeros(truth.trials)
    auroc_effects = np.zeros(len(scores))
    precision_effects = np.zeros(len(scores))

    for trial, rows in enumerate(truth.rows_by_trial):
        share = 1 / np.count_nonzero(truth.counts[trial]) if positive is None else 1.0
        for target, ranking in _rankings(scores[rows], truth.category[rows], positive):
            shares[trial, target] = share
            aurocs[trial, target] = ranking.auroc
            precisions[trial] += share * ranking.average_precision
            biases[trial] += share * ranking.precision_bias
            ranking.add_auroc_effects(auroc_effects[rows], share)
            ranking.add_precision_effects(precision_effects[rows], share)

    auroc = (shares * aurocs).sum(axis=1)
    auroc_effects -= _expected_effects(aurocs, shares, truth.counts).take(truth.matrix_row)
    return Areas(
        auroc=auroc,
        auroc_outcomes=truth.outcomes_of(auroc_effects) + auroc.mean(),
        average_precision=precisions,
        precision_outcomes=truth.outcomes_of(precision_effects),
        precision_bias=float(biases.mean()),
    )


def _expected_effects(aurocs: Floats, shares: Floats, sizes: Ints) -> Floats:
    """(J, K): what an item of each trial and category adds to AUROC on average.

    That goes by each category's area over all trials. By its own trial's, a lone positive would seem certain.
    """
    means = (shares * aurocs).sum(axis=0) / np.maximum(shares.sum(axis=0), TIE)
    as_positive = shares * means / np.maximum(sizes, 1)
    as_negative = shares * (means - 1) / (sizes.sum(axis=1, keepdims=True) - sizes)
    return np.asarray(as_positive + as_negative.sum(axis=1, keepdims=True) - as_negative)


class _Ranking:
    """One category's items among all of a trial's, in the order of their scores for that category."""

    def __init__(self, column: Array, members: Ints, category: Ints) -> None:
        self._positives = members[np.argsort(column[members])]
        self.negative_count = len(column) - len(members)
        steps = column[self._positives]

        # Most negatives lie below every positive, and need no search.
        high = np.flatnonzero(column >= steps[0])
        self._negatives = high[category[high] != category[members[0]]]
        self._below, self._up_to = _places(steps, column[self._negatives])
        negatives_above = _passing(self._below, len(steps))
        negatives_level_or_above = _passing(self._up_to, len(steps))

        # A tie counts a half.
        self._wins = 1 - (negatives_above + negatives_level_or_above) / (2 * self.negative_count)
        self.auroc = float(self._wins.mean())

        # With each positive's score as the threshold: the positives that reach it, and all items that do.
        lower_positives, self._positives_up_to = _places(steps, steps)
        self._hits = len(steps) - lower_positives
        self._named = self._hits + negatives_level_or_above
        self._precisions = self._hits / self._named
        self.average_precision = float(self._precisions.mean())

    def add_auroc_effects(self, effects: Floats, share: float) -> None:
        """Add a `share` of what each positive wins for AUROC, and each negative loses, to its place."""
        size = len(self._positives)
        effects[self._positives] += self._wins * (share / size)
        effects[self._negatives] -= (self._below + self._up_to) * (share / (2 * size * self.negative_count))

    def add_precision_effects(self, effects: Floats, share: float) -> None:
        """Add a `share` of each item's effect on average precision to its place.

        An item raises or lowers the precision at every positive that it does not lie below.
        """
        weight = share / len(self._positives)
        gains = np.append(0.0, np.cumsum((1 - self._precisions) / self._named))
        losses = np.append(0.0, np.cumsum(self._precisions / self._named))
        own_precision = self._precisions - self.average_precision
        effects[self._positives] += weight * (own_precision + gains[self._positives_up_to])
        effects[self._negatives] -= weight * losses[self._up_to]

    @property
    def precision_bias(self) -> float:
        """How far the average falls if each positive's precision is judged by the other positives alone."""
        size = len(self._positives)
        negatives = self._named - self._hits
        # The share of the other positives that lie above it stands for that of all. A lone one is the median.
        hits = (self._hits - 1) * size / (size - 1) if size > 1 else np.array([0.5])
        of_others = np.divide(hits, hits + negatives, out=np.ones(size), where=negatives > 0)
        return self.average_precision - float(of_others.mean())


def _rankings(scores: Array, category: Ints, positive: int | None) -> Iterator[tuple[int, _Ranking]]:
    """Each tested category with its ranking."""
    members = members_of(category, scores.shape[1])
    for target, column in columns_of(scores, positive):
        if len(members[target]):
            yield target, _Ranking(column, members[target], category)


def _places(steps: Array, values: Array) -> tuple[Ints, Ints]:
    """How many of the ascending steps lie below each value, and how many up to it."""
    below = np.searchsorted(steps, values)
    tied = np.flatnonzero(steps.take(below, mode="clip") == values)
    up_to = below.copy()
    up_to[tied] = np.searchsorted(steps, values[tied], "right")
    return below, up_to


def _passing(places: Ints, steps: int) -> Ints:
    """For each step, how many of the `places` lie past it."""
    stops = np.bincount(places, minlength=steps + 1)
    return stops[::-1].cumsum()[::-1][1:]


def columns_of(scores: Array, positive: int | None) -> Iterable[tuple[int, Array]]:
    """Each category with its scores. Of two, the `positive` one's say all, as in scikit-learn."""
    return enumerate(_columns(scores)) if positive is None else [(positive, scores[:, positive])]


def _columns(scores: Array) -> Iterator[Array]:
    """Each column as a contiguous array, copied a block at a time."""
    step = max(1, BLOCK_CELLS // len(scores))
    dtype = np.result_type(scores, np.float32)
    for start in range(0, scores.shape[1], step):
        block = scores[:, start : start + step]
        columns = np.empty(block.shape[::-1], dtype)
        for row in range(0, len(block), TILE_ROWS):
            columns[:, row : row + TILE_ROWS] = block[row : row + TILE_ROWS].T
        yield from columns
