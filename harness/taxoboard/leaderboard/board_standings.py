"""The standings of one board, whose cells are measured from the entries' predictions."""

from collections.abc import Sequence
from functools import cached_property
from typing import Self

import numpy as np

from taxoboard.benchmark import AnswerKey
from taxoboard.core.arrays import TIE, Floats
from taxoboard.core.dataset import Groups
from taxoboard.core.facts import fact_value
from taxoboard.core.formatting import ADVICE_ON_GROUPS
from taxoboard.core.predictions import Answers, Barred, Submission
from taxoboard.errors import count, few, quote, warn
from taxoboard.leaderboard.comparison import Comparison, compare_entries
from taxoboard.leaderboard.entries import Entry, entries_of
from taxoboard.leaderboard.finalists import Merits
from taxoboard.leaderboard.measures import Measures
from taxoboard.leaderboard.own_measures import MeasureError
from taxoboard.leaderboard.ranks import ranks_of
from taxoboard.leaderboard.results import CategoryShare, Result
from taxoboard.leaderboard.standard_measures import MEASURES, PROBABILITIES, SCORES
from taxoboard.leaderboard.standings import Standings
from taxoboard.leaderboard.verdicts import Verdict
from taxoboard.options import Spread
from taxoboard.scoring import classsim, consistency, differences
from taxoboard.scoring.classsim import Cells
from taxoboard.scoring.design import Design
from taxoboard.scoring.estimate import Estimate, Measurement, estimate, interval_method, without_interval
from taxoboard.scoring.intervals import Interval
from taxoboard.scoring.pairs import PairTests, compare_all
from taxoboard.scoring.probabilities import reliability
from taxoboard.scoring.variance import LEAST_FREEDOM

CATEGORIES_LISTED = 10
BARRED: dict[Barred, str] = {
    "late": "it came late",
    "not picked": "its team has picked another",
    "worse in public": "its team had a better entry in public",
    "worse": "its team has a better entry",
}


