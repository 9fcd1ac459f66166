"""Histograms over ever finer grids of cells."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

# The weights of levels, from the whole image down. A match counts for more, the finer the cell in
# which it is first made.
THREE_LEVELS = (1 / 4, 1 / 4, 1 / 2)
FOUR_LEVELS = (1 / 8, 1 / 8, 1 / 4, 1 / 2)


def pyramid_histogram(
    codes: NDArray[np.integer],
    n_codes: int,
    level_weights: Sequence[float],
    votes: NDArray[np.floating] | None = None,
) -> NDArray[np.float32]:
    """Return the histograms of a rows × columns map of `codes` in 1, 4, 16, ... cells, end to end.

    Each place of the map casts its `votes`, or 1. Level l sums to `level_weights[l]`, whatever the
    size of the map, or to 0 if no vote was cast.
    """
    finest_side = 2 ** (len(level_weights) - 1)
    n_rows, n_columns = codes.shape
    cells = np.add.outer(_bands(n_rows, finest_side) * finest_side, _bands(n_columns, finest_side))
    bins = cells * n_codes + codes
    weights = None if votes is None else votes.ravel()
    counts = np.bincount(bins.ravel(), weights, minlength=finest_side**2 * n_codes)
    shares = counts / (counts.sum() or 1)

    levels = []
    for level, level_weight in enumerate(level_weights):
        side = 2**level
        # Each cell of this level is a square block of the finest cells.
        block = finest_side // side
        merged = shares.reshape(side, block, side, block, n_codes).sum(axis=(1, 3))
        levels.append(level_weight * merged.ravel())
    return np.concatenate(levels, dtype=np.float32)


def _bands(length: int, n_bands: int) -> NDArray[np.int64]:
    """Return, for each place along a side, the one of `n_bands` equal bands in which its centre lies."""
    return (2 * np.arange(length) + 1) * n_bands // (2 * length)
