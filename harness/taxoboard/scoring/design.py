"""What was sampled in an experiment, and so what a score's luck comes from.

An *outcome* is a row's first-order effect on a measure, on the scale on which accuracy's is 1 or 0.
A *unit* is what was sampled independently: here, an item.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from taxoboard.core.arrays import Array, Floats, Ints, sum_by
from taxoboard.scoring.truth import Truth


@dataclass(frozen=True, eq=False)
class Design:
    """The units, strata and trials of one experiment."""

    trials: int
    truth: Truth | None
    """None on a board that lists no items."""
    items: int
    """How many distinct items are tested. Where they are not listed, the fewest that there can be."""
    test_to_train: float | None
    """The size of a test list over that of a training list, where both are known."""
    branch: Ints
    """(K,): the branch of each category. Each counts as a board of its own, and mostly there is one."""

    def by_branch(self, branch: Ints) -> Self:
        """The same design, with its categories divided into branches."""
        return replace(self, branch=branch)

    @property
    def branches(self) -> int:
        return int(self.branch.max()) + 1

    @cached_property
    def unit(self) -> Ints:
        """(R,): the unit of each row."""
        return self._rows.distinct

    def residuals(self, outcomes: Array) -> Floats:
        """Each unit's part in a score's luck, given an outcome for each row.

        They are linear in the outcomes, so a pair's are the differences of its two methods'.
        """
        truth = self._rows
        sizes = truth.distinct_counts
        category_means = _means_by(truth.category, outcomes, truth.categories)
        # A category's only item would be its own mean, and seem certain.
        branch_means = _means_by(self.branch[truth.category], outcomes, self.branches)
        centres = np.where(sizes > 1, category_means, branch_means[self.branch])

        effects = (outcomes - centres.take(truth.category)) * self._weight
        bessel: Floats = np.sqrt(sizes / np.maximum(sizes - 1, 1))
        return sum_by(self.unit, effects) * bessel.take(truth.distinct_category)

    def sum_over_units(self, values: Array) -> Floats:
        """(branches,): the total of a value for each unit."""
        return sum_by(self.branch[self._rows.distinct_category], values, self.branches)

    def run_noise(self, outcomes: Array) -> Floats:
        """(branches,): the part of the runs' spread that the units' residuals hold already.

        `outcomes` is (runs, R).
        """
        runs = len(outcomes)
        deviations = outcomes - outcomes.mean(axis=0)
        squares = np.sum([self._centred_squares(run) for run in deviations], axis=0)
        return self.sum_over_units(squares) / (runs * (runs - 1))

    def _centred_squares(self, deviations: Array) -> Floats:
        is_alone = self._rows.distinct_counts[self._rows.distinct_category] == 1
        return np.where(is_alone, 0.0, np.square(self.residuals(deviations)))

    @cached_property
    def _weight(self) -> Floats:
        """(R,): each row's share of its branch's mean over categories and trials."""
        truth = self._rows
        if self.branches == 1:
            return truth.weight
        members = np.array([sum_by(self.branch, counts > 0) for counts in truth.counts])
        trials = np.count_nonzero(members, axis=0)
        branch = self.branch[truth.category]
        weight: Floats = truth.rate / (trials[branch] * members[truth.trial, branch])
        return weight

    @property
    def _rows(self) -> Truth:
        assert self.truth is not None, "only a board with items takes answers"
        return self.truth


def _means_by(groups: Ints, values: Array, size: int) -> Floats:
    return sum_by(groups, values, size) / np.maximum(np.bincount(groups, minlength=size), 1)
