"""Cohen's kappa of the answers with the truth: one minus their disagreement over that of chance."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from taxoboard.core.arrays import NONE, TIE, Array, Floats, Ints, sum_by
from taxoboard.core.predictions import Confusions
from taxoboard.scoring.counts import Counts
from taxoboard.scoring.truth import Truth


@dataclass(frozen=True, eq=False)
class Disagreement:
    """How far an answer lies from the truth, from 0 to 1. The answer NONE lies as far as any can."""

    grades: Ints | None = None
    """(K,): each category's place on a scale, for quadratic weights. Without, every mistake weighs 1."""

    def between(self, true: Ints, answers: Ints) -> Floats:
        if self.grades is None:
            return np.not_equal(true, answers).astype(np.float64)
        return np.where(answers == NONE, 1.0, np.square(self._places[true] - self._places[answers]))

    def with_each(self, counts: Array) -> Floats:
        """(J, K): each category's total disagreement with the items that (J, K) `counts` hold.

        A table of all pairs would take 800 MB at 10,000 categories.
        """
        items = counts.sum(axis=1, keepdims=True)
        if self.grades is None:
            return np.asarray(items - counts, dtype=np.float64)
        places = self._places
        sums = (counts @ places)[:, None]
        squares = (counts @ np.square(places))[:, None]
        return np.asarray(items * np.square(places) - 2 * places * sums + squares)

    @cached_property
    def _places(self) -> Floats:
        assert self.grades is not None
        return np.asarray(self.grades / (len(self.grades) - 1))


@dataclass(frozen=True, eq=False)
class Kappa:
    """One method's kappa in each trial."""

    counts: Counts
    disagreement: Disagreement
    observed: Floats
    """(J,): the total disagreement of each trial's items."""

    @classmethod
    def of(cls, confusions: Confusions, counts: Counts, disagreement: Disagreement) -> "Kappa":
        items = confusions.rate * counts.true.take(confusions.row)
        weights = disagreement.between(confusions.true, confusions.predicted)
        return cls(counts, disagreement, sum_by(confusions.trial, items * weights, confusions.trials))

    @property
    def pooled(self) -> "Kappa":
        """All trials together, as one."""
        return Kappa(self.counts.pooled, self.disagreement, self.observed.sum(keepdims=True))

    @property
    def is_defined(self) -> bool:
        """False if a trial's items and answers are all of one category."""
        return bool((self._by_chance > TIE * self._items).all())

    @property
    def by_trial(self) -> Floats:
        return 1 - self.observed / self._by_chance

    def outcomes(self, truth: Truth, answers: Ints) -> Floats:
        trial = truth.trial
        against_truths = self.disagreement.with_each(self.counts.true) / self._items[:, None]
        against_truths = np.pad(against_truths, ((0, 0), (0, 1)), constant_values=1.0)
        on_chance = (
            self._against_answers[trial, truth.category]
            + against_truths[trial, answers]
            - (self._by_chance / self._items)[trial]
        )
        on_observed = self.disagreement.between(truth.category, answers)
        return truth.outcomes_of(
            ((1 - self.by_trial[trial]) * on_chance - on_observed) / self._by_chance[trial]
        )

    @property
    def coarseness(self) -> float:
        """How much further the worst mistake moves it than one moves a perfect method's plain kappa."""
        of_perfect = self._items - np.square(self.counts.true).sum(axis=1) / self._items
        factors = of_perfect / self._by_chance * self.counts.leverage_on_chance(self.by_trial)
        return max(float(factors.mean()), 1.0)

    @cached_property
    def _items(self) -> Floats:
        return np.asarray(self.counts.true.sum(axis=1), dtype=np.float64)

    @cached_property
    def _against_answers(self) -> Floats:
        """(J, K): each category's mean disagreement with a trial's answers."""
        predicted = self.counts.predicted
        totals = self.disagreement.with_each(predicted[:, :-1]) + predicted[:, -1:]
        return np.asarray(totals / self._items[:, None])

    @cached_property
    def _by_chance(self) -> Floats:
        """(J,): the total disagreement to expect if the answers were dealt out at random."""
        return np.asarray((self.counts.true * self._against_answers).sum(axis=1))
