"""An entry: one method in one experiment, and everything that follows from its predictions."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np
import polars as pl

from taxoboard.benchmark import AnswerKey
from taxoboard.core.arrays import NONE, Array, Bools, Floats, Ints
from taxoboard.core.predictions import Answers, Confusions, Submission
from taxoboard.scoring import classsim, originality, performance, similarity
from taxoboard.scoring.classsim import Cells
from taxoboard.scoring.counts import Counts
from taxoboard.scoring.curves import Curves, curves_of
from taxoboard.scoring.design import Design
from taxoboard.scoring.differences import Recalls
from taxoboard.scoring.estimate import Measurement
from taxoboard.scoring.performance import Means
from taxoboard.scoring.rankings import Areas, areas_of
from taxoboard.scoring.similarity import MistakeShares
from taxoboard.scoring.truth import Truth
from taxoboard.taxonomy.overlaps import Overlaps
from taxoboard.taxonomy.tree import NodePath

EntryKind = Literal["predictions", "one-vs-rest", "matrices", "averaged-matrix"]
SELF_SCORED = ("matrices", "averaged-matrix")
SIGNS = {"extra data": "†", "self-scored": "‡", "incomplete": "§", "late": "¶"}
"""Each mark's sign, for where the words would not fit."""


def marks_of(kind: EntryKind, *, complete: bool, extra_data: bool, late: bool) -> list[str]:
    """What a reader should know before trusting a score."""
    applies = {
        "self-scored": kind in SELF_SCORED,
        "incomplete": not complete,
        "extra data": extra_data,
        "late": late,
    }
    return [mark for mark in applies if applies[mark]]


def signed(name: str, marks: Sequence[str]) -> str:
    """A method's name with the signs of its marks."""
    return name + "".join(SIGNS[mark] for mark in marks)


def key_to_signs(marks: Iterable[str]) -> str:
    """What the signs of some marks stand for."""
    return ", ".join(f"{SIGNS[mark]}\N{NO-BREAK SPACE}{mark}" for mark in dict.fromkeys(marks))


@dataclass(frozen=True, eq=False)
class Contribution:
    """What an entry adds to its rivals, on each tested category."""

    originality: Floats
    credit: Floats


