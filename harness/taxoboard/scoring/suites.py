"""The plain mean over B boards, and how sure it is. Every array has the boards along its first axis."""

from collections.abc import Sequence

import numpy as np

from taxoboard.core.arrays import TIE, Floats, Ints
from taxoboard.scoring import uncertainty
from taxoboard.scoring.estimate import Uncertainty
from taxoboard.scoring.pairs import PairTests, pair_tests

FEWEST_BOARDS_TESTED = 6
"""With fewer, Wilcoxon's p cannot fall below 0.05."""


def combined_error(errors: Floats, freedoms: Floats, *, related: bool) -> tuple[Floats, Floats]:
    """The mean's standard error and degrees of freedom. If `related`, they hold at any correlation."""
    if related:
        return errors.mean(axis=0), freedoms.min(axis=0)
    variance, unsteadiness = np.square(errors).sum(axis=0), (errors**4 / freedoms).sum(axis=0)
    freedom = np.where(unsteadiness > 0, variance**2 / np.where(unsteadiness > 0, unsteadiness, 1.0), np.inf)
    return np.sqrt(variance) / len(errors), freedom


def combined_uncertainty(score: float, parts: Sequence[Uncertainty], *, related: bool) -> Uncertainty:
    errors, freedoms = np.array([(each.standard_error, each.freedom) for each in parts]).T
    error, freedom = combined_error(errors, freedoms, related=related)
    if error == 0:
        low, high = np.mean([each.interval for each in parts], axis=0).tolist()
        return Uncertainty(0.0, (low, high), "wilson")
    half = float(uncertainty.half_width(error, freedom))
    lowest, highest = np.mean([each.bounds for each in parts], axis=0).tolist()
    interval = max(score - half, lowest), min(score + half, highest)
    return Uncertainty(float(error), interval, "related-boards" if related else "boards", float(freedom))


def combined_tests(boards: Sequence[tuple[PairTests, Ints]], *, related: bool) -> PairTests:
    """Each board's tests come with the places that the suite's methods have among them."""

    def stacked(name: str) -> Floats:
        return np.array([getattr(tests, name)[np.ix_(places, places)] for tests, places in boards])

    error, freedom = combined_error(stacked("standard_error"), stacked("freedom"), related=related)
    differing = stacked("differing").max(axis=0) if related else stacked("differing").sum(axis=0)
    return pair_tests(stacked("difference").mean(axis=0), error, freedom, differing)


def mean_ranks(scores: Floats) -> Floats:
    """(M,) from (B, M), where higher is better. Ties share the mean of their ranks."""
    leads = scores[:, None, :] - scores[:, :, None]
    ranks = 0.5 + (leads > TIE).sum(axis=2) + (np.abs(leads) <= TIE).sum(axis=2) / 2
    return np.asarray(ranks.mean(axis=0))


def signed_rank_p(leads: Floats) -> float | None:
    """Wilcoxon's two-sided test of whether a lead would hold on another board."""
    if len(leads) < FEWEST_BOARDS_TESTED:
        return None
    from scipy.stats import wilcoxon

    untied = leads.round(12)[np.abs(leads) > TIE]
    return float(wilcoxon(untied).pvalue) if len(untied) > 1 else 1.0
