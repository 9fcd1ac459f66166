"""Wilcoxon's test, held to a count of every signing and to SciPy's permutation test."""

from itertools import product

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from taxoboard.scoring.signed_rank import signed_rank_p


def whole_leads(seed):
    """The leads on 6 to 11 boards, with ties and zeros."""
    rng = np.random.default_rng(seed)
    return rng.integers(-3, 6, size=rng.integers(6, 12))


def signed_ranks(leads):
    nonzero = leads[leads != 0]
    return np.sign(nonzero) * stats.rankdata(np.abs(nonzero))


@pytest.mark.parametrize("seed", range(20))
def test_p_is_the_share_of_signings_that_are_as_one_sided(seed):
    leads = whole_leads(seed)
    ranks = signed_ranks(leads)
    sums = np.array(list(product([-1, 1], repeat=len(ranks)))) @ ranks
    assert signed_rank_p(leads / 100) == np.mean(np.abs(sums) >= abs(ranks.sum()))


@pytest.mark.parametrize("seed", range(20, 25))
def test_p_is_that_of_scipys_permutation_test(seed):
    leads = whole_leads(seed)
    test = stats.permutation_test(
        (signed_ranks(leads),), np.sum, permutation_type="samples", n_resamples=np.inf, vectorized=True
    )
    assert signed_rank_p(leads / 100) == approx(test.pvalue)


@pytest.mark.parametrize(
    ("leads", "p"),
    [
        ([1, 1, 2, 2, 3, 3, -1], 0.0625),
        ([1, 2, 3, 4, 5, 6], 2 / 64),
        ([1, 2, 3, 4, 5, 0], 2 / 32),
        ([1, 2, 3, 4, 5, -1e-13], 2 / 32),
        ([1, -1, 2, -2, 3, -3], 1),
        ([0, 0, 0, 0, 0, 1], 1),
        ([0, 0, 0, 0, 0, 0], 1),
        ([1, 2, 3, 4, 5], None),
    ],
)
def test_known_cases(leads, p):
    assert signed_rank_p(np.array(leads, dtype=float)) == p


def test_leads_that_would_be_rounded_apart_still_tie():
    below = 0.1000000000005 - 1e-15
    above = 0.1000000000005 + 1e-15
    assert round(below, 12) != round(above, 12)
    assert signed_rank_p(np.array([-below, above, above, 0.2, 0.2, 0.3, 0.3])) == 0.0625


def test_with_more_signings_than_a_float_can_count_equal_leads_give_the_sign_test():
    leads = np.repeat([0.01, -0.01], [560, 480])
    assert signed_rank_p(leads) == approx(stats.binomtest(560, 1040).pvalue)
