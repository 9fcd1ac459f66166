"""One method in one experiment: everything that follows from its own predictions."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from taxoboard.benchmark import AnswerKey
from taxoboard.core.arrays import Array, Bools, Floats
from taxoboard.core.predictions import Answers, Confusions, Submission
from taxoboard.scoring import classsim, performance, similarity
from taxoboard.scoring.classsim import Cells
from taxoboard.scoring.counts import Counts
from taxoboard.scoring.estimate import Bounds, Estimate, Uncertainty
from taxoboard.scoring.performance import Means
from taxoboard.scoring.probabilities import aurocs
from taxoboard.scoring.similarity import MistakeShares
from taxoboard.scoring.truth import Truth

EntryKind = Literal["predictions", "one-vs-rest", "matrices", "averaged-matrix"]
SIGNS = {"extra data": "†", "self-scored": "‡", "incomplete": "§", "late": "¶"}
"""Each mark's sign, for where the words would not fit."""
SELF_SCORED = ("matrices", "averaged-matrix")


def marks_of(kind: EntryKind, *, complete: bool, extra_data: bool, late: bool) -> list[str]:
    """What a reader should know before trusting a score."""
    applies = {
        "self-scored": kind in SELF_SCORED,
        "incomplete": not complete,
        "extra data": extra_data,
        "late": late,
    }
    return [mark for mark, does in applies.items() if does]


@dataclass(frozen=True, eq=False)
class Hierarchical:
    similarities: Means
    mistake_shares: MistakeShares | None


@dataclass(frozen=True, eq=False)
class Contribution:
    """What an entry adds to its rivals, on each tested category."""

    originality: Floats
    credit: Floats


class Entry:
    def __init__(self, submission: Submission, key: AnswerKey) -> None:
        given = submission.predictions[key.experiment.n_train]
        self.name, self.submission, self.runs = submission.name, submission, key.runs_of(given)
        self.key = key.repeated(self.runs)
        """Its runs are this key's trials."""
        self.predictions = self.key.select(given) if isinstance(given, Answers) else given
        self.answers = self.predictions if isinstance(self.predictions, Answers) else None
        self.contribution: Contribution | None = None
        """Set by its standings, if it is ranked among rivals."""

    @cached_property
    def confusions(self) -> Confusions:
        if isinstance(self.predictions, Confusions):
            return self.predictions
        return self.truth.confusions(self.predictions.first)

    @cached_property
    def tested(self) -> Bools:
        return performance.tested_rows(self.confusions) if self.answers is None else self.key.tested

    @cached_property
    def complete(self) -> bool:
        """Whether it has a row for every tested category."""
        averaged = len(self.tested) < self.key.experiment.trials
        return not ((self.key.ever_tested if averaged else self.key.tested) & ~self.tested).any()

    @property
    def is_rival(self) -> bool:
        """Whether it bears on the others' figures, and counts in means over methods."""
        return self.complete and not self.submission.barred

    @property
    def kind(self) -> EntryKind:
        if self.answers is None:
            return "matrices" if self.confusions.trials == self.key.experiment.trials else "averaged-matrix"
        return "predictions" if self.answers.votes is None else "one-vs-rest"

    @cached_property
    def marks(self) -> tuple[str, ...]:
        late, extra_data = self.submission.barred == "late", self.submission.extra_data
        return tuple(marks_of(self.kind, complete=self.complete, extra_data=extra_data, late=late))

    @cached_property
    def right(self) -> Bools | None:
        return None if self.answers is None else np.equal(self.answers.first, self.truth.category)

    @cached_property
    def recalls(self) -> Means:
        return performance.recalls(self.confusions, self.tested)

    @cached_property
    def counts(self) -> Counts | None:
        """None where they are unknown, as of an average over trials."""
        if self.key.counts is None or not self.complete or self.kind == "averaged-matrix":
            return None
        return Counts.of(self.confusions, self.key.counts, self.recalls.table)

    @cached_property
    def hierarchical(self) -> Hierarchical | None:
        if (hierarchy := self.key.benchmark.hierarchy) is None:
            return None
        costs = hierarchy.costs(self.confusions.true, self.confusions.predicted)
        shares = similarity.mistake_shares(self.confusions, costs, self.tested, hierarchy.highest_cost)
        return Hierarchical(similarity.similarities(self.confusions, costs, self.tested), shares)

    @property
    def confidence(self) -> Array | None:
        """The probability of each first answer."""
        ranks = self.answers.confidence if self.answers else None
        return None if ranks is None else ranks[:, 0]

    @property
    def probabilities(self) -> Array | None:
        return self.answers.probabilities if self.answers else None

    @cached_property
    def aurocs(self) -> tuple[Floats, Floats] | None:
        """Kept, since it takes longest."""
        return None if self.probabilities is None else aurocs(self.probabilities, self.truth)

    def estimate(
        self,
        scores: Floats,
        outcomes: Callable[[], Array] | None = None,
        basis: Array | None = None,
        bounds: Bounds = (0.0, 1.0),
    ) -> Estimate:
        """Matrices have no outcomes."""
        outcomes = outcomes if self.answers else None
        return Estimate(scores, self.key.truth, outcomes, basis, bounds, of_runs=self.runs > 1)

    def uncertainty(self, estimate: Estimate | None) -> Uncertainty | None:
        return estimate.interval(self.key.test_to_train, self.key.distinct_items) if estimate else None

    def mean_matrix(self) -> Cells:
        """The confusion matrix, averaged over trials. It is large, and so not kept."""
        return classsim.mean_matrix(self.confusions, self.tested)

    def vote_matrix(self) -> Cells | None:
        """The same for a one-vs-rest method's votes."""
        if self.answers is None or self.answers.votes is None:
            return None
        return classsim.mean_matrix(self.truth.vote_confusions(self.answers.votes), self.tested)

    @property
    def truth(self) -> Truth:
        assert self.key.truth is not None, "only a board with items takes answers"
        return self.key.truth
