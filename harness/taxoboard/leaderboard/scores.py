"""Scores: a leaderboard's table for each experiment, under one heading. Every output is made from these."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Generic, Protocol, TypeVar

from taxoboard.benchmark import Share
from taxoboard.core.formatting import JSON_FORMAT
from taxoboard.core.names import normal_form
from taxoboard.core.predictions import Invalid, Submission
from taxoboard.core.splits import NTrain
from taxoboard.core.task import task_note
from taxoboard.errors import TaxoboardError, did_you_mean, few, quote
from taxoboard.leaderboard.measures import Measure, Measures
from taxoboard.leaderboard.results import Result
from taxoboard.options import Spread
from taxoboard.scoring.estimate import Estimate
from taxoboard.taxonomy.regrouping import Regrouping


class ScoreTable(Protocol):
    """What can be shown of one experiment: whole standings, or the part of them that is published."""

    @property
    def n_train(self) -> NTrain: ...

    @property
    def notes(self) -> Sequence[str]: ...

    @property
    def groups(self) -> int | None: ...

    @property
    def p_friedman(self) -> float | None: ...

    @property
    def names(self) -> Sequence[str]: ...

    @property
    def results(self) -> Sequence[Result]: ...

    def estimate(self, method: str, key: str) -> Estimate | None: ...

    def spread(self, method: str, key: str, error_bar: Spread) -> float | None: ...


Table = TypeVar("Table", bound=ScoreTable, covariant=True)


@dataclass(frozen=True, eq=False, kw_only=True)
class Scores(Generic[Table]):
    """The tables of a board or a suite."""

    title: str
    description: str
    measures: Measures
    rank_by: str
    tables: Sequence[Table]
    """One for each experiment that has an entry, by N_train."""
    submissions: Sequence[Submission]
    invalid: tuple[Invalid, ...]
    share: Share | None
    where: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The slice that is scored: the wanted values of each column."""
    regroupings: Sequence[Regrouping] = ()
    """The levels and merges that made its categories."""
    general_notes: Sequence[str] = ()
    """What a reader should know that no table may say, such as why an experiment has none."""
    positive: str | None = None
    """Of two categories, the positive one. A suite has one, and a threshold, only if its boards agree."""
    threshold: float | None = None
    is_suite: bool = False

    @property
    def task_note(self) -> str:
        """Which category is positive and how readily, where there are two."""
        return task_note(self.positive, self.threshold)

    @property
    def notes(self) -> list[str]:
        """What a reader should know, of any experiment."""
        of_tables = [note for table in self.tables for note in table.notes]
        return list(dict.fromkeys([*self.general_notes, *of_tables]))

    @property
    def measure(self) -> Measure:
        """The ranking measure."""
        return self.measures[self.rank_by]

    @property
    def full_title(self) -> str:
        """The title, followed by any slice, level or merge."""
        slices = [f"{column} {' or '.join(values)}" for column, values in self.where.items()]
        return ", ".join([self.title, *slices, *(regrouping.title for regrouping in self.regroupings)])

    @property
    def results(self) -> tuple[Result, ...]:
        return tuple(result for table in self.tables for result in table.results)

    def table_at(self, n_train: NTrain) -> Table | None:
        return next((table for table in self.tables if table.n_train == n_train), None)

    def at(self, n_train: int | None) -> "Scores[Table]":
        """The same with only the experiment that is asked for, if one is."""
        return self if n_train is None else replace(self, tables=[self.table_with([], n_train)])

    def method_named(self, name: str) -> str:
        """A method's name as the tables spell it."""
        name = normal_form(name)
        known = [submission.name for submission in self.submissions]
        if name not in known:
            damaged = " Some are damaged: run `taxoboard check`." if self.invalid else ""
            raise TaxoboardError(f"no method is called {quote(name)}.{did_you_mean(name, known)}{damaged}")
        return name

    def table_with(self, methods: Sequence[str], n_train: int | None) -> Table:
        """The table of an experiment that all the methods entered: by default, the largest."""
        shared = [table for table in self.tables if set(methods) <= set(table.names)]
        if not shared:
            raise TaxoboardError(self._why_no_table(methods))
        chosen = [table for table in shared if n_train in (None, table.n_train)]
        if not chosen:
            sizes = few([table.n_train for table in shared if table.n_train], shown=10)
            remedy = f"Choose from {sizes}." if sizes else "This board has no N_train."
            whom = few(methods) or "any method"
            raise TaxoboardError(f"there are no results for {whom} at N_train {n_train}. {remedy}")
        return chosen[-1]

    def _why_no_table(self, methods: Sequence[str]) -> str:
        if self.where and self.notes:
            return " ".join(["there is nothing to show on this slice.", *self.notes])
        if methods:
            return f"{few(methods)} entered no N_train in common."
        return "the board has no submissions yet."

    @property
    def p_friedman(self) -> float | None:
        return self.tables[-1].p_friedman if self.tables else None

    def to_dict(self) -> dict[str, Any]:
        """What `score --format json` prints."""
        document = self.heading()
        document["results"] = [result.to_dict() for result in self.results]
        document["invalid"] = [asdict(invalid) for invalid in self.invalid]
        return document

    def heading(self) -> dict[str, Any]:
        """The keys of the JSON that come before the results."""
        heading: dict[str, Any] = {
            "format": JSON_FORMAT,
            "title": self.title,
            "share": self.share,
            "rank_by": self.rank_by,
            "groups": self.tables[-1].groups if self.tables else None,
            "positive": self.positive,
            "threshold": self.threshold,
            "notes": self.notes,
        }
        if self.is_suite:
            heading["p_friedman"] = self.p_friedman
        if self.where:
            heading["where"] = self.where
        for regrouping in self.regroupings:
            heading |= regrouping.details
        return heading
