"""A user's own measure: a function of labels and answers, whose luck is found by resampling."""

import inspect
import math
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from taxoboard.benchmark import Benchmark
from taxoboard.core.arrays import TIE, Array, Floats, Ints
from taxoboard.errors import TaxoboardError, quote
from taxoboard.leaderboard.entries import Entry
from taxoboard.leaderboard.measures import Measure, Measures
from taxoboard.leaderboard.results import SuiteResult
from taxoboard.leaderboard.standard_measures import PROBABILITIES
from taxoboard.scoring.design import Weighting
from taxoboard.scoring.estimate import Measurement
from taxoboard.scoring.resampling import ResampledDesign

OwnMeasure = Measure | Callable[[Any, Any], float]


class MeasureError(TaxoboardError):
    """A user's function raised, or returned no finite number."""


def adopted(key: str, given: OwnMeasure, others: Measures) -> Measure:
    """A user's measure in the form of the standard ones."""
    _check_key(key, others)
    measure = given if isinstance(given, Measure) else Measure(given)
    title = measure.title or key
    measure = replace(measure, title=title, name=measure.name or title, column=measure.column or title)
    if measure.needs == "entry":
        return measure

    of_answers = measure.needs == "answers"
    # Nothing is known of the function, so the most cautious of the standard weightings stands in.
    weighting = Weighting(follows_sizes=True, outcome="answer" if of_answers else "place")
    return replace(
        measure,
        function=_OwnFunction(key, measure.function, of_answers, weighting, measure.better),
        needs="entry",
        requires="answers for items" if of_answers else PROBABILITIES,
        weighting=weighting,
        is_resampled=True,
    )


def _check_key(key: str, others: Measures) -> None:
    if not isinstance(key, str) or not key.strip():
        raise TaxoboardError(f"a measure's key is {key!r}. Give it a name, as in {{'f2': function}}.")
    if key in {*others, *dir(SuiteResult), *(figure.name for figure in fields(SuiteResult))}:
        raise TaxoboardError(f"a result has {quote(key)} already. Give the measure another key.")


@dataclass(frozen=True, eq=False)
class _OwnFunction:
    """A user's function, as a function of an entry."""

    key: str
    function: Callable[..., Any]
    of_answers: bool
    weighting: Weighting
    better: str | None

    def __call__(self, entry: Entry) -> Measurement | None:
        given = self._given(entry)
        if given is None:
            return None
        self._check_direction(entry)
        scorer = _Scorer(self, entry, given)
        rows = np.arange(len(given))
        scores = [scorer.score(rows[trial]) for trial in entry.truth.rows_by_trial]
        is_folded = entry.single_key.experiment.is_cross_validation
        return entry.measurement(
            np.array(scores),
            scorer.resampled,
            basis=entry.confusions.predicted if self.of_answers else _signatures(given),
            pooled=scorer.pooled(rows) if is_folded else None,
        )

    def _given(self, entry: Entry) -> Array | None:
        """What the function takes besides the labels, for every row."""
        benchmark = entry.key.benchmark
        if self.of_answers:
            return None if entry.answers is None else benchmark.dataset.spelled(entry.answers.first)
        probabilities = entry.probabilities
        if probabilities is None:
            return None
        in_sorted_order = np.argsort(benchmark.dataset.spelled(np.arange(len(benchmark.categories))))
        if benchmark.positive is None:
            return probabilities[:, in_sorted_order]
        # With no word for the positive one, scikit-learn's functions take the greater label's probability.
        takes_greater = self._is_of_scikit_learn and not self._takes_positive
        return probabilities[:, in_sorted_order[1] if takes_greater else benchmark.positive]

    def _check_direction(self, entry: Entry) -> None:
        """Refuse a function that takes the positive category's probability for that of the other."""
        benchmark = entry.key.benchmark
        if self.of_answers or self.better is None or self._is_of_scikit_learn or benchmark.positive is None:
            return
        positive, other = benchmark.dataset.spelled(np.array([benchmark.positive, 1 - benchmark.positive]))
        if positive > other:
            return
        is_positive = entry.truth.category == benchmark.positive
        rows = np.arange(len(is_positive))
        right = _Scorer(self, entry, np.where(is_positive, 0.99, 0.01)).score(rows)
        wrong = _Scorer(self, entry, np.where(is_positive, 0.01, 0.99)).score(rows)
        if (wrong > right + TIE) if self.better == "higher" else (wrong < right - TIE):
            raise MeasureError(
                f"the measure {quote(self.key)} prefers wrong probabilities to right ones. It is given that "
                f"of {quote(str(positive))}, where scikit-learn expects that of {quote(str(other))}: pass on "
                f"1 - p. Or else {self.better} is not better."
            )

    def keywords_on(self, benchmark: Benchmark) -> dict[str, Any]:
        """The positive category, for a function that has a keyword for it which is still open."""
        is_open = "pos_label" not in self._bound and self._bound.get("average", "binary") == "binary"
        if benchmark.positive is None or not (self._takes_positive and is_open):
            return {}
        return {"pos_label": benchmark.dataset.spelled(np.array([benchmark.positive])).item()}

    @property
    def _bound(self) -> Mapping[str, Any]:
        return self.function.keywords if isinstance(self.function, partial) else {}

    @property
    def _is_of_scikit_learn(self) -> bool:
        function = self.function.func if isinstance(self.function, partial) else self.function
        return str(getattr(function, "__module__", "")).startswith("sklearn.")

    @property
    def _takes_positive(self) -> bool:
        try:
            return "pos_label" in inspect.signature(self.function).parameters
        except ValueError:  # a compiled function may have no signature
            return False


