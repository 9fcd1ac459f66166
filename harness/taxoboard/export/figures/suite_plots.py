"""A suite's methods: on each board, and by their mean ranks."""

from collections.abc import Sequence

import numpy as np
from matplotlib.ticker import MaxNLocator

from taxoboard.core.formatting import fixed
from taxoboard.errors import count
from taxoboard.export.figures.canvas import GREY, WIDTH, Canvas, clipped, colour
from taxoboard.export.figures.heat_maps import write_in_cells
from taxoboard.export.figures.subject import Subject, name_of
from taxoboard.leaderboard.results import Result, SuiteResult


def draw_boards(canvas: Canvas, subject: Subject, results: Sequence[Result]) -> None:
    """Each method's score on each board, in a stronger colour where it is better than the others'."""
    measure = subject.standings.measure
    boards = subject.suite.board_names
    scores = np.array(
        [list(each.boards.values()) for each in results if isinstance(each, SuiteResult)], float
    )
    merits = np.ma.masked_invalid(measure.sign * scores)
    strengths = (merits - merits.min(axis=0)) / np.ma.maximum(np.ma.ptp(merits, axis=0), 1e-12)

    names = [name_of(result) for result in results]
    width = max(WIDTH, 2 + 0.5 * min(max(map(len, names)), 28) + 3.1 * len(boards))
    axes = canvas.open_rows(names, margin=9, width=width)
    image = axes.imshow(strengths, aspect="auto", vmin=0, vmax=1.25)
    texts = [[measure.number(None if np.isnan(score) else score) for score in row] for row in scores]
    write_in_cells(axes, image, texts)
    names = [clipped(board, 20) for board in boards]
    canvas.name_ticks(axes.xaxis, range(len(boards)), names, rotation=40, ha="right", rotation_mode="anchor")
    canvas.label(x="Each board has its own scale of colour", title=measure.with_unit(measure.title))
    canvas.footnote(subject.series_key(results))


def draw_critical_difference(canvas: Canvas, subject: Subject, results: Sequence[Result]) -> None:
    """Methods on an axis of mean rank. A bar joins those that the boards do not tell apart."""
    suite = subject.suite
    results = sorted(results, key=lambda result: suite.mean_ranks[result.method])
    ranks = {result.method: suite.mean_ranks[result.method] for result in results}
    sets, meaning = suite.alike(list(ranks))
    # The bars lie between the axis and the first name, each in a lane of its own.
    lane = 0.45
    top = -0.5 - lane * (len(sets) + 0.5)
    axes = canvas.open_rows([name_of(result) for result in results], margin=4.5 - 1.35 * top)

    left = 1 - 0.04 * len(suite.ranks)
    for row, rank in enumerate(ranks.values()):
        axes.plot([rank, rank, left], [top, row, row], color=GREY, linewidth=0.8)
    for number, methods in enumerate(sets, start=1):
        joined = [ranks[method] for method in methods]
        axes.plot(
            joined, [top + lane * number] * len(joined), color=colour(0), linewidth=2.2, marker="o", ms=3.5
        )

    axes.set(xlim=(left, len(suite.ranks) + 1 - left), ylim=(len(results) - 0.5, top))
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    axes.xaxis.tick_top()
    axes.spines[["left", "right", "bottom"]].set_visible(False)
    axes.spines["top"].set_visible(True)
    canvas.beside("", [fixed(rank) for rank in ranks.values()])
    canvas.label(title=f"Mean rank on {count(len(suite.board_names), 'board')}")
    canvas.footnote(subject.series_key(results, meaning))
