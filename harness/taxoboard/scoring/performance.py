"""Raw performance: means along the rows of confusion matrices, such as the recalls."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from taxoboard.core.arrays import Array, Bools, Floats, Ints, sum_by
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
        """(J,): the mean over each trial's categories."""
        scores: Floats = self.table.sum(axis=1) / self.tested.sum(axis=1)
        return scores

    @cached_property
    def by_category(self) -> Floats:
        """(K,): the mean over each category's trials, NaN where it is never tested."""
        trials = self.tested.sum(axis=0)
        return np.where(trials > 0, self.table.sum(axis=0) / np.maximum(trials, 1), np.nan)

    @property
    def overall(self) -> float:
        return float(self.by_trial.mean())

    def averaged(self) -> "Means":
        """The same with one trial, which is the mean of all."""
        return Means(
            np.nan_to_num(self.by_category)[None], np.asarray(self.tested.any(axis=0, keepdims=True))
        )

    def only(self, categories: Bools) -> "Means":
        """The same with the unmarked categories untested."""
        return Means(self.table * categories, self.tested & categories)

    def by_branch(self, branch: Ints) -> "Means":
        """The means of branches in place of categories. `branch` is (K,), the branch of each category."""
        if np.array_equal(branch, np.arange(len(branch))):
            return self
        members = np.array([sum_by(branch, trial) for trial in self.tested])
        sums = np.array([sum_by(branch, trial) for trial in self.table])
        return Means(sums / np.maximum(members, 1), members > 0)


def row_sums(confusions: Confusions, weights: Floats) -> Floats:
    """(J, K): the sum of the cells' `weights` along each row of each matrix."""
    sums = sum_by(confusions.row, weights, confusions.trials * confusions.categories)
    return sums.reshape(confusions.trials, confusions.categories)


def tested_rows(confusions: Confusions) -> Bools:
    """(J, K): which rows of the matrices have answers."""
    return row_sums(confusions, confusions.rate) > 0


def outcome_means(confusions: Confusions, outcome: Array, tested: Bools) -> Means:
    """Σ_j P_ij · outcome_ij for each trial and category i, given an outcome for each cell."""
    means = row_sums(confusions, confusions.rate * outcome)
    # In floating point, n times 1/n is seldom 1.
    return Means(np.where(means > 1 - 1e-9, 1.0, means), tested)


def recalls(confusions: Confusions, tested: Bools) -> Means:
    """The diagonals of the matrices. Their overall mean is the accuracy."""
    return outcome_means(confusions, confusions.true == confusions.predicted, tested)
