"""A method's score on one measure: what the measure finds, and the estimate that follows from it."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from scipy import special

from taxoboard.core.arrays import TIE, Array, Floats
from taxoboard.scoring.design import Design
from taxoboard.scoring.performance import Means
from taxoboard.scoring.variance import CONFIDENCE, NO_ANSWERS, StandardError, Term, standard_error

Interval = tuple[float, float]
IntervalMethod = Literal[
    "trials-and-items", "runs-and-items", "items", "nadeau-bengio", "wilson", "boards", "related-boards"
]


@dataclass(frozen=True, eq=False)
class Measurement:
    """What a measure finds of one method in one experiment."""

    scores: Floats
    """One for each trial or run, or a single one that stands for them all."""
    runs: int = 1
    outcomes: Callable[[], Array] | None = None
    """Makes each row's outcome, run after run, where the method gave answers. Few scores need them."""
    basis: Array | None = None
    """What two methods must differ in for a row to tell them apart. By default, its outcome."""
    means: Means | None = None
    """Its figure in each category, if the score is their mean."""
    share: float = 1.0
    """The share of the items that the score rests on."""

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
    def trial_scores(self) -> Floats | None:
        """Its scores, if they are of several trials."""
        return self.scores if self.runs == 1 and len(self.scores) > 1 else None

    def luck(self, design: Design) -> tuple[Floats, Term]:
        """The residual of each unit, and the term that its runs add. It must have outcomes."""
        assert self.outcomes is not None
        outcomes = self.outcomes().reshape(self.runs, -1)
        if self.runs == 1:
            return design.residuals(outcomes[0]), Term()
        run_term = Term.of_repeats(self.scores, noise=design.run_noise(outcomes).item())
        return design.residuals(outcomes.mean(axis=0)), run_term


@dataclass(frozen=True)
class Estimate:
    """A method's score on one measure, and how sure it is. What cannot be known is None."""

    value: float
    standard_error: float | None = None
    """How far the score would move on new items, with new trials or runs."""
    interval: Interval | None = None
    """The 95% interval."""
    interval_method: IntervalMethod | None = None
    sd: float | None = field(default=None, repr=False)
    """The standard deviation over trials or runs."""
    sem: float | None = field(default=None, repr=False)
    """The usual error bar: `sd` over the root of their number."""
    freedom: float = field(default=math.inf, repr=False)
    """The degrees of freedom of the standard error."""


def estimate(measurement: Measurement, design: Design, bounds: Interval) -> Estimate:
    """The score with its interval, which stays within the measure's `bounds`."""
    value = measurement.value
    error = _error_of(measurement, design)
    if np.isnan(error.value):
        return without_interval(measurement)

    if error.value == 0 and math.isfinite(bounds[1]):
        interval = _wilson_interval(value, design.items * measurement.share, bounds)
        method: IntervalMethod = "wilson"
    else:
        interval = interval_around(value, float(error.half_width), bounds)
        method = interval_method(design, has_answers=measurement.outcomes is not None, runs=measurement.runs)
    return Estimate(
        value,
        standard_error=float(error.value),
        interval=interval,
        interval_method=method,
        sd=measurement.sd,
        sem=measurement.sem,
        freedom=math.inf if method == "wilson" else float(error.freedom),
    )


def without_interval(measurement: Measurement) -> Estimate:
    """The score with its spread over trials or runs alone."""
    return Estimate(measurement.value, sd=measurement.sd, sem=measurement.sem)


def interval_method(design: Design, *, has_answers: bool, runs: int) -> IntervalMethod:
    """The name of the terms that a standard error holds."""
    if not has_answers:
        return "nadeau-bengio"
    if runs > 1:
        return "runs-and-items"
    return "trials-and-items" if design.trials > 1 else "items"


def interval_around(value: float, half_width: float, bounds: Interval) -> Interval:
    """The value plus and minus the half-width, cut to the bounds."""
    lowest, highest = bounds
    return max(value - half_width, lowest), min(value + half_width, highest)


def _error_of(measurement: Measurement, design: Design) -> StandardError:
    trials = Term() if measurement.trial_scores is None else Term.of_repeats(measurement.trial_scores)
    if measurement.outcomes is None:
        return standard_error(NO_ANSWERS, trials, design)
    residuals, runs = measurement.luck(design)
    return standard_error(Term(np.square(residuals).sum()), trials + runs, design)


def _wilson_interval(value: float, items: float, bounds: Interval) -> Interval:
    """For a score that showed no spread, as a perfect one does, and is still not certain."""
    lowest, highest = bounds
    span = highest - lowest
    if span == 0:
        return bounds
    share = min(max((value - lowest) / span, 0.0), 1.0)
    spread = float(special.ndtri((1 + CONFIDENCE) / 2)) ** 2 / items
    centre = (share + spread / 2) / (1 + spread)
    half_width = math.sqrt(spread * share * (1 - share) + spread**2 / 4) / (1 + spread)
    low, high = interval_around(centre, half_width, (0.0, 1.0))
    return lowest + span * min(low, share), lowest + span * max(high, share)
