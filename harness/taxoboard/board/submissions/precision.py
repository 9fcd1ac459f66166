"""Stores probabilities in as few bytes as keep every measure within 1e-4."""

import numpy as np

from taxoboard.core.arrays import EDGE, Array

STEPS = 2**16 - 1
"""A multiple of the number of calibration bins, so that each bin's edge is a step."""


def pack_confidence(confidence: Array) -> Array:
    """The probabilities as bytes, 2 × ranks × rows: the high, then the low, which compress better apart.

    Rounding up keeps each probability in its bin, since those are closed on the right.
    """
    steps = np.ceil((confidence.T.astype(np.float64) - EDGE) * STEPS).clip(0, STEPS).astype(np.uint16)
    return np.ascontiguousarray([steps >> 8, steps & 255], dtype=np.uint8)


def unpack_confidence(packed: Array) -> Array:
    """The probabilities, rows × ranks, that `pack_confidence` packed."""
    high, low = packed
    steps = high * np.float32(256) + low
    return np.asarray(steps.T / np.float32(STEPS))


def pack_probabilities(probabilities: Array) -> Array:
    """The probabilities in single precision, unless so many would tie that AUROC moves, as in naive Bayes."""
    if probabilities.dtype.itemsize <= 4:
        return np.ascontiguousarray(probabilities)
    new_ties = 0
    for column in probabilities.T:
        ordered = np.sort(column)
        new_ties += _tied_pairs(ordered.astype(np.float32)) - _tied_pairs(ordered)
    is_harmless = new_ties <= 1e-5 * len(probabilities) ** 2
    return np.ascontiguousarray(probabilities, dtype=np.float32 if is_harmless else np.float64)


def _tied_pairs(ordered: Array) -> int:
    """How many pairs of some sorted probabilities are equal."""
    run_edges = np.flatnonzero(np.diff(ordered, prepend=-1, append=2))
    run_lengths = np.diff(run_edges)
    return int((run_lengths * (run_lengths - 1) // 2).sum())
