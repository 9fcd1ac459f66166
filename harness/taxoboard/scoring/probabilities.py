"""Measures of probabilities, which are (R, K) in any precision, and are never copied whole."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from taxoboard.core.arrays import CALIBRATION_BINS, EDGE, Array, Bools, Floats, Ints, members_of, sum_by
from taxoboard.scoring.truth import Truth

LEAST_PROBABILITY = 1e-15
BLOCK_CELLS = 2**22
TILE_ROWS = 512
"""Transposed at a time, so as to stay within the processor's cache."""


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


def aurocs(scores: Array, truth: Truth) -> tuple[Floats, Floats] | None:
    """Each trial's AUROC, and DeLong's outcome of each row. None if a trial tests only one category."""
    if np.count_nonzero(truth.counts, axis=1).min() < 2:
        return None
    if (
        scores.shape[1] == 2
    ):  # one column says all, as in scikit-learn; the other could only round differently
        scores = np.column_stack([-scores[:, 1], scores[:, 1]])
    ends = np.cumsum(truth.counts.sum(axis=1))[:-1]
    trials = map(_auroc, np.split(scores, ends), np.split(truth.category, ends))
    areas, outcomes = zip(*trials, strict=True)
    return np.array(areas), np.concatenate(outcomes)


def _auroc(scores: Array, category: Ints) -> tuple[float, Floats]:
    """One trial's AUROC and outcomes. An item is a positive of its category, and a negative of others."""
    sizes = np.bincount(category, minlength=scores.shape[1])
    members = members_of(category, len(sizes))
    as_positive = np.zeros(len(category))
    as_negative = np.zeros(len(category))
    for target, column in enumerate(_columns(scores)):
        if sizes[target] == 0:
            continue
        positives = members[target][np.argsort(column[members[target]])]
        steps = column[positives]
        negative_count = len(category) - sizes[target]

        # Most negatives lie below every positive, and need no search.
        high = np.flatnonzero(column >= steps[0])
        high = high[category[high] != target]
        below, up_to = _places(steps, column[high])

        # A tie counts a half: once in `up_to`, and not in `below`.
        as_negative[high] -= (below + up_to) / (2 * sizes[target] * negative_count)
        stops = np.bincount(np.concatenate([below, up_to]), minlength=len(steps) + 1)
        passing = stops[::-1].cumsum()[::-1]
        as_positive[positives] = 1 - passing[1:] / (2 * negative_count)

    is_tested = sizes > 0
    areas = sum_by(category, as_positive, len(sizes))[is_tested] / sizes[is_tested]

    # With what a negative costs on average put back, the outcomes' mean over categories is the area.
    usual_cost = np.zeros(len(sizes))
    usual_cost[is_tested] = (1 - areas) / (len(category) - sizes[is_tested])
    as_negative += usual_cost.sum() - usual_cost[category]
    return float(areas.mean()), as_positive + sizes[category] * as_negative


def _places(steps: Array, values: Array) -> tuple[Ints, Ints]:
    """How many of the ascending steps lie below each value, and how many up to it."""
    below = np.searchsorted(steps, values)
    tied = np.flatnonzero(steps.take(below, mode="clip") == values)
    up_to = below.copy()
    up_to[tied] = np.searchsorted(steps, values[tied], "right")
    return below, up_to


def _columns(scores: Array) -> Iterator[Array]:
    """Each column as a contiguous array, copied a block at a time."""
    step = max(1, BLOCK_CELLS // len(scores))
    dtype = np.result_type(scores, np.float32)
    for start in range(0, scores.shape[1], step):
        block = scores[:, start : start + step]
        columns = np.empty(block.shape[::-1], dtype)
        for row in range(0, len(block), TILE_ROWS):
            columns[:, row : row + TILE_ROWS] = block[row : row + TILE_ROWS].T
        yield from columns


def _of_truth(probabilities: Array, truth: Truth) -> Floats:
    """The probability of each row's true category."""
    return np.asarray(probabilities[np.arange(len(probabilities)), truth.category], dtype=np.float64)


def _bins(confidence: Array) -> Ints:
    """The bin of each confidence. They are of equal width, and closed on the right."""
    places = np.ceil((confidence.astype(np.float64) - EDGE) * CALIBRATION_BINS).astype(np.intp)
    return np.clip(places - 1, 0, CALIBRATION_BINS - 1)
