"""What `score` and `categories` show. The site's standings are made from the same cells."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from string import ascii_lowercase

import polars as pl

from taxoboard.benchmark import Share
from taxoboard.core.formatting import ABSENT, at_n_train, fixed, marked, percent, points, rank_span
from taxoboard.errors import TaxoboardError, few
from taxoboard.export.tables.text_table import Column, FrameRow, TextTable, text_column
from taxoboard.leaderboard.measures import Measure, Measures, measure_named, ranking_first
from taxoboard.leaderboard.results import Result, SuiteResult
from taxoboard.leaderboard.scores import Scores, ScoreTable
from taxoboard.leaderboard.verdicts import INTERVAL_METHODS
from taxoboard.options import ErrorBar

SHARES: dict[Share | None, str] = {None: "", "public": " (public share)", "final": " (final standings)"}
"""What follows a caption."""
BARS = {
    "sd": "± is the standard deviation over {repeats}.",
    "sem": "± is the standard error of the mean over {repeats}.",
    "interval": "± reaches the farther end of the 95% interval.",
}


def score_tables(
    scores: Scores[ScoreTable], columns: Sequence[str] = (), error_bar: ErrorBar | None = None
) -> list[TextTable]:
    """The standings of each experiment. Unless `columns` are asked for, a suite's boards follow."""
    tables = [StandingsLayout(scores, table, columns, error_bar).as_text() for table in scores.tables]
    for table in scores.tables:
        on_boards = [result for result in table.results if isinstance(result, SuiteResult)]
        if on_boards and not columns:
            tables.append(_board_table(on_boards, scores.measure))
    return tables


class StandingsLayout:
    """The columns, error bars and note of one experiment's standings."""

    def __init__(
        self,
        scores: Scores[ScoreTable],
        table: ScoreTable,
        columns: Sequence[str] = (),
        error_bar: ErrorBar | None = None,
    ) -> None:
        """`columns` are the keys of the measures to show, if not the usual ones."""
        if error_bar is not None and error_bar not in BARS:
            raise TaxoboardError(f"error_bar is {error_bar!r}; choose from {', '.join(BARS)}.")
        self.scores = scores
        self.table = table
        self.has_runs = any(result.runs > 1 for result in table.results)
        self.error_bar = error_bar or ("sd" if self.has_runs else "sem")
        self.measures = self._usual_measures()
        if columns:
            self.measures = {key: measure_named(key, scores.measures) for key in columns}
        self.has_interval_column = scores.rank_by in self.measures and self.error_bar != "interval"

        # Unasked, only the ranking measure has its bar, to keep the table narrow.
        with_bars = self.measures if columns or error_bar else [scores.rank_by]
        self.bars = {(key, method): self._bar(method, key) for key in with_bars for method in table.names}
        self.letters = self._letters()

    def _usual_measures(self) -> Measures:
        usual = {}
        for key, measure in ranking_first(self.scores.measures, self.scores.rank_by).items():
            is_usual = measure.column or key == self.scores.rank_by
            if is_usual and any(result.scores[key] is not None for result in self.table.results):
                usual[key] = measure
        return usual

    def _bar(self, method: str, key: str) -> float | None:
        estimate = self.table.estimate(method, key)
        if estimate is None:
            return None
        if self.error_bar == "sd":
            return estimate.sd
        if self.error_bar == "sem":
            return estimate.sem
        if estimate.interval is None:
            return None
        return max(abs(end - estimate.value) for end in estimate.interval)

    def _letters(self) -> dict[str, str]:
        """The ways that intervals were made, each with a letter where there is more than one."""
        ways = sorted(set(filter(None, (result.ranking_interval_method for result in self.table.results))))
        if len(ways) == 1:
            return {ways[0]: ""}
        return {way: f" ({letter})" for way, letter in zip(ways, ascii_lowercase, strict=False)}

    def figure(self, key: str, result: Result) -> str:
        """A score with any error bar."""
        return self.scores.measures[key].text(result.scores[key], self.bars.get((key, result.method)))

    def interval(self, result: Result) -> str:
        """The ranking measure's interval, with the letter of how it was made."""
        letter = self.letters[result.ranking_interval_method] if result.ranking_interval_method else ""
        return self.scores.measure.span(result.ranking_interval) + letter

    @property
    def note(self) -> str:
        notes = []
        if self.scores.rank_by != "accuracy":
            notes.append(f"Ranked by {self.scores.measure.name}.")
        if self.scores.task_note:
            notes.append(self.scores.task_note)
        if any(bar is not None for bar in self.bars.values()):
            notes.append(BARS[self.error_bar].format(repeats="runs" if self.has_runs else "trials"))
        if self.letters and self.has_interval_column:
            ways = [INTERVAL_METHODS[way] + letter for way, letter in self.letters.items()]
            notes.append(f"Intervals come from {'; '.join(ways)}.")
        elif self.letters and self.error_bar == "interval":
            notes.append(f"Intervals come from {'; '.join(INTERVAL_METHODS[way] for way in self.letters)}.")
        notes += [measure.note for measure in self.measures.values() if measure.note]
        notes += self.table.notes

        unranked = defaultdict(list)
        for result in self.table.results:
            if result.unranked_reason:
                unranked[result.unranked_reason].append(result.method)
        notes += [f"{few(methods)}: not ranked, as {reason}." for reason, methods in unranked.items()]
        return " ".join(notes)

    def as_text(self) -> TextTable:
        caption = f"{self.scores.full_title}{at_n_train(self.table.n_train)}{SHARES[self.scores.share]}"
        return TextTable.of(caption, self._columns(), self.table.results, self.note)

    def _columns(self) -> Iterator[Column[Result]]:
        yield Column("Rank", lambda result: str(result.rank or ABSENT))
        yield Column("Range", lambda result: rank_span(result.rank_range))
        yield Column("Public", lambda result: str(result.public_rank or ABSENT))
        yield Column("Method", lambda result: marked(result.method, result.marks), "left")
        if self.has_runs:
            yield Column("Runs", lambda result: str(result.runs))
        for key, measure in self.measures.items():
            yield Column(
                measure.heading, partial(self.figure, key), merit=partial(self._merit, key), always=True
            )
            if key == self.scores.rank_by and self.has_interval_column:
                yield Column("95% interval", self.interval)
            if key == self.scores.rank_by:
                yield Column("Mean rank", _mean_rank)

    def _merit(self, key: str, result: Result) -> float | None:
        measure = self.measures[key]
        score = result.scores[key]
        if result.rank is None or score is None or measure.better is None:
            return None
        return measure.sign * score


