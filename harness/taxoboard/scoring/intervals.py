"""A score's 95% interval. It is lopsided near the measure's bounds, and never claims certainty."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import special

from taxoboard.core.arrays import TIE, Floats
from taxoboard.scoring.design import Design
from taxoboard.scoring.variance import CONFIDENCE, StandardError

Interval = tuple[float, float]

NORMAL_REACH = float(special.ndtri((1 + CONFIDENCE) / 2))
MISPLACEMENT = 0.75
"""The part of its weight that a misplaced item takes from AUROC, since few land at the very bottom."""
HARD_GROUP = 0.25
"""The part of its weight that counts for a hard group, which a few dozen may happen not to include."""


@dataclass(frozen=True)
class Grain:
    """How coarse a score is: the shares of it that one item and one unit decide. Each may be an array."""

    item: Any = 0.0
    unit: Any = 0.0
    has_groups: bool = False
    least_spread: Any = 0.0
    """The least standard error of a score of a half, where a few items may happen to rank alike."""

    @classmethod
    def of(cls, design: Design, coarseness: float = 1.0) -> "Grain":
        """The grain of each branch's score, where one item can do `coarseness` times what its weight says."""
        item = design.largest_weight * coarseness
        least_spread: Any = 0.0
        if design.weighting.outcome == "place":
            least_spread = item
            item = item * MISPLACEMENT
        unit = design.unit_weight * coarseness
        if design.group is not None:
            item = np.maximum(item, unit * HARD_GROUP)
        return cls(np.minimum(item, 1.0), np.minimum(unit, 1.0), design.group is not None, least_spread)


def score_interval(score: Any, error: StandardError, grain: Grain, bounds: Interval) -> tuple[Floats, Floats]:
    """The lower and upper ends for each score. They are NaN where its standard error is."""
    lowest, highest = bounds
    span = highest - lowest
    if bounds == (0, np.inf):
        return _loss_interval(score, error.half_width, grain.unit)
    if np.isinf(span):
        return np.maximum(score - error.half_width, lowest), np.minimum(score + error.half_width, highest)

    share = np.clip((score - lowest) / span, 0.0, 1.0)
    least_error = grain.least_spread * 2 * np.sqrt(share * (1 - share))
    share_error = np.maximum(error.half_width / (NORMAL_REACH * span), least_error)
    low, high = _beta_interval(share, share_error, grain.item)
    if grain.has_groups:
        # A few groups may all happen to be easy, or all hard.
        of_perfect, _ = _beta_interval(1.0, 0.0, grain.unit)
        low = np.minimum(low, of_perfect)
        high = np.maximum(high, 1 - of_perfect)
    return lowest + span * low, lowest + span * high


def _beta_interval(share: Any, error: Any, weight: Any) -> tuple[Floats, Floats]:
    """The middle of a Beta distribution, after half a right and half a wrong item of that `weight` are added.

    They stand for the mistakes that a small category happened not to show.
    """
    mean = (share + weight / 2) / (1 + weight)
    variance = (np.square(error) + np.square(weight) * (share**2 + (1 - share) ** 2) / 2) / (1 + weight) ** 2
    size = mean * (1 - mean) / np.where(variance > 0, variance, np.inf) - 1
    tail = (1 - CONFIDENCE) / 2
    says_something = (size > 0) & (weight < 1)  # one item alone rules nothing out
    low = np.where(says_something, special.betaincinv(mean * size, (1 - mean) * size, tail), 0.0)
    high = np.where(says_something, special.betaincinv(mean * size, (1 - mean) * size, 1 - tail), 1.0)
    is_known = ~np.isnan(error + share)
    return np.where(is_known, np.minimum(low, share), np.nan), np.where(
        is_known, np.maximum(high, share), np.nan
    )


def _loss_interval(loss: Any, half_width: Floats, weight: Any) -> tuple[Floats, Floats]:
    """An interval that is even on a logarithmic scale, with room for a confident mistake not seen.

    That is a unit of this `weight`, one in n, whose truth is given a probability of one in n.
    """
    factor = np.exp(half_width / np.maximum(loss, TIE))
    return loss / factor, np.maximum(loss * factor, loss + special.entr(weight))


def lead_interval(low: float, high: float, span: float) -> Interval:
    """The interval of a difference, within what is possible on a measure whose scores `span` so much."""
    return max(low, -span), min(high, span)
