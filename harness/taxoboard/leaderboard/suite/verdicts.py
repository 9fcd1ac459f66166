"""Two questions about a lead on a suite: would it hold on new items, and on another board?"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from taxoboard.core.arrays import TIE
from taxoboard.core.formatting import p_text
from taxoboard.errors import count
from taxoboard.leaderboard.comparison import Comparison
from taxoboard.leaderboard.standings import Standings
from taxoboard.leaderboard.suite.standings import SuiteStandings
from taxoboard.leaderboard.verdicts import Verdict, difference_of, judge, tested_figures
from taxoboard.scoring import differences, suites
from taxoboard.scoring.corrections import SIGNIFICANCE


@dataclass(frozen=True, kw_only=True)
class SuiteVerdict(Verdict):
    """The paired test on new items, the boards that each wins, and Wilcoxon's test across them."""

    wins_a: int
    wins_b: int
    shared_boards: int
    """How many both have a score on."""
    p_across_boards: float | None

    @property
    def verdict(self) -> str:
        boards = count(self.shared_boards, "board")
        wins = f"{self.a} wins {self.wins_a} of {boards}, and {self.b} wins {self.wins_b}"
        if self.difference is None:
            return f"{self.a} and {self.b} do not both have a score on every board. Where they do, {wins}."
        if self.p_across_boards is None:
            across = f"{wins}: too few to say what another board would show."
        elif self.p_across_boards <= SIGNIFICANCE:
            across = f"{wins}: that should hold on another board (p {p_text(self.p_across_boards)})."
        else:
            across = f"{wins}: another board could go either way (p {p_text(self.p_across_boards)})."
        return f"On new items of these boards: {super().verdict} {across}"


@dataclass(frozen=True, kw_only=True)
class SuiteComparison(SuiteVerdict, Comparison):
    """What `compare` prints for a suite. It counts all boards' categories, but lists only the `boards`."""

    boards: dict[str, Verdict] = field(repr=False, hash=False)


def _places(standings: SuiteStandings, a: int, b: int) -> Iterator[tuple[str, Standings, int, int]]:
    """Each board that both entered, with their places on it."""
    first, second = standings.names[a], standings.names[b]
    for name, board in standings.boards.items():
        if board and first in board.names and second in board.names:
            yield name, board, board.names.index(first), board.names.index(second)


def judge_suite(standings: SuiteStandings, a: int, b: int) -> SuiteVerdict:
    names, rank_by = (standings.names[a], standings.names[b]), standings.rank_by
    found = (difference_of(board, *pair)[0] for _, board, *pair in _places(standings, a, b))
    known = np.array([each for each in found if each is not None])
    leads = standings.measure.sign * known
    is_whole = len(leads) == len(standings.boards)
    untested = SuiteVerdict(
        *names,
        standings.n_train,
        float(known.mean()) if is_whole else None,
        rank_by=rank_by,
        runs_a=standings.results[a].runs,
        runs_b=standings.results[b].runs,
        marks_a=tuple(standings.results[a].marks),
        marks_b=tuple(standings.results[b].marks),
        wins_a=int((leads > TIE).sum()),
        wins_b=int((leads < -TIE).sum()),
        shared_boards=len(leads),
        p_across_boards=suites.signed_rank_p(leads) if is_whole else None,
    )
    if max(a, b) >= len(standings.ranks):
        return untested
    figures = tested_figures(
        standings.tests, a, b, rank_by, "related-boards" if standings.related else "boards"
    )
    return replace(untested, **figures)


def compare_on_suite(standings: SuiteStandings, a: int, b: int) -> SuiteComparison:
    boards, tally = {}, np.zeros(3, dtype=int)
    for name, board, first, second in _places(standings, a, b):
        boards[name] = judge(board, first, second)
        tally += differences.tally(board.recalls[first], board.recalls[second])
    counts = dict(zip(("a_better", "b_better", "tied"), tally.tolist(), strict=True))
    overall: dict[str, Any] = {**vars(judge_suite(standings, a, b)), **counts}
    return SuiteComparison(**overall, kappa=None, categories=(), branches=(), boards=boards)
