"""What `score` and `categories` show. The site's standings are made from the same cells."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from string import ascii_lowercase

import polars as pl

from taxoboard.benchmark import Share
from taxoboard.core.formatting import ABSENT, at_n_train, fixed, marked, percent, points, rank_span
from taxoboard.errors import TaxoboardError, few
from taxoboard.export.tables.text_table import Column, FrameRow, TextTable, text_column
from taxoboard.leaderboard.measures import Measure, Measures, measure_named, ranking_first
from taxoboard.leaderboard.results import Result, SuiteResult, has_runs
from taxoboard.leaderboard.scores import Scores, ScoreTable
from taxoboard.leaderboard.standard_measures import MEASURES
from taxoboard.leaderboard.suite_standings import SuiteStandings
from taxoboard.leaderboard.verdicts import INTERVAL_METHODS
from taxoboard.options import ErrorBar, Spread

SHARES: dict[Share | None, str] = {None: "", "public": " (public share)", "final": " (final standings)"}
"""What follows a caption."""
BARS = {
    "sd": "± is the standard deviation over {repeats}.",
    "sem": "± is the standard error of the mean over {repeats}.",
    "interval": "± reaches the farther end of the 95% interval.",
}
NO_BARS = "There is no ±, which needs several trials or runs."
OTHER_COLUMNS = ("rank", "rank_range", "runs", "interval", "ranking_interval", "mean_rank")
"""What can be asked for besides measures and facts, by its key in the JSON."""
METHOD: Column[Result] = Column("Method", lambda result: marked(result.method, result.marks), "left")


def score_tables(
    scores: Scores[ScoreTable], columns: Sequence[str] = (), error_bar: ErrorBar | None = None
) -> list[TextTable]:
    """The standings of each experiment. Unless `columns` are asked for, a suite's boards follow."""
    tables = [StandingsLayout(scores, table, columns, error_bar).as_text() for table in scores.tables]
    if scores.is_suite and not columns:
        tables += [_board_table(table, scores.measure, error_bar) for table in scores.tables]
    return tables


def measures_among(scores: Scores[ScoreTable], columns: Sequence[str]) -> Measures:
    """The measures among some columns. One that is no measure, fact or other column is refused."""
    facts = {key for submission in scores.submissions for key in submission.facts}
    others = {*OTHER_COLUMNS, *facts} - set(scores.measures)
    try:
        return {key: measure_named(key, scores.measures) for key in columns if key not in others}
    except TaxoboardError as error:
        raise TaxoboardError(f"{error} A column may also be a fact, or {', '.join(OTHER_COLUMNS)}.") from None


def check_error_bar(error_bar: ErrorBar | None) -> None:
    if error_bar is not None and error_bar not in BARS:
        raise TaxoboardError(f"error_bar is {error_bar!r}; choose from {', '.join(BARS)}.")


def usual_error_bar(results: Iterable[Result]) -> Spread:
    """As papers give it: the standard deviation over runs, and the standard error over trials."""
    return "sd" if has_runs(results) else "sem"


def bar_of(table: ScoreTable, method: str, key: str, error_bar: ErrorBar) -> float | None:
    """What follows the ± of one score."""
    if error_bar != "interval":
        return table.spread(method, key, error_bar)
    estimate = table.estimate(method, key)
    if estimate is None or estimate.interval is None:
        return None
    return max(abs(end - estimate.value) for end in estimate.interval)


