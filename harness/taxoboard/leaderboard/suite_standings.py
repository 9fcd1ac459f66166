"""The standings of a suite, whose cells are the plain means of its boards' cells."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from statistics import fmean
from typing import NamedTuple, Self, TypeVar

import numpy as np

from taxoboard.core.arrays import TIE, Floats
from taxoboard.core.facts import fact_value
from taxoboard.core.formatting import p_text
from taxoboard.core.splits import NTrain
from taxoboard.errors import few, quote
from taxoboard.leaderboard.board_standings import BoardStandings
from taxoboard.leaderboard.comparison import SuiteComparison
from taxoboard.leaderboard.entries import SELF_SCORED
from taxoboard.leaderboard.measures import Measures
from taxoboard.leaderboard.ranks import shared_ranks
from taxoboard.leaderboard.results import SuiteResult
from taxoboard.leaderboard.standings import Standings
from taxoboard.leaderboard.verdicts import SuiteVerdict
from taxoboard.options import Spread
from taxoboard.scoring import differences, suites
from taxoboard.scoring.estimate import Estimate
from taxoboard.scoring.intervals import Interval
from taxoboard.scoring.pairs import PairTests
from taxoboard.scoring.signed_rank import signed_rank_p
from taxoboard.scoring.significance import SIGNIFICANCE

Value = TypeVar("Value")


class Alike(NamedTuple):
    """The bars of a critical-difference diagram: the methods that each joins, and what that means."""

    sets: list[list[str]]
    meaning: str


class SuiteStandings(Standings):
    """Several boards' standings at one N_train, whose methods are matched by name."""

    def __init__(
        self,
        boards: Mapping[str, BoardStandings | None],
        n_train: NTrain,
        *,
        measures: Measures,
        rank_by: str,
        related: bool,
        notes: Sequence[str] = (),
    ) -> None:
        """`boards` has None for a board that nobody entered at this N_train."""
        super().__init__(n_train, measures, rank_by)
        self._own_notes = notes
        self.board_names = list(boards)
        self.boards = {name: board for name, board in boards.items() if board is not None}
        self.related = related

    @property
    def entrants(self) -> list[str]:
        return sorted({method for board in self.boards.values() for method in board.entry_of})

    @property
    def notes(self) -> list[str]:
        of_boards = [f"{name}: {note}" for name, board in self.boards.items() for note in board.notes]
        return list(dict.fromkeys([*self._own_notes, *self._friedman_notes(), *of_boards]))

    def _friedman_notes(self) -> list[str]:
        if self.p_friedman is None:
            return []
        finding = "differ" if self.p_friedman <= SIGNIFICANCE else "may be alike"
        return [
            f"By Friedman's test over the boards, the mean ranks {finding} (p {p_text(self.p_friedman)})."
        ]

    @cached_property
    def groups(self) -> int | None:
        """The groups of the boards that have any. Related boards may all have the same ones."""
        numbers = [board.groups for board in self.boards.values() if board.groups is not None]
        if not numbers:
            return None
        return max(numbers) if self.related else sum(numbers)

    def _entered(self, *methods: str) -> dict[str, BoardStandings]:
        """The boards that all the methods entered."""
        return {
            name: board
            for name, board in self.boards.items()
            if all(method in board.entry_of for method in methods)
        }

    def _missing_boards(self, method: str) -> list[str]:
        entered = self._entered(method)
        return [name for name in self.board_names if name not in entered]

    def _board_scores(self, method: str, key: str) -> dict[str, float | None]:
        scores = {name: board.score(method, key) for name, board in self._entered(method).items()}
        return {name: scores.get(name) for name in self.board_names}

    def score(self, method: str, key: str) -> float | None:
        known = [score for score in self._board_scores(method, key).values() if score is not None]
        return fmean(known) if len(known) == len(self.board_names) else None

    def estimate(self, method: str, key: str) -> Estimate | None:
        if self.score(method, key) is None:
            return None
        estimates = [board.estimate(method, key) for board in self.boards.values()]
        return suites.combined_estimate(list(filter(None, estimates)), self.bounds(key), related=self.related)

    def spread(self, method: str, key: str, error_bar: Spread) -> float | None:
        spreads = [board.spread(method, key, error_bar) for board in self._entered(method).values()]
        known = [spread for spread in spreads if spread is not None]
        if len(known) < len(self.board_names):
            return None
        return suites.combined_spread(known, related=self.related)

    def ranked_by(self, key: str) -> Self:
        if key == self.rank_by:
            return self
        boards = {name: board.ranked_by(key) for name, board in self.boards.items()}
        return type(self)(
            {name: boards.get(name) for name in self.board_names},
            self.n_train,
            measures=self.measures,
            rank_by=key,
            related=self.related,
        )

    def bounds(self, key: str) -> Interval:
        lowest, highest = zip(*(board.bounds(key) for board in self.boards.values()), strict=True)
        return fmean(lowest), fmean(highest)

    def unranked_reason(self, method: str) -> str | None:
        if missing := self._missing_boards(method):
            return f"it lacks {few(missing, shown=10)}"
        for name, board in self.boards.items():
            if reason := board.unranked_reason(method):
                return f"on {quote(name)}, {reason}"
        return None

    @cached_property
    def tests(self) -> PairTests:
        boards = self.boards.values()
        places = [np.array([board.places[method] for method in self.ranks]) for board in boards]
        return suites.combined_tests([board.tests for board in boards], places, related=self.related)

    @cached_property
    def _board_ranks(self) -> Floats:
        """(boards, ranked methods): each one's rank among those."""
        return np.array([shared_ranks(merits.tolist()) for merits in self._merits], dtype=float)

    @cached_property
    def _merits(self) -> Floats:
        """(boards, ranked methods): the scores, signed so that the better is the higher."""
        boards = self.boards.values()
        scores = [[board.score(method, self.rank_by) for method in self.ranks] for board in boards]
        return np.asarray(self.measure.sign * np.array(scores, dtype=float))

    @cached_property
    def mean_ranks(self) -> dict[str, float]:
        return dict(zip(self.ranks, self._board_ranks.mean(axis=0).tolist(), strict=True))

    def alike(self, methods: Sequence[str]) -> Alike:
        """Those of some ranked methods, in the order given, that the boards do not tell apart."""
        places = [self.places[method] for method in methods]
        are_apart = suites.told_apart(self._merits)[np.ix_(places, places)]
        sets = [[methods[place] for place in members] for members in suites.alike_sets(are_apart)]
        if not sets:
            return Alike(sets, "Wilcoxon's test tells all apart" if len(methods) > 1 else "")
        fewest = suites.fewest_boards(len(self.ranks))
        if len(self.board_names) < fewest:
            needs = f"with {len(self.ranks)} methods in the suite, Wilcoxon's test needs {fewest} boards"
            return Alike(sets, f"The bar joins all, as the boards are too few: {needs}")
        return Alike(
            sets, "A bar joins those that Wilcoxon's test, with Holm's correction, does not tell apart"
        )

    @cached_property
    def p_friedman(self) -> float | None:
        return suites.friedman_p(self._board_ranks)

    def untested_reason(self, a: str, b: str) -> str:
        reasons = {name: board.verdict(a, b).untested_reason for name, board in self.boards.items()}
        return next(f"on {quote(name)}, {reason}" for name, reason in reasons.items() if reason)

    def verdict(self, a: str, b: str) -> SuiteVerdict:
        by_board = [board.difference(a, b)[0] for board in self._entered(a, b).values()]
        known = np.array([difference for difference in by_board if difference is not None])
        leads = self.measure.sign * known
        is_whole = len(known) == len(self.board_names)
        first = self.results[self.places[a]]
        second = self.results[self.places[b]]
        return SuiteVerdict(
            **self._test_fields(a, b, suites.suite_method(related=self.related)),
            difference=float(known.mean()) if is_whole else None,
            runs_a=first.runs,
            runs_b=second.runs,
            marks_a=tuple(first.marks),
            marks_b=tuple(second.marks),
            wins_a=int((leads > TIE).sum()),
            wins_b=int((leads < -TIE).sum()),
            shared_boards=len(leads),
            p_across_boards=signed_rank_p(leads) if is_whole else None,
        )

    def board_leads(self, a: str, b: str) -> list[tuple[Interval, bool] | None]:
        """For each board that tests A minus B, the interval of that, and whether the lead is real."""
        leads = {}
        for name, board in self.boards.items():
            if a in board.ranks and b in board.ranks:
                pair = (board.places[a], board.places[b])
                if board.tests.is_tested(*pair):
                    leads[name] = (board.lead_interval(pair), board.tests.p_holm.item(pair) <= SIGNIFICANCE)
        return [leads.get(name) for name in self.board_names]

    def compare(self, a: str, b: str, depth: int) -> SuiteComparison:
        boards = self._entered(a, b)
        tally = np.zeros(3, dtype=int)
        for board in boards.values():
            tally += differences.tally(
                board.entry_of[a].recalls.by_category, board.entry_of[b].recalls.by_category
            )
        a_better, b_better, tied = tally.tolist()
        return SuiteComparison(
            **vars(self.verdict(a, b)),
            a_better=a_better,
            b_better=b_better,
            tied=tied,
            boards={name: board.verdict(a, b) for name, board in boards.items()},
        )

    def result(self, method: str) -> SuiteResult:
        boards = self._entered(method).values()
        entries = [board.entry_of[method] for board in boards]
        submissions = [entry.submission for entry in entries]
        missing = self._missing_boards(method)
        # Where the boards disagree on a fact, the first is right.
        facts = {key: text for submission in reversed(submissions) for key, text in submission.facts.items()}
        return SuiteResult(
            **self._table_fields(method),
            trials=min(board.key.experiment.trials for board in boards),
            positive=shared(board.key.benchmark.positive_name for board in self.boards.values()),
            threshold=shared(board.key.benchmark.task.threshold for board in self.boards.values()),
            runs=min(entry.runs for entry in entries),
            kind=next((entry.kind for entry in entries if entry.kind in SELF_SCORED), entries[0].kind),
            complete=not missing and all(entry.complete for entry in entries),
            team=next((submission.team for submission in submissions if submission.team), ""),
            facts={key: fact_value(text) for key, text in facts.items()},
            extra_data=any(submission.extra_data for submission in submissions),
            late=any(entry.is_late for entry in entries),
            boards=self._board_scores(method, self.rank_by),
            missing_boards=tuple(missing),
            mean_rank=self.mean_ranks.get(method),
        )


def shared(values: Iterable[Value]) -> Value | None:
    """The value that all boards have, or None if they differ."""
    first, *others = values
    return first if all(other == first for other in others) else None
