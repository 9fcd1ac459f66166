"""One experiment's entries, ranked and tested against each other."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np

from taxoboard.benchmark import AnswerKey
from taxoboard.core.arrays import TIE, Floats
from taxoboard.core.predictions import Submission
from taxoboard.leaderboard.entries import Contribution, Entry
from taxoboard.leaderboard.measures import MEASURES
from taxoboard.leaderboard.results import CategoryShare, Result
from taxoboard.scoring import classsim, consistency, originality, performance
from taxoboard.scoring.classsim import Cells
from taxoboard.scoring.pairs import Evidence, PairTests, compare_all

CATEGORIES_LISTED = 10


class Standings:
    def __init__(self, key: AnswerKey, submissions: Sequence[Submission], public: Self | None = None) -> None:
        """`public` is a closed challenge's standings on its public share."""
        self.key, self.n_train, self.categories = key, key.experiment.n_train, key.benchmark.categories
        self.public_ranks = {} if public is None else dict(zip(public.names, public.ranks, strict=False))
        entries = [Entry(each, key) for each in submissions if self.n_train in each.predictions]
        complete = [entry for entry in entries if entry.complete]
        ranks = performance.ranks(np.array([entry.recalls.overall for entry in complete]))
        self.ranked = [complete[index] for index in np.argsort(ranks, kind="stable")]
        self.ranks: list[int] = sorted(ranks.tolist())
        self.entries = self.ranked + [entry for entry in entries if not entry.complete]
        self.names: list[str] = [entry.name for entry in self.entries]
        self.recalls: Floats = np.array([entry.recalls.by_category for entry in self.entries])
        """(entries, K), NaN where untested."""
        if len(self.ranked) > 1:
            recalls = self.recalls[: len(self.ranked), key.ever_tested]
            added = originality.margins(recalls), originality.shapley_values(recalls)
            for entry, margins, credit in zip(self.ranked, *added, strict=True):
                entry.contribution = Contribution(margins, credit)

    @cached_property
    def tests(self) -> PairTests:
        """Between the ranked entries."""
        evidence = [Evidence(entry.recalls.by_trial, entry.right) for entry in self.ranked]
        return compare_all(evidence, self.key.truth, self.key.test_to_train)

    def mean_matrix(self) -> Cells:
        """The mean of the ranked entries' confusion matrices."""
        return classsim.mean_of((entry.mean_matrix() for entry in self.ranked), len(self.categories))

    @cached_property
    def results(self) -> tuple[Result, ...]:
        return tuple(self._result(index, entry) for index, entry in enumerate(self.entries))

    def _result(self, index: int, entry: Entry) -> Result:
        sure, weighed, added = entry.accuracy_uncertainty, entry.hierarchical, entry.contribution
        weighed_sure = weighed.uncertainty if weighed else None
        measures: dict[str, Any] = {key: measure.function(entry) for key, measure in MEASURES.items()}
        return Result(
            **measures,
            method=entry.name,
            n_train=self.n_train,
            trials=self.key.experiment.trials,
            rank=self.ranks[index] if entry.complete else None,
            sem=entry.recalls.sem,
            standard_error=sure.standard_error if sure else None,
            interval=sure.interval if sure else None,
            interval_method=sure.method if sure else None,
            rank_range=self.tests.rank_range(index) if sure and entry.complete else None,
            hierarchical_sem=weighed.sem if weighed else None,
            hierarchical_standard_error=weighed_sure.standard_error if weighed_sure else None,
            hierarchical_interval=weighed_sure.interval if weighed_sure else None,
            hierarchical_interval_method=weighed_sure.method if weighed_sure else None,
            mistake_shares=weighed.mistake_shares if weighed else None,
            kind=entry.kind,
            complete=entry.complete,
            extra_data=entry.submission.extra_data,
            public_rank=self.public_ranks.get(entry.name),
            trial_accuracies=() if entry.kind == "averaged-matrix" else (*entry.recalls.by_trial.tolist(),),
            error_histogram=tuple(consistency.error_histogram(entry.recalls.by_category).tolist()),
            originality_categories=self._largest(added.originality) if added else (),
            credit_categories=self._largest(added.credit) if added else (),
        )

    def _largest(self, values: Floats) -> tuple[CategoryShare, ...]:
        tested, ids = np.flatnonzero(self.key.ever_tested), self.categories.ids
        first = classsim.descending(values)[:CATEGORIES_LISTED]
        return tuple(CategoryShare(ids[tested[i]], float(values[i])) for i in first if values[i] > TIE)
