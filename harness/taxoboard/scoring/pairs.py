"""Paired tests between all methods of an experiment."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from taxoboard.core.arrays import Bools, Floats, Ints, sum_by
from taxoboard.scoring import uncertainty
from taxoboard.scoring.corrections import SIGNIFICANCE, holm
from taxoboard.scoring.estimate import Estimate
from taxoboard.scoring.truth import Truth
from taxoboard.scoring.uncertainty import RunTerm

PLENTY = 1100
"""A sign test on so many items has a p of 0 in floating point, so more need not be counted."""


@dataclass(frozen=True, eq=False)
class PairTests:
    """(M, M) arrays for row minus column; NaN where a pair has no test."""

    difference: Floats
    standard_error: Floats
    half_width: Floats
    p_value: Floats
    p_holm: Floats
    freedom: Floats
    differing: Floats
    """The units of evidence on which a pair differs, counted at least up to PLENTY."""

    def is_tested(self, a: int, b: int) -> bool:
        return not math.isnan(self.p_value.item(a, b))

    def rank_range(self, method: int) -> tuple[int, int]:
        """The methods are in order of rank, so that a real lead is over a later one."""
        rivals = np.flatnonzero(self.p_holm[method] <= SIGNIFICANCE)
        return 1 + int((rivals < method).sum()), len(self.difference) - int((rivals > method).sum())


def compare_all(methods: Sequence[Estimate], test_to_train: float | None) -> PairTests:
    """Test each pair item by item where both sent answers, else trial by trial, else not at all."""
    size = len(methods)
    scores = np.array([method.value for method in methods])
    difference = scores[:, None] - scores[None, :]
    error, freedom, differing = (np.full((size, size), fill) for fill in (np.nan, 1.0, np.inf))
    trial_variance = np.zeros((size, size))

    by_trial = [i for i, method in enumerate(methods) if len(method.scores) > 1 and not method.of_runs]
    if by_trial:
        block = np.ix_(by_trial, by_trial)
        table = np.array([methods[i].scores for i in by_trial])
        trials = table.shape[1]
        trial_variance[block] = np.array([(row - table).var(axis=1, ddof=1) for row in table]) / trials
        if test_to_train is not None:
            error[block], freedom[block] = uncertainty.nadeau_bengio(
                trial_variance[block], trials, test_to_train
            )
            # With no spread between trials there is no t statistic; a sign test over the trials remains.
            differing[block] = np.where(error[block] > 0, np.inf, trials)

    if by_item := [i for i, method in enumerate(methods) if method.outcomes is not None]:
        block, answered = np.ix_(by_item, by_item), [methods[i] for i in by_item]
        differing[block] = _differing_items(answered)
        item_variance, runs = _item_variances(answered)
        item_variance[differing[block] == 0] = 0.0
        if any(method.of_runs for method in answered):
            rows, columns = RunTerm(*runs.T[:, :, None]), RunTerm(*runs.T[:, None, :])
            error[block], freedom[block] = uncertainty.with_run_terms(item_variance, rows, columns)
        else:
            terms = trial_variance[block], item_variance, len(answered[0].scores)
            error[block], freedom[block] = uncertainty.with_item_term(*terms)

    return pair_tests(difference, error, freedom, differing)


def pair_tests(difference: Floats, error: Floats, freedom: Floats, differing: Floats) -> PairTests:
    p_value = np.where(np.isnan(error), np.nan, uncertainty.p_values(difference, error, freedom, differing))
    tested = np.triu(~np.isnan(error), k=1)
    p_holm = p_value.copy()
    p_holm[tested] = p_holm.T[tested] = holm(p_value[tested])
    return PairTests(
        difference, error, uncertainty.half_width(error, freedom), p_value, p_holm, freedom, differing
    )


def _item_variances(methods: Sequence[Estimate]) -> tuple[Floats, Floats]:
    """(M, M) item terms, and a row for each method's run term."""
    residuals, runs = np.empty(0), np.empty((len(methods), len(RunTerm._fields)))
    for index, terms in enumerate(method.item_terms() for method in methods):
        assert terms is not None
        residuals = residuals if index else np.empty((len(methods), len(terms[0])))
        residuals[index], runs[index] = terms
    gram = residuals @ residuals.T
    own = np.diag(gram)
    return np.maximum(own[:, None] + own[None, :] - 2 * gram, 0.0), runs


def _differing_items(methods: Sequence[Estimate]) -> Ints:
    """(M, M): on how many distinct items two methods differ, in any trial or on average over their runs."""
    truth = methods[0].truth
    bits = [x.basis for x in methods if x.basis is not None and x.basis.dtype == bool and not x.of_runs]
    if truth is not None and len(bits) == len(methods):
        return _differing_bits(truth, bits)
    signatures = np.array([_signature(method) for method in methods])
    return np.array([np.count_nonzero(signatures != row, axis=1) for row in signatures])


def _signature(method: Estimate) -> Floats:
    """A number for each distinct item. Trials weigh differently, so that differences cannot cancel."""
    assert method.truth is not None
    assert method.outcomes is not None
    truth, basis = method.truth, method.outcomes() if method.basis is None else method.basis
    weights = 1 / truth.trials if method.of_runs else np.exp(truth.trial / truth.trials)
    return sum_by(truth.distinct, basis * np.float64(1) * weights).round(9)


def _differing_bits(truth: Truth, outcomes: Sequence[Bools]) -> Ints:
    """The same for right and wrong, many times faster."""
    words = -(-len(truth.distinct_category) // 64)
    plane = np.zeros((truth.trials, 64 * words), dtype=bool)
    places = truth.trial * plane.shape[1] + truth.distinct
    packed = np.empty((len(outcomes), truth.trials, words), dtype=np.uint64)
    for bits, right in zip(packed, outcomes, strict=True):
        plane.ravel()[places] = right
        bits[:] = np.packbits(plane, axis=1).view(np.uint64)
    counts = np.zeros((len(packed),) * 2, dtype=np.int64)
    for method, bits in enumerate(packed):
        row = counts[method, :method]
        row[:] = np.bitwise_count(bits[0] ^ packed[:method, 0]).sum(axis=1)
        close = np.flatnonzero(row < PLENTY)  # for the others, the first trial is enough
        row[close] = np.bitwise_count(np.bitwise_or.reduce(bits ^ packed[close], axis=1)).sum(axis=1)
    return counts + counts.T
