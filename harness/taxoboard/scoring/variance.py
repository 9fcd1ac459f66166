"""The one way to a board's standard errors: of a score, a pair, a category or a branch.

Everything here takes arrays of any shape, so that all pairs or all categories are done at once.
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy import special

from taxoboard.core.arrays import TIE, Bools, Floats
from taxoboard.scoring.design import Design

CONFIDENCE = 0.95
FAR_OFF = 0.2
"""The share of a group that may be far off the truth. A few such groups hold most of a squared distance."""
TRAINING_LUCK = 2.0
"""Where mistakes differ in cost, it also matters which answers the training items happen to favour."""
LEAST_FREEDOM = 0.9
"""With fewer degrees of freedom, one unit decides nearly all, and nothing can be tested."""
LEAST_RANKING_FREEDOM = 4
"""That of an AUROC's item term. The interval allows for a tiny category by its weight already."""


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

    @classmethod
    def of_variance(cls, variance: Any, freedom: Any) -> Self:
        """A variance that was estimated with so many degrees of freedom."""
        return cls(variance, np.square(variance) / np.maximum(freedom, TIE), freedom)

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

    def widened(self, variance: Floats) -> "StandardError":
        """The same with more variance."""
        return StandardError(np.sqrt(np.square(self.value) + variance), self.freedom)

    def only_where(self, is_known: Any) -> "StandardError":
        """The same, but NaN elsewhere."""
        return StandardError(np.where(is_known, self.value, np.nan), self.freedom)

    @property
    def half_width(self) -> Floats:
        """Half the width of the 95% interval from Student's t."""
        # Below a tenth of a degree of freedom, t is beyond any bound already, and soon overflows.
        width: Floats = self.value * special.stdtrit(np.maximum(self.freedom, 0.1), (1 + CONFIDENCE) / 2)
        return width


def standard_error(items: Term, repeats: Term, design: Design) -> StandardError:
    """The standard error from the luck of the items and the spread of trials or runs.

    Where the item term is NaN, Nadeau and Bengio's correction widens the spread of trials to stand in for it.
    """
    total = _total(items, repeats, design)
    variance = total.variance
    freedom = total.total_freedom
    if design.trials > 1 and design.test_to_train is not None:
        stands_in = np.isnan(items.variance) & np.isfinite(repeats.freedom)
        trials = np.where(stands_in, repeats.freedom + 1, 1)
        variance = np.where(stands_in, repeats.variance * (1 + trials * design.test_to_train), variance)
        freedom = np.where(stands_in, repeats.freedom, freedom)
    return StandardError.of_variance(variance, freedom)


def _total(items: Term, repeats: Term, design: Design) -> Term:
    if design.folding == "pooled folds":
        # The folds' spread is lost, so the training items' luck is taken to equal the test items'.
        return Term.of_variance(2 * items.variance, items.freedom)
    if design.folding == "folds":
        # Repeats train on the same items again, so more of them must not shrink the trials' term.
        of_one_repeat = np.minimum(items.variance, design.tests_per_item * repeats.variance)
        if design.weighting.outcome == "distance":
            of_one_repeat = TRAINING_LUCK * of_one_repeat
        repeats = Term.of_variance(np.maximum(repeats.variance, of_one_repeat), repeats.freedom)
    return items + repeats


def score_error(
    residuals: Floats | None, repeats: Term, design: Design, *, is_bounded: bool = True
) -> StandardError:
    """(branches,): the standard error of a score, from its units' residuals. Confusion matrices have none."""
    if residuals is None:
        return standard_error(Term(np.full(design.branches, np.nan)), repeats, design)
    variance = design.item_variance(residuals)
    if design.group is not None:
        freedom = np.minimum(design.freedom, design.residual_freedom(residuals))
        is_known = freedom > (TIE if is_bounded else LEAST_FREEDOM)
        return standard_error(Term.of_variance(variance, freedom), repeats, design).only_where(is_known)
    if design.weighting.outcome == "place":
        freedom = np.maximum(design.freedom, LEAST_RANKING_FREEDOM)
        return standard_error(Term.of_variance(variance, freedom), repeats, design)
    if is_bounded:
        return standard_error(Term(variance), repeats, design)
    # A few large losses make up most of such a score.
    return standard_error(Term.of_variance(variance, design.residual_freedom(residuals)), repeats, design)


def pair_error(item_variance: Floats, repeats: Term, design: Design) -> StandardError:
    """The standard error of a difference. The item variance is NaN where either method sent matrices."""
    if design.truth is None or (design.group is None and design.weighting.outcome in ("answer", "distance")):
        return standard_error(Term(item_variance), repeats, design)
    error = standard_error(Term.of_variance(item_variance, design.freedom), repeats, design)
    return error.only_where(design.freedom >= LEAST_FREEDOM)


def unseen_variance(design: Design, span: float = 1.0) -> Floats:
    """(branches,): what a test adds for the disagreement that a few units happened not to show.

    An answer is right or wrong, which gives half an item's variance. An item's place in a ranking, its cost
    among several, or the share that is right in a group with one label, may be anything: that gives a uniform
    one's, a twelfth.
    """
    outcome = design.weighting.outcome
    if np.isinf(span) or outcome == "loss":
        return np.zeros(design.branches)  # a loss differs a little on every item, and hides nothing
    is_graded = outcome == "place" or (outcome == "distance" and design.positive is None)
    of_item = np.square(design.largest_weight) / (12 if is_graded else 2)
    of_group = np.square(design.largest_pure_group) / 12
    if outcome == "distance" and design.group is not None:
        of_group = np.maximum(of_group, np.square(FAR_OFF * design.unit_weight) / 12)
    return np.asarray(span**2 * np.maximum(of_item, of_group))
