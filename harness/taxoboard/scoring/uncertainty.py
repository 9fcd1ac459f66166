"""How sure a score is, when trials or runs reuse items.

An outcome is (R,): 1 or 0 for accuracy, 1 − cost for similarity, a difference for a pair of methods.
"""

import math
from typing import Any, Literal, NamedTuple, Self

import numpy as np
from scipy import special

from taxoboard.core.arrays import TIE, Array, Floats, Ints, sum_by
from taxoboard.scoring.truth import Truth

CONFIDENCE = 0.95

IntervalMethod = Literal[
    "trials-and-items", "runs-and-items", "items", "nadeau-bengio", "wilson", "boards", "related-boards"
]


def item_residuals(
    truth: Truth, outcome: Array, weight: Floats | None = None, overall: Floats | None = None
) -> Floats:
    """√(m_c / (m_c − 1)) · g_i for each distinct item. Its sum of squares is the item term of the variance.

    It is linear in the outcome, so a pair's is the difference of its two methods'.
    To treat groups of categories as boards of their own, give each row's `weight` in its group, and for
    each category the `overall` mean of its group.
    """
    sizes = truth.distinct_counts
    sums = sum_by(truth.category, outcome, truth.categories)
    # A category's only item would be its own mean and seem certain.
    centres = np.where(
        sizes > 1,
        sums / np.maximum(truth.counts.sum(axis=0), 1),
        outcome.mean() if overall is None else overall,
    )
    shares = (-centres).take(truth.category)
    shares += outcome
    shares *= truth.weight if weight is None else weight
    factors: Floats = np.sqrt(sizes / np.maximum(sizes - 1, 1))
    return sum_by(truth.distinct, shares) * factors.take(truth.distinct_category)


def with_item_term(
    trial_variance: Floats, item_variance: Floats, trials: int | Ints
) -> tuple[Floats, Floats]:
    """The standard error from sem² and the item term, and Satterthwaite's degrees of freedom."""
    variance = trial_variance + item_variance
    moves = trial_variance > TIE**2
    ratio = variance / np.where(moves, trial_variance, 1.0)
    return _root(variance), np.where(moves, (trials - 1) * ratio**2, np.inf)


def run_noise(truth: Truth, outcome: Array) -> Floats:
    """(K,): the part of sem² over runs, in each category, that the item term has already."""
    runs, sizes = truth.trials, np.maximum(truth.counts[0], 1)
    table = outcome.reshape(runs, -1) - outcome.reshape(runs, -1).mean(axis=0)
    category = truth.category[: table.shape[1]]
    table -= (np.array([sum_by(category, row, len(sizes)) for row in table]) / sizes)[:, category]
    squares = sum_by(category, np.square(table).sum(axis=0), len(sizes))
    noise: Floats = squares / ((runs - 1) * np.maximum(sizes - 1, 1) * sizes * runs)
    return noise


class RunTerm(NamedTuple):
    """What a method's runs add to a variance. Each field may be an array, and one run adds nothing."""

    variance: Any = 0.0
    unsteadiness: Any = 0.0
    """sem⁴ / (R − 1), for Satterthwaite's degrees of freedom."""
    freedom: Any = np.inf

    @classmethod
    def of(cls, scores: Floats, noise: Any) -> Self:
        """`scores` has a row for each run."""
        spread, freedom = scores.var(axis=0, ddof=1) / len(scores), len(scores) - 1
        return cls(np.maximum(spread - noise, 0.0), spread**2 / freedom, freedom)


def with_run_terms(item_variance: Floats, a: RunTerm, b: RunTerm) -> tuple[Floats, Floats]:
    """The standard error from the item term and two methods' runs, and its degrees of freedom."""
    variance, unsteadiness = item_variance + a.variance + b.variance, a.unsteadiness + b.unsteadiness
    moves = unsteadiness > TIE**4
    freedom = np.maximum(variance**2 / np.where(moves, unsteadiness, 1.0), np.minimum(a.freedom, b.freedom))
    return _root(variance), np.where(moves, freedom, np.inf)


def nadeau_bengio(trial_variance: Floats, trials: int | Ints, test_to_train: float) -> tuple[Floats, Floats]:
    """The standard error from sem² alone, widened for overlapping trials, and its degrees of freedom."""
    return _root(trial_variance * (1 + trials * test_to_train)), np.full_like(trial_variance, trials - 1)


def half_width(error: Floats, freedom: Floats) -> Floats:
    width: Floats = error * special.stdtrit(freedom, (1 + CONFIDENCE) / 2)
    return width


def p_values(difference: Floats, error: Floats, freedom: Floats, differing: Array) -> Floats:
    """Two-sided, and never below that of a sign test on the `differing` units of evidence."""
    tail = 2 * special.stdtr(freedom, -np.abs(difference) / np.where(error > 0, error, 1.0))
    floor = np.exp2(1.0 - differing)
    return np.where(np.abs(difference) <= TIE, 1.0, np.clip(np.where(error > 0, tail, 0.0), floor, 1.0))


def wilson_interval(share: float, items: int) -> tuple[float, float]:
    share = min(max(share, 0.0), 1.0)
    spread = float(special.ndtri((1 + CONFIDENCE) / 2)) ** 2 / items
    centre = (share + spread / 2) / (1 + spread)
    half = math.sqrt(spread * share * (1 - share) + spread**2 / 4) / (1 + spread)
    return max(min(centre - half, share), 0.0), min(max(centre + half, share), 1.0)


def _root(variance: Floats) -> Floats:
    return np.where(variance > TIE**2, np.sqrt(np.abs(variance)), 0.0)
