"""Methods against the boards of a suite."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure

from taxoboard.core.formatting import marked
from taxoboard.export.figures.style import COLOURS, bracketed
from taxoboard.leaderboard.suite.standings import SuiteResult, SuiteStandings


def draw_boards(standings: SuiteStandings, results: Sequence[SuiteResult]) -> Figure:
    measure, boards = standings.measure, list(standings.boards)
    scores = np.array([list(result.boards.values()) for result in results], dtype=float)
    figure = Figure(figsize=(3 + 0.55 * len(boards), 1.8 + 0.28 * len(results)))
    axes = figure.subplots()
    shades = axes.imshow(standings.measure.sign * scores, cmap="Blues", aspect="auto").norm(
        standings.measure.sign * scores
    )
    is_dark = np.asarray(shades) > 0.6
    for (row, column), score in np.ndenumerate(scores):
        text = measure.number(None if np.isnan(score) else score)
        colour = "white" if is_dark[row, column] else "black"
        axes.text(column, row, text, ha="center", va="center", fontsize=7, color=colour)
    axes.set_xticks(range(len(boards)), boards, rotation=45, ha="right")
    axes.set_yticks(range(len(results)), [marked(result.method[:40], result.marks) for result in results])
    axes.set_title(f"{measure.title}{' (%)' * measure.percent}{bracketed(standings.n_train)}")
    return figure


def draw_standings(standings: SuiteStandings, results: Sequence[SuiteResult]) -> Figure:
    measure, places = standings.measure, range(len(results))
    scale, figure = 100 if measure.percent else 1, Figure(figsize=(7.5, 1.2 + 0.24 * len(results)))
    left, right = figure.subplots(1, 2, sharey=True)
    scores = np.array([getattr(result, standings.rank_by) for result in results])
    ends = np.array([result.ranking_interval or (np.nan, np.nan) for result in results]).T
    left.errorbar(scale * scores, places, xerr=scale * np.abs(ends - scores), fmt="s", ms=3, color=COLOURS[0])
    left.set_xlabel(f"Mean {measure.name}{' (%)' * measure.percent}, 95% interval")
    left.set_yticks(places, [marked(result.method[:40], result.marks) for result in results])
    right.plot([result.mean_rank or 0 for result in results], places, "o", ms=4, color=COLOURS[1])
    right.set(xlabel="Mean rank", ylim=(len(results) - 0.5, -0.5))
    for axes in (left, right):
        axes.grid(linewidth=0.4, alpha=0.5)
    return figure