@dataclass(frozen=True, eq=False)
class _Scorer:
    """Calls a user's function on some rows of one entry."""

    own: _OwnFunction
    entry: Entry
    given: Array

    def score(self, rows: Ints, where: str = "") -> float:
        subject = f"the measure {quote(self.own.key)}, on {where}{quote(self.entry.name)},"
        try:
            score = self.own.function(self._labels[rows], self.given[rows], **self._keywords)
        except Exception as error:
            raise MeasureError(f"{subject} raised {type(error).__name__}: {error}") from error
        value = np.asarray(score)
        if value.ndim or value.dtype.kind not in "biuf" or not math.isfinite(value):
            raise MeasureError(f"{subject} returned {score!r:.60}. It must return one finite number.")
        return float(value)

    def pooled(self, rows: Ints) -> float | None:
        """The score of all folds together, if it may be a ratio. A total would only grow with the rows."""
        score = self.score(rows)
        return score if 0 <= score <= 1 else None

    def resampled(self) -> Floats:
        """(runs, resamples): each run's score on each resample."""
        return self._resampled

    @cached_property
    def _resampled(self) -> Floats:
        design = ResampledDesign.of(self.entry.single_key.design(self.own.weighting))
        run_starts = range(0, len(self.given), len(design.unit))
        scores = []
        with warnings.catch_warnings(action="ignore"):  # the real items have given theirs
            for trials in design.resamples():
                scores.append([self._mean(trials, start) for start in run_starts])
        return np.array(scores).T

    def _mean(self, trials: list[Ints], start: int) -> float:
        return float(np.mean([self.score(rows + start, "a resample of ") for rows in trials]))

    @cached_property
    def _keywords(self) -> dict[str, Any]:
        return self.own.keywords_on(self.entry.key.benchmark)

    @cached_property
    def _labels(self) -> Array:
        return self.entry.key.benchmark.dataset.spelled(self.entry.truth.category)


def _signatures(probabilities: Array) -> Array:
    """A number for each row, which differs where its probabilities do."""
    if probabilities.ndim == 1:
        return probabilities
    return np.asarray(probabilities @ np.random.default_rng(0).random(probabilities.shape[1]))
