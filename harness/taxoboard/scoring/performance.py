"""Raw performance: means of the confusion matrices' diagonals, and their spread."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from taxoboard.core.arrays import TIE, Array, Bools, Floats, Ints, sum_by
from taxoboard.core.predictions import Confusions


@dataclass(frozen=True, eq=False)
class Means:
    """An outcome's mean in each trial and category. Untested ones count in no mean."""

    table: Floats
    """(J, K), 0 where untested."""
    tested: Bools
    """(J, K)."""

    @cached_property
    def by_trial(self) -> Floats:
        scores: Floats = self.table.sum(axis=1) / self.tested.sum(axis=1)
        return scores

    @cached_property
    def by_category(self) -> Floats:
        """(K,), NaN where never tested."""
        trials = self.tested.sum(axis=0)
        return np.where(trials > 0, self.table.sum(axis=0) / np.maximum(trials, 1), np.nan)

    @property
    def overall(self) -> float:
        return float(self.by_trial.mean())

    @property
    def sem(self) -> float | None:
        """The 2007 error bar. One trial has none."""
        trials = len(self.by_trial)
        return None if trials < 2 else float(self.by_trial.std(ddof=1) / math.sqrt(trials))


def row_sums(confusions: Confusions, weights: Floats) -> Floats:
    """(J, K): the sum of `weights` along each row of each matrix."""
    trials, categories = confusions.trials, confusions.categories
    return sum_by(confusions.row, weights, trials * categories).reshape(trials, categories)


def tested_rows(confusions: Confusions) -> Bools:
    return row_sums(confusions, confusions.rate) > 0


def outcome_means(confusions: Confusions, outcome: Array, tested: Bools) -> Means:
    """Σ_j P_ij · outcome_ij for each trial and category i, given an outcome for each cell."""
    means = row_sums(confusions, confusions.rate * outcome)
    # In floating point, n times 1/n is seldom 1.
    return Means(np.where(means > 1 - 1e-9, 1.0, means), tested)


def recalls(confusions: Confusions, tested: Bools) -> Means:
    """The diagonals. Their overall mean is the accuracy."""
    return outcome_means(confusions, confusions.true == confusions.predicted, tested)


def ranks(scores: Floats) -> Ints:
    """The highest is first, and equal scores share a rank: 1, 1, 3."""
    beaten_by: Ints = (scores[None, :] > scores[:, None] + TIE).sum(axis=1)
    return 1 + beaten_by
