"""The plain mean over B boards, and how sure it is. Every array has the boards along its first axis."""

import math
from collections.abc import Sequence
from statistics import fmean

import numpy as np
from scipy.special import chdtrc

from taxoboard.core.arrays import Bools, Floats, Ints
from taxoboard.scoring.estimate import Estimate, IntervalMethod, stretched, with_interval
from taxoboard.scoring.intervals import Grain, Interval
from taxoboard.scoring.pairs import PairTests
from taxoboard.scoring.signed_rank import signed_rank_p
from taxoboard.scoring.significance import SIGNIFICANCE, holm
from taxoboard.scoring.variance import StandardError, Term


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


def combined_spread(spreads: Sequence[float], *, related: bool) -> float:
    """The standard deviation of the mean, given the boards' own. For `related` boards, its upper bound."""
    return fmean(spreads) if related else math.hypot(*spreads) / len(spreads)


def combined_estimate(boards: Sequence[Estimate], bounds: Interval, *, related: bool) -> Estimate:
    """The mean of the boards' estimates. It has no `sd`, since their trials and runs are not paired."""
    value = fmean(board.value for board in boards)
    if any(board.interval is None for board in boards):
        return Estimate(value)
    errors = np.array([board.standard_error for board in boards])
    freedoms = np.array([board.freedom for board in boards])
    error = combined_error(errors, freedoms, related=related)
    if related:
        # At worst, the boards' luck goes hand in hand.
        low, high = np.array([board.interval for board in boards]).mean(axis=0).tolist()
        return Estimate(
            value, error.value.item(), (low, high), "related-boards", freedom=error.freedom.item()
        )
    grain = Grain(
        item=max(board.grain.item for board in boards) / len(boards),
        unit=sum(board.grain.unit for board in boards) / len(boards) ** 2,
        has_groups=any(board.grain.has_groups for board in boards),
        least_spread=max(board.grain.least_spread for board in boards) / len(boards),
    )
    bias = fmean(board.bias for board in boards)
    down, up = np.mean([board.allowance for board in boards], axis=0).tolist()
    return stretched(with_interval(Estimate(value), error, grain, bounds, "boards", bias), down, up, bounds)


def combined_tests(boards: Sequence[PairTests], places: Sequence[Ints], *, related: bool) -> PairTests:
    """The tests of the mean differences. `places` says where the suite's methods stand on each board."""
    chosen = [board.between(own) for board, own in zip(boards, places, strict=True)]
    errors = np.array([board.error.value for board in chosen])
    freedoms = np.array([board.error.freedom for board in chosen])
    differing = np.array([board.differing for board in chosen])
    unseen = np.array([board.unseen for board in chosen])
    difference = np.mean([board.difference for board in chosen], axis=0)
    shift = np.mean([board.shift for board in chosen], axis=0)
    error = combined_error(errors, freedoms, related=related)
    if not related:
        unseen_in_mean = unseen.max(axis=0) / len(chosen) ** 2
        return PairTests(difference, error, unseen_in_mean, differing.sum(axis=0), shift)
    widened = np.sqrt(np.square(errors) + unseen).mean(axis=0)
    unseen_in_mean = np.square(widened) - np.square(error.value)
    return PairTests(difference, error, unseen_in_mean, differing.max(axis=0), shift)


def friedman_p(ranks: Floats) -> float | None:
    """Friedman's test that all methods are alike, from (boards, methods) ranks in which ties are shared.

    Two methods have the signed-rank test instead.
    """
    boards, methods = ranks.shape
    if methods < 3 or boards < 2:
        return None
    deviations = ranks - (methods + 1) / 2
    spread = np.square(deviations).sum()
    if spread == 0:
        return 1.0
    statistic = (methods - 1) * np.square(deviations.sum(axis=0)).sum() / spread
    return float(chdtrc(methods - 1, statistic))


def told_apart(scores: Floats) -> Bools:
    """(methods, methods): whether Wilcoxon's test, with Holm's correction over all pairs, finds a lead."""
    methods = scores.shape[1]
    firsts, seconds = np.triu_indices(methods, k=1)
    p_values = [signed_rank_p(scores[:, a] - scores[:, b]) for a, b in zip(firsts, seconds, strict=True)]
    corrected = holm(np.array([1.0 if p_value is None else p_value for p_value in p_values]))
    are_apart = np.zeros((methods, methods), dtype=bool)
    are_apart[firsts, seconds] = corrected <= SIGNIFICANCE
    return are_apart | are_apart.T


def fewest_boards(methods: int) -> int:
    """How many boards it takes before any two of so many methods can be told apart.

    A method that wins on all of B boards has a p of 2 / 2^B, and Holm multiplies that by the pairs.
    """
    return math.ceil(math.log2(2 * math.comb(methods, 2) / SIGNIFICANCE))


def alike_sets(are_apart: Bools) -> list[list[int]]:
    """The longest stretches of methods of which no two are told apart; then such pairs that none holds."""
    methods = len(are_apart)
    are_joined = np.eye(methods, dtype=bool)
    sets = []
    for start in range(methods):
        end = start + 1
        while end < methods and not are_apart[start:end, end].any():
            end += 1
        if not are_joined[start, end - 1]:
            sets.append(list(range(start, end)))
            are_joined[start:end, start:end] = True
    return [*sets, *np.argwhere(np.triu(~are_apart & ~are_joined)).tolist()]
