"""Paired tests between all methods of an experiment."""

import math
from collections.abc import Sequence
from dataclasses import astuple, dataclass
from functools import cached_property

import numpy as np

from taxoboard.core.arrays import Array, Floats, Ints, sum_by
from taxoboard.scoring.design import Design
from taxoboard.scoring.estimate import Measurement
from taxoboard.scoring.significance import SIGNIFICANCE, differing_trials, holm, p_values
from taxoboard.scoring.variance import StandardError, Term, pair_error, unseen_variance

PLENTY = 1100
"""A sign test on so many units has a p of 0 in floating point, so more need not be counted."""
UNITS_AT_ONCE = 2048


@dataclass(frozen=True, eq=False)
class PairTests:
    """(M, M) arrays for the row's method minus the column's. They are NaN where a pair has no test."""

    difference: Floats
    error: StandardError
    unseen: Floats
    """The variance that intervals and tests add to that of the standard error."""
    differing: Floats
    """The units on which a pair differs, counted at least up to PLENTY."""
    shift: Floats
    """How the difference would move if a score that folds have put below chance were at chance."""

    @cached_property
    def ends(self) -> tuple[Floats, Floats]:
        """The interval of the difference. It holds all that it would after the shift, too."""
        half_width = self.error.widened(self.unseen).half_width
        return (
            self.difference - half_width + np.minimum(self.shift, 0.0),
            self.difference + half_width + np.maximum(self.shift, 0.0),
        )

    @cached_property
    def p_value(self) -> Floats:
        # Only as much of a lead is evidence as would outlast the shift.
        size = np.abs(self.difference)
        lead = np.clip(size + np.sign(self.difference) * self.shift, 0.0, size)
        return p_values(lead, self.error.widened(self.unseen), self.differing)

    @cached_property
    def p_holm(self) -> Floats:
        """The p-values after Holm's correction over all the tested pairs."""
        tested = np.triu(~np.isnan(self.p_value), k=1)
        corrected = self.p_value.copy()
        corrected[tested] = holm(self.p_value[tested])
        corrected.T[tested] = corrected[tested]
        return corrected

    def between(self, places: Ints) -> "PairTests":
        """The tests between the methods at some places alone."""
        block = np.ix_(places, places)
        error = StandardError(self.error.value[block], self.error.freedom[block])
        return PairTests(
            self.difference[block], error, self.unseen[block], self.differing[block], self.shift[block]
        )

    def is_tested(self, a: int, b: int) -> bool:
        return not math.isnan(self.p_value.item(a, b))

    def rank_range(self, method: int) -> tuple[int, int]:
        """The best and worst rank that no real lead rules out. The methods must be in order of rank."""
        told_apart = np.flatnonzero(self.p_holm[method] <= SIGNIFICANCE)
        better = int((told_apart < method).sum())
        worse = int((told_apart > method).sum())
        return 1 + better, len(self.difference) - worse


def compare_all(methods: Sequence[Measurement], design: Design, span: float = 1.0) -> PairTests:
    """Test each pair item by item where both sent answers, else trial by trial, else not at all.

    `span` is the distance between the measure's bounds.
    """
    scores = np.array([method.value for method in methods])
    answering = [place for place, method in enumerate(methods) if method.outcomes is not None]
    both_answer = np.ix_(answering, answering)
    differing_units = _differing_units([methods[place] for place in answering], design)

    item_variance, runs = _item_and_run_terms(methods, design)
    # Methods that agree on every unit differ only by rounding.
    item_variance[both_answer] *= differing_units > 0
    error = pair_error(item_variance, _trial_terms(methods) + runs, design)

    differing = differing_trials(error, design.trials)
    differing[both_answer] = differing_units
    coarseness = np.array([method.coarseness for method in methods])
    if design.weighting.outcome == "place":  # an item that lands far off does so for both methods
        coarseness = np.ones(len(methods))
    unseen = unseen_variance(design, span) * np.square(np.maximum.outer(coarseness, coarseness))
    biases = np.array([_bias_of(method, design) for method in methods])
    unseen = unseen + np.square(np.subtract.outer(biases, biases))
    shifts = np.array([method.shift_to_chance(design, span) for method in methods])
    shift = np.subtract.outer(shifts, shifts)
    return PairTests(np.subtract.outer(scores, scores), error, unseen, differing, shift)


