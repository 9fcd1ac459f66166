"""The right answers of one experiment, and what follows from them alone."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from taxoboard.core.arrays import Array, Floats, Ints, sum_by
from taxoboard.core.predictions import Confusions


@dataclass(frozen=True, eq=False)
class Truth:
    """The trial, item and true category of each row: three arrays of shape (R,)."""

    trials: int
    categories: int
    trial: Ints
    item: Ints
    category: Ints

    @cached_property
    def row(self) -> Ints:
        """(R,): the row of the confusion matrices, counted through all trials."""
        return self.trial * self.categories + self.category if self.trials > 1 else self.category

    @cached_property
    def counts(self) -> Ints:
        """(J, K): test items per trial and category."""
        return np.bincount(self.row, minlength=self.trials * self.categories).reshape(self.trials, -1)

    @cached_property
    def rate(self) -> Floats:
        """(R,): each row's share of its row of the confusion matrix."""
        return 1.0 / self.counts.take(self.row)

    @cached_property
    def weight(self) -> Floats:
        """(R,): each row's share of the accuracy, 1 / (J · K · n_cj)."""
        tested = np.count_nonzero(self.counts, axis=1)
        weight: Floats = self.rate / (self.trials * tested[self.trial])
        return weight

    @cached_property
    def item_weight(self) -> Floats:
        """(R,): what an outcome is multiplied by, so that the mean over categories is one over items."""
        weight: Floats = 1 / (self.weight * self.trials * self.counts.sum(axis=1)[self.trial])
        return weight

    def item_means(self, values: Array) -> Floats:
        """(J,): the mean over each trial's items."""
        means: Floats = sum_by(self.trial, values, self.trials) / self.counts.sum(axis=1)
        return means

    @cached_property
    def distinct(self) -> Ints:
        """(R,): the items renumbered from 0 with no gaps."""
        used = np.bincount(self.item) > 0
        return (np.cumsum(used) - 1)[self.item]

    @cached_property
    def distinct_category(self) -> Ints:
        """The category of each distinct item."""
        category = np.empty(self.distinct.max() + 1, dtype=np.intp)
        category[self.distinct] = self.category
        return category

    @cached_property
    def distinct_counts(self) -> Ints:
        """(K,): distinct test items per category."""
        return np.bincount(self.distinct_category, minlength=self.categories)

    def confusions(self, predicted: Ints) -> Confusions:
        """The confusion matrices of an answer for each row."""
        return Confusions(
            self.trials, self.categories, self.trial, self.category, predicted, self.rate, self.row
        )

    def vote_confusions(self, votes: Ints) -> Confusions:
        """The same for (row, category) votes, where an item can count for several categories."""
        rows, claimed = votes.T
        return Confusions(
            self.trials, self.categories, self.trial[rows], self.category[rows], claimed, self.rate[rows]
        )
