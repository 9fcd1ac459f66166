"""What was sampled in an experiment, and so what a score's luck comes from.

An *outcome* is a row's first-order effect on a measure, on the scale on which accuracy's is 1 or 0.
A *unit* is what was sampled independently: a group of items where there are groups, and otherwise an item.
docs/intervals.md has the formulas.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, Self

import numpy as np

from taxoboard.core.arrays import Array, Bools, Floats, Ints, sum_by
from taxoboard.scoring.truth import Truth

Folding = Literal["none", "folds", "pooled folds"]
"""Whether the trials are the folds of cross-validation, or each is one repeat's folds together."""


@dataclass(frozen=True)
class Weighting:
    """How a measure weighs the items."""

    mean_over: Literal["categories", "items", "agreement", "positive", "negative"] = "categories"
    """`agreement` beyond chance, as in MCC, leans on the items outside the largest category.

    `positive` and `negative` lean on one of two categories. Where there are more, they lean on each.
    """
    follows_sizes: bool = False
    """Whether the score would change if a category had more items of the same kind."""
    outcome: Literal["answer", "distance", "loss", "place"] = "answer"
    """An item brings an answer, its squared distance, its probabilities' loss, or its place in a ranking."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Design:
    """The units, strata and trials of one experiment, as one measure weighs them."""

    trials: int
    counts: Ints | None
    """(J, K): the test items of each trial and category, where that is known."""
    truth: Truth | None
    """None on a board that lists no items."""
    group: Ints | None = None
    """The group of each distinct item, numbered from 0, where some items belong together."""
    test_to_train: float | None = None
    """The size of a test list over that of a training list, where both are known."""
    folding: Folding = "none"
    weighting: Weighting = Weighting()
    positive: int | None = None
    """The positive category, where there are two."""
    branch: Ints
    """(K,): the branch of each category. Each counts as a board of its own, and mostly there is one."""

    def by_branch(self, branch: Ints) -> Self:
        """The same design, with its categories divided into branches."""
        return replace(self, branch=branch)

    @cached_property
    def branches(self) -> int:
        return int(self.branch.max()) + 1

    @property
    def groups(self) -> int | None:
        """How many groups there are, if any."""
        return None if self.group is None else int(self.group.max()) + 1

    @property
    def tests_per_item(self) -> float:
        """The mean number of trials that test an item."""
        return 1.0 if self.truth is None else len(self.truth.item) / len(self.truth.distinct_category)

    # Units

    @cached_property
    def unit(self) -> Ints:
        """(R,): the unit of each row."""
        return self._rows.distinct if self.group is None else self._item_unit[self._rows.distinct]

    @cached_property
    def _item_unit(self) -> Ints:
        """The unit of each distinct item. A group that spans several branches is a unit in each."""
        assert self.group is not None, "with no groups, the items are the units"
        return np.unique(self.group * np.int64(self.branches) + self._item_branch, return_inverse=True)[1]

    @property
    def _item_branch(self) -> Ints:
        return self.branch.take(self._rows.distinct_category)

    @cached_property
    def _unit_branch(self) -> Ints:
        if self.group is None:
            return self._item_branch
        branch = np.empty(self.units, dtype=np.intp)
        branch[self._item_unit] = self._item_branch
        return branch

    @cached_property
    def units(self) -> int:
        return len(self._rows.distinct_category) if self.group is None else int(self._item_unit.max()) + 1

    @property
    def rows_are_units(self) -> bool:
        return self.group is None and self._rows.rows_are_items

    def _sum_by_unit(self, values: Floats) -> Floats:
        """For each unit, the total of a value for each distinct item."""
        return values if self.group is None else sum_by(self._item_unit, values)

    def sum_over_units(self, values: Array) -> Floats:
        """(branches,): the total of a value for each unit."""
        if self.branches == 1:
            return np.array([values.sum()], dtype=np.float64)
        return sum_by(self._unit_branch, values, self.branches)

    def count_units(self, rows: Bools) -> Ints:
        """(branches,): how many units have one of the marked rows."""
        is_marked = np.zeros(self.units, dtype=bool)
        is_marked[self.unit[np.flatnonzero(rows)]] = True
        return np.bincount(self._unit_branch[np.flatnonzero(is_marked)], minlength=self.branches)

    # Residuals

    @property
    def residual_count(self) -> int:
        """How many residuals a score has."""
        return 1 if self.truth is None else self.units

    def item_variance(self, residuals: Floats) -> Floats:
        """(branches,): the variance that some residuals stand for."""
        return self.sum_over_units(np.square(residuals))

    def residuals(self, outcomes: Array) -> Floats:
        """Each unit's part in a score's luck, given an outcome for each row.

        They are linear in the outcomes, so a pair's are the differences of its two methods'.
        """
        effects = outcomes.astype(np.float64)
        effects -= self._centres(effects)
        effects *= self._row_effect
        return self._sum_by_unit(self._rows.sum_by_item(effects))

    def run_noise(self, outcomes: Array) -> Floats:
        """(branches,): the part of the runs' spread that the units' residuals hold already.

        `outcomes` is (runs, R).
        """
        runs = len(outcomes)
        deviations = outcomes - outcomes.mean(axis=0)
        variances = [self.item_variance(self.residuals(run)) for run in deviations]
        return np.asarray(np.sum(variances, axis=0) / (runs * (runs - 1)))

    @cached_property
    def _is_stratified(self) -> bool:
        """Whether the sizes of the categories add no luck: they do not matter, or were plainly chosen."""
        is_even = all(len(np.unique(counts[counts > 0])) <= 1 for counts in self._rows.counts)
        return is_even or not self.weighting.follows_sizes

    def _centres(self, outcomes: Array) -> Floats:
        """(R,): the outcome that was to be expected of each row."""
        truth = self._rows
        if not self._is_stratified:
            return np.asarray(np.mean(outcomes / truth.item_scale) * truth.item_scale)
        rows = np.maximum(truth.counts.sum(axis=0), 1)
        centres = sum_by(truth.category, outcomes, truth.categories) / rows
        if self._lies_in_one_unit.any():
            # Such a category would be its own mean, and seem certain.
            scores = sum_by(self.branch[truth.category], outcomes * self._row_share, self.branches)
            centres = np.where(self._lies_in_one_unit, scores[self.branch], centres)
        return np.asarray(centres.take(truth.category))

    def _leverage(self) -> Floats:
        """For each distinct item, the share of those that it is centred among which lie in its own unit."""
        truth = self._rows
        category = truth.distinct_category
        stratum_of = (
            np.arange(truth.categories) if self._is_stratified else np.zeros(truth.categories, np.intp)
        )
        stratum_sizes = sum_by(stratum_of, truth.distinct_counts)[stratum_of]
        if self.group is None:
            return _reciprocal(stratum_sizes).take(category)
        cells = self.group * np.int64(truth.categories) + stratum_of[category]
        _, cell, sizes = np.unique(cells, return_inverse=True, return_counts=True)
        return np.asarray(sizes[cell] / stratum_sizes[category])

    @cached_property
    def _lies_in_one_unit(self) -> Array:
        """(K,): whether all the items of a category do."""
        lone = self._rows.distinct_category[self._leverage() == 1]
        return np.bincount(lone, minlength=self._rows.categories) > 0

    @cached_property
    def _row_effect(self) -> Floats:
        """(R,): each row's share of the score, and more to make up for its own unit's pull on the centre."""
        remainder = 1 - self._leverage()
        remainder[remainder == 0] = 1
        if not self._rows.rows_are_items:
            remainder = remainder[self._rows.distinct]
        return self._row_share / np.sqrt(remainder)

    # Weights

    @cached_property
    def _category_shares(self) -> Floats:
        """(J, K): one item's share of its branch's mean over categories and trials."""
        assert self.counts is not None
        members = np.array([sum_by(self.branch, counts > 0) for counts in self.counts])
        trials = np.count_nonzero(members, axis=0)
        return _reciprocal(self.counts * (members * trials)[:, self.branch])

    @property
    def _row_share(self) -> Floats:
        return self._category_shares.take(self._rows.matrix_row)

    @cached_property
    def _weights(self) -> Floats:
        """(J, K): how far one item of a trial can move the score, on a scale of 0 to 1."""
        assert self.counts is not None
        mean_over = self.weighting.mean_over
        if mean_over in ("positive", "negative") and self.positive is not None:
            category = self.positive if mean_over == "positive" else 1 - self.positive
            counts = self.counts * (np.arange(2) == category)
            return _reciprocal(counts * np.count_nonzero(counts))
        if mean_over not in ("items", "agreement"):
            return self._category_shares
        sizes = self.counts.sum(axis=1, keepdims=True)
        weights = (self.counts > 0) * _reciprocal(sizes * self.trials)
        if mean_over == "items":
            return np.asarray(weights)
        chance = np.square(self.counts / sizes).sum(axis=1, keepdims=True)
        return np.asarray(np.minimum(weights * _reciprocal(2 * (1 - chance)), 1 / self.trials))

    @property
    def _item_weights(self) -> Floats:
        return self._rows.sum_by_item(self._weights.take(self._rows.matrix_row))

    @cached_property
    def largest_weight(self) -> Floats:
        """(branches,): how far the weightiest item can move the score, on a scale of 0 to 1."""
        largest = np.zeros(self.branches)
        if self.truth is not None and self.truth.rows_are_items:
            np.maximum.at(largest, self.branch, self._weights.max(axis=0))
        elif self.truth is not None:
            np.maximum.at(largest, self._item_branch, self._item_weights)
        elif self.counts is not None:  # at worst, every trial tests the same items
            np.maximum.at(largest, self.branch, self._weights.sum(axis=0))
        return largest

    @cached_property
    def largest_pure_group(self) -> Floats:
        """(branches,): the largest weight of a group whose items all have one label, or 0."""
        largest = np.zeros(self.branches)
        if self.group is not None:
            category = self._rows.distinct_category
            some_label = np.empty(self.group.max() + 1, dtype=np.intp)
            some_label[self.group] = category
            is_pure = sum_by(self.group, category != some_label[self.group]) == 0
            np.maximum.at(largest, self.branch[some_label], sum_by(self.group, self._item_weights) * is_pure)
        return largest

    @cached_property
    def unit_weight(self) -> Floats:
        """(branches,): the weight of a typical unit, which is 1 / n where there are n equal ones."""
        if self.truth is None:
            return self.largest_weight
        return self.sum_over_units(np.square(self._sum_by_unit(self._item_weights)))

    # Degrees of freedom

    @cached_property
    def freedom(self) -> Floats:
        """(branches,): the degrees of freedom of the item term, judged by the weights alone."""
        variances = self._sum_by_unit(np.square(self._item_weights))
        units = np.square(self.sum_over_units(variances)) * _reciprocal(
            self.sum_over_units(np.square(variances))
        )
        return np.asarray(np.maximum(units - 1, 0.0))

    def residual_freedom(self, residuals: Floats) -> Floats:
        """(branches,): the degrees of freedom of the item term, judged by how unequal the residuals are."""
        squares = np.square(residuals)
        variance = self.sum_over_units(squares)
        units = self.sum_over_units(np.ones(len(squares)))
        spread = self.sum_over_units(np.square(squares)) - variance**2 * _reciprocal(units)
        is_known = spread > 1e-9 * variance**2 * _reciprocal(units)
        return np.where(is_known, 2 * variance**2 * _reciprocal(spread), self.freedom)

    @property
    def _rows(self) -> Truth:
        assert self.truth is not None, "only a board with items takes answers"
        return self.truth


def _reciprocal(values: Array) -> Floats:
    """One over each value, or 0 where that is not above 0."""
    return np.divide(1.0, values, out=np.zeros(np.shape(values)), where=values > 0)
