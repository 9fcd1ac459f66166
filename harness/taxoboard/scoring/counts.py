"""Measures of the confusion matrices as counts: precision, F1 and Matthews' correlation.

Each has its *outcomes*: for each row, its first-order effect on the measure, on the scale on which
accuracy's is 1 or 0. Terms that are the same throughout a true category are left out.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from taxoboard.core.arrays import Array, Floats, Ints, sum_by
from taxoboard.core.predictions import Confusions
from taxoboard.scoring.performance import Means
from taxoboard.scoring.truth import Truth


@dataclass(frozen=True, eq=False)
class Counts:
    true: Array
    """(J, K): the items of each category."""
    right: Floats
    """(J, K): those of them that are answered rightly."""
    predicted: Floats
    """(J, K + 1): the answers that name each category, and then none."""

    @classmethod
    def of(cls, confusions: Confusions, true: Array, recalls: Floats) -> Self:
        width = confusions.categories + 1
        cells = confusions.trial * np.intp(width) + confusions.predicted + 1
        items = confusions.rate * true.take(confusions.row)
        none_first = sum_by(cells, items, confusions.trials * width).reshape(-1, width)
        return cls(true, (recalls * true).round(6), np.roll(none_first, -1, axis=1).round(6))

    @property
    def precision(self) -> Means:
        return Means(_ratio(self.right, self.predicted[:, :-1]), self.true > 0)

    @property
    def f1(self) -> Means:
        return Means(_ratio(2 * self.right, self.true + self.predicted[:, :-1]), self.true > 0)

    def f1_outcomes(self, truth: Truth, answers: Ints) -> Floats:
        sizes = self.true + self.predicted[:, :-1]
        gain = _ratio(2 * (answers == truth.category), sizes[truth.trial, truth.category])
        loss = _with_none(_ratio(self.f1.table, sizes))[truth.trial, answers]
        return (gain - loss) / truth.rate

    @property
    def mcc(self) -> Floats:
        """(J,); 0 where all items, or all answers, are of one category."""
        agreement = self.right.sum(axis=1) * self._items - (self.true * self.predicted[:, :-1]).sum(axis=1)
        return _ratio(agreement, np.sqrt(self._unlike(self.true) * self._unlike(self.predicted)))

    def mcc_outcomes(self, truth: Truth, answers: Ints) -> Floats:
        trial, unlike = truth.trial, self._unlike(self.predicted)
        agreement = (answers == truth.category) * self._items[trial] - _with_none(self.true)[trial, answers]
        effect = _ratio(agreement, np.sqrt(self._unlike(self.true) * unlike)[trial])
        effect += _ratio(self.mcc, unlike)[trial] * self.predicted[trial, answers]
        return effect / (truth.weight * truth.trials)

    @property
    def _items(self) -> Floats:
        return np.asarray(self.true.sum(axis=1), dtype=np.float64)

    def _unlike(self, counts: Array) -> Floats:
        """(J,): the ordered pairs of items that are in different groups."""
        pairs: Floats = self._items**2 - np.square(counts, dtype=np.float64).sum(axis=1)
        return np.where(pairs > 1e-3, pairs, 0.0)


def _ratio(above: Array, below: Array) -> Floats:
    return np.divide(above, below, out=np.zeros(below.shape), where=below > 0)


def _with_none(table: Array) -> Array:
    return np.pad(table, ((0, 0), (0, 1)))
