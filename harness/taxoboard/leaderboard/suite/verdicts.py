"""Two questions about a lead on a suite: would it hold on new items, and on another board?"""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from taxoboard.core.arrays import TIE
from taxoboard.core.formatting import p_text
from taxoboard.errors import count
from taxoboard.leaderboard.comparison import Comparison
from taxoboard.leaderboard.suite.standings import SuiteStandings
from taxoboard.leaderboard.verdicts import Verdict, judge, tested_figures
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


def _on_boards(standings: SuiteStandings, names: tuple[str, str]) -> dict[str, Verdict]:
    """On each board that both entered."""
    entered = {
        name: each for name, each in standings.boards.items() if each and set(names) <= set(each.names)
    }
    return {name: judge(each, *map(each.names.index, names)) for name, each in entered.items()}


def judge_suite(standings: SuiteStandings, a: int, b: int) -> SuiteVerdict:
    names, rank_by = (standings.names[a], standings.names[b]), standings.rank_by
    boards = _on_boards(standings, names).values()
    known = np.array([each.difference for each in boards if each.difference is not None])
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
    names, tally = (standings.names[a], standings.names[b]), np.zeros(3, dtype=int)
    boards = _on_boards(standings, names)
    for each in filter(None, map(standings.boards.get, boards)):
        tally += differences.tally(*each.recalls[[each.names.index(name) for name in names]])
    counts = dict(zip(("a_better", "b_better", "tied"), tally.tolist(), strict=True))
    overall: dict[str, Any] = {**vars(judge_suite(standings, a, b)), **counts}
    return SuiteComparison(**overall, kappa=None, categories=(), branches=(), boards=boards)
