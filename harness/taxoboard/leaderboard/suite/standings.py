"""Methods' means over the boards at one N_train, ranked and tested against each other."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from statistics import fmean
from typing import Any, Literal, get_origin

import numpy as np

from taxoboard.core.splits import NTrain
from taxoboard.errors import few, quote
from taxoboard.leaderboard.measures import MEASURES
from taxoboard.leaderboard.results import Result, interval_figures, only
from taxoboard.leaderboard.standings import Standings
from taxoboard.scoring import performance, suites
from taxoboard.scoring.estimate import Uncertainty
from taxoboard.scoring.pairs import PairTests


@dataclass(frozen=True, kw_only=True)
class SuiteResult(Result):
    """A method's plain means over the boards of a suite. They are all None if it lacks a board."""

    boards: dict[str, float | None] = field(repr=False, hash=False)
    """Its score on the ranking measure on each."""
    missing_boards: tuple[str, ...] = field(repr=False)
    mean_rank: float | None

    @property
    def marks(self) -> list[str]:
        return [mark for mark in super().marks if mark != "incomplete" or not self.missing_boards]


class SuiteStandings:
    """At one N_train. `boards` has None for a board that nobody entered there."""

    def __init__(
        self,
        boards: Mapping[str, Standings | None],
        n_train: NTrain,
        rank_by: str,
        *,
        related: bool,
        shown: Collection[str] | None = None,
    ) -> None:
        self.boards, self.n_train, self.rank_by, self.related = boards, n_train, rank_by, related
        self.measure, self.shown = MEASURES[rank_by], shown
        self.parts: dict[str, dict[str, Result]] = {}
        """Each method's result on each board that it entered."""
        for board, standings in boards.items():
            for result in standings.whole_results if standings else ():
                self.parts.setdefault(result.method, {})[board] = result
        rivals = [name for name in sorted(self.parts) if self._lacks(name) is None]
        means = np.array([self.mean(name, rank_by) for name in rivals], dtype=float)
        ranks = performance.ranks(self.measure.sign * means)
        self.ranks: list[int] = sorted(ranks.tolist())
        self.ranked = [rivals[index] for index in np.argsort(ranks, kind="stable")]
        self.names = self.ranked + sorted(self.parts.keys() - set(rivals))

    def _lacks(self, name: str) -> str | None:
        if missing := [board for board in self.boards if board not in self.parts[name]]:
            return f"it lacks {few(missing, shown=10)}"
        reasons = {board: each.unranked_reason for board, each in self.parts[name].items() if not each.rank}
        return next((f"on {quote(board)}, {reason}" for board, reason in reasons.items()), None)

    def scores(self, name: str, key: str) -> list[float | None]:
        """On each board."""
        return [getattr(self.parts[name].get(board), key, None) for board in self.boards]

    def column(self, board: str) -> list[float | None]:
        """Every method's score on one board."""
        return [result.boards[board] for result in self.results]

    def mean(self, name: str, key: str) -> float | None:
        known = [score for score in self.scores(name, key) if score is not None]
        return fmean(known) if len(known) == len(self.boards) else None

    def uncertainty(self, key: str, name: str) -> Uncertainty | None:
        if (score := self.mean(name, key)) is None:
            return None
        parts = [sure for each in self.boards.values() if each and (sure := each.uncertainty(key, name))]
        is_known = len(parts) == len(self.boards)
        return suites.combined_uncertainty(score, parts, related=self.related) if is_known else None

    def spread(self, key: str, name: str, error_bar: Literal["sd", "sem"]) -> None:
        """Boards' trials and runs are not paired, so their mean has none."""

    @cached_property
    def tests(self) -> PairTests:
        boards = filter(None, self.boards.values())
        places = [(each.tests, np.array([each.names.index(name) for name in self.ranked])) for each in boards]
        return suites.combined_tests(places, related=self.related)

    @cached_property
    def results(self) -> tuple[SuiteResult, ...]:
        table = np.array([self.scores(name, self.rank_by) for name in self.ranked], dtype=float).T
        mean_ranks = suites.mean_ranks(self.measure.sign * table).tolist() if self.ranked else []
        return tuple(
            only(self._result(index, name, mean_ranks), self.shown) for index, name in enumerate(self.names)
        )

    def _result(self, index: int, name: str, mean_ranks: Sequence[float]) -> SuiteResult:
        parts, is_ranked = list(self.parts[name].values()), index < len(self.ranks)
        # What has no mean over boards is left empty.
        figures: dict[str, Any] = {
            x.name: () if get_origin(x.type) is tuple else None for x in fields(Result)
        }
        figures |= {key: self.mean(name, key) for key in MEASURES}
        figures |= interval_figures(self.rank_by, lambda key: self.uncertainty(key, name))
        missing = tuple(board for board in self.boards if board not in self.parts[name])
        figures |= {
            "method": name,
            "n_train": self.n_train,
            "trials": min(each.trials for each in parts),
            "runs": min(each.runs for each in parts),
            "rank": self.ranks[index] if is_ranked else None,
            "rank_by": self.rank_by,
            "rank_range": self.tests.rank_range(index) if is_ranked and figures["ranking_interval"] else None,
            "unranked_reason": self._lacks(name),
            "kind": max((each.kind for each in parts), key=lambda kind: "matri" in kind),
            "complete": not missing and all(each.complete for each in parts),
            "team": next(filter(None, (each.team for each in parts)), ""),
            "facts": {key: value for each in reversed(parts) for key, value in each.facts.items()},
            "late": any(each.late for each in parts),
            "extra_data": any(each.extra_data for each in parts),
        }
        boards = dict(zip(self.boards, self.scores(name, self.rank_by), strict=True))
        mean_rank = mean_ranks[index] if is_ranked else None
        return SuiteResult(**figures, boards=boards, missing_boards=missing, mean_rank=mean_rank)
