"""Methods' scores on the ranking measure: as they stand, in each run, and as the task changes."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.lines import Line2D
from matplotlib.ticker import NullLocator

from taxoboard.core.arrays import Floats
from taxoboard.core.formatting import rank_span
from taxoboard.export.figures.canvas import Canvas, clipped, colour, dodge, series_style
from taxoboard.export.figures.subject import Subject, key_of, name_of
from taxoboard.export.tables.score_tables import usual_error_bar
from taxoboard.leaderboard.results import Result, has_runs
from taxoboard.leaderboard.slice_scores import SliceScores, scores_by_column
from taxoboard.leaderboard.standings import Standings
from taxoboard.options import ErrorBar

BARS = {"sd": "± SD over {repeats}", "sem": "± SEM over {repeats}", "interval": "95% interval"}
MOST_SLICE_ROWS = 30


def draw_scores(canvas: Canvas, subject: Subject, results: Sequence[Result]) -> None:
    """Each method's score with its interval, and the ranks that it could hold."""
    standings = subject.standings
    results = sorted(results, key=lambda result: standings.places[result.method])
    error_bar = subject.error_bar or "interval"
    axes = canvas.open_rows([name_of(result) for result in results])
    scores, reaches = _with_bars([(standings, result.method) for result in results], error_bar)
    axes.errorbar(
        scores, range(len(results)), xerr=reaches, fmt="o", markersize=3, capsize=2, color=colour(0)
    )
    axes.grid(axis="x")
    axes.locator_params("x", nbins=4)

    if len(standings.ranks) > 1:
        ranges = [result.rank_range or (standings.ranks[result.method],) * 2 for result in results]
        canvas.beside("Rank", [rank_span((best, worst)) for best, worst in ranges])
    canvas.label(x=_score_label(subject, error_bar, reaches))
    canvas.footnote(subject.series_key(results))


def _with_bars(cells: Sequence[tuple[Standings, str]], error_bar: ErrorBar) -> tuple[Floats, Floats]:
    """Some methods' scores as tables show them, and (2, n) how far their bars reach down and up, or NaN."""
    scores = []
    reaches = []
    for table, method in cells:
        estimate = table.estimate(method, table.rank_by)
        assert estimate is not None
        scores.append(estimate.value)
        if error_bar == "interval":
            reaches.append([abs(end - estimate.value) for end in estimate.interval or (np.nan, np.nan)])
        else:
            spread = table.spread(method, table.rank_by, error_bar)
            reaches.append([np.nan if spread is None else spread] * 2)
    scale = cells[0][0].measure.scale
    return scale * np.array(scores), scale * np.array(reaches).T


def _score_label(subject: Subject, error_bar: ErrorBar, reaches: Floats) -> str:
    """The ranking measure, and what its bars are if any are drawn."""
    measure = subject.standings.measure
    title = measure.with_unit(f"Mean {measure.name}" if subject.scores.is_suite else measure.title)
    if np.isnan(reaches).all():
        return title
    repeats = "runs" if has_runs(subject.standings.results) else "trials"
    return f"{title}, {BARS[error_bar].format(repeats=repeats)}"


def draw_runs(canvas: Canvas, subject: Subject, results: Sequence[Result]) -> None:
    """The score of each run or trial, beside their mean and its interval."""
    board = subject.board
    axes = canvas.open_rows([name_of(result) for result in results], margin=6 + 0.6 * len(results))
    for row, result in enumerate(results):
        repeats = board.measure.scale * np.array(board.repeats(result.method))
        heights = row + 0.1 + 0.1 * (np.arange(len(repeats)) % 3)  # so that equal ones all show
        dots = axes.scatter(repeats, heights, s=12, color=colour(1), alpha=0.7, linewidths=0)
    error_bar = subject.error_bar or "interval"
    means, reaches = _with_bars([(board, result.method) for result in results], error_bar)
    bars = axes.errorbar(
        means, np.arange(len(results)) - 0.15, xerr=reaches, fmt="s", markersize=3, capsize=2, color=colour(0)
    )
    axes.grid(axis="x")
    axes.locator_params("x", nbins=4)
    canvas.label(x=_score_label(subject, error_bar, reaches))
    repeat = "run" if has_runs(results) else "trial"
    canvas.legend([bars[0], dots], ["Mean", f"One {repeat}"], subject.series_key(results))


