"""The right answers of one experiment, and what follows from them alone."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from taxoboard.core.arrays import Array, Floats, Ints, is_ascending, sum_by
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
    def matrix_row(self) -> Ints:
        """(R,): the row of the confusion matrices that each row falls in, counted through all trials."""
        if self.trials == 1:
            return self.category
        return self.trial * self.categories + self.category

    @cached_property
    def counts(self) -> Ints:
        """(J, K): the number of test items in each trial and category."""
        counts = np.bincount(self.matrix_row, minlength=self.trials * self.categories)
        return counts.reshape(self.trials, self.categories)

    @property
    def rows_by_trial(self) -> list[slice]:
        """Each trial's rows, which lie together."""
        ends = np.cumsum([0, *self.counts.sum(axis=1)]).tolist()
        return [slice(start, end) for start, end in pairwise(ends)]

    @cached_property
    def rate(self) -> Floats:
        """(R,): each row's share of its category in its trial."""
        return (1.0 / np.maximum(self.counts, 1)).take(self.matrix_row)

    @cached_property
    def weight(self) -> Floats:
        """(R,): each row's share of a mean over categories and trials, 1 / (J · K · n_cj)."""
        tested_categories = np.count_nonzero(self.counts, axis=1, keepdims=True)
        weights: Floats = 1.0 / np.maximum(self.trials * tested_categories * self.counts, 1)
        return weights.take(self.matrix_row)

    @cached_property
    def item_scale(self) -> Floats:
        """(R,): the factor that turns a mean over categories into a mean over items."""
        trial_sizes = self.counts.sum(axis=1)
        scale: Floats = 1 / (self.weight * self.trials * trial_sizes[self.trial])
        return scale

    def outcomes_of(self, effects: Array) -> Floats:
        """(R,): each row's outcome, given its first-order effect on its own trial's score."""
        return np.asarray(effects / (self.weight * self.trials))

    def item_means(self, values: Array) -> Floats:
        """(J,): the mean of a value for each row, over each trial's items."""
        means: Floats = sum_by(self.trial, values, self.trials) / self.counts.sum(axis=1)
        return means

    @cached_property
    def rows_are_items(self) -> bool:
        """Whether each item has one row, in their order, so that nothing need be gathered by item."""
        return is_ascending(self.item)

    def sum_by_item(self, values: Floats) -> Floats:
        """For each distinct item, the total of a value for each row."""
        return values if self.rows_are_items else sum_by(self.distinct, values)

    @cached_property
    def distinct(self) -> Ints:
        """(R,): each row's item, renumbered from 0 with no gaps."""
        is_tested = np.bincount(self.item) > 0
        return (np.cumsum(is_tested) - 1)[self.item]

    @cached_property
    def distinct_category(self) -> Ints:
        """The category of each distinct item."""
        if self.rows_are_items:
            return self.category
        category = np.empty(self.distinct.max() + 1, dtype=np.intp)
        category[self.distinct] = self.category
        return category

    @cached_property
    def distinct_counts(self) -> Ints:
        """(K,): the number of distinct test items in each category."""
        return np.bincount(self.distinct_category, minlength=self.categories)

    def confusions(self, predicted: Ints) -> Confusions:
        """The confusion matrices of an answer for each row."""
        return Confusions(
            self.trials, self.categories, self.trial, self.category, predicted, self.rate, self.matrix_row
        )

    def vote_confusions(self, votes: Ints) -> Confusions:
        """The confusion matrices of (row, category) votes, where a row can count for several categories."""
        rows, claimed = votes.T
        return Confusions(
            self.trials, self.categories, self.trial[rows], self.category[rows], claimed, self.rate[rows]
        )