def _mean_rank(result: Result) -> str:
    return fixed(result.mean_rank) if isinstance(result, SuiteResult) else ABSENT


def _board_table(results: Sequence[SuiteResult], measure: Measure) -> TextTable:
    """A suite's methods against its boards."""

    def text(board: str, result: SuiteResult) -> str:
        return measure.number(result.boards[board])

    def merit(board: str, result: SuiteResult) -> float | None:
        score = result.boards[board]
        return None if score is None else measure.sign * score

    columns: list[Column[SuiteResult]] = [
        Column("Method", lambda result: marked(result.method, result.marks), "left")
    ]
    for board in results[0].boards:
        columns.append(Column(board, partial(text, board), merit=partial(merit, board), always=True))
    caption = f"{measure.with_unit(measure.title)} on each board{at_n_train(results[0].n_train)}"
    return TextTable.of(caption, columns, results)


def category_table(figures: pl.DataFrame, caption: str, notes: Sequence[str]) -> TextTable:
    """One method's figures for each category."""
    columns: list[Column[FrameRow]] = [
        text_column("Category", "name"),
        Column("Precision", lambda row: percent(row["precision"])),
        Column("Recall", lambda row: percent(row["recall"])),
        Column("95% interval", _recall_interval),
        Column("F1", lambda row: percent(row["f1"])),
        Column("Support", lambda row: ABSENT if row["support"] is None else f"{round(row['support'], 1):,}"),
    ]
    note = "The interval is that of the recall, and support is the number of test items."
    return TextTable.of(caption, columns, figures.to_dicts(), " ".join([note, *notes]))


def _recall_interval(row: FrameRow) -> str:
    low = row["recall_interval_low"]
    return ABSENT if low is None else f"{points(low)} to {points(row['recall_interval_high'])}"