class Entry:
    """A submission's predictions for one experiment, held against its answer key."""

    def __init__(self, submission: Submission, key: AnswerKey) -> None:
        predictions = key.pool(submission.predictions[key.experiment.n_train])
        key = key.as_scored
        self.name = submission.name
        self.submission = submission
        self.runs = key.runs_of(predictions)
        self.single_key = key
        self.key = key.repeated(self.runs)
        """The answer key, repeated once for each run."""
        self.predictions = self.key.select(predictions) if isinstance(predictions, Answers) else predictions
        self.answers = self.predictions if isinstance(self.predictions, Answers) else None
        """The answers of the scored rows, or None for confusion matrices."""
        self.contribution: Contribution | None = None
        """What it adds to its rivals, if `entries_of` found any."""

    @property
    def truth(self) -> Truth:
        assert self.key.truth is not None, "only a board with items takes answers"
        return self.key.truth

    @cached_property
    def confusions(self) -> Confusions:
        if isinstance(self.predictions, Confusions):
            return self.predictions
        return self.truth.confusions(self.predictions.first)

    @cached_property
    def cells(self) -> Confusions:
        """The same in as few cells as is worth it, for whatever needs no outcome for each row."""
        return self.confusions.added_up()

    @cached_property
    def tested(self) -> Bools:
        """(J, K): the trials and categories that it has answers for."""
        return performance.tested_rows(self.confusions) if self.answers is None else self.key.tested

    @cached_property
    def complete(self) -> bool:
        """Whether it has answers for every category that is tested."""
        wanted = self.key.ever_tested if self.kind == "averaged-matrix" else self.key.tested
        return not (wanted & ~self.tested).any()

    @property
    def is_rival(self) -> bool:
        """Whether it bears on the others' figures, and counts in means over methods."""
        return self.complete and not self.submission.barred

    @property
    def has_no_answers(self) -> bool:
        """Whether it names no category for some item."""
        return bool((self.cells.predicted == NONE).any())

    @property
    def is_late(self) -> bool:
        return self.submission.barred == "late"

    @property
    def kind(self) -> EntryKind:
        if self.answers is not None:
            return "predictions" if self.answers.votes is None else "one-vs-rest"
        return "matrices" if self.confusions.trials == self.key.experiment.trials else "averaged-matrix"

    @cached_property
    def marks(self) -> tuple[str, ...]:
        extra_data = self.submission.extra_data
        return tuple(marks_of(self.kind, complete=self.complete, extra_data=extra_data, late=self.is_late))

    @cached_property
    def right(self) -> Bools | None:
        """Whether each row is answered rightly."""
        return None if self.answers is None else np.equal(self.answers.first, self.truth.category)

    @cached_property
    def recalls(self) -> Means:
        return performance.recalls(self.cells, self.tested)

    @cached_property
    def counts(self) -> Counts | None:
        """Its confusions in numbers of items. Those of an average over trials are unknown."""
        if self.key.counts is None or not self.complete or self.kind == "averaged-matrix":
            return None
        return Counts.of(self.cells, self.key.counts, self.recalls.table)

    def costs(self) -> Floats:
        """The hierarchical cost of each cell of its confusions. They are many, and so not kept."""
        hierarchy = self.key.benchmark.hierarchy
        assert hierarchy is not None
        true = self.confusions.true
        costs = hierarchy.costs(true, self.confusions.predicted)
        for branch, rows in self.coarse_rows():
            costs[rows] = hierarchy.costs_of_branch(true[rows], branch)
        return costs

    def coarse_rows(self) -> Iterable[tuple[NodePath, Ints]]:
        """Each branch that it answers, with the rows where it does."""
        return () if self.answers is None else self.answers.coarse_rows()

    @cached_property
    def overlaps(self) -> Overlaps | None:
        """How far each cell's answer follows the truth down the first tree."""
        trees = self.key.benchmark.trees
        if not trees:
            return None
        return Overlaps.of(trees[0], self.confusions.true, self.confusions.predicted, self.coarse_rows())

    @cached_property
    def similarities(self) -> Means | None:
        """One minus its mean cost in each trial and category, where there is a tree."""
        if self.key.benchmark.hierarchy is None:
            return None
        return similarity.similarities(self.confusions, self.costs(), self.tested)

    def mistake_shares(self) -> MistakeShares | None:
        hierarchy = self.key.benchmark.hierarchy
        if hierarchy is None:
            return None
        return similarity.mistake_shares(self.confusions, self.costs(), self.tested, hierarchy.highest_cost)

    @property
    def confidence(self) -> Array | None:
        """The probability of each first answer."""
        if self.answers is None or self.answers.confidence is None:
            return None
        return self.answers.confidence[:, 0]

    @property
    def probabilities(self) -> Array | None:
        return None if self.answers is None else self.answers.all_probabilities()

    @property
    def _ranking_scores(self) -> Array | None:
        return None if self.answers is None else self.answers.ranking_scores

    @cached_property
    def areas(self) -> Areas | None:
        """Its AUROC and average precision. They take longest of all, and so are kept."""
        scores = self._ranking_scores
        return None if scores is None else areas_of(scores, self.truth, self.key.benchmark.positive)

    @cached_property
    def pooled_areas(self) -> Areas | None:
        """The same of all folds together, if its trials are folds."""
        scores = self._ranking_scores
        if scores is None or not self.single_key.experiment.is_cross_validation:
            return None
        truth = replace(self.truth, trials=1, trial=np.zeros_like(self.truth.trial))
        return areas_of(scores, truth, self.key.benchmark.positive)

    def curves(self) -> Curves | None:
        """The curves that those areas lie under."""
        scores = self._ranking_scores
        if scores is None or self.areas is None:
            return None
        return curves_of(scores, self.truth, self.key.benchmark.positive)

    def measurement(
        self,
        scores: Floats,
        outcomes: Callable[[], Array] | None = None,
        *,
        basis: Array | None = None,
        means: Means | None = None,
        coarseness: float = 1.0,
        pooled: float | None = None,
        bias: float = 0.0,
        chance: Callable[[], float] | None = None,
    ) -> Measurement:
        """A score for each of its trials or runs. Confusion matrices have no rows, and so no outcomes."""
        if self.answers is None:
            outcomes = None
        return Measurement(scores, self.runs, outcomes, basis, means, coarseness, pooled, bias, chance)

    def mean_matrix(self) -> Cells:
        """The confusion matrix, averaged over trials. It is large, and so not kept."""
        return classsim.mean_matrix(self.cells, self.tested)

    def vote_matrix(self) -> Cells | None:
        """The mean matrix of a one-vs-rest method's votes."""
        if self.answers is None or self.answers.votes is None:
            return None
        return classsim.mean_matrix(self.truth.vote_confusions(self.answers.votes), self.tested)

    def recalls_on(self, design: Design) -> Recalls:
        return Recalls(self.recalls, self.runs, self.right, design)

    def by_category(self) -> pl.DataFrame:
        """Each category's figures, as means over the trials or runs that test it, or null where none does."""
        categories = self.key.benchmark.categories
        unknown = np.full(len(categories), np.nan)
        support = unknown if self.key.counts is None else self.key.counts.mean(axis=0)
        is_whole = np.array_equal(support, support.round())
        low, high = self.recalls_on(self.single_key.design_by_category()).intervals()
        return pl.DataFrame(
            {
                "category": categories.ids,
                "name": categories.labels,
                "precision": self.counts.precision.by_category if self.counts else unknown,
                "recall": self.recalls.by_category,
                "f1": self.counts.f1.by_category if self.counts else unknown,
                "support": support.astype(np.int64) if is_whole else support,
                "recall_interval_low": low,
                "recall_interval_high": high,
            }
        ).fill_nan(None)


def entries_of(submissions: Sequence[Submission], key: AnswerKey) -> list[Entry]:
    """The entries of one experiment, each with what it adds to its rivals."""
    entries = [Entry(submission, key) for submission in submissions]
    rivals = [entry for entry in entries if entry.is_rival]
    if len(rivals) > 1:
        recalls = np.array([entry.recalls.by_category[key.ever_tested] for entry in rivals])
        margins = originality.margins(recalls)
        credits = originality.shapley_values(recalls)
        for entry, margin, credit in zip(rivals, margins, credits, strict=True):
            entry.contribution = Contribution(margin, credit)
    return entries
