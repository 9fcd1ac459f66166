"""One experiment's entries, ranked and tested against each other."""

from collections.abc import Collection, Sequence
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np

from taxoboard.benchmark import AnswerKey
from taxoboard.core.arrays import TIE, Floats
from taxoboard.core.facts import fact_value
from taxoboard.core.predictions import Submission
from taxoboard.leaderboard import estimates
from taxoboard.leaderboard.entries import Contribution, Entry
from taxoboard.leaderboard.measures import MEASURES
from taxoboard.leaderboard.results import CategoryShare, Result, interval_figures, only
from taxoboard.options import NEED_ALL_PROBABILITIES
from taxoboard.scoring import classsim, consistency, originality, performance
from taxoboard.scoring.classsim import Cells
from taxoboard.scoring.estimate import Uncertainty
from taxoboard.scoring.pairs import PairTests, compare_all
from taxoboard.scoring.probabilities import reliability

CATEGORIES_LISTED = 10
BARRED = {"late": "it came late", "not picked": "its team has picked another"}


class Standings:
    def __init__(
        self,
        key: AnswerKey,
        submissions: Sequence[Submission],
        rank_by: str = "accuracy",
        public: Self | None = None,
        shown: Collection[str] | None = None,
    ) -> None:
        """`public` is a closed challenge's standings on its public share. `shown` limits the results."""
        self.shown = shown
        self.key, self.n_train, self.categories = key, key.experiment.n_train, key.benchmark.categories
        self.rank_by, self.measure = rank_by, MEASURES[rank_by]
        self.public_ranks = {} if public is None else dict(zip(public.names, public.ranks, strict=False))
        entries = [Entry(each, key) for each in submissions if self.n_train in each.predictions]
        self.scores = {x.name: found.value for x in entries if (found := self.measure.estimate(x))}
        """On the ranking measure, of those that have it."""
        rivals = [entry for entry in entries if entry.is_rival and entry.name in self.scores]
        ranks = performance.ranks(self.measure.sign * np.array([self.scores[entry.name] for entry in rivals]))
        self.ranked = [rivals[index] for index in np.argsort(ranks, kind="stable")]
        self.ranks: list[int] = sorted(ranks.tolist())
        unranked = sorted((entry for entry in entries if entry not in rivals), key=lambda x: not x.is_rival)
        self.entries: list[Entry] = self.ranked + unranked
        self.rivals = [entry for entry in self.entries if entry.is_rival]
        self.names: list[str] = [entry.name for entry in self.entries]
        self.recalls: Floats = np.array([entry.recalls.by_category for entry in self.entries])
        """(entries, K), NaN where untested."""
        if len(self.rivals) > 1:
            recalls = self.recalls[: len(self.rivals), key.ever_tested]
            added = originality.margins(recalls), originality.shapley_values(recalls)
            for entry, margins, credit in zip(self.rivals, *added, strict=True):
                entry.contribution = Contribution(margins, credit)

    @cached_property
    def tests(self) -> PairTests:
        """Between the ranked entries."""
        return compare_all([*filter(None, map(self.measure.estimate, self.ranked))], self.key.test_to_train)

    def uncertainty(self, key: str, name: str) -> Uncertainty | None:
        """Of a method on a measure that can rank."""
        entry = self.entries[self.names.index(name)]
        return entry.uncertainty(MEASURES[key].estimate(entry))

    def spread(self, key: str, name: str, error_bar: Literal["sd", "sem"]) -> float | None:
        estimate = MEASURES[key].estimate(self.entries[self.names.index(name)])
        return None if estimate is None else estimate.sd if error_bar == "sd" else estimate.sem

    def mean_matrix(self) -> Cells:
        """The mean of the rivals' confusion matrices."""
        return classsim.mean_of((entry.mean_matrix() for entry in self.rivals), len(self.categories))

    @cached_property
    def results(self) -> tuple[Result, ...]:
        return tuple(only(result, self.shown) for result in self.whole_results)

    @cached_property
    def whole_results(self) -> tuple[Result, ...]:
        return tuple(self._result(index, entry) for index, entry in enumerate(self.entries))

    def _result(self, index: int, entry: Entry) -> Result:
        found = {key: measure.estimate(entry) for key, measure in MEASURES.items()}
        figures: dict[str, Any] = {key: each.value if each else None for key, each in found.items()}
        figures |= interval_figures(self.rank_by, lambda key: entry.uncertainty(found[key]))

        accuracy, weighed, added = estimates.accuracy(entry), entry.hierarchical, entry.contribution
        scores, is_ranked = accuracy.scores.tolist(), index < len(self.ranks)
        by_trial = [] if entry.kind == "averaged-matrix" else [accuracy.value] if entry.runs > 1 else scores
        confidence, right = entry.confidence, entry.right
        return Result(
            **figures,
            method=entry.name,
            n_train=self.n_train,
            trials=self.key.experiment.trials,
            runs=entry.runs,
            rank=self.ranks[index] if is_ranked else None,
            rank_by=self.rank_by,
            rank_range=self.tests.rank_range(index) if is_ranked and figures["ranking_interval"] else None,
            unranked_reason=None if is_ranked else self._unranked_reason(entry),
            sd=accuracy.sd,
            sem=accuracy.sem,
            hierarchical_sem=weighed.similarities.sem if weighed else None,
            mistake_shares=weighed.mistake_shares if weighed else None,
            kind=entry.kind,
            complete=entry.complete,
            team=entry.submission.team,
            facts={key: fact_value(text) for key, text in entry.submission.facts.items()},
            extra_data=entry.submission.extra_data,
            late=entry.submission.barred == "late",
            public_rank=self.public_ranks.get(entry.name),
            trial_accuracies=tuple(by_trial),
            run_accuracies=tuple(sorted(scores)) if entry.runs > 1 else (),
            reliability=() if confidence is None or right is None else reliability(confidence, right),
            error_histogram=tuple(consistency.error_histogram(entry.recalls.by_category).tolist()),
            originality_categories=self._largest(added.originality) if added else (),
            credit_categories=self._largest(added.credit) if added else (),
        )

    def _unranked_reason(self, entry: Entry) -> str:
        if entry.submission.barred:
            return BARRED[entry.submission.barred]
        if not entry.complete:
            return "its matrix has no answers for some categories"
        reason = f"{self.measure.name} needs {self.measure.needs}"
        if self.rank_by in NEED_ALL_PROBABILITIES and entry.confidence is not None:
            reason += ", of which a large board keeps five unless it says `probabilities: all`"
        return reason

    def _largest(self, values: Floats) -> tuple[CategoryShare, ...]:
        tested, ids = np.flatnonzero(self.key.ever_tested), self.categories.ids
        first = classsim.descending(values)[:CATEGORIES_LISTED]
        return tuple(CategoryShare(ids[tested[i]], float(values[i])) for i in first if values[i] > TIE)
