"""Stores probabilities in as few bytes as keep every measure within 1e-4."""

import numpy as np

from taxoboard.core.arrays import EDGE, Array

STEPS = 2**16 - 1
"""A multiple of the number of calibration bins, so that each bin's edge is a step."""


def pack_confidence(confidence: Array) -> Array:
    """(2, ranks, rows): the high bytes, then the low, which compress better apart.

    Rounding up keeps each probability in its bin, since those are closed on the right.
    """
    steps = np.ceil((confidence.T.astype(np.float64) - EDGE) * STEPS).clip(0, STEPS).astype(np.uint16)
    return np.ascontiguousarray([steps >> 8, steps & 255], dtype=np.uint8)


def unpack_confidence(planes: Array) -> Array:
    return np.asarray((planes[0] * np.float32(256) + planes[1]).T / np.float32(STEPS))


def pack_probabilities(probabilities: Array) -> Array:
    """In single precision, unless that would tie enough of them to move AUROC, as with naive Bayes."""
    if probabilities.dtype.itemsize <= 4:
        return np.ascontiguousarray(probabilities)
    rows = len(probabilities)
    columns = (np.sort(column) for column in probabilities.T)
    new_ties = sum(_tied_pairs(column.astype(np.float32)) - _tied_pairs(column) for column in columns)
    return np.ascontiguousarray(probabilities, dtype=np.float32 if new_ties <= 1e-5 * rows**2 else np.float64)


def _tied_pairs(ordered: Array) -> int:
    lengths = np.diff(np.flatnonzero(np.diff(ordered, prepend=-1, append=2)))
    return int((lengths * (lengths - 1) // 2).sum())
