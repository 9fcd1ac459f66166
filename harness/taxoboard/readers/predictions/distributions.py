"""Tells probabilities from other scores, and makes them from logits or from one column."""

import numpy as np

from taxoboard.core.arrays import EDGE, Array, Bools
from taxoboard.errors import TaxoboardError
from taxoboard.readers.formats.table import SAMPLE_ROWS
from taxoboard.readers.matching.target import Context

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


def are_distributions(block: Array, slack: float) -> Bools:
    """Whether each row lies within 0 to 1, and sums to 1 within the slack."""
    is_within = (block.min(axis=1) >= 0) & (block.max(axis=1) <= 1 + EDGE)
    with np.errstate(invalid="ignore", over="ignore"):
        sums_to_one = np.abs(block.sum(axis=1) - 1) <= slack
    return np.asarray(is_within & sums_to_one)


def softmax(logits: Array) -> Array:
    """The probabilities of each row of logits. Unlike SciPy's, it takes infinities."""
    limit = np.finfo(logits.dtype).max / 4  # so that any two can be subtracted
    finite = logits.clip(-limit, limit)
    powers = np.exp(finite - finite.max(axis=1, keepdims=True))
    probabilities: Array = powers / powers.sum(axis=1, keepdims=True)
    return probabilities


def sigmoid(logits: Array) -> Array:
    """The probability of each logit alone, in a form that cannot overflow."""
    probabilities: Array = (1 + np.tanh(logits / 2)) / 2
    return probabilities


def with_complement(column: Array, context: Context) -> Array:
    """The scores of two categories, from one column with the second's probability or logit."""
    category_count = len(context.target.categories)
    if category_count != 2:
        raise TaxoboardError(
            f"it has one number for each item, like a probability, but there are {category_count:,} "
            "categories. Save the predicted label too; timm's inference.py does so with --include-index."
        )
    if context.options.logits:
        return np.column_stack([np.zeros(len(column)), column])
    outside = column[(column < 0) | (column > 1)]
    if len(outside):
        raise TaxoboardError(
            f"its one column holds {outside[0]:g}, which is neither a label nor a probability. "
            "If they are logits, add --logits."
        )
    return np.column_stack([1 - column.astype(np.float64), column])
