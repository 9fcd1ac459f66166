"""P-values, and their corrections for making many tests at once."""

import numpy as np
from scipy import special

from taxoboard.core.arrays import TIE, Array, Floats
from taxoboard.scoring.variance import StandardError

SIGNIFICANCE = 0.05


def p_values(difference: Floats, error: StandardError, differing: Array) -> Floats:
    """Two-sided p-values, or NaN where there is no standard error.

    None is below that of a sign test on the `differing` units, since a few units can show only so much.
    """
    has_spread = error.value > 0
    statistic = np.abs(difference) / np.where(has_spread, error.value, 1.0)
    tail = np.where(has_spread, 2 * special.stdtr(error.freedom, -statistic), 0.0)
    sign_test = np.exp2(1.0 - differing)
    p_value = np.where(np.abs(difference) <= TIE, 1.0, np.clip(tail, sign_test, 1.0))
    return np.where(np.isnan(error.value), np.nan, p_value)


def differing_trials(error: StandardError, trials: Array | int) -> Floats:
    """The units of the sign test for matrices. With no spread between trials, it is the only test left."""
    return np.where(error.value > 0, np.inf, trials)


def holm(p_values: Floats) -> Floats:
    """The p-values adjusted so that the chance of any false finding is controlled."""
    order = np.argsort(p_values)
    adjusted = np.empty_like(p_values)
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1.0)


def benjamini_hochberg(p_values: Floats) -> Floats:
    """The p-values adjusted so that the expected share of false findings is controlled.

    SciPy has this too, but `scipy.stats` takes longer to import than a small site takes to build.
    """
    order = np.argsort(-p_values)
    ranks = np.arange(len(order), 0, -1)
    adjusted = np.empty_like(p_values)
    adjusted[order] = np.minimum.accumulate(p_values[order] * len(order) / ranks)
    return adjusted
