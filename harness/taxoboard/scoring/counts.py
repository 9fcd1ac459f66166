"""Measures of the confusion matrices as counts: precision, F1 and Matthews' correlation.

Each has its *outcomes*: for each row, its first-order effect on the measure, on the scale on which
accuracy's is 1 or 0.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from taxoboard.core.arrays import Array, Floats, Ints, sum_by
from taxoboard.core.predictions import Confusions
from taxoboard.scoring.performance import Means
from taxoboard.scoring.truth import Truth

PLACES = 6
"""Counts come from shares, and are rounded to so many places to be whole again."""


@dataclass(frozen=True, eq=False)
class Counts:
    """The margins and the diagonal of each trial's confusion matrix, in items."""

    true: Array
    """(J, K): the items of each category."""
    right: Floats
    """(J, K): those of them that are answered rightly."""
    predicted: Floats
    """(J, K + 1): the answers that name each category, and then those that name none."""

    @classmethod
    def of(cls, confusions: Confusions, true: Array, recalls: Floats) -> Self:
        width = confusions.categories + 1
        columns = confusions.trial * np.intp(width) + confusions.predicted + 1
        items = confusions.rate * true.take(confusions.row)
        none_first = sum_by(columns, items, confusions.trials * width).reshape(-1, width)
        predicted = np.roll(none_first, -1, axis=1)
        return cls(true, (recalls * true).round(PLACES), predicted.round(PLACES))

    @property
    def pooled(self) -> "Counts":
        """All trials together, as one."""
        return Counts(
            *(table.sum(axis=0, keepdims=True) for table in (self.true, self.right, self.predicted))
        )

    @property
    def by_chance(self) -> "Counts":
        """What the same answers would give on average, if they were dealt to the items at random."""
        return replace(self, right=self.true * self._named / np.maximum(self._items, 1)[:, None])

    @property
    def precision(self) -> Means:
        return Means(_ratio(self.right, self._named), self.true > 0)

    def precision_outcomes(self, truth: Truth, answers: Ints) -> Floats:
        is_right = answers == truth.category
        precision = _with_none(self.precision.table)[truth.trial, answers]
        named = _with_none(self._named * (self.true > 0))[truth.trial, answers]
        return _ratio(is_right - precision, named) / truth.rate

    @property
    def f1(self) -> Means:
        return Means(_ratio(2 * self.right, self.true + self._named), self.true > 0)

    def f1_outcomes(self, truth: Truth, answers: Ints) -> Floats:
        sizes = self.true + self._named
        gain = _ratio(2 * (answers == truth.category), sizes[truth.trial, truth.category])
        # An item enlarges both its true category and the one that it is taken for.
        dilution = _with_none(_ratio(self.f1.table, sizes))
        return (gain - dilution[truth.trial, truth.category] - dilution[truth.trial, answers]) / truth.rate

    def precision_outcomes_of(self, category: int, truth: Truth, answers: Ints) -> Floats:
        """The outcomes of one category's precision."""
        precision = self.precision.table[truth.trial, category]
        surprises = (answers == category) * ((truth.category == category) - precision)
        return truth.outcomes_of(_ratio(surprises, self.predicted[truth.trial, category]))

    def f1_outcomes_of(self, category: int, truth: Truth, answers: Ints) -> Floats:
        """The outcomes of one category's F1."""
        is_true = truth.category == category
        is_named = answers == category
        f1 = self.f1.table[truth.trial, category]
        surprises = 2 * (is_true & is_named) - f1 * is_true - f1 * is_named
        return truth.outcomes_of(_ratio(surprises, (self.true + self._named)[truth.trial, category]))

    def items_per_answer(self, category: int) -> float:
        """How many items a category has for each answer that names it."""
        return float(self.true[:, category].sum() / np.maximum(self.predicted[:, category], 1).sum())

    def f1_coarseness_of(self, category: int) -> float:
        """How much further one item can move a category's F1 than its recall, as it is seldom answered."""
        return max(2 / (1 + 1 / max(self.items_per_answer(category), 1.0)), 1.0)

    @property
    def mcc(self) -> Floats:
        """(J,): Matthews' correlation. It is 0 where all items, or all answers, are of one category."""
        agreement = self.right.sum(axis=1) * self._items - (self.true * self._named).sum(axis=1)
        return _ratio(agreement, self._mcc_divisor)

    def mcc_outcomes(self, truth: Truth, answers: Ints) -> Floats:
        trial = truth.trial
        items = self._items[trial]
        on_agreement = (
            (answers == truth.category) * items
            + self.right.sum(axis=1)[trial]
            - _with_none(self.true)[trial, answers]
            - self.predicted[trial, truth.category]
        )
        on_truths = _ratio(items - self.true[trial, truth.category], self._unlike_pairs(self.true)[trial])
        on_answers = _ratio(items - self.predicted[trial, answers], self._unlike_pairs(self.predicted)[trial])
        effect = _ratio(on_agreement, self._mcc_divisor[trial]) - self.mcc[trial] * (on_truths + on_answers)
        return truth.outcomes_of(effect)

    @property
    def mcc_coarseness(self) -> float:
        """How much further one item can move MCC because a rare category is seldom answered rightly."""
        one_unlike_item = 2 * self._items
        truths = self._unlike_pairs(self.true) + one_unlike_item
        answers = self._unlike_pairs(self.predicted) + one_unlike_item
        factors = np.sqrt(truths / answers) * self.leverage_on_chance(self.mcc)
        return max(float(factors.mean()), 1.0)

    def leverage_on_chance(self, agreement: Floats) -> Floats:
        """(J,): taking an item from the largest category to the smallest also lowers the agreement by chance.

        This is the factor by which that adds to the item's effect on an `agreement`, such as MCC.
        """
        smallest = np.where(self.true > 0, self.true, np.inf).min(axis=1)
        imbalance = (self.true.max(axis=1) - smallest) / self._items
        return np.asarray(1 + imbalance * (1 - np.abs(agreement)))

    @property
    def precision_coarseness(self) -> float:
        """How much further one item can move precision because some category is seldom answered."""
        is_tested = self.true > 0
        return max(float(self.true[is_tested].min() / max(self._named[is_tested].min(), 1.0)), 1.0)

    @property
    def answers_untested(self) -> bool:
        """Whether some trial has answers that name a category which it does not test."""
        return bool((self._named[self.true == 0] > 0).any())

    @property
    def _named(self) -> Floats:
        """(J, K): the answers that name each category."""
        return self.predicted[:, :-1]

    @property
    def _items(self) -> Floats:
        return np.asarray(self.true.sum(axis=1), dtype=np.float64)

    @property
    def _mcc_divisor(self) -> Floats:
        return np.sqrt(self._unlike_pairs(self.true) * self._unlike_pairs(self.predicted))

    def _unlike_pairs(self, counts: Array) -> Floats:
        """(J,): the ordered pairs of items that `counts` puts in different categories."""
        pairs: Floats = self._items**2 - np.square(counts, dtype=np.float64).sum(axis=1)
        return np.where(pairs > 1e-3, pairs, 0.0)


def _ratio(above: Array, below: Array) -> Floats:
    """The quotient, or 0 where there is nothing to divide by."""
    return np.divide(above, below, out=np.zeros(below.shape), where=below > 0)


def _with_none(table: Array) -> Array:
    """The table with a last column of zeros, which the answer NONE indexes."""
    return np.pad(table, ((0, 0), (0, 1)))
