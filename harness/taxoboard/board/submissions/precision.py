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


def pack_scores(scores: Array) -> Array:
    """Probabilities or other scores in single precision, unless so many would tie that AUROC moves."""
    if scores.dtype.itemsize <= 4:
        return np.ascontiguousarray(scores)
    with np.errstate(over="ignore"):
        rounded = np.ascontiguousarray(scores, dtype=np.float32)
    new_ties = sum(map(_tied_pairs, rounded.T)) - sum(map(_tied_pairs, scores.T))
    is_harmless = new_ties <= 1e-5 * len(scores) ** 2
    return rounded if is_harmless else np.ascontiguousarray(scores)


def _tied_pairs(scores: Array) -> int:
    """How many pairs of some scores are equal."""
    _, repeats = np.unique(scores, return_counts=True)
    return int((repeats * (repeats - 1) // 2).sum())
