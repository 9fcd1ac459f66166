"""A method's score on one measure, with what its interval and its paired tests rest on."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from taxoboard.core.arrays import TIE, Array, Floats
from taxoboard.scoring import uncertainty
from taxoboard.scoring.truth import Truth
from taxoboard.scoring.uncertainty import IntervalMethod, RunTerm

Bounds = tuple[float, float]


@dataclass(frozen=True)
class Uncertainty:
    standard_error: float
    interval: tuple[float, float]
    method: IntervalMethod
    freedom: float = math.inf
    bounds: Bounds = (0.0, 1.0)


@dataclass(frozen=True, eq=False)
class Estimate:
    scores: Floats
    """Of each trial or run; one for an averaged matrix."""
    truth: Truth | None = None
    outcomes: Callable[[], Array] | None = None
    """Each row's effect on the score, where the method gave answers. It is made only when it is needed."""
    basis: Array | None = None
    """What two methods must differ in, for an item to tell them apart. By default, its outcome."""
    bounds: Bounds = (0.0, 1.0)
    of_runs: bool = False

    @property
    def value(self) -> float:
        mean = float(self.scores.mean())
        return 1.0 if abs(mean - 1) < TIE else mean

    @property
    def sd(self) -> float | None:
        return float(self.scores.std(ddof=1)) if len(self.scores) > 1 else None

    @property
    def sem(self) -> float | None:
        return None if self.sd is None else self.sd / math.sqrt(len(self.scores))

    @property
    def item_method(self) -> IntervalMethod:
        return "runs-and-items" if self.of_runs else "trials-and-items" if len(self.scores) > 1 else "items"

    def item_terms(self) -> tuple[Floats, RunTerm] | None:
        """The residual of each distinct item, and what its runs add."""
        if self.truth is None or self.outcomes is None:
            return None
        outcomes, run_term = self.outcomes(), RunTerm()
        if self.of_runs:
            noise = uncertainty.run_noise(self.truth, outcomes).sum()
            run_term = RunTerm.of(self.scores, noise / np.count_nonzero(self.truth.counts[0]) ** 2)
        return uncertainty.item_residuals(self.truth, outcomes), run_term

    def interval(self, test_to_train: float | None, items: int) -> Uncertainty | None:
        """An error of 0 falls back on Wilson's interval over so many `items`."""
        spread, trials, method = np.array((self.sem or 0.0) ** 2), len(self.scores), self.item_method
        if terms := self.item_terms():
            item_variance = np.array(np.square(terms[0]).sum())
            if self.of_runs:
                error, freedom = uncertainty.with_run_terms(item_variance, terms[1], RunTerm())
            else:
                error, freedom = uncertainty.with_item_term(spread, item_variance, trials)
        elif trials > 1 and test_to_train is not None and not self.of_runs:
            error, freedom = uncertainty.nadeau_bengio(spread, trials, test_to_train)
            method = "nadeau-bengio"
        else:
            return None

        (lowest, highest), score = self.bounds, self.value
        if error > 0 or math.isinf(highest):
            half = float(uncertainty.half_width(error, freedom))
            interval = max(score - half, lowest), min(score + half, highest)
            return Uncertainty(float(error), interval, method, float(freedom), self.bounds)
        span = highest - lowest
        low, high = uncertainty.wilson_interval((score - lowest) / span, items)
        return Uncertainty(0.0, (lowest + span * low, lowest + span * high), "wilson", bounds=self.bounds)