class StandingsLayout:
    """The columns, error bars and note of one experiment's standings."""

    def __init__(
        self,
        scores: Scores[ScoreTable],
        table: ScoreTable,
        columns: Sequence[str] = (),
        error_bar: ErrorBar | None = None,
    ) -> None:
        """`columns` are the keys of all that is to follow the method's name, if not the usual ones."""
        check_error_bar(error_bar)
        self.scores = scores
        self.table = table
        self.has_runs = has_runs(table.results)
        self.is_bar_asked = error_bar is not None
        self.error_bar = error_bar or usual_error_bar(table.results)
        self.measures = measures_among(scores, columns) if columns else self._usual_measures()
        self.asked = columns
        self.keys = ["method", *columns] if columns else self._usual_keys()

        # Unasked, only the ranking measure has its bar, to keep the table narrow.
        with_bars = self.measures if columns or error_bar else [scores.rank_by]
        self.bars = {
            (key, method): bar_of(table, method, key, self.error_bar)
            for key in with_bars
            for method in table.names
        }
        self.letters = self._letters()

    def _usual_measures(self) -> Measures:
        usual = {}
        for key, measure in ranking_first(self.scores.measures, self.scores.rank_by).items():
            is_usual = measure.column or key == self.scores.rank_by
            if is_usual and any(result.scores[key] is not None for result in self.table.results):
                usual[key] = measure
        return usual

    def _usual_keys(self) -> list[str]:
        keys = ["rank", "rank_range", "public_rank", "method"]
        if self.has_runs:
            keys.append("runs")
        for key in self.measures:
            keys.append(key)
            if key == self.scores.rank_by and self.error_bar != "interval":
                keys.append("ranking_interval")
            if key == self.scores.rank_by:
                keys.append("mean_rank")
        return keys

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
    def bar_note(self) -> str:
        """What ± stands for, or why there is none though it was asked for."""
        if any(bar is not None for bar in self.bars.values()):
            return BARS[self.error_bar].format(repeats="runs" if self.has_runs else "trials")
        return NO_BARS if self.is_bar_asked and self.error_bar != "interval" else ""

    @property
    def notes(self) -> list[str]:
        notes = []
        if self.scores.rank_by != "accuracy":
            notes.append(f"Ranked by {self.scores.measure.name}.")
        notes += [self.scores.task_note, self.bar_note]
        if self.letters and "ranking_interval" in self.keys:
            ways = [INTERVAL_METHODS[way] + letter for way, letter in self.letters.items()]
            notes.append(f"Intervals come from {'; '.join(ways)}.")
        elif self.letters and self.error_bar == "interval":
            notes.append(f"Intervals come from {'; '.join(INTERVAL_METHODS[way] for way in self.letters)}.")
        notes += [measure.note for measure in self.measures.values()]
        notes += self.table.notes

        unranked = defaultdict(list)
        for result in self.table.results:
            if result.unranked_reason:
                unranked[result.unranked_reason].append(result.method)
        notes += [f"{few(methods)}: not ranked, as {reason}." for reason, methods in unranked.items()]
        return [note for note in notes if note]

    @property
    def note(self) -> str:
        return " ".join(self.notes)

    @property
    def caption(self) -> str:
        return f"{self.scores.full_title}{at_n_train(self.table.n_train)}{SHARES[self.scores.share]}"

    def as_text(self) -> TextTable:
        return TextTable.of(self.caption, map(self.column, self.keys), self.table.results, self.note)

    def column(self, key: str) -> Column[Result]:
        if key in self.measures:
            merit = partial(self.merit, key)
            return Column(self.measures[key].heading, partial(self.figure, key), merit=merit, always=True)
        others: dict[str, Column[Result]] = {
            "rank": Column("Rank", lambda result: str(result.rank or ABSENT)),
            "rank_range": Column("Range", lambda result: rank_span(result.rank_range)),
            "public_rank": Column("Public", lambda result: str(result.public_rank or ABSENT)),
            "method": METHOD,
            "runs": Column("Runs", lambda result: str(result.runs)),
            "interval": Column(
                self._interval_title(key, "accuracy"),
                lambda result: MEASURES["accuracy"].span(result.interval),
            ),
            "ranking_interval": Column(self._interval_title(key, self.scores.rank_by), self.interval),
            "mean_rank": Column("Mean rank", _mean_rank),
        }
        column = others.get(key) or Column(key, partial(self._fact, key))
        return replace(column, always=key in self.asked)

    def _interval_title(self, key: str, measure: str) -> str:
        """An interval that does not follow its score says whose it is."""
        follows = self.keys[self.keys.index(key) - 1] == measure
        return "95% interval" if follows else f"95% interval of {self.scores.measures[measure].name}"

    def _fact(self, key: str, result: Result) -> str:
        """A fact as it was written."""
        submission = next(each for each in self.scores.submissions if each.name == result.method)
        return submission.facts.get(key, ABSENT)

    def merit(self, key: str, result: Result) -> float | None:
        measure = self.measures[key]
        score = result.scores[key]
        if result.rank is None or score is None or measure.better is None:
            return None
        return measure.sign * score


def _mean_rank(result: Result) -> str:
    return fixed(result.mean_rank) if isinstance(result, SuiteResult) else ABSENT


def board_columns(table: ScoreTable, measure: Measure, error_bar: ErrorBar | None) -> list[Column[Result]]:
    """A column for each board of a suite, with ± if it is asked for."""
    boards = table.boards if isinstance(table, SuiteStandings) else {}

    def score(board: str, result: Result) -> float | None:
        return result.boards[board] if isinstance(result, SuiteResult) else None

    def text(board: str, result: Result) -> str:
        bar = None
        if error_bar and board in boards and score(board, result) is not None:
            bar = bar_of(boards[board], result.method, result.rank_by, error_bar)
        return measure.figure(score(board, result), bar)

    def merit(board: str, result: Result) -> float | None:
        own = score(board, result)
        is_unranked = board in boards and result.method not in boards[board].ranks
        return None if own is None or is_unranked else measure.sign * own

    first = table.results[0]
    assert isinstance(first, SuiteResult)
    return [
        Column(board, partial(text, board), merit=partial(merit, board), always=True)
        for board in first.boards
    ]


def _board_table(table: ScoreTable, measure: Measure, error_bar: ErrorBar | None) -> TextTable:
    """A suite's methods against its boards."""
    caption = f"{measure.with_unit(measure.title)} on each board{at_n_train(table.n_train)}"
    return TextTable.of(caption, [METHOD, *board_columns(table, measure, error_bar)], table.results)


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
