"""Finds texts among others by their 64-bit hashes, which is three times quicker than a join."""

import numpy as np
import polars as pl

from taxoboard.core.arrays import Ints

UNKNOWN = -1


def positions_in(known: pl.Series, given: pl.Series) -> Ints:
    """Where each given text stands among distinct ones, or UNKNOWN."""
    return _positions(known.hash(), given.hash())


def factorize(texts: pl.Series) -> tuple[pl.Series, Ints]:
    """The distinct texts in the order of their first mention, and where each text stands among those."""
    hashes = texts.hash()
    firsts = hashes.arg_unique().sort()
    return texts.gather(firsts), _positions(hashes.gather(firsts), hashes)


def _positions(known: pl.Series, given: pl.Series) -> Ints:
    if known.is_empty():
        return np.full(len(given), UNKNOWN)
    own, wanted = (each.to_numpy().view(np.int64) for each in (known, given))
    mask = 2 ** min(len(own).bit_length() + 4, 22) - 1
    table = np.zeros(mask + 1, dtype=np.int32)
    table[own & mask] = np.arange(len(own))
    positions: Ints = table.take(wanted & mask).astype(np.intp)
    # The few that share a place in the table are searched for.
    if len(rest := np.flatnonzero(own.take(positions) != wanted)):
        order = np.argsort(own)
        nearest = order.take(np.searchsorted(own[order], wanted[rest]), mode="clip")
        positions[rest] = np.where(own[nearest] == wanted[rest], nearest, UNKNOWN)
    return positions
