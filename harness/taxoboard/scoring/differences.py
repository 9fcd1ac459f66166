"""Where two methods differ: by category or group of categories, and item by item."""

from dataclasses import dataclass

import numpy as np

from taxoboard.core.arrays import TIE, Array, Bools, Floats, Ints, sum_by
from taxoboard.scoring import uncertainty
from taxoboard.scoring.corrections import benjamini_hochberg
from taxoboard.scoring.performance import Means
from taxoboard.scoring.truth import Truth
from taxoboard.scoring.uncertainty import RunTerm


@dataclass(frozen=True, eq=False)
class GroupTests:
    """One figure for each group; NaN where a group has no test."""

    difference: Floats
    half_width: Floats
    p_value: Floats
    q_value: Floats
    """Benjamini–Hochberg's adjustment over the groups."""


def tally(recalls_a: Floats, recalls_b: Floats) -> tuple[int, int, int]:
    """On how many categories A is better, B is better, and they tie. Untested ones count nowhere."""
    lead = recalls_a - recalls_b
    return int((lead > TIE).sum()), int((lead < -TIE).sum()), int((np.abs(lead) <= TIE).sum())


def lead_on_common(a: Means, b: Means) -> tuple[float | None, int]:
    """A's mean lead on the categories that both have a figure for, and how many those are."""
    leads = (a.by_category - b.by_category)[_is_common(a, b)]
    return float(leads.mean()) if len(leads) else None, len(leads)


def paired_on_common(a: Means, b: Means) -> tuple[Means, Means]:
    """Both on those categories alone. Trials with different gaps cannot be paired, and are averaged."""
    is_common = _is_common(a, b)
    if not np.array_equal(a.tested & is_common, b.tested & is_common):
        a, b = (Means(np.nan_to_num(each.by_category)[None], is_common[None]) for each in (a, b))
    return Means(a.table * is_common, a.tested & is_common), Means(b.table * is_common, b.tested & is_common)


def _is_common(a: Means, b: Means) -> Bools:
    return np.asarray(a.tested.any(axis=0) & b.tested.any(axis=0))


def cohens_kappa(right_a: Array, right_b: Array) -> float | None:
    """Agreement on right and wrong beyond chance. None where both are always right, or always wrong.

    Given the share of runs that are right, it is that of a run of each, taken at random.
    """
    a, b = right_a.mean(), right_b.mean()
    chance, agreement = 1 - a - b + 2 * a * b, 1 - a - b + 2 * (right_a * right_b).mean()
    return None if chance > 1 - TIE else float((agreement - chance) / (1 - chance))


def run_term_by_group(recalls: Means, truth: Truth, right: Bools, group: Ints) -> RunTerm:
    members, by_run = _by_group(recalls.table, recalls.tested, group)
    noise = sum_by(group, uncertainty.run_noise(truth, right))
    return RunTerm.of(by_run, noise / np.maximum(members[0], 1) ** 2)


def group_recalls(recalls: Means, group: Ints) -> Floats:
    """The accuracy within each group of categories, NaN where untested."""
    members, by_trial = _by_group(recalls.table, recalls.tested, group)
    return Means(by_trial, members > 0).by_category


def compare_groups(
    a: Means,
    b: Means,
    group: Ints,
    *,
    items: tuple[Truth, Array] | None,
    test_to_train: float | None,
    runs: tuple[RunTerm, RunTerm] | None = None,
) -> GroupTests:
    """Test each group of categories as if it were the whole board.

    `group` is (K,), each category's group. `items` is the truth with A's outcomes minus B's, if both
    sent answers; `test_to_train` is given if their trials may be paired instead. Where either has
    `runs`, the rest is of the means over those.
    """
    size = int(group.max()) + 1
    if len(a.table) == len(b.table):
        lead, tested = a.table - b.table, a.tested & b.tested
    else:
        lead = (a.by_category - b.by_category)[None, :]
        tested = ~np.isnan(lead)
    members, by_trial = _by_group(lead, tested, group)
    trials = (members > 0).sum(axis=0)
    difference = by_trial.sum(axis=0) / np.maximum(trials, 1)
    squares = (((by_trial - difference) * (members > 0)) ** 2).sum(axis=0)
    trial_variance = squares / np.maximum(trials * (trials - 1), 1)

    if items is not None:
        truth, outcome = items
        row_group, item_group = group[truth.category], group[truth.distinct_category]
        weight = truth.rate / (trials[row_group] * members[truth.trial, row_group])
        overall = sum_by(row_group, outcome, size) / np.maximum(np.bincount(row_group, minlength=size), 1)
        item_variance = sum_by(
            item_group, uncertainty.item_residuals(truth, outcome, weight, overall[group]) ** 2, size
        )
        error, freedom = uncertainty.with_item_term(trial_variance, item_variance, trials)
        if runs is not None:
            error, freedom = uncertainty.with_run_terms(item_variance, *runs)
        differing = sum_by(item_group, sum_by(truth.distinct, outcome != 0) > 0, size)
        testable = trials > 0
    else:
        error, freedom = uncertainty.nadeau_bengio(
            trial_variance, np.maximum(trials, 2), test_to_train or 0.0
        )
        differing = np.where(error > 0, np.inf, trials)
        testable = (trials > 1) & (test_to_train is not None)

    p_value = np.where(testable, uncertainty.p_values(difference, error, freedom, differing), np.nan)
    q_value = p_value.copy()
    q_value[testable] = benjamini_hochberg(p_value[testable])
    # An error of 0 on a handful of items is no certainty, so it gives no interval.
    half_width = np.where(testable & (error > 0), uncertainty.half_width(error, freedom), np.nan)
    return GroupTests(np.where(trials > 0, difference, np.nan), half_width, p_value, q_value)


def _by_group(table: Floats, tested: Bools, group: Ints) -> tuple[Floats, Floats]:
    """(J, groups) twice: how many of a group's categories a trial tests, and their mean."""
    members = np.array([sum_by(group, row) for row in tested])
    sums = np.array([sum_by(group, row) for row in np.where(tested, table, 0.0)])
    return members, sums / np.maximum(members, 1)
