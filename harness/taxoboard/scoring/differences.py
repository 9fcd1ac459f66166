"""Recalls by category or branch: how sure one method's are, and where two methods differ."""

from dataclasses import dataclass

import numpy as np

from taxoboard.core.arrays import TIE, Array, Bools, Floats, Ints, sum_by
from taxoboard.scoring.design import Design
from taxoboard.scoring.intervals import Grain, score_interval
from taxoboard.scoring.performance import Means
from taxoboard.scoring.significance import benjamini_hochberg, differing_trials, p_values
from taxoboard.scoring.variance import Term, pair_error, score_error, unseen_variance


@dataclass(frozen=True, eq=False)
class Recalls:
    """One method's recalls, with what a test of them needs."""

    means: Means
    """In each trial or run."""
    runs: int
    right: Bools | None
    """Whether each row is answered rightly, run after run. None for confusion matrices."""

    @property
    def by_trial(self) -> Means:
        """The recalls in each trial, averaged over its runs."""
        return self.means if self.runs == 1 else self.means.averaged()

    @property
    def share_right(self) -> Floats:
        """(R,): the share of the runs that answer each row rightly."""
        assert self.right is not None
        return np.asarray(self.right.reshape(self.runs, -1).mean(axis=0))

    def run_term(self, design: Design) -> Term:
        """What its runs add to the variance of each branch's accuracy."""
        if self.runs == 1 or self.right is None:
            return Term()
        by_run = self.means.by_branch(design.branch).table
        return Term.of_repeats(by_run, noise=design.run_noise(self.right.reshape(self.runs, -1)))

    def intervals(self, design: Design) -> tuple[Floats, Floats]:
        """The lower and upper ends of the interval of each branch's accuracy, NaN where it has none."""
        accuracies = self.by_trial.by_branch(design.branch)
        repeats = Term.of_repeats(accuracies.table, counted=accuracies.tested) + self.run_term(design)
        residuals = None if self.right is None else design.residuals(self.share_right)
        error = score_error(residuals, repeats, design)
        return score_interval(accuracies.by_category, error, Grain.of(design), (0.0, 1.0))


@dataclass(frozen=True, eq=False)
class BranchTests:
    """A figure for each branch, NaN where it cannot be known."""

    accuracy_a: Floats
    accuracy_b: Floats
    difference: Floats
    half_width: Floats
    p_value: Floats
    q_value: Floats
    """Benjamini and Hochberg's correction over the branches."""


def compare_branches(a: Recalls, b: Recalls, design: Design) -> BranchTests:
    """Test A's lead in accuracy on each branch of the design, as if it were the whole board."""
    recalls_a, recalls_b = _paired(a.by_trial, b.by_trial)
    leads = Means(recalls_a.table - recalls_b.table, recalls_a.tested).by_branch(design.branch)
    repeats = Term.of_repeats(leads.table, counted=leads.tested) + a.run_term(design) + b.run_term(design)

    if a.right is None or b.right is None:
        error = pair_error(np.full(design.branches, np.nan), repeats, design)
        differing = differing_trials(error, leads.tested.sum(axis=0))
    else:
        outcomes = a.share_right - b.share_right
        error = pair_error(design.item_variance(design.residuals(outcomes)), repeats, design)
        differing = design.sum_over_units(sum_by(design.unit, outcomes != 0) > 0)

    error = error.widened(unseen_variance(design))
    difference = leads.by_category
    is_tested = ~np.isnan(difference + error.value)
    p_value = np.where(is_tested, p_values(difference, error, differing), np.nan)
    q_value = p_value.copy()
    q_value[is_tested] = benjamini_hochberg(p_value[is_tested])
    return BranchTests(
        accuracy_a=recalls_a.by_branch(design.branch).by_category,
        accuracy_b=recalls_b.by_branch(design.branch).by_category,
        difference=difference,
        half_width=np.where(is_tested, error.half_width, np.nan),
        p_value=p_value,
        q_value=q_value,
    )


def _paired(a: Means, b: Means) -> tuple[Means, Means]:
    """Both on their common categories. Trials with different gaps cannot be paired, and are averaged."""
    is_common = _is_common(a, b)
    a = a.only(is_common)
    b = b.only(is_common)
    if np.array_equal(a.tested, b.tested):
        return a, b
    return a.averaged(), b.averaged()


def _is_common(a: Means, b: Means) -> Bools:
    return np.asarray(a.tested.any(axis=0) & b.tested.any(axis=0))


def lead_on_common(a: Means, b: Means) -> tuple[float | None, int]:
    """A's mean lead on the categories that both have a figure for, and how many those are."""
    leads = (a.by_category - b.by_category)[_is_common(a, b)]
    if len(leads) == 0:
        return None, 0
    return float(leads.mean()), len(leads)


def tally(recalls_a: Floats, recalls_b: Floats) -> Ints:
    """On how many categories A is better, B is better, and they tie. Untested ones count nowhere."""
    lead = recalls_a - recalls_b
    return np.array([(lead > TIE).sum(), (lead < -TIE).sum(), (np.abs(lead) <= TIE).sum()])


def cohens_kappa(right_a: Array, right_b: Array) -> float | None:
    """Agreement on right and wrong beyond chance. None where both are always right, or always wrong.

    Given the share of runs that are right, it is that of a run of each, taken at random.
    """
    a = right_a.mean()
    b = right_b.mean()
    chance = 1 - a - b + 2 * a * b
    agreement = 1 - a - b + 2 * (right_a * right_b).mean()
    if chance > 1 - TIE:
        return None
    return float((agreement - chance) / (1 - chance))
