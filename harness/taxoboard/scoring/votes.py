"""The methods' answers as votes on each item: how many are right, and what the others say."""

from collections.abc import Iterable
from functools import reduce
from operator import add
from typing import TypeAlias

import numpy as np
from scipy.sparse import csr_array

from taxoboard.core.arrays import NONE, Array, Floats, Ints
from taxoboard.scoring.truth import Truth

Shares: TypeAlias = csr_array
"""(items, K + 1), with a last column for the answer "none"."""

# Sums of the same shares in another order must tie.
_PLACES = 12


def answer_shares(truth: Truth, answers: Ints, weights: Array | float = 1.0) -> Shares:
    """Each item's mean over its rows of (rows, ranks) `answers`, which count with their `weights`."""
    item = np.broadcast_to(truth.distinct[:, None], answers.shape)
    share = weights / np.bincount(truth.distinct)[item]
    columns = np.where(answers == NONE, truth.categories, answers.astype(np.intp))
    shape = (len(truth.distinct_category), truth.categories + 1)
    return csr_array((share.ravel(), (item.ravel(), columns.ravel())), shape)


def mean_shares(methods: Iterable[Shares], number: int) -> Shares:
    """The mean over a `number` of methods, taken one at a time to spare memory."""
    mean = reduce(add, methods) / number
    mean.data = mean.data.round(_PLACES)
    return mean


def shares_at(shares: Shares, categories: Ints) -> Floats:
    """Each item's share of one category; 0 for NONE."""
    return np.where(categories == NONE, 0.0, shares[np.arange(len(categories)), categories])


def commonest(shares: Shares) -> Ints:
    """Each item's commonest answer. Ties go to the first category."""
    item, answer = shares.nonzero()
    first = _best(shares.shape[0], item, answer, shares[item, answer].round(_PLACES))
    return np.where(first == shares.shape[1] - 1, NONE, first)


def rivals(votes: Shares, beliefs: Shares, labels: Ints) -> Ints:
    """Each item's commonest answer among the other categories, or NONE. Ties go to the likelier."""
    item, answer = votes.nonzero()
    is_rival = (answer != labels[item]) & (answer < votes.shape[1] - 1)
    if not is_rival.any():
        return np.full(len(labels), NONE)
    item = item[is_rival]
    answer = answer[is_rival]
    return _best(len(labels), item, answer, votes[item, answer], beliefs[item, answer])


def suspicions(beliefs: Shares, labels: Ints, rival: Ints) -> Floats:
    """How much more the methods believe in each item's rival than in its label."""
    return (shares_at(beliefs, rival) - shares_at(beliefs, labels)).round(_PLACES)


def _best(items: int, item: Ints, answer: Ints, *merits: Floats) -> Ints:
    """Each item's answer of the highest merit, or NONE. A later merit settles ties, and then their order."""
    order = np.lexsort((answer, *(-merit for merit in reversed(merits)), item))
    firsts = order[np.diff(item[order], prepend=-1) > 0]
    best = np.full(items, NONE)
    best[item[firsts]] = answer[firsts]
    return best
