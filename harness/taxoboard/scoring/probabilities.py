"""Measures of probabilities, which are (R, K) in any precision, and are never copied whole."""

from dataclasses import dataclass

import numpy as np

from taxoboard.core.arrays import CALIBRATION_BINS, EDGE, Array, Bools, Floats, Ints, sum_by
from taxoboard.scoring.truth import Truth

LEAST_PROBABILITY = 1e-15


@dataclass(frozen=True)
class ReliabilityBin:
    """Answers of about one `confidence`: its mean, their `accuracy`, and their `share` of all answers."""

    confidence: float
    accuracy: float
    share: float


def log_losses(probabilities: Array, truth: Truth) -> Floats:
    """Each row's log loss."""
    losses = -np.log(np.maximum(_of_truth(probabilities, truth), LEAST_PROBABILITY))
    return np.abs(losses)  # a certain answer would give −0


def squared_errors(probabilities: Array, truth: Truth) -> Floats:
    """Each row's Brier score."""
    squares = np.einsum("ij,ij->i", probabilities, probabilities, dtype=np.float64)
    return np.asarray(np.maximum(squares - 2 * _of_truth(probabilities, truth) + 1, 0.0))


def calibration_errors(confidence: Array, right: Bools, truth: Truth) -> Floats:
    """(J,): each trial's expected calibration error."""
    bins = truth.trial * CALIBRATION_BINS + _bins(confidence)
    gaps = sum_by(bins, right - confidence.astype(np.float64), truth.trials * CALIBRATION_BINS)
    errors: Floats = np.abs(gaps).reshape(truth.trials, -1).sum(axis=1) / truth.counts.sum(axis=1)
    return errors


def reliability(confidence: Array, right: Bools) -> tuple[ReliabilityBin, ...]:
    """The bins that are not empty, over all trials together."""
    bins = _bins(confidence)
    sizes = np.bincount(bins)
    filled = np.flatnonzero(sizes)
    confidences = sum_by(bins, confidence)[filled] / sizes[filled]
    accuracies = sum_by(bins, right)[filled] / sizes[filled]
    shares = sizes[filled] / len(bins)
    return tuple(map(ReliabilityBin, confidences.tolist(), accuracies.tolist(), shares.tolist()))


def _of_truth(probabilities: Array, truth: Truth) -> Floats:
    """The probability of each row's true category."""
    return np.asarray(probabilities[np.arange(len(probabilities)), truth.category], dtype=np.float64)


def _bins(confidence: Array) -> Ints:
    """The bin of each confidence. They are of equal width, and closed on the right."""
    places = np.ceil((confidence.astype(np.float64) - EDGE) * CALIBRATION_BINS).astype(np.intp)
    return np.clip(places - 1, 0, CALIBRATION_BINS - 1)
