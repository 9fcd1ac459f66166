"""Ranks of scores, where those that differ only by rounding are equal."""

from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl

from taxoboard.core.arrays import TIE


def ranks_of(scores: Mapping[str, float]) -> dict[str, int]:
    """Each name's rank, in order of rank. The highest is first, and equals share a rank: 1, 1, 3."""
    ranks = _levels(list(scores.values())).rank("min")
    return dict(sorted(zip(scores, ranks, strict=True), key=lambda pair: pair[1]))


def shared_ranks(scores: Sequence[float]) -> list[float]:
    """Each score's rank. The highest is first, and equals share the mean of their ranks: 1.5, 1.5, 3."""
    return _levels(scores).rank("average").to_list()


def _levels(scores: Sequence[float]) -> pl.Series:
    """Whole numbers that rise as the scores fall. Mere rounding could part two scores that are equal."""
    falling = -np.array(scores, dtype=float)
    order = np.argsort(falling)
    levels = np.empty(len(scores), dtype=np.int64)
    levels[order] = np.cumsum(np.diff(falling[order], prepend=-np.inf) > TIE)
    return pl.Series(levels)
