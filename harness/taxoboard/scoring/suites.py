"""The plain mean over B boards, and how sure it is. Every array has the boards along its first axis."""

from collections.abc import Sequence
from statistics import fmean

import numpy as np

from taxoboard.core.arrays import TIE, Floats, Ints
from taxoboard.scoring.estimate import Estimate, Interval, IntervalMethod, interval_around
from taxoboard.scoring.pairs import PairTests
from taxoboard.scoring.variance import StandardError, Term

FEWEST_BOARDS_TESTED = 6
"""With fewer, Wilcoxon's p cannot fall below 0.05."""


def suite_method(*, related: bool) -> IntervalMethod:
    """The name of the way that the boards' standard errors are combined."""
    return "related-boards" if related else "boards"


def combined_error(errors: Floats, freedoms: Floats, *, related: bool) -> StandardError:
    """The standard error of the mean. That of `related` boards holds at any correlation between them."""
    if related:
        return StandardError(errors.mean(axis=0), freedoms.min(axis=0))
    variances = np.square(errors / len(errors))
    total = Term(variances.sum(axis=0), (variances**2 / freedoms).sum(axis=0), freedoms.min(axis=0))
    return StandardError.of_variance(total.variance, total.total_freedom)


def combined_estimate(boards: Sequence[Estimate], bounds: Interval, *, related: bool) -> Estimate:
    """The mean of the boards' estimates. It has no `sd`, since their trials and runs are not paired."""
    value = fmean(board.value for board in boards)
    if any(board.interval is None for board in boards):
        return Estimate(value)
    errors = np.array([board.standard_error for board in boards])
    freedoms = np.array([board.freedom for board in boards])
    error = combined_error(errors, freedoms, related=related)
    if error.value == 0:
        low, high = np.array([board.interval for board in boards]).mean(axis=0).tolist()
        return Estimate(value, 0.0, (low, high), "wilson")
    interval = interval_around(value, float(error.half_width), bounds)
    method = suite_method(related=related)
    return Estimate(value, float(error.value), interval, method, freedom=float(error.freedom))


def combined_tests(boards: Sequence[PairTests], places: Sequence[Ints], *, related: bool) -> PairTests:
    """The tests of the mean differences. `places` says where the suite's methods stand on each board."""
    chosen = [board.between(own) for board, own in zip(boards, places, strict=True)]
    errors = np.array([board.error.value for board in chosen])
    freedoms = np.array([board.error.freedom for board in chosen])
    differing = np.array([board.differing for board in chosen])
    return PairTests(
        difference=np.mean([board.difference for board in chosen], axis=0),
        error=combined_error(errors, freedoms, related=related),
        differing=differing.max(axis=0) if related else differing.sum(axis=0),
    )
