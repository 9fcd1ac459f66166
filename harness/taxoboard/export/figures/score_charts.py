"""Methods' scores on the ranking measure: on one board, or over those of a suite."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from taxoboard.core.formatting import marked
from taxoboard.export.figures.figure_style import COLOURS, bracketed
from taxoboard.leaderboard.measures import Measure
from taxoboard.leaderboard.results import Result, SuiteResult

LONGEST_NAME = 40


def draw_boards(results: Sequence[SuiteResult], measure: Measure) -> Figure:
    """Each method's score on each board, darker where it is better."""
    boards = list(results[0].boards)
    scores = np.array([list(result.boards.values()) for result in results], dtype=float)
    figure = Figure(figsize=(3 + 0.55 * len(boards), 1.8 + 0.28 * len(results)))
    axes = figure.subplots()
    image = axes.imshow(measure.sign * scores, cmap="Blues", aspect="auto")
    is_dark = np.asarray(image.norm(measure.sign * scores)) > 0.6
    for (row, column), score in np.ndenumerate(scores):
        text = measure.number(None if np.isnan(score) else score)
        colour = "white" if is_dark[row, column] else "black"
        axes.text(column, row, text, ha="center", va="center", fontsize=7, color=colour)
    axes.set_xticks(range(len(boards)), boards, rotation=45, ha="right")
    _name_rows(axes, results)
    axes.set_title(measure.with_unit(measure.title) + bracketed(results[0].n_train))
    return figure


def draw_scores(results: Sequence[Result], measure: Measure) -> Figure:
    """Each method's score on the ranking measure, with its interval."""
    figure = Figure(figsize=(5, 1 + 0.24 * len(results)))
    _plot_scores(figure.subplots(), results, measure, measure.title)
    return figure


def draw_standings(results: Sequence[SuiteResult], measure: Measure) -> Figure:
    """Each method's mean score with its interval, beside its mean rank."""
    figure = Figure(figsize=(7.5, 1.2 + 0.24 * len(results)))
    left, right = figure.subplots(1, 2, sharey=True)
    _plot_scores(left, results, measure, f"Mean {measure.name}")
    right.plot(
        [result.mean_rank or 0 for result in results], range(len(results)), "o", ms=4, color=COLOURS[1]
    )
    right.set_xlabel("Mean rank")
    right.grid(linewidth=0.4, alpha=0.5)
    return figure


def _plot_scores(axes: Axes, results: Sequence[Result], measure: Measure, title: str) -> None:
    scale = 100 if measure.percent else 1
    scores = np.array([result.scores[result.rank_by] for result in results])
    ends = np.array([result.ranking_interval or (np.nan, np.nan) for result in results]).T
    reaches = scale * np.abs(ends - scores)
    axes.errorbar(scale * scores, range(len(results)), xerr=reaches, fmt="s", ms=3, color=COLOURS[0])
    axes.set_xlabel(f"{measure.with_unit(title)}, 95% interval")
    _name_rows(axes, results)
    axes.set_ylim(len(results) - 0.5, -0.5)
    axes.grid(linewidth=0.4, alpha=0.5)


def _name_rows(axes: Axes, results: Sequence[Result]) -> None:
    names = [marked(result.method[:LONGEST_NAME], result.marks) for result in results]
    axes.set_yticks(range(len(results)), names)