def _bias_of(method: Measurement, design: Design) -> float:
    """How far few items raise a score. A short ranking flatters a weak method most, and so shrinks a lead."""
    is_of_small_folds = design.folding == "folds" and design.weighting.outcome == "place"
    if is_of_small_folds and method.pooled is not None:
        return method.bias + method.value - method.pooled
    return method.bias


def _trial_terms(methods: Sequence[Measurement]) -> Term:
    """(M, M): the spread of each pair's difference over the trials, where both have a score for each."""
    has_trials = np.array([method.trial_scores is not None for method in methods], dtype=bool)
    if not has_trials.any():
        return Term()
    trials = max(len(method.scores) for method in methods)
    table = np.array([np.broadcast_to(method.scores, trials) for method in methods]).T
    differences = table[:, :, None] - table[:, None, :]
    counted = np.broadcast_to(np.outer(has_trials, has_trials), differences.shape)
    return Term.of_repeats(differences, counted=counted)


def _item_and_run_terms(methods: Sequence[Measurement], design: Design) -> tuple[Floats, Term]:
    """(M, M): each pair's item variance, NaN unless both sent answers; and what their runs add."""
    residuals = np.empty((len(methods), design.residual_count))
    runs = np.tile(astuple(Term()), (len(methods), 1))
    for place, method in enumerate(methods):
        if method.outcomes is None:
            residuals[place] = np.nan
        else:
            residuals[place], run_term = method.luck(design)
            runs[place] = astuple(run_term)

    # |a − b|² = |a|² + |b|² − 2 a·b, which gives all pairs from one product.
    products = residuals @ residuals.T
    squares = np.diag(products)
    item_variance = np.maximum(squares[:, None] + squares[None, :] - 2 * products, 0.0)
    return item_variance, Term(*runs.T[:, :, None]) + Term(*runs.T[:, None, :])


def _differing_units(methods: Sequence[Measurement], design: Design) -> Ints:
    """(M, M): on how many units two methods differ, in any trial or on average over their runs."""
    counts = np.zeros((len(methods), len(methods)), dtype=np.intp)
    if not methods:
        return counts
    signatures = _signatures(methods, design)
    for start in range(0, signatures.shape[1], UNITS_AT_ONCE):
        block = signatures[:, start : start + UNITS_AT_ONCE]
        is_close = np.tril(counts < PLENTY, k=-1)
        if not is_close.any():
            break
        for place in np.flatnonzero(is_close.any(axis=1)):
            close = np.flatnonzero(is_close[place])
            counts[place, close] += np.count_nonzero(block[close] != block[place], axis=1)
    return counts + counts.T


def _signatures(methods: Sequence[Measurement], design: Design) -> Array:
    """(M, units): a number that differs between two methods wherever they do."""
    if design.rows_are_units:
        return np.array([_basis_of(method) for method in methods])
    # Rows weigh differently, so that a unit's differences cannot cancel.
    row_weights = np.random.default_rng(0).uniform(1, 2, len(design.unit))
    return np.array([sum_by(design.unit, _basis_of(method) * row_weights) for method in methods])


def _basis_of(method: Measurement) -> Array:
    """(R,): what tells the method from others on each row, averaged over its runs."""
    assert method.outcomes is not None
    basis = method.outcomes() if method.basis is None else method.basis
    if method.runs == 1 and basis.dtype.kind != "f":
        return basis
    return np.asarray(basis.reshape(method.runs, -1).mean(axis=0, dtype=np.float64).round(9))
