"""Array types. A category is its position in the board's order; an item, its row in the item list."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.float64]
Bools = NDArray[np.bool_]

NONE = -1
"""The answer "none of the categories"."""

TIE = 1e-12
"""Scores closer than this are equal."""

TOP = 5
"""How many ranked answers are kept."""

CALIBRATION_BINS = 15

EDGE = 1e-6
"""A probability this far past the edge of a bin is on it: 0.2 in single precision is a little more."""

VOTE_THRESHOLD = 0.5
"""A one-vs-rest classifier claims an item above this score."""


def code_type(categories: int) -> np.dtype[Any]:
    """The smallest type that holds every position and NONE."""
    return np.min_scalar_type(-categories)


def recoded(categories: Ints, new_codes: Ints) -> Ints:
    """Each category's new code, in a type no wider than is needed. NONE stays NONE."""
    dtype = np.result_type(categories.dtype, code_type(len(new_codes)))
    return np.append(new_codes, [NONE]).astype(dtype)[categories]  # NONE, as an index, finds the last


def sum_by(groups: Ints, values: Array, size: int = 0) -> Floats:
    """The sum of the values of each group, for at least `size` groups."""
    return np.bincount(groups, values, size).astype(np.float64, copy=False)


def distinct_numbers(numbers: Array) -> tuple[Array, Ints]:
    """The distinct numbers in order, and where each number stands among those, in the array's shape."""
    is_countable = (
        numbers.dtype.kind in "iu" and numbers.size and numbers.min() >= 0 and numbers.max() < numbers.size
    )
    if not is_countable:
        distinct, places = np.unique(numbers, return_inverse=True)
        return distinct, places.reshape(numbers.shape)
    # Labels are mostly a few small numbers, which are far quicker to count than to sort.
    whole = numbers.astype(np.intp, copy=False)
    is_present = np.bincount(whole.ravel()) > 0
    return np.flatnonzero(is_present), (np.cumsum(is_present) - 1).take(whole)


def is_ascending(numbers: Ints) -> bool:
    """Whether each number is greater than the one before."""
    return bool((numbers[1:] > numbers[:-1]).all())


def split_by(groups: Ints, values: Array, size: int) -> list[Array]:
    """Values that stand in the order of their groups, cut into a piece for each of `size` groups."""
    return np.split(values, np.bincount(groups, minlength=size).cumsum()[:-1])


def members_of(groups: Ints, size: int) -> list[Ints]:
    """The places of each group's members, in order."""
    return split_by(groups, np.argsort(groups, kind="stable"), size)


def sigmoid(log_odds: Array) -> Array:
    """The probabilities with these log-odds."""
    with np.errstate(over="ignore"):
        return np.asarray(1 / (1 + np.exp(-log_odds)))
