"""Standings: one experiment's table of methods × measures, with its ranks and paired tests.

A board and a suite each say how a cell is found. All that is shown of the table is made here.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import Any, Self

from taxoboard.core.splits import NTrain
from taxoboard.leaderboard.comparison import Comparison
from taxoboard.leaderboard.measures import Measure, Measures
from taxoboard.leaderboard.ranks import ranks_of
from taxoboard.leaderboard.results import Result
from taxoboard.leaderboard.verdicts import Verdict
from taxoboard.options import Spread
from taxoboard.scoring.estimate import Estimate, IntervalMethod
from taxoboard.scoring.intervals import Interval, lead_interval
from taxoboard.scoring.pairs import PairTests


class Standings(ABC):
    """The table of one experiment. Methods go by their names, and a cell is found when it is first wanted."""

    def __init__(self, n_train: NTrain, measures: Measures, rank_by: str) -> None:
        self.n_train = n_train
        self.measures = measures
        self.rank_by = rank_by

    @property
    def measure(self) -> Measure:
        """The ranking measure."""
        return self.measures[self.rank_by]

    @property
    @abstractmethod
    def entrants(self) -> list[str]:
        """Every method, in the order that equal and unranked ones are to keep."""

    @property
    @abstractmethod
    def notes(self) -> Sequence[str]:
        """What a reader should know before trusting the table."""

    @property
    @abstractmethod
    def groups(self) -> int | None:
        """How many groups the intervals rest on, where items belong together."""

    @property
    def p_friedman(self) -> float | None:
        """Friedman's test over a suite's boards. One board has none."""
        return None

    @abstractmethod
    def score(self, method: str, key: str) -> float | None:
        """A method's score on a measure, or None where it lacks what that needs."""

    @abstractmethod
    def estimate(self, method: str, key: str) -> Estimate | None:
        """The same score, with its error bars and interval."""

    @abstractmethod
    def spread(self, method: str, key: str, error_bar: Spread) -> float | None:
        """How a score moves over trials or runs, where there are several."""

    @abstractmethod
    def ranked_by(self, key: str) -> Self:
        """The same table under another ranking measure, with that measure's tests."""

    @abstractmethod
    def bounds(self, key: str) -> Interval:
        """The lowest and highest score on a measure."""

    @abstractmethod
    def unranked_reason(self, method: str) -> str | None:
        """Why a method is not ranked, or None if it is."""

    @property
    @abstractmethod
    def tests(self) -> PairTests:
        """The paired tests of the ranked methods, in order of rank."""

    @abstractmethod
    def untested_reason(self, a: str, b: str) -> str:
        """Why two ranked methods have no test, given that they have none."""

    @abstractmethod
    def verdict(self, a: str, b: str) -> Verdict:
        """The paired test of A minus B on the ranking measure."""

    @abstractmethod
    def compare(self, a: str, b: str, depth: int) -> Comparison:
        """The verdict, with where the two differ."""

    @abstractmethod
    def result(self, method: str) -> Result:
        """A method's row."""

    @cached_property
    def span(self) -> float:
        """The largest possible lead on the ranking measure."""
        lowest, highest = self.bounds(self.rank_by)
        return highest - lowest

    @cached_property
    def ranks(self) -> dict[str, int]:
        """The rank of each ranked method, in order of rank."""
        scores = {}
        for method in self.entrants:
            score = None if self.unranked_reason(method) else self.score(method, self.rank_by)
            if score is not None:
                scores[method] = self.measure.sign * score
        return ranks_of(scores)

    @cached_property
    def names(self) -> list[str]:
        """Every method: the ranked ones in order, and then the others."""
        return [*self.ranks, *(method for method in self.entrants if method not in self.ranks)]

    @cached_property
    def places(self) -> dict[str, int]:
        """Where each method stands in `names`."""
        return {method: place for place, method in enumerate(self.names)}

    @cached_property
    def results(self) -> tuple[Result, ...]:
        return tuple(self.result(method) for method in self.names)

    def level_with_best(self) -> set[str] | None:
        """The ranked methods on which the first has no real lead, itself too. None if no lead is tested."""
        verdicts = {method: self.verdict(self.names[0], method) for method in list(self.ranks)[1:]}
        if all(verdict.test is None for verdict in verdicts.values()):
            return None
        return {self.names[0], *(method for method in verdicts if verdicts[method].outcome != "real")}

    def lead_interval(self, pair: tuple[int, int]) -> Interval:
        """The interval of the difference of the methods at two places, which must have a test."""
        low, high = self.tests.ends
        return lead_interval(low.item(pair), high.item(pair), self.span)

    def _table_fields(self, method: str) -> dict[str, Any]:
        """The fields of a method's result that are views of the table."""
        fields: dict[str, Any] = {
            "method": method,
            "n_train": self.n_train,
            "rank": self.ranks.get(method),
            "rank_by": self.rank_by,
            "unranked_reason": self.unranked_reason(method),
            "groups": self.groups,
            "scores": {key: self.score(method, key) for key in self.measures},
        }
        accuracy = self.estimate(method, "accuracy")
        if accuracy is not None:
            fields |= _interval_fields("", accuracy) | {"sd": accuracy.sd, "sem": accuracy.sem}
        similarity = self.estimate(method, "hierarchical_similarity")
        if similarity is not None:
            fields |= _interval_fields("hierarchical_", similarity) | {"hierarchical_sem": similarity.sem}
        ranking = self.estimate(method, self.rank_by)
        if ranking is not None:
            fields |= _interval_fields("ranking_", ranking)
            if ranking.interval is not None and method in self.ranks:
                fields["rank_range"] = self.tests.rank_range(self.places[method])
        return fields

    def _test_fields(self, a: str, b: str, test: IntervalMethod) -> dict[str, Any]:
        """The fields of a verdict that are views of the table. Only two ranked methods can have a test."""
        fields = {
            "a": a,
            "b": b,
            "n_train": self.n_train,
            "rank_by": self.rank_by,
            "measure": self.measure,
            "groups": self.groups,
        }
        if a not in self.ranks or b not in self.ranks:
            return fields | {"untested_reason": "that needs two ranked entries"}
        tests = self.tests
        pair = (self.places[a], self.places[b])
        if not tests.is_tested(*pair):
            return fields | {"untested_reason": self.untested_reason(a, b)}
        return fields | {
            "standard_error": tests.error.value.item(pair),
            "interval": self.lead_interval(pair),
            "p_value": tests.p_value.item(pair),
            "p_holm": tests.p_holm.item(pair),
            "test": test,
        }


def _interval_fields(prefix: str, estimate: Estimate) -> dict[str, Any]:
    return {
        f"{prefix}standard_error": estimate.standard_error,
        f"{prefix}interval": estimate.interval,
        f"{prefix}interval_method": estimate.interval_method,
    }
