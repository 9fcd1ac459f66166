"""Recalls by category or branch: how sure one method's are, and where two methods differ."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from taxoboard.core.arrays import TIE, Array, Bools, Floats, Ints
from taxoboard.scoring.design import Design
from taxoboard.scoring.intervals import Grain, score_interval
from taxoboard.scoring.performance import Means
from taxoboard.scoring.significance import SIGNIFICANCE, benjamini_hochberg, differing_trials, p_values
from taxoboard.scoring.variance import Term, pair_error, score_error, unseen_variance


@dataclass(frozen=True, eq=False)
class Recalls:
    """One method's recalls, with what a test of them on each branch of a design needs."""

    means: Means
    """In each trial or run."""
    runs: int
    right: Bools | None
    """Whether each row is answered rightly, run after run. None for confusion matrices."""
    design: Design

    @cached_property
    def by_trial(self) -> Means:
        """The recalls in each trial, averaged over its runs."""
        return self.means if self.runs == 1 else self.means.averaged()

    @cached_property
    def share_right(self) -> Array:
        """(R,): the share of the runs that answer each row rightly."""
        assert self.right is not None
        return self.right if self.runs == 1 else np.asarray(self.right.reshape(self.runs, -1).mean(axis=0))

    @cached_property
    def residuals(self) -> Floats | None:
        return None if self.right is None else self.design.residuals(self.share_right)

    @cached_property
    def run_term(self) -> Term:
        """What its runs add to the variance of each branch's accuracy."""
        if self.runs == 1 or self.right is None:
            return Term()
        by_run = self.means.by_branch(self.design.branch).table
        return Term.of_repeats(by_run, noise=self.design.run_noise(self.right.reshape(self.runs, -1)))

    def intervals(self) -> tuple[Floats, Floats]:
        """The lower and upper ends of the interval of each branch's accuracy, NaN where it has none."""
        accuracies = self.by_trial.by_branch(self.design.branch)
        repeats = Term.of_repeats(accuracies.table, counted=accuracies.tested) + self.run_term
        error = score_error(self.residuals, repeats, self.design)
        return score_interval(accuracies.by_category, error, Grain.of(self.design), (0.0, 1.0))


class BranchTests:
    """A's lead in accuracy on each branch, tested as if that were the whole board. NaN is unknown."""

    def __init__(self, a: Recalls, b: Recalls) -> None:
        design = a.design
        self._branch = design.branch
        self._recalls = _paired(a.by_trial, b.by_trial)
        first, second = self._recalls
        leads = Means(first.table - second.table, first.tested).by_branch(design.branch)
        repeats = Term.of_repeats(leads.table, counted=leads.tested) + a.run_term + b.run_term

        differing: Array
        if a.residuals is None or b.residuals is None:
            error = pair_error(np.full(design.branches, np.nan), repeats, design)
            differing = differing_trials(error, leads.tested.sum(axis=0))
        else:
            differing = design.count_units(a.share_right != b.share_right)
            # Methods that agree on every unit differ only by rounding.
            error = pair_error(
                design.item_variance(a.residuals - b.residuals) * (differing > 0), repeats, design
            )

        self._error = error.widened(unseen_variance(design))
        self.difference = leads.by_category
        self.is_tested = ~np.isnan(self.difference + self._error.value)
        self.p_value = np.where(self.is_tested, p_values(self.difference, self._error, differing), np.nan)

    @cached_property
    def accuracies(self) -> list[Floats]:
        """A's and B's, on the categories that both answered."""
        return [recalls.by_branch(self._branch).by_category for recalls in self._recalls]

    @cached_property
    def half_width(self) -> Floats:
        return np.where(self.is_tested, self._error.half_width, np.nan)

    @cached_property
    def q_value(self) -> Floats:
        """The p-values after Benjamini and Hochberg's correction over the branches."""
        q_value = self.p_value.copy()
        q_value[self.is_tested] = benjamini_hochberg(self.p_value[self.is_tested])
        return q_value

    @property
    def is_real(self) -> Bools:
        return self.q_value <= SIGNIFICANCE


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
