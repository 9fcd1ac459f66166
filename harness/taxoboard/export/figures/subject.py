"""What a plot is of: one experiment of a leaderboard, and the methods that were asked for."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count

import polars as pl

from taxoboard.export.figures.canvas import COLOURS, clipped
from taxoboard.leaderboard.board_standings import BoardStandings
from taxoboard.leaderboard.combination import Combination
from taxoboard.leaderboard.entries import key_to_signs, signed
from taxoboard.leaderboard.evaluation import Evaluation
from taxoboard.leaderboard.levels import accuracies_by_level
from taxoboard.leaderboard.results import Result
from taxoboard.leaderboard.scores import Scores
from taxoboard.leaderboard.standings import Standings
from taxoboard.leaderboard.suite_standings import SuiteStandings
from taxoboard.options import ErrorBar
from taxoboard.taxonomy.regrouping import tree_named
from taxoboard.taxonomy.tree import Tree


@dataclass(frozen=True, eq=False)
class Subject:
    """One experiment, with what the user chose of it."""

    source: Evaluation | Combination
    standings: Standings
    named: Sequence[str] = ()
    is_exact: bool = False
    """Whether the named methods are those of one plot, and not just the first for each of several."""
    error_bar: ErrorBar | None = None
    by: str | None = None
    """The slice column, if not the first."""
    tree_title: str | None = None

    @property
    def scores(self) -> Scores[Standings]:
        return self.source.scores

    @property
    def board(self) -> BoardStandings:
        assert isinstance(self.standings, BoardStandings)
        return self.standings

    @property
    def suite(self) -> SuiteStandings:
        assert isinstance(self.standings, SuiteStandings)
        return self.standings

    @property
    def evaluation(self) -> Evaluation:
        assert isinstance(self.source, Evaluation)
        return self.source

    @property
    def tree(self) -> Tree:
        return tree_named(self.evaluation.benchmark.trees, self.tree_title)

    @cached_property
    def slice_columns(self) -> list[str]:
        """Those in which some test item has a value."""
        benchmark = self.evaluation.benchmark
        return [column for column in benchmark.dataset.slices if benchmark.slice_values(column)]

    @cached_property
    def levels(self) -> pl.DataFrame:
        levels = accuracies_by_level(self.evaluation, self.tree)
        return levels.filter(pl.col("n_train").eq_missing(self.standings.n_train))

    def key(self, results: Sequence[Result], *remarks: str) -> str:
        """The small print of a plot: any remarks, which experiment it is of, and what the signs stand for."""
        experiment = f"N_train {self.standings.n_train}" if len(self.scores.tables) > 1 else ""
        return key_of(results, *remarks, experiment)

    def series_key(self, results: Sequence[Result], *remarks: str) -> str:
        """The same for a plot of any number of methods."""
        return self.key(results, *remarks, self.share_shown(results))

    def share_shown(self, results: Sequence[Result]) -> str:
        """How many of the methods a plot shows, if it has left some out unasked."""
        methods = len(self.standings.names)
        is_cut = len(results) < methods and not (self.is_exact and self.named)
        return f"{len(results)} of {methods} methods" if is_cut else ""

    def styled(self, results: Sequence[Result]) -> list[tuple[int, Result]]:
        """Each result with the number of its colour and marker. The leaders keep theirs in every plot."""
        places = [self.standings.places[result.method] for result in results]
        kept = {place for place in places if place < len(COLOURS)}
        spare = (number for number in count() if number not in kept)
        numbers = [place if place in kept else next(spare) for place in places]
        return list(zip(numbers, results, strict=True))

    def result(self, method: str) -> Result:
        return self.standings.results[self.standings.places[method]]


def name_of(result: Result, longest: int = 48) -> str:
    return signed(clipped(result.method, longest), result.marks)


def key_of(results: Sequence[Result], *remarks: str) -> str:
    """Any remarks, and what the signs after their names stand for."""
    signs = key_to_signs(mark for result in results for mark in result.marks)
    return "; ".join(filter(None, [*remarks, signs]))
