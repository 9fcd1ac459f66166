"""What `score` and `categories` show. The site's standings are made from the same cells."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import product
from typing import Any, get_args

import polars as pl

from taxoboard.core.formatting import ABSENT, at_n_train, fixed, marked, percent, rank_span
from taxoboard.errors import TaxoboardError, few
from taxoboard.export.tables.text_table import Column, TextTable
from taxoboard.leaderboard.measures import MEASURES, measure_named
from taxoboard.leaderboard.ranking import Ranking, full_title
from taxoboard.leaderboard.results import Result
from taxoboard.leaderboard.standings import Standings
from taxoboard.leaderboard.suite.ranking import SuiteRanking
from taxoboard.leaderboard.suite.standings import SuiteResult, SuiteStandings
from taxoboard.leaderboard.verdicts import INTERVAL_METHODS
from taxoboard.options import ErrorBar, RankBy

SHARES = {None: "", "public": " (public share)", "final": " (final standings)"}
BARS = {
    "sd": "± is the standard deviation over {}.",
    "sem": "± is the standard error of the mean over {}.",
    "interval": "± is the half-width of the 95% interval.",
}


class ScoreTable:
    """One experiment's standings. `columns` are keys of the table of measures."""

    def __init__(
        self,
        ranking: Ranking | SuiteRanking,
        standings: Standings | SuiteStandings,
        columns: Sequence[str] | None = None,
        error_bar: ErrorBar | None = None,
    ) -> None:
        if error_bar is not None and error_bar not in BARS:
            raise TaxoboardError(f"error_bar is {error_bar!r}; choose from {', '.join(BARS)}.")
        self.ranking, self.standings = ranking, standings
        self.rows: Sequence[Result] = standings.results
        self.has_runs = any(row.runs > 1 for row in self.rows)
        self.error_bar: ErrorBar = error_bar or ("sd" if self.has_runs else "sem")
        for key in columns or ():
            measure_named(key)
        filled = {key for row in self.rows for key, value in vars(row).items() if value is not None}
        usual = [key for key, measure in ranking.measures.items() if measure.column and key in filled]
        self.measures = {key: ranking.measures[key] for key in columns or usual}
        # Unasked, only the ranking measure has its bar, to keep the table narrow.
        barred = self.measures if columns or error_bar else [ranking.rank_by]
        self.bars = {(key, row.method): self._bar(key, row) for key, row in product(barred, self.rows)}
        self.has_interval = ranking.rank_by in self.measures and self.error_bar != "interval"
        shown = sorted({row.ranking_interval_method for row in self.rows if row.ranking_interval_method})
        self.signs = {name: f" ({chr(ord('a') + i)})" * (len(shown) > 1) for i, name in enumerate(shown)}
        """A letter for each way that an interval was made, where there is more than one."""

    def _bar(self, key: str, row: Result) -> float | None:
        if self.error_bar != "interval":
            return self.standings.spread(key, row.method, self.error_bar)
        sure = self.standings.uncertainty(key, row.method) if key in get_args(RankBy) else None
        return max(abs(end - getattr(row, key)) for end in sure.interval) if sure else None

    def figure(self, key: str, row: Result) -> str:
        return MEASURES[key].text(getattr(row, key), self.bars.get((key, row.method)))

    def interval(self, row: Result) -> str:
        sign = self.signs[row.ranking_interval_method] if row.ranking_interval_method else ""
        return self.standings.measure.span(row.ranking_interval) + sign

    @property
    def note(self) -> str:
        notes = [f"Ranked by {self.standings.measure.name}."] * (self.ranking.rank_by != "accuracy")
        if any(bar is not None for bar in self.bars.values()):
            notes.append(BARS[self.error_bar].format("runs" if self.has_runs else "trials"))
        if self.signs and (self.has_interval or self.error_bar == "interval"):
            sources = (INTERVAL_METHODS[name] + sign * self.has_interval for name, sign in self.signs.items())
            notes.append(f"Intervals come from {'; '.join(sources)}.")
        if self.ranking.is_uneven and "accuracy" in self.measures:
            notes.append("Categories differ in size: balanced accuracy weighs each the same.")
        notes += self.ranking.notes(self.standings.n_train)
        reasons: dict[str, list[str]] = {}
        for row in self.rows[len(self.standings.ranks) :]:
            reasons.setdefault(str(row.unranked_reason), []).append(row.method)
        notes += [f"{few(names)}: not ranked, as {reason}." for reason, names in reasons.items()]
        return " ".join(notes)

    def as_text(self) -> TextTable:
        caption = (
            f"{full_title(self.ranking)}{at_n_train(self.standings.n_train)}{SHARES[self.ranking.share]}"
        )
        return TextTable.of(caption, self._columns(), self.rows, self.note)

    def _columns(self) -> Iterator[Column[Result]]:
        yield Column("Rank", lambda row: str(row.rank or ABSENT))
        yield Column("Range", lambda row: rank_span(row.rank_range))
        yield Column("Public", lambda row: str(row.public_rank or ABSENT))
        yield Column("Method", lambda row: marked(row.method, row.marks), "left")
        yield Column("Runs", lambda row: str(row.runs) * self.has_runs)
        for key, measure in self.measures.items():
            title, merit = measure.column or measure.title, partial(_merit, key)
            yield Column(title, partial(self.figure, key), merit=merit, always=True)
            if key == self.ranking.rank_by and self.has_interval:
                yield Column("95% interval", self.interval)
                yield Column("Mean rank", lambda row: fixed(getattr(row, "mean_rank", None)))


def _merit(key: str, row: Result) -> float | None:
    value, better = getattr(row, key), MEASURES[key].better
    return None if None in (row.rank, value, better) else value if better == "higher" else -value


def board_table(standings: SuiteStandings) -> TextTable:
    """Methods against boards."""

    def shown(board: str, row: SuiteResult) -> str:
        return standings.measure.number(row.boards[board])

    def merit(board: str, row: SuiteResult) -> float | None:
        return None if (score := row.boards[board]) is None else standings.measure.sign * score

    columns: list[Column[SuiteResult]] = [Column("Method", lambda row: marked(row.method, row.marks), "left")]
    columns += [Column(x, partial(shown, x), merit=partial(merit, x), always=True) for x in standings.boards]
    caption = f"{standings.measure.title}{' (%)' * standings.measure.percent} on each board"
    return TextTable.of(caption + at_n_train(standings.n_train), columns, standings.results)


def category_table(figures: pl.DataFrame, caption: str) -> TextTable:
    def shown(key: str, row: Mapping[str, Any]) -> str:
        return percent(row[key])

    titles = {"precision": "Precision", "recall": "Recall", "f1": "F1"}
    columns: list[Column[Mapping[str, Any]]] = [
        Column("Category", lambda row: str(row["name"]), "left"),
        *(Column(title, partial(shown, key)) for key, title in titles.items()),
        Column("Support", lambda row: ABSENT if row["support"] is None else f"{round(row['support'], 1):,}"),
    ]
    return TextTable.of(caption, columns, figures.to_dicts(), "Support is the number of test items.")
