"""Seeded ways to divide a training list while keeping its categories balanced."""

import numpy as np

from taxoboard.core.arrays import Ints


def shuffled_ranks(labels: Ints, seed: int) -> Ints:
    """Number the items of each category from 0, in a random order."""
    random = np.random.default_rng(seed)
    ranks = np.empty(len(labels), np.intp)
    for category in np.unique(labels):
        members = np.flatnonzero(labels == category)
        ranks[members] = random.permutation(len(members))
    return ranks
