"""Wilcoxon's signed-rank test, counted exactly.

SciPy's own gives a p that depends on its version where there are ties, and may take seconds to do so.
"""

from functools import lru_cache

import numpy as np

from taxoboard.core.arrays import TIE, Floats, Ints

FEWEST_BOARDS_TESTED = 6
"""With fewer, Wilcoxon's p cannot fall below 0.05."""


def signed_rank_p(leads: Floats) -> float | None:
    """The two-sided p of one method's leads on some boards, or None where the boards are too few.

    Zeros are dropped. The p is the share of all ways to sign the other leads that are at least as one-sided.
    """
    if len(leads) < FEWEST_BOARDS_TESTED:
        return None
    nonzero = leads[np.abs(leads) > TIE]
    by_size = nonzero[np.argsort(np.abs(nonzero))]
    ranks = _doubled_ranks(np.abs(by_size))
    lesser_sum = min(ranks[by_size > 0].sum(), ranks[by_size < 0].sum())
    one_sided_p = _lower_tail(tuple(ranks.tolist()))[lesser_sum]
    return min(1.0, 2 * float(one_sided_p))


def _doubled_ranks(sizes: Floats) -> Ints:
    """Twice the rank of each of the rising sizes. Ties share their mean rank, whose double is whole."""
    # A tie is told by the gap between neighbours, since rounding could part two sizes that are equal.
    levels = np.cumsum(np.diff(sizes, prepend=-np.inf) > TIE)
    first_ranks = np.searchsorted(levels, levels, side="left") + 1
    last_ranks = np.searchsorted(levels, levels, side="right")
    return first_ranks + last_ranks


@lru_cache(maxsize=64)  # most pairs of a suite have the same ranks
def _lower_tail(ranks: tuple[int, ...]) -> Floats:
    """The chance that a toss of a coin for each rank picks a sum of at most 0, 1, 2 … half their total."""
    chances = np.zeros(sum(ranks) // 2 + 1)
    chances[0] = 1
    for rank in ranks:
        chances[rank:] = chances[rank:] + chances[:-rank]
        chances /= 2  # counts would overflow
    return np.cumsum(chances)
