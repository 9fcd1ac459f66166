"""How evenly a method does across categories. Recalls are (K,), NaN where untested."""

import math

import numpy as np

from taxoboard.core.arrays import TIE, Floats, Ints

HISTOGRAM_BINS = 10


def worst_tenth_error(recalls: Floats) -> float:
    """The mean error on the tenth of the categories with the highest errors."""
    errors = np.sort(_errors(recalls))
    tenth = math.ceil(len(errors) / 10)
    return float(errors[-tenth:].mean())


def error_sd(recalls: Floats) -> float:
    """The standard deviation of the categories' errors."""
    return float(_errors(recalls).std())


def error_histogram(recalls: Floats) -> Ints:
    """The number of categories at each error rate: [0, 0.1), [0.1, 0.2) … [0.9, 1]."""
    bins = ((_errors(recalls) + TIE) * HISTOGRAM_BINS).astype(np.intp)
    return np.bincount(np.minimum(bins, HISTOGRAM_BINS - 1), minlength=HISTOGRAM_BINS)


def _errors(recalls: Floats) -> Floats:
    return 1 - recalls[~np.isnan(recalls)]
