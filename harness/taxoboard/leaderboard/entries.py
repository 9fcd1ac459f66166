"""One method in one experiment: everything that follows from its own predictions."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from taxoboard.benchmark import AnswerKey
from taxoboard.core.arrays import TOP, Array, Bools, Floats
from taxoboard.core.predictions import Answers, Confusions, Submission
from taxoboard.scoring import classsim, performance, similarity, uncertainty
from taxoboard.scoring.classsim import Cells
from taxoboard.scoring.performance import Means
from taxoboard.scoring.similarity import MistakeShares
from taxoboard.scoring.truth import Truth
from taxoboard.scoring.uncertainty import Uncertainty

EntryKind = Literal["predictions", "one-vs-rest", "matrices", "averaged-matrix"]


@dataclass(frozen=True)
class Hierarchical:
    similarity: float
    sem: float | None
    uncertainty: Uncertainty | None
    mistake_shares: MistakeShares | None


@dataclass(frozen=True, eq=False)
class Contribution:
    """What an entry adds to its rivals, on each tested category."""

    originality: Floats
    credit: Floats


class Entry:
    def __init__(self, submission: Submission, key: AnswerKey) -> None:
        given = submission.predictions[key.experiment.n_train]
        self.name, self.submission, self.key = submission.name, submission, key
        self.predictions = key.select(given) if isinstance(given, Answers) else given
        self.contribution: Contribution | None = None
        """Set by its standings, if it is ranked among rivals."""

    @cached_property
    def confusions(self) -> Confusions:
        if isinstance(self.predictions, Confusions):
            return self.predictions
        return self._truth.confusions(self.predictions.first)

    @cached_property
    def tested(self) -> Bools:
        return performance.tested_rows(self.confusions) if self.answers is None else self.key.tested

    @property
    def answers(self) -> Answers | None:
        return self.predictions if isinstance(self.predictions, Answers) else None

    @property
    def complete(self) -> bool:
        """Whether it has a row for every tested category."""
        averaged = len(self.tested) < self.key.experiment.trials
        return not ((self.key.ever_tested if averaged else self.key.tested) & ~self.tested).any()

    @property
    def kind(self) -> EntryKind:
        if self.answers is None:
            return "matrices" if self.confusions.trials == self.key.experiment.trials else "averaged-matrix"
        return "predictions" if self.answers.votes is None else "one-vs-rest"

    @cached_property
    def right(self) -> Bools | None:
        return None if self.answers is None else np.equal(self.answers.first, self._truth.category)

    @cached_property
    def recalls(self) -> Means:
        return performance.recalls(self.confusions, self.tested)

    @property
    def accuracy_uncertainty(self) -> Uncertainty | None:
        return self._uncertainty(self.recalls, self.right, lowest=0.0)

    def top5(self) -> float | None:
        if self.answers is None or self.answers.ranked.shape[1] < min(TOP, self._truth.categories):
            return None
        hit = (self.answers.ranked == self._truth.category[:, None]).any(axis=1)
        return performance.outcome_means(self.confusions, hit, self.tested).overall

    def item_accuracy(self) -> float | None:
        """The share of right answers, averaged over trials: large categories weigh more."""
        if self.key.truth is None or not self.complete:
            return None
        counts = self.key.truth.counts
        return float(((self.recalls.table * counts).sum(axis=1) / counts.sum(axis=1)).mean())

    @cached_property
    def hierarchical(self) -> Hierarchical | None:
        hierarchy, confusions = self.key.benchmark.hierarchy, self.confusions
        if hierarchy is None:
            return None
        costs = hierarchy.costs(confusions.true, confusions.predicted)
        means = similarity.similarities(confusions, costs, self.tested)
        outcome = None if self.answers is None else 1 - costs
        shares = similarity.mistake_shares(confusions, costs, self.tested, hierarchy.highest_cost)
        sure = self._uncertainty(means, outcome, lowest=1 - hierarchy.highest_cost)
        return Hierarchical(means.overall, means.sem, sure, shares)

    def mistake_severity(self) -> float | None:
        weighed = self.hierarchical
        return similarity.mistake_severity(self.recalls.overall, weighed.similarity) if weighed else None

    def mean_matrix(self) -> Cells:
        """The confusion matrix, averaged over trials. It is large, and so not kept."""
        return classsim.mean_matrix(self.confusions, self.tested)

    def vote_matrix(self) -> Cells | None:
        """The same for a one-vs-rest method's votes."""
        if self.answers is None or self.answers.votes is None:
            return None
        return classsim.mean_matrix(self._truth.vote_confusions(self.answers.votes), self.tested)

    @property
    def _truth(self) -> Truth:
        assert self.key.truth is not None, "only a board with items takes answers"
        return self.key.truth

    def _uncertainty(self, means: Means, outcome: Array | None, lowest: float) -> Uncertainty | None:
        key, trials = self.key, self.key.experiment.trials
        trial_variance: Floats = np.array((means.sem or 0.0) ** 2)
        method: uncertainty.IntervalMethod
        if outcome is not None:
            item_variance = np.array(np.square(uncertainty.item_residuals(self._truth, outcome)).sum())
            error, freedom = uncertainty.with_item_term(trial_variance, item_variance, trials)
            method = "trials-and-items" if trials > 1 else "items"
        elif means.sem is not None and key.test_to_train is not None:
            error, freedom = uncertainty.nadeau_bengio(trial_variance, trials, key.test_to_train)
            method = "nadeau-bengio"
        else:
            return None
        return uncertainty.score_uncertainty(
            means.overall, error, freedom, method, lowest=lowest, items=key.distinct_items
        )
