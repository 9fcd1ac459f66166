"""An evaluation: a benchmark and the submissions to it. A view of one is a new one, scored afresh."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from taxoboard.benchmark import Benchmark, Share
from taxoboard.core.formatting import at_n_train
from taxoboard.core.predictions import Answers, Confusions, Invalid, Predictions, Submission
from taxoboard.core.splits import NTrain
from taxoboard.errors import TaxoboardError, count, few
from taxoboard.leaderboard.board_standings import BoardStandings
from taxoboard.leaderboard.measures import Measures, measure_named
from taxoboard.leaderboard.origin import Origin
from taxoboard.leaderboard.results import SuiteResult
from taxoboard.leaderboard.scores import Scores
from taxoboard.leaderboard.standard_measures import MEASURES, for_uneven_categories

FEW_ITEMS = 100
FEW_PER_CATEGORY = 5


@dataclass(frozen=True, eq=False)
class Evaluation:
    """All that one board's scores follow from."""

    benchmark: Benchmark
    submissions: Sequence[Submission]
    title: str
    rank_by: str = "accuracy"
    measures: Measures = field(default_factory=lambda: MEASURES)
    description: str = ""
    invalid: tuple[Invalid, ...] = ()
    understood: Sequence[str] = ()
    """What was passed over or assumed in reading the submissions, if they were read just now."""
    share: Share | None = None
    """The share of the hidden items that the benchmark holds."""
    benchmark_before_closing: Benchmark | None = None
    """The public share of a closed challenge."""
    passed_over: Collection[str] = ()
    """The methods that are not ranked after closing, since their teams' places went to other entries."""
    origin: Origin | None = None
    whole: "Evaluation | None" = None
    """The evaluation that this one is a slice of."""
    where: Mapping[str, Sequence[str]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        measure_named(
            self.rank_by, {key: measure for key, measure in self.measures.items() if measure.can_rank}
        )

    @cached_property
    def scores(self) -> Scores[BoardStandings]:
        measures = for_uneven_categories(self.measures) if self.is_uneven else self.measures
        notes = {n_train: self.notes(n_train) for n_train in self.benchmark.keys}
        tables = []
        for n_train, key in self.benchmark.keys.items():
            entered = self._entered(n_train)
            if entered:
                public = self.public.scores.table_at(n_train) if self.public else None
                tables.append(
                    BoardStandings(
                        key,
                        entered,
                        measures=measures,
                        rank_by=self.rank_by,
                        notes=notes[n_train],
                        public=public,
                    )
                )
        return Scores(
            title=self.title,
            description=self.description,
            measures=measures,
            rank_by=self.rank_by,
            tables=tables,
            submissions=self.submissions,
            invalid=self.invalid,
            share=self.share,
            where=self.where,
            general_notes=list(dict.fromkeys(note for own in notes.values() for note in own)),
        )

    def _entered(self, n_train: NTrain) -> list[Submission]:
        """The submissions that one experiment scores."""
        entered = []
        for submission in self.submissions:
            if n_train in self.scorable(submission.predictions):
                is_passed_over = submission.name in self.passed_over
                entered.append(replace(submission, barred="not picked") if is_passed_over else submission)
        return entered

    def scorable(self, predictions: Predictions) -> Predictions:
        """The predictions that can be scored. A slice needs answers by item, and items in every trial."""
        if not self.where:
            return predictions
        return {
            n_train: answers
            for n_train, answers in predictions.items()
            if isinstance(answers, Answers) and self.benchmark.keys[n_train].has_every_trial
        }

    @cached_property
    def is_uneven(self) -> bool:
        return any(key.is_uneven for key in self.benchmark.keys.values())

    @cached_property
    def public(self) -> "Evaluation | None":
        """A closed challenge as it stood while it was open: on the public share, with every entry."""
        if self.benchmark_before_closing is None:
            return None
        return replace(
            self,
            benchmark=self.benchmark_before_closing,
            share="public",
            benchmark_before_closing=None,
            passed_over=(),
        )

    def slice_values(self, column: str) -> list[str]:
        return self.benchmark.slice_values(column)

    def sliced(self, column: str, values: Sequence[object]) -> "Evaluation":
        """The items that have one of the values, as if they were the whole board."""
        items = self.benchmark.in_slice(column, values)
        return replace(
            self,
            benchmark=self.benchmark.select(items),
            benchmark_before_closing=self.benchmark_before_closing.select(items)
            if self.benchmark_before_closing
            else None,
            whole=self.whole or self,
            where={**self.where, column: [str(value) for value in values]},
        )

    def with_facts(self, facts: Mapping[str, Mapping[str, str]]) -> "Evaluation":
        """The same with a table's facts, by method, which outrank the entries' own."""
        submissions = [
            replace(submission, facts={**submission.facts, **facts.get(submission.name, {})})
            for submission in self.submissions
        ]
        return replace(self, submissions=submissions)

    def with_measures(self, measures: Measures) -> "Evaluation":
        """The same with more measures."""
        taken = {*self.measures, *dir(SuiteResult), *(figure.name for figure in fields(SuiteResult))}
        if clashing := [key for key in measures if key in taken]:
            raise TaxoboardError(f"a result has {few(clashing)} already. Give the measure another key.")
        return replace(self, measures={**self.measures, **measures})

    def image_paths(self, folder: Path, ids: Sequence[str]) -> list[Path]:
        """The files of some items in a folder of images."""
        if self.origin is None:
            return [folder / item for item in ids]
        return self.origin.image_paths(folder, ids)

    def notes(self, n_train: NTrain) -> list[str]:
        """What a reader should know of a slice in one experiment."""
        if self.whole is None:
            return []
        key = self.benchmark.keys[n_train]
        if not key.has_every_trial:
            return [f"The slice is not scored{at_n_train(n_train)}: a trial has none of its items."]
        notes = []
        lacking = np.flatnonzero(self.whole.benchmark.keys[n_train].ever_tested & ~key.ever_tested)
        if len(lacking):
            names = few([self.benchmark.categories.labels[category] for category in lacking])
            notes.append(f"The slice lacks {count(len(lacking), 'category', 'categories')}: {names}.")
        if key.distinct_items < max(FEW_ITEMS, FEW_PER_CATEGORY * key.ever_tested.sum()):
            notes.append(f"The slice has only {count(key.distinct_items, 'item')}, so its figures are rough.")
        matrices = [
            submission.name
            for submission in self.submissions
            if isinstance(submission.predictions.get(n_train), Confusions)
        ]
        if matrices:
            notes.append(f"Matrices cannot be sliced, so it leaves out {few(matrices)}.")
        return notes


def passed_over(public: Evaluation, final_entries: int) -> set[str]:
    """The entries that do not count once a challenge is closed.

    Each team counts with its picks, filled up to `final_entries` with its best on the `public` share.
    """
    places: dict[str, int] = {}
    for standings in reversed(public.scores.tables):
        for method in standings.ranks:
            places.setdefault(method, len(places))

    def preference(submission: Submission) -> tuple[bool, int]:
        return not submission.picked, places.get(submission.name, len(places))

    by_team = defaultdict(list)
    for submission in sorted(public.submissions, key=preference):
        if submission.team and not submission.barred:
            by_team[submission.team].append(submission.name)
    return {method for methods in by_team.values() for method in methods[final_entries:]}
