"""A suite's boards, scored. Its outputs are made from this, as a board's are from a `Ranking`."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

from taxoboard.benchmark import Share
from taxoboard.core.predictions import Invalid, Submission
from taxoboard.core.slices import matching_values
from taxoboard.core.splits import NTrain
from taxoboard.errors import TaxoboardError, naming, quote
from taxoboard.leaderboard.measures import Measure
from taxoboard.leaderboard.ranking import Ranking, find
from taxoboard.leaderboard.suite.standings import SuiteResult, SuiteStandings
from taxoboard.options import check_one_measure

Found = TypeVar("Found")


@dataclass(frozen=True, eq=False)
class SuiteRanking:
    boards: Mapping[str, Ranking]
    title: str
    description: str = ""
    related: bool = False

    def __post_init__(self) -> None:
        check_one_measure({name: board.rank_by for name, board in self.boards.items()})

    @property
    def rank_by(self) -> str:
        return self._first.rank_by

    @property
    def where(self) -> Mapping[str, Sequence[str]]:
        return self._first.where

    @property
    def _first(self) -> Ranking:
        return next(iter(self.boards.values()))

    @property
    def share(self) -> Share | None:
        shares = {board.share for board in self.boards.values()}
        return "public" if "public" in shares else "final" if "final" in shares else None

    @property
    def shown(self) -> Collection[str] | None:
        limits = [set(board.shown) for board in self.boards.values() if board.shown is not None]
        return set.intersection(*limits) if limits else None

    @property
    def is_uneven(self) -> bool:
        return any(board.is_uneven for board in self.boards.values())

    @cached_property
    def measures(self) -> dict[str, Measure]:
        table = max(self.boards.values(), key=lambda board: board.is_uneven).measures
        return {key: each for key, each in table.items() if self.shown is None or key in self.shown}

    @property
    def invalid(self) -> tuple[Invalid, ...]:
        pairs = ((name, each) for name, board in self.boards.items() for each in board.invalid)
        return tuple(Invalid(f"{name}/{each.folder}", f"{name}: {each.problem}") for name, each in pairs)

    @cached_property
    def standings(self) -> list[SuiteStandings]:
        """At each N_train that all the boards have."""
        found = []
        for n_train in self._first.benchmark.keys:
            if all(n_train in board.benchmark.keys for board in self.boards.values()):
                own = {name: board.standings_at(n_train) for name, board in self.boards.items()}
                found.append(
                    SuiteStandings(own, n_train, self.rank_by, related=self.related, shown=self.shown)
                )
        return [each for each in found if each.names]

    @property
    def results(self) -> tuple[SuiteResult, ...]:
        return tuple(result for standings in self.standings for result in standings.results)

    @property
    def submissions(self) -> list[Submission]:
        """The first of each name."""
        boards = reversed(list(self.boards.values()))
        return list({each.name: each for board in boards for each in board.submissions}.values())

    def narrowed(self, column: str, values: Sequence[object]) -> "SuiteRanking":
        return replace(self, boards=self._of_each(lambda board: board.narrowed(column, values)))

    def slice_values(self, column: str) -> list[str]:
        """Those that all the boards have."""
        first, *others = self._of_each(lambda board: board.slice_values(column)).values()
        if not (shared := [value for value in first if all(matching_values(value, each) for each in others)]):
            raise TaxoboardError(f"the boards share no value of {quote(column)}. Score one board by it.")
        return shared

    def _of_each(self, function: Callable[[Ranking], Found]) -> dict[str, Found]:
        found = {}
        for name, board in self.boards.items():
            with naming(name):
                found[name] = function(board)
        return found

    def notes(self, n_train: NTrain) -> list[str]:
        return [f"{name}: {note}" for name, board in self.boards.items() for note in board.notes(n_train)]

    @property
    def all_notes(self) -> list[str]:
        return [f"{name}: {note}" for name, board in self.boards.items() for note in board.all_notes]

    def find(self, names: Sequence[str], n_train: int | None) -> tuple[SuiteStandings, list[int]]:
        return find(self, self.standings, names, n_train)
