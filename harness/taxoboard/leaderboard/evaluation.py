"""An evaluation: a benchmark and the submissions to it. A view of one is a new one, scored afresh."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from taxoboard.benchmark import Benchmark, Share
from taxoboard.core.formatting import at_n_train
from taxoboard.core.predictions import Answers, Barred, Confusions, Invalid, Predictions, Submission
from taxoboard.core.splits import NTrain
from taxoboard.errors import TaxoboardError, count, few
from taxoboard.leaderboard.board_standings import BoardStandings
from taxoboard.leaderboard.entries import Entry
from taxoboard.leaderboard.finalists import Finals, Merits, best_of_teams, outdone, passed_over
from taxoboard.leaderboard.measures import Measure, Measures, measure_named
from taxoboard.leaderboard.origin import Origin
from taxoboard.leaderboard.own_measures import OwnMeasure, adopted
from taxoboard.leaderboard.regrouped import regrouped_benchmark, regrouped_submission
from taxoboard.leaderboard.scores import Scores
from taxoboard.leaderboard.standard_measures import (
    MEASURES,
    for_coarse_answers,
    for_task,
    for_uneven_categories,
)
from taxoboard.taxonomy.regrouping import Regrouping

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
    finals: Finals | None = None
    """Only a closed challenge has these."""
    ranks_teams: bool = False
    """Whether a team is ranked once, with its best entry of those that count."""
    lists_all: bool = True
    """Whether the tables also list the entries whose teams count with another."""
    origin: Origin | None = None
    whole: "Evaluation | None" = None
    """The evaluation that this one is a slice of."""
    where: Mapping[str, Sequence[str]] = field(default_factory=dict)
    ungrouped: "Evaluation | None" = None
    """The evaluation in the benchmark's own categories, if this one is of a level or a merge."""
    regroupings: Sequence[Regrouping] = ()

    def __post_init__(self) -> None:
        if not isinstance(self.rank_by, str):
            raise TaxoboardError(
                "rank_by takes a measure's key. Give your own as measures={'mine': f}, rank_by='mine'."
            )
        measure_named(
            self.rank_by, {key: measure for key, measure in self.measures.items() if measure.can_rank}
        )

    @cached_property
    def scores(self) -> Scores[BoardStandings]:
        measures = for_uneven_categories(self.task_measures) if self.is_uneven else self.task_measures
        if self.has_coarse_answers:
            measures = for_coarse_answers(measures)
        notes = {n_train: self.notes(n_train) for n_train in self.benchmark.keys}
        entered = {n_train: self._entered(n_train) for n_train in self.benchmark.keys}
        tables = []
        for n_train, key in self.benchmark.keys.items():
            if entered[n_train]:
                tables.append(
                    BoardStandings(
                        key,
                        entered[n_train],
                        measures=measures,
                        rank_by=self.rank_by,
                        notes=notes[n_train],
                        public_merits=self._public_merits(n_train),
                    )
                )
        listed = {submission.name for own in entered.values() for submission in own}
        return Scores(
            title=self.title,
            description=self.description,
            measures=measures,
            rank_by=self.rank_by,
            tables=tables,
            submissions=[each for each in self.submissions if self.lists_all or each.name in listed],
            invalid=self.invalid,
            share=self.share,
            where=self.where,
            regroupings=self.regroupings,
            general_notes=list(dict.fromkeys(note for own in notes.values() for note in own)),
            positive=self.benchmark.positive_name,
            threshold=self.benchmark.task.threshold,
        )

    @cached_property
    def task_measures(self) -> Measures:
        """The measures as they suit the benchmark. They tell nothing of its labels."""
        return for_task(self.measures, [self.benchmark])

    def _entered(self, n_train: NTrain) -> list[Submission]:
        """The submissions that one experiment lists, each with any reason not to rank it."""
        entered = [each for each in self.submissions if n_train in self.scorable(each.predictions)]
        reasons = dict(self._passed_over)
        if self.ranks_teams:
            finalists = [submission for submission in entered if submission.name not in reasons]
            reasons |= outdone(finalists, self._merits(n_train, finalists))
        return [
            replace(submission, barred=reasons[submission.name]) if submission.name in reasons else submission
            for submission in entered
            if self.lists_all or submission.name not in reasons
        ]

    @cached_property
    def counted(self) -> "Evaluation":
        """The same without the entries whose teams count with another. A large class has thousands."""
        has_others = self.ranks_teams and self.lists_all
        return replace(self, lists_all=False) if has_others else self

    def ranking_scores(self, submission: Submission) -> dict[NTrain, float]:
        """One of its submissions' scores on the ranking measure alone, which is far quicker than a table."""
        if submission.name not in self._ranking_scores:
            self._ranking_scores[submission.name] = self.score_predictions(submission.predictions)
        return self._ranking_scores[submission.name]

    def score_predictions(self, predictions: Predictions) -> dict[NTrain, float]:
        return scores_of(self.scorable(predictions), self.benchmark, self.measures[self.rank_by])

    @cached_property
    def _ranking_scores(self) -> dict[str, dict[NTrain, float]]:
        return {}

    def _merits(self, n_train: NTrain, submissions: Sequence[Submission]) -> Merits:
        sign = self.measures[self.rank_by].sign
        scores = {each.name: self.ranking_scores(each) for each in submissions if not each.barred}
        return {method: sign * own[n_train] for method, own in scores.items() if n_train in own}

    @cached_property
    def _passed_over(self) -> Mapping[str, Barred]:
        """The entries of a closed challenge that are no finalists. A view has the same as the whole."""
        whole = self.whole or self
        public = (whole.ungrouped or whole).public
        if public is None or self.finals is None or self.finals.entries_per_team is None:
            return {}
        if public.rank_by != self.finals.chosen_by:
            public = replace(public, rank_by=self.finals.chosen_by)
        merits = [public._merits(n_train, self.submissions) for n_train in public.benchmark.keys]
        return passed_over(self.submissions, merits, self.finals.entries_per_team)

    def _public_merits(self, n_train: NTrain) -> Merits:
        """How a closed challenge's entries stood in public: where teams are ranked, as their teams did."""
        if self.public is None:
            return {}
        merits = self.public._merits(n_train, self.submissions)
        return best_of_teams(self.submissions, merits) if self.ranks_teams else merits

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
    def has_coarse_answers(self) -> bool:
        entered = (each for submission in self.submissions for each in submission.predictions.values())
        return any(isinstance(each, Answers) and each.has_coarse for each in entered)

    @cached_property
    def public(self) -> "Evaluation | None":
        """A closed challenge as it stood while it was open: on the public share, with every entry."""
        if self.finals is None:
            return None
        return replace(self, benchmark=self.finals.public_benchmark, share="public", finals=None)

    def slice_values(self, column: str) -> list[str]:
        return self.benchmark.slice_values(column)

    def sliced(self, column: str, values: Sequence[object]) -> "Evaluation":
        """The items that have one of the values, as if they were the whole board."""
        items = self.benchmark.in_slice(column, values)
        finals = self.finals
        if finals is not None:
            finals = replace(finals, public_benchmark=finals.public_benchmark.select(items))
        return replace(
            self,
            benchmark=self.benchmark.select(items),
            finals=finals,
            whole=self.whole or self,
            where={**self.where, column: [str(value) for value in values]},
        )

    def regrouped(self, regrouping: Regrouping, positive: int | None = None) -> "Evaluation":
        """The same items and answers in fewer categories. Of two, `positive` is by default the second."""
        finals = self.finals
        if finals is not None:
            finals = replace(
                finals, public_benchmark=regrouped_benchmark(finals.public_benchmark, regrouping, positive)
            )
        origin = self.origin
        if origin is not None:  # its attempts and its published figures are in the old categories
            origin = replace(
                origin, attempts=(), settings=origin.settings.model_copy(update={"references": ()})
            )
        submissions = [regrouped_submission(each, self.benchmark, regrouping) for each in self.submissions]
        whole = self.whole
        if whole is not None:  # only its benchmark is wanted in the new categories
            benchmark = regrouped_benchmark(whole.benchmark, regrouping, positive)
            whole = replace(whole, benchmark=benchmark, submissions=(), ungrouped=whole.ungrouped or whole)
        return replace(
            self,
            benchmark=regrouped_benchmark(self.benchmark, regrouping, positive),
            submissions=submissions,
            finals=finals,
            origin=origin,
            whole=whole,
            ungrouped=self.ungrouped or self,
            regroupings=[*self.regroupings, regrouping],
        )

    def with_facts(self, facts: Mapping[str, Mapping[str, str]]) -> "Evaluation":
        """The same with a table's facts, by method, which outrank the entries' own."""
        submissions = [
            replace(submission, facts={**submission.facts, **facts[submission.name]})
            if submission.name in facts
            else submission
            for submission in self.submissions
        ]
        return replace(self, submissions=submissions)

    def with_measures(self, measures: Mapping[str, OwnMeasure], rank_by: str | None = None) -> "Evaluation":
        """The same with a user's measures. Each is tried at once, so that one which fails raises here."""
        if not isinstance(measures, Mapping):
            raise TaxoboardError("measures takes a mapping of keys to measures, such as {'f2': function}.")
        own = {key: adopted(key, measure, self.measures) for key, measure in measures.items()}
        for measure in own.values():
            for submission in self.submissions:
                scores_of(self.scorable(submission.predictions), self.benchmark, measure, submission.name)
        return replace(self, measures={**self.measures, **own}, rank_by=rank_by or self.rank_by)

    def image_paths(self, folder: Path, ids: Sequence[str]) -> list[Path]:
        """The files of some items in a folder of images."""
        if self.origin is None:
            return [folder / item for item in ids]
        return self.origin.image_paths(folder, ids)

    def notes(self, n_train: NTrain) -> list[str]:
        """What a reader should know of a view in one experiment."""
        return [*self._regrouping_notes(n_train), *self._slice_notes(n_train)]

    def _regrouping_notes(self, n_train: NTrain) -> list[str]:
        if self.ungrouped is None:
            return []
        followed = {each.name for each in self.submissions if n_train in each.predictions}
        lost = [
            each.name
            for each in self.ungrouped.submissions
            if n_train in each.predictions and each.name not in followed
        ]
        if not lost:
            return []
        return [f"Only whole matrices with known test counts can be merged, so it leaves out {few(lost)}."]

    def _slice_notes(self, n_train: NTrain) -> list[str]:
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


def scores_of(
    predictions: Predictions, benchmark: Benchmark, measure: Measure, name: str = ""
) -> dict[NTrain, float]:
    """The score in each experiment where the predictions are complete, and have what the measure needs."""
    scores = {}
    for n_train in predictions:
        entry = Entry(Submission(name, predictions), benchmark.keys[n_train])
        measurement = measure.of(entry) if entry.complete else None
        if measurement is not None:
            scores[n_train] = measurement.value
    return scores
