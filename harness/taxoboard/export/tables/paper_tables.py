"""The standings as a paper sets them: one table, with the best in bold and its equals underlined."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from taxoboard.core.formatting import ABSENT, at_n_train, fixed
from taxoboard.errors import TaxoboardError, quote
from taxoboard.export.tables.paper_widths import fits_the_page
from taxoboard.export.tables.score_tables import SHARES, StandingsLayout, board_columns
from taxoboard.export.tables.text_table import Column, TextTable
from taxoboard.leaderboard.entries import key_to_signs, signed
from taxoboard.leaderboard.results import Result
from taxoboard.leaderboard.scores import Scores
from taxoboard.leaderboard.standings import Standings
from taxoboard.leaderboard.suite_standings import SuiteStandings
from taxoboard.options import ErrorBar

METHOD: Column[Result] = Column("Method", lambda result: signed(result.method, result.marks), "left")
LEFT_OUT = ("method", "rank", "rank_range", "public_rank")
"""Of the usual columns, the name comes first anyway, and the order of the rows tells the ranks."""


def paper_tables(
    scores: Scores[Standings], columns: Sequence[str], error_bar: ErrorBar | None
) -> list[TextTable]:
    """One table, unless nobody has entered: of methods × boards, × N_train or × measures."""
    tables = scores.tables
    if not tables:
        return []
    if scores.is_suite and not columns:
        return [_ByBoard(scores, tables, [scores.rank_by], error_bar).as_text()]
    if len(tables) > 1:
        return [_ByNTrain(scores, tables, columns or [scores.rank_by], error_bar).as_text()]
    return [_ByMeasure(scores, tables, columns, error_bar).as_text()]


class _Layout:
    """What the three kinds of table share: their marks, and the note that explains them."""

    def __init__(
        self,
        scores: Scores[Standings],
        tables: Sequence[Standings],
        columns: Sequence[str],
        error_bar: ErrorBar | None,
    ) -> None:
        self.scores = scores
        self.error_bar = error_bar
        self.layouts = {table: StandingsLayout(scores, table, columns, error_bar) for table in tables}
        self._has_tests = False
        self._untested: list[str] = []

    def level_with_best(self, table: Standings, key: str, heading: str) -> set[str]:
        """The methods to underline in a column. One with no test is named in the note, by its `heading`."""
        measure = table.measures[key]
        level = table.ranked_by(key).level_with_best() if measure.can_rank else None
        self._has_tests |= level is not None
        if level is None and measure.better is not None:
            self._untested.append(heading)
        return level or set()

    def marked(self, column: Column[Result], table: Standings, key: str) -> Column[Result]:
        level = self.level_with_best(table, key, column.title)
        return replace(column, is_level=lambda result: result.method in level)

    @property
    def caption(self) -> str:
        n_train = next(iter(self.layouts)).n_train if len(self.layouts) == 1 else None
        return f"{self.scores.full_title}{at_n_train(n_train)}{SHARES[self.scores.share]}"

    def note(self) -> str:
        """It is whole once the columns are made."""
        results = [result for table in self.layouts for result in table.results]
        notes = [note for layout in self.layouts.values() for note in layout.notes]
        if any(len(table.ranks) > 1 for table in self.layouts):
            notes.append("The best is in bold.")
        if self._has_tests:
            notes.append(
                "An underlined score cannot be told from it (paired tests at 5%, with Holm's correction)."
            )
        if self._has_tests and self._untested:
            notes.append(f"Not tested: {', '.join(dict.fromkeys(self._untested))}.")
        if key := key_to_signs(mark for result in results for mark in result.marks):
            notes.append(f"{key}.")
        return " ".join(dict.fromkeys(notes))

    def stacked(self, subject: str, panels: Mapping[str, TextTable]) -> TextTable:
        """Tables of like columns as one, each under its heading if there are several."""
        first = next(iter(panels.values()))
        rows = [row for panel in panels.values() for row in panel.rows]
        headings = {}
        start = 0
        for heading, panel in panels.items():
            headings[start] = heading
            start += len(panel.rows)
        shown = headings if len(panels) > 1 else {}
        return replace(
            first, caption=self.caption, subject=subject, rows=rows, note=self.note(), panels=shown
        )


class _ByMeasure(_Layout):
    def as_text(self) -> TextTable:
        ((table, layout),) = self.layouts.items()
        columns = [METHOD]
        for key in layout.asked or self._usual_keys(layout):
            column = layout.column(key)
            columns.append(self.marked(column, table, key) if key in layout.measures else column)
        return TextTable.of(self.caption, columns, table.results, self.note())

    def _usual_keys(self, layout: StandingsLayout) -> list[str]:
        """As many of the usual columns as fit the page."""
        keys = [key for key in layout.keys if key not in LEFT_OUT]
        while keys[-1] not in (self.scores.rank_by, "ranking_interval"):
            if fits_the_page(TextTable.of("", [METHOD, *map(layout.column, keys)], layout.table.results)):
                break
            keys.pop()
        return keys


class _ByBoard(_Layout):
    def as_text(self) -> TextTable:
        measure = self.scores.measure
        panels = {
            f"{table.n_train} training items per category": self._panel(table) for table in self.layouts
        }
        return self.stacked(measure.with_unit(measure.name), panels)

    def _panel(self, table: Standings) -> TextTable:
        assert isinstance(table, SuiteStandings)
        layout = self.layouts[table]
        key = table.rank_by
        if self.error_bar is None:  # so many columns have no room for it unasked
            layout.bars.clear()
        columns = [METHOD]
        for column in board_columns(table, table.measure, self.error_bar):
            board = table.boards.get(column.title)
            columns.append(column if board is None else self.marked(column, board, key))
        mean = replace(layout.column(key), title="Mean", text=lambda result: _figure(layout, key, result))
        columns.append(self.marked(mean, table, key))
        columns.append(self._mean_rank(table))
        return TextTable.of("", columns, table.results)

    def _mean_rank(self, table: SuiteStandings) -> Column[Result]:
        self._untested.append("Mean rank")
        merits = {method: -rank for method, rank in table.mean_ranks.items()}
        return Column(
            "Mean rank",
            lambda result: fixed(table.mean_ranks.get(result.method)),
            merit=lambda result: merits.get(result.method),
            always=True,
        )


class _ByNTrain(_Layout):
    def as_text(self) -> TextTable:
        layout = next(iter(self.layouts.values()))
        if others := [key for key in layout.asked if key not in layout.measures]:
            raise TaxoboardError(
                f"a table of methods × N_train holds measures alone, and {quote(others[0])} is none. "
                "Choose one experiment with n_train (--n-train)."
            )
        panels = {
            measure.with_unit(measure.title): self._panel(key) for key, measure in layout.measures.items()
        }
        names = ", ".join(measure.with_unit(measure.name) for measure in layout.measures.values())
        return replace(self.stacked(names, panels), banner="Training items per category")

    def _panel(self, key: str) -> TextTable:
        columns = [METHOD, *(self._column(table, key) for table in self.layouts)]
        return TextTable.of("", columns, _last_results(self.layouts))

    def _column(self, table: Standings, key: str) -> Column[Result]:
        """One experiment's figures, for rows that may be results of another."""
        layout = self.layouts[table]
        own = {result.method: result for result in table.results}
        level = self.level_with_best(table, key, f"{table.measures[key].name}{at_n_train(table.n_train)}")

        def text(row: Result) -> str:
            return _figure(layout, key, own[row.method]) if row.method in own else ABSENT

        def merit(row: Result) -> float | None:
            return layout.merit(key, own[row.method]) if row.method in own else None

        return Column(
            str(table.n_train), text, merit=merit, always=True, is_level=lambda row: row.method in level
        )


def _figure(layout: StandingsLayout, key: str, result: Result) -> str:
    """A score with any error bar. Its unit is in the caption."""
    return layout.measures[key].figure(result.scores[key], layout.bars.get((key, result.method)))


def _last_results(tables: Iterable[Standings]) -> list[Result]:
    """Each method's result in the largest experiment that it entered, in the order of those."""
    last: dict[str, Result] = {}
    for table in reversed(list(tables)):
        for result in table.results:
            last.setdefault(result.method, result)
    return list(last.values())
