"""A method's score on one measure: what the measure finds, and the estimate that follows from it."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from taxoboard.core.arrays import TIE, Array, Floats
from taxoboard.scoring.design import Design
from taxoboard.scoring.intervals import Grain, Interval, score_interval
from taxoboard.scoring.performance import Means
from taxoboard.scoring.variance import StandardError, Term, score_error

IntervalMethod = Literal[
    "trials-and-items", "runs-and-items", "items", "nadeau-bengio", "boards", "related-boards"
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
    coarseness: float = 1.0
    """How many times further one item can move this score than the design's weights say."""
    pooled: float | None = None
    """The score of all trials' rows together, if it is a ratio, which a small trial gives with a bias."""
    bias: float = 0.0
    """How far a test set of this size puts the score above that of a very large one, where that is known."""
    chance: Callable[[], float] | None = None
    """Finds what its answers would score if they were dealt to the items at random. Only folds need that."""
    sign: int = 1
    """Its measure's sign, which is −1 where a lower score is the better."""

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

    def shift_to_chance(self, design: Design, span: float) -> float:
        """What would bring it back to chance, if cross-validation has made it worse. `span` is its scale.

        A fold's model is trained on what the fold lacks, and one that finds no signal leans that way. So a
        score below chance tells of the folds, and not of the method. Folds that each have every category
        lean only as far as few items can.
        """
        if design.folding == "none" or self.chance is None:
            return 0.0
        shortfall = max(self.sign * (float(self.chance()) - self.value), 0.0)
        if design.folding == "folds" and shortfall:
            scale = span if math.isfinite(span) else 1.0
            shortfall = min(shortfall, scale * math.sqrt(design.unit_weight.item()))
        return self.sign * shortfall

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
    grain: Grain = field(default=Grain(), repr=False, compare=False)
    """How much of the score one item decides."""
    bias: float = field(default=0.0, repr=False, compare=False)
    """How far below the score the interval is centred."""
    allowance: tuple[float, float] = field(default=(0.0, 0.0), repr=False, compare=False)
    """How far the interval is stretched down and up, for what cross-validation does to a score."""


def estimate(measurement: Measurement, design: Design, bounds: Interval) -> Estimate:
    """The score with its interval, which stays within the measure's `bounds`."""
    repeats = Term() if measurement.trial_scores is None else Term.of_repeats(measurement.trial_scores)
    residuals = None
    if measurement.outcomes is not None:
        residuals, runs = measurement.luck(design)
        repeats += runs
    error = score_error(residuals, repeats, design, is_bounded=math.isfinite(bounds[1] - bounds[0]))
    grain = Grain.of(design, measurement.coarseness)
    method = interval_method(design, has_answers=residuals is not None, runs=measurement.runs)
    result = with_interval(without_interval(measurement), error, grain, bounds, method, measurement.bias)
    shifts = [measurement.shift_to_chance(design, bounds[1] - bounds[0])]
    if design.folding == "folds" and measurement.pooled is not None:
        shifts.append(measurement.pooled - measurement.value)
    down = sum(max(-shift, 0.0) for shift in shifts)
    up = sum(max(shift, 0.0) for shift in shifts)
    return stretched(result, down, up, bounds)


def stretched(result: Estimate, down: float, up: float, bounds: Interval) -> Estimate:
    """The estimate, with an interval that reaches so much further each way."""
    if result.interval is None:
        return result
    low, high = result.interval
    interval = (max(low - down, bounds[0]), min(high + up, bounds[1]))
    return replace(result, interval=interval, allowance=(down, up))


def with_interval(
    plain: Estimate,
    error: StandardError,
    grain: Grain,
    bounds: Interval,
    method: IntervalMethod,
    bias: float = 0.0,
) -> Estimate:
    """The estimate with the interval that follows from its standard error, if there is one."""
    low, high = score_interval(plain.value - bias, error, grain, bounds)
    if np.isnan(low):
        return plain
    return replace(
        plain,
        standard_error=error.value.item(),
        interval=(min(low.item(), plain.value), max(high.item(), plain.value)),
        bias=bias,
        interval_method=method,
        freedom=error.freedom.item(),
        grain=grain,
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
    return "trials-and-items" if design.trials > 1 or design.folding != "none" else "items"