def draw_learning_curves(canvas: Canvas, subject: Subject, results: Sequence[Result]) -> None:
    """Each method's score at each N_train."""
    axes = canvas.open(20)
    tables = subject.scores.tables
    error_bar: ErrorBar = subject.error_bar or usual_error_bar(subject.standings.results)
    lines = []
    all_reaches = []
    for style, result in subject.styled(results):
        entered = [table for table in tables if result.method in table.ranks]
        scores, reaches = _with_bars([(table, result.method) for table in entered], error_bar)
        n_trains = np.array([table.n_train for table in entered], dtype=float)
        lines.append(axes.errorbar(n_trains, scores, reaches, capsize=2, **series_style(style))[0])
        all_reaches.append(reaches)

    sizes = [table.n_train or 1 for table in tables]
    axes.set_xscale("log")
    axes.set_xticks(sizes, map(str, sizes))
    axes.xaxis.set_minor_locator(NullLocator())
    axes.grid(axis="y")
    canvas.label(x="Training items per category", y=_score_label(subject, error_bar, np.hstack(all_reaches)))
    key = key_of(results, subject.share_shown(results))
    canvas.legend(lines, [name_of(result) for result in results], key)


def draw_levels(canvas: Canvas, subject: Subject, results: Sequence[Result]) -> None:
    """Each method's accuracy at each level of a tree."""
    axes = canvas.open(21)
    levels = subject.levels
    lines = []
    for style, result in subject.styled(results):
        own = levels.filter(method=result.method)
        lines += axes.plot(own["level"], 100 * own["accuracy"], **series_style(style))
    ticks = levels["level", "level_name", "categories"].unique(maintain_order=True).rows()
    labels = [f"{clipped(name or str(level), 12)} ({categories:,})" for level, name, categories in ticks]
    shown = _fitting(canvas, labels)
    canvas.name_ticks(axes.xaxis, [ticks[place][0] for place in shown], [labels[place] for place in shown])
    axes.grid(axis="y")
    canvas.label(x="Level of the tree (its branches)", y="Mean recall of branches (%)")
    canvas.legend(lines, [name_of(result) for result in results], subject.series_key(results))


def _fitting(canvas: Canvas, labels: Sequence[str]) -> range:
    """The places of as many evenly spaced labels as fit side by side."""
    widest = max(map(canvas.width_of, labels)) + 0.6
    return range(0, len(labels), math.ceil(widest * len(labels) / (canvas.room[0] - 4)))


def draw_slices(canvas: Canvas, subject: Subject, results: Sequence[Result]) -> None:
    """Each method's score within each slice: as a curve where the slices have an order."""
    column = subject.by or subject.slice_columns[0]
    slices = scores_by_column(subject.evaluation, column)[subject.standings.n_train]
    measure = subject.standings.measure
    blank = [None] * len(slices.values)
    scores = measure.scale * np.array(
        [slices.scores.get(each.method, blank) for each in results], dtype=float
    )
    label = measure.with_unit(measure.title)
    styles = [style for style, _ in subject.styled(results)]
    draw = _slice_curves if slices.are_ordered else _slice_rows
    lines = draw(canvas, slices, scores, styles, label)
    canvas.legend(lines, [name_of(result) for result in results], subject.series_key(results))


def _slice_curves(
    canvas: Canvas, slices: SliceScores, scores: Floats, styles: Sequence[int], label: str
) -> list[Line2D]:
    axes = canvas.open(20)
    every = math.ceil(len(slices.values) / 12)
    lines = [
        axes.plot(own, markevery=every, **series_style(style))[0]
        for own, style in zip(scores, styles, strict=True)
    ]
    labels = [clipped(value, 12) for value in slices.values]
    shown = _fitting(canvas, labels)
    canvas.name_ticks(axes.xaxis, shown, [labels[place] for place in shown])
    axes.grid(axis="y")
    canvas.label(x=slices.column, y=label)
    return lines


def _slice_rows(
    canvas: Canvas, slices: SliceScores, scores: Floats, styles: Sequence[int], label: str
) -> list[Line2D]:
    """A row for each slice, or of many, for those on which the first method does worst."""
    shown = np.sort(np.argsort(slices.sign * scores[0], kind="stable")[:MOST_SLICE_ROWS])
    axes = canvas.open_rows([slices.values[place] for place in shown])
    rows = np.arange(len(shown))
    lines = [
        axes.plot(own[shown], rows + dodge(index, len(scores)), linestyle="none", **series_style(style))[0]
        for index, (own, style) in enumerate(zip(scores, styles, strict=True))
    ]
    axes.grid()
    which = f", the hardest {len(shown)} of {len(slices.values)}" if len(shown) < len(slices.values) else ""
    canvas.label(x=label, title=f"By {slices.column}{which}")
    return lines