class BoardStandings(Standings):
    """The submissions to one experiment, held against its answer key."""

    def __init__(
        self,
        key: AnswerKey,
        submissions: Sequence[Submission],
        *,
        measures: Measures = MEASURES,
        rank_by: str = "accuracy",
        notes: Sequence[str] = (),
        public_merits: Merits | None = None,
    ) -> None:
        """`notes` are about the key's slice. `public_merits` are how a closed challenge's entries stood."""
        super().__init__(key.experiment.n_train, measures, rank_by)
        self.key = key.as_scored
        self._listed_key = key
        self._slice_notes = notes
        self.categories = key.benchmark.categories
        self._submissions = submissions
        self._public_merits = public_merits or {}
        self._scores: dict[tuple[str, str], float | None] = {}
        self._estimates: dict[tuple[str, str], Estimate | None] = {}
        self._resampled: dict[tuple[str, str], Measurement | None] = {}

    @cached_property
    def entry_of(self) -> dict[str, Entry]:
        """Each method's entry."""
        return {entry.name: entry for entry in entries_of(self._submissions, self._listed_key)}

    @property
    def entries(self) -> list[Entry]:
        """The entries in the order of `names`."""
        return [self.entry_of[method] for method in self.names]

    @property
    def entrants(self) -> list[str]:
        return sorted(self.entry_of, key=lambda method: not self.entry_of[method].is_rival)

    @cached_property
    def _design(self) -> Design:
        """The design as the ranking measure weighs it."""
        return self.measure.design_on(self.key)

    @cached_property
    def groups(self) -> int | None:
        return self._design.groups

    @cached_property
    def notes(self) -> list[str]:
        notes = list(self._slice_notes)
        groups = self.key.benchmark.dataset.groups
        if groups is not None and self.groups is not None:
            notes.append(groups_note(groups, self.groups))
        if self.key.is_pooled:
            notes.append(
                "Some folds lack a category, so each repeat's folds are pooled and scored as one trial. "
                "That can put a weak method below chance."
            )
        if not self.key.tested.all() and any(
            entry.counts and entry.counts.answers_untested for entry in self.entries
        ):
            notes.append(
                "Some answers name a category that is not tested. Macro F1 and macro precision leave it out, "
                "where scikit-learn counts it as 0."
            )
        if self.key.benchmark.dataset.acceptable is not None:
            notes.append("Any of an item's acceptable labels counts as right.")
        return notes + self._threshold_notes()

    def _threshold_notes(self) -> list[str]:
        if self.key.benchmark.task.threshold is None:
            return []
        as_sent = [each.name for each in self._submissions if not self._has_probabilities(each)]
        return (
            [f"{few(as_sent)}: scored as answered, with no probabilities for the threshold."]
            if as_sent
            else []
        )

    def _has_probabilities(self, submission: Submission) -> bool:
        entered = submission.predictions[self.n_train]
        return isinstance(entered, Answers) and entered.has_probabilities

    def _measurement(self, method: str, key: str) -> Measurement | None:
        """What a measure finds. It is large, and so kept only where it is slow to find again."""
        measure = self.measures[key]
        if not measure.is_resampled:
            return measure.of(self.entry_of[method])
        if (method, key) not in self._resampled:
            try:
                self._resampled[method, key] = measure.of(self.entry_of[method])
            except MeasureError as error:  # as on a slice that lacks a category
                warn(str(error))
                self._resampled[method, key] = None
        return self._resampled[method, key]

    def score(self, method: str, key: str) -> float | None:
        if (method, key) not in self._scores:
            measurement = self._measurement(method, key)
            self._scores[method, key] = None if measurement is None else measurement.value
        return self._scores[method, key]

    def estimate(self, method: str, key: str) -> Estimate | None:
        if (method, key) not in self._estimates:
            self._estimates[method, key] = self._estimate(method, key)
        return self._estimates[method, key]

    def _estimate(self, method: str, key: str) -> Estimate | None:
        measure = self.measures[key]
        measurement = self._measurement(method, key)
        if measurement is None:
            return None
        if not measure.has_interval:
            return without_interval(measurement)
        return estimate(measurement, measure.design_on(self.key), self.bounds(key))

    def repeats(self, method: str) -> list[float]:
        """A method's score on the ranking measure in each trial; or in each run, from the lowest up."""
        measurement = self._measurement(method, self.rank_by)
        if measurement is None:
            return []
        scores = measurement.scores if measurement.runs == 1 else np.sort(measurement.scores)
        return list(scores.tolist())

    def spread(self, method: str, key: str, error_bar: Spread) -> float | None:
        estimate = self.estimate(method, key)
        if estimate is None:
            return None
        return estimate.sd if error_bar == "sd" else estimate.sem

    def ranked_by(self, key: str) -> Self:
        if key == self.rank_by:
            return self
        other = type(self)(self._listed_key, self._submissions, measures=self.measures, rank_by=key)
        # These hold what is slowest to find, and no ranking bears on them.
        other.entry_of = self.entry_of
        other._resampled = self._resampled
        return other

    def bounds(self, key: str) -> Interval:
        bounds = self.measures[key].bounds
        if bounds is None:
            return (0.0, 1.0) if self._seems_a_share(key) else (-np.inf, np.inf)
        return bounds(self.key.benchmark) if callable(bounds) else bounds

    def _seems_a_share(self, key: str) -> bool:
        """Whether all scores on a measure lie from 0 to 1, those of resamples too."""
        for measurement in filter(None, (self._measurement(method, key) for method in self.entry_of)):
            scores = measurement.scores
            if self.measures[key].is_resampled and measurement.outcomes:
                scores = np.append(scores, measurement.outcomes())
            if scores.min() < 0 or scores.max() > 1 + TIE:
                return False
        return True

    def unranked_reason(self, method: str) -> str | None:
        entry = self.entry_of[method]
        if entry.submission.barred:
            return BARRED[entry.submission.barred]
        if not entry.complete:
            return "its matrix has no answers for some categories"
        if self.score(method, self.rank_by) is not None:
            return None
        needs_scores = self.measure.requires in (PROBABILITIES, SCORES)
        if needs_scores and self.key.benchmark.dataset.acceptable is not None:
            return f"{self.measure.name} needs one true category, and here several are acceptable"
        reason = f"{self.measure.name} needs {self.measure.requires}"
        if needs_scores and entry.confidence is not None:
            reason += ", of which a large board keeps five unless it says `probabilities: all`"
        return reason

    @cached_property
    def tests(self) -> PairTests:
        measurements = [self._measurement(method, self.rank_by) for method in self.ranks]
        return compare_all(list(filter(None, measurements)), self._design, self.span)

    def untested_reason(self, a: str, b: str) -> str:
        design = self._design
        has_answers = self.entry_of[a].answers is not None and self.entry_of[b].answers is not None
        if not has_answers and (design.group is None or design.freedom >= LEAST_FREEDOM):
            return "that needs answers by item, or a matrix for every trial with known test counts"
        if self.measure.has_interval and design.freedom < LEAST_FREEDOM:
            unit = "item, the only one of its category" if design.group is None else "group"
            return f"too much of it rests on one {unit}"
        return f"{self.measure.name} has no standard error"

    def verdict(self, a: str, b: str) -> Verdict:
        first = self.entry_of[a]
        second = self.entry_of[b]
        has_answers = first.answers is not None and second.answers is not None
        test = interval_method(self._design, has_answers=has_answers, runs=max(first.runs, second.runs))
        difference, common_categories = self.difference(a, b)
        return Verdict(
            **self._test_fields(a, b, test),
            difference=difference,
            common_categories=common_categories,
            runs_a=first.runs,
            runs_b=second.runs,
            marks_a=first.marks,
            marks_b=second.marks,
        )

    def difference(self, a: str, b: str) -> tuple[float | None, int | None]:
        """A minus B; if either is incomplete, on the categories that both answered, with their number."""
        score_a = self.score(a, self.rank_by)
        score_b = self.score(b, self.rank_by)
        if score_a is None or score_b is None:
            return None, None
        if self.entry_of[a].complete and self.entry_of[b].complete:
            return score_a - score_b, None
        first = self._measurement(a, self.rank_by)
        second = self._measurement(b, self.rank_by)
        if first and first.means and second and second.means:
            return differences.lead_on_common(first.means, second.means)
        return None, None

    def compare(self, a: str, b: str, depth: int) -> Comparison:
        return compare_entries(self.entry_of[a], self.entry_of[b], self.verdict(a, b), self.key, depth)

    @cached_property
    def _public_ranks(self) -> dict[str, int]:
        """The ranks in public among those that are ranked now, so that the moves up and down balance."""
        return ranks_of(
            {method: merit for method, merit in self._public_merits.items() if method in self.ranks}
        )

    def result(self, method: str) -> Result:
        entry = self.entry_of[method]
        contribution = entry.contribution
        confidence = entry.confidence
        return Result(
            **self._table_fields(method),
            trials=self.key.experiment.trials,
            positive=self.key.benchmark.positive_name,
            threshold=self.key.benchmark.task.threshold,
            runs=entry.runs,
            kind=entry.kind,
            complete=entry.complete,
            team=entry.submission.team,
            facts={key: fact_value(text) for key, text in entry.submission.facts.items()},
            extra_data=entry.submission.extra_data,
            late=entry.is_late,
            public_rank=self._public_ranks.get(method),
            mistake_shares=entry.mistake_shares(),
            trial_accuracies=_trial_accuracies(entry),
            run_accuracies=tuple(sorted(entry.recalls.by_trial.tolist())) if entry.runs > 1 else (),
            reliability=() if confidence is None else reliability(confidence, np.asarray(entry.right)),
            error_histogram=tuple(consistency.error_histogram(entry.recalls.by_category).tolist()),
            originality_categories=self._largest(contribution.originality) if contribution else (),
            credit_categories=self._largest(contribution.credit) if contribution else (),
        )

    def _largest(self, values: Floats) -> tuple[CategoryShare, ...]:
        """The tested categories that have the largest of some values."""
        tested = np.flatnonzero(self.key.ever_tested)
        largest = classsim.descending(values)[:CATEGORIES_LISTED]
        return tuple(
            CategoryShare(self.categories.ids[tested[place]], float(values[place]))
            for place in largest
            if values[place] > TIE
        )

    def mean_matrix(self) -> Cells:
        """The mean of the rivals' confusion matrices."""
        matrices = (entry.mean_matrix() for entry in self.entries if entry.is_rival)
        return classsim.mean_of(matrices, len(self.categories))


def _trial_accuracies(entry: Entry) -> tuple[float, ...]:
    if entry.kind == "averaged-matrix":
        return ()
    if entry.runs > 1:
        return (entry.recalls.overall,)
    return tuple(entry.recalls.by_trial.tolist())


def groups_note(groups: Groups, number: int) -> str:
    """How many groups the intervals rest on, and how to decline those that were not asked for."""
    if groups.is_repeated_index:
        return (
            f"The labels' index repeats, so intervals and tests rest on its {count(number, 'distinct item')}."
        )
    source = "" if groups.column is None else f" of the column {quote(groups.column)}"
    note = f"Intervals and tests rest on {count(number, 'group')}{source}, and not on single items."
    return note if groups.is_declared else note + ADVICE_ON_GROUPS
