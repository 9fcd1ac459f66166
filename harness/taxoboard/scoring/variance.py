"""The one way to a standard error: of a score, a pair, a category or a branch.

Everything here takes arrays of any shape, so that all pairs or all categories are done at once.
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy import special

from taxoboard.core.arrays import TIE, Bools, Floats
from taxoboard.scoring.design import Design

CONFIDENCE = 0.95


@dataclass(frozen=True, eq=False)
class Term:
    """One part of a variance. Each field is a number or an array, and the default adds nothing."""

    variance: Any = 0.0
    satterthwaite: Any = 0.0
    """Its part of the divisor in Satterthwaite's rule: a squared variance over its degrees of freedom."""
    freedom: Any = np.inf
    """The fewest degrees of freedom of what it rests on."""

    @classmethod
    def of_repeats(cls, scores: Floats, *, counted: Bools | None = None, noise: Any = 0.0) -> Self:
        """The squared standard error of the mean of trials or runs, which lie along the first axis.

        `counted` marks the scores that exist. `noise` is the part of it that another term holds already.
        """
        if counted is None:
            counted = np.ones(scores.shape, dtype=bool)
        repeats = counted.sum(axis=0)
        mean = np.sum(scores, axis=0, where=counted) / np.maximum(repeats, 1)
        squares = np.sum(np.square(scores - mean), axis=0, where=counted)
        variance = squares / np.maximum(repeats * (repeats - 1), 1)
        freedom = np.where(repeats > 1, repeats - 1, np.inf)
        return cls(np.maximum(variance - noise, 0.0), variance**2 / freedom, freedom)

    def __add__(self, other: "Term") -> "Term":
        return Term(
            self.variance + other.variance,
            self.satterthwaite + other.satterthwaite,
            np.minimum(self.freedom, other.freedom),
        )

    @property
    def total_freedom(self) -> Floats:
        """The degrees of freedom of its variance, by Satterthwaite's rule."""
        is_estimated = self.satterthwaite > TIE**4
        freedom = self.variance**2 / np.where(is_estimated, self.satterthwaite, 1.0)
        return np.where(is_estimated, np.maximum(freedom, self.freedom), np.inf)


NO_ANSWERS = Term(np.nan)
"""The item term of confusion matrices, which have no answers by item."""


@dataclass(frozen=True, eq=False)
class StandardError:
    """A standard error with its degrees of freedom. Its `value` is NaN where the data give none."""

    value: Floats
    freedom: Floats

    @classmethod
    def of_variance(cls, variance: Floats, freedom: Floats) -> Self:
        """The root of a variance. One that is only a rounding error gives exactly 0."""
        value = np.where(variance <= TIE**2, 0.0, np.sqrt(np.abs(variance)))
        return cls(value, np.broadcast_to(freedom, value.shape))

    @property
    def half_width(self) -> Floats:
        """Half the width of the 95% interval from Student's t."""
        width: Floats = self.value * special.stdtrit(self.freedom, (1 + CONFIDENCE) / 2)
        return width


def standard_error(items: Term, repeats: Term, design: Design) -> StandardError:
    """The standard error from the luck of the items and the spread of trials or runs.

    Where the item term is NaN, Nadeau and Bengio's correction widens the spread of trials to stand in for it.
    """
    total = items + repeats
    variance = total.variance
    freedom = total.total_freedom
    if design.trials > 1 and design.test_to_train is not None:
        stands_in = np.isnan(items.variance) & np.isfinite(repeats.freedom)
        trials = np.where(stands_in, repeats.freedom + 1, 1)
        variance = np.where(stands_in, repeats.variance * (1 + trials * design.test_to_train), variance)
        freedom = np.where(stands_in, repeats.freedom, freedom)
    return StandardError.of_variance(variance, freedom)
