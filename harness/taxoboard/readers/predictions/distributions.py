"""Tells probabilities from other scores, and turns logits into log-odds."""

import numpy as np

from taxoboard.core.arrays import Array, Bools
from taxoboard.readers.formats.table import SAMPLE_ROWS

OVERSHOOT = 1e-3
"""How far outside 0 to 1 a probability may lie, through rounding or a constant that guards a logarithm."""

_MOST_DECIMALS = 7


def rounding_slack(scores: Array) -> float:
    """How far from 1 a row of probabilities may sum, given the decimals that they were written with."""
    sample = np.nan_to_num(np.asarray(scores[:SAMPLE_ROWS], dtype=np.float64).clip(0, 1))
    error_per_score = 10.0 ** -_decimals(sample) / 2
    return float(np.clip(scores.shape[1] * error_per_score, 0.01, 0.1)) + 1e-9


def _decimals(values: Array) -> int:
    """The fewest decimals that write all the values."""
    for decimals in range(_MOST_DECIMALS):
        if np.allclose(values, values.round(decimals), rtol=1e-7, atol=0):
            return decimals
    return _MOST_DECIMALS


def are_probabilities(values: Array) -> Bools:
    """Whether each value lies within 0 to 1, or all but."""
    return np.asarray((values >= -OVERSHOOT) & (values <= 1 + OVERSHOOT))


def are_distributions(block: Array, slack: float) -> Bools:
    """Whether each row lies within 0 to 1, and sums to 1 within the slack."""
    is_within = are_probabilities(block.min(axis=1)) & are_probabilities(block.max(axis=1))
    with np.errstate(invalid="ignore", over="ignore"):
        sums_to_one = np.abs(block.sum(axis=1) - 1) <= slack
    return np.asarray(is_within & sums_to_one)


def log_odds_of(logits: Array) -> Array:
    """The log-odds of each probability that a softmax would give, exact even where that rounds to 1."""
    limit = np.finfo(logits.dtype).max / 8  # so that any two can be subtracted, twice
    finite = logits.clip(-limit, limit)
    leads = finite - finite.max(axis=1, keepdims=True)
    powers = np.exp(leads)
    with np.errstate(divide="ignore"):
        log_odds: Array = leads - np.log(powers.sum(axis=1, keepdims=True) - powers)

    # That subtraction loses all that stands against the best, so it is summed by itself.
    best = (np.arange(len(leads)), leads.argmax(axis=1))
    leads[best] = -np.inf
    second = leads.max(axis=1, keepdims=True)
    log_odds[best] = -second[:, 0] - np.log(np.exp(leads - second).sum(axis=1))
    return log_odds


def margins_of(scores: Array) -> Array:
    """(rows, K): what ranks the rows for each category, from scores that are no probabilities.

    Of two categories it is each one's lead, since the two may rise and fall together, as logits do.
    """
    if scores.shape[1] != 2:
        return scores
    first, second = scores.T.astype(np.float64)
    lead = np.subtract(
        second, first, out=np.zeros(len(scores)), where=first != second
    )  # both may be infinite
    return np.column_stack([-lead, lead])
