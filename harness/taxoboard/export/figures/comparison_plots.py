"""Where methods differ: by category, or on the boards of a suite."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import Bbox

from taxoboard.core.arrays import TIE, Floats
from taxoboard.core.names import one_line
from taxoboard.export.figures.canvas import GREY, SMALL, Canvas, clipped, colour, plain, series_style
from taxoboard.export.figures.subject import Subject, name_of
from taxoboard.leaderboard.comparison import Comparison, SuiteComparison
from taxoboard.leaderboard.entries import key_to_signs, signed
from taxoboard.leaderboard.measures import Measure
from taxoboard.leaderboard.results import Result
from taxoboard.leaderboard.standard_measures import MEASURES

MOST_ROWS = 24
MOST_NAMED_DOTS = 12
OUTLIERS_NAMED = 6
FEWEST_FOR_HISTOGRAMS = 20


class _Row(NamedTuple):
    name: str
    difference: float
    interval: tuple[float, float] | None
    is_real: bool


def draw_categories(canvas: Canvas, subject: Subject, results: Sequence[Result]) -> None:
    """Two methods' differences by category, or one method's recalls."""
    if len(results) == 1:
        _draw_recalls(canvas, subject, results[0])
    else:
        draw_differences(canvas, subject.standings.compare(results[0].method, results[1].method, depth=1))


def draw_differences(canvas: Canvas, comparison: Comparison) -> None:
    """A minus B with its interval, in each category or on each board. Of many, the extremes each way."""
    if isinstance(comparison, SuiteComparison):
        rows = [
            _Row(board, verdict.difference, verdict.interval, verdict.outcome == "real")
            for board, verdict in comparison.boards.items()
            if verdict.difference is not None
        ]
        _draw_rows(canvas, comparison, rows, comparison.measure, "boards")
    else:
        rows = [
            _Row(category.name, category.difference, category.interval, category.significant)
            for category in comparison.categories
            if category.difference is not None
        ]
        _draw_rows(canvas, comparison, rows, replace(MEASURES["accuracy"], name="recall"), "categories")


def _draw_rows(canvas: Canvas, comparison: Comparison, rows: list[_Row], measure: Measure, noun: str) -> None:
    shown = sorted(rows, key=lambda row: -row.difference)
    is_cut = len(rows) > MOST_ROWS
    if is_cut:
        shown = shown[: MOST_ROWS // 2] + shown[-MOST_ROWS // 2 :]
    axes = canvas.open_rows([one_line(row.name, 24) for row in shown])
    axes.axvline(0, color=GREY, linewidth=0.8)
    if is_cut:
        axes.axhline(MOST_ROWS / 2 - 0.5, color=GREY, linewidth=0.8, linestyle="dotted")

    for place, row in enumerate(shown):
        style = series_style(0 if measure.sign * row.difference > 0 else 1)
        if abs(row.difference) <= TIE:
            style = {"color": GREY, "marker": "o"}
        if row.interval is not None:
            style["xerr"] = measure.scale * np.abs(np.subtract(row.interval, row.difference))[:, None]
        fill = None if row.is_real else axes.get_facecolor()
        axes.errorbar(measure.scale * row.difference, place, markerfacecolor=fill, elinewidth=1, **style)
    axes.grid(axis="x")
    axes.locator_params("x", nbins=5)

    canvas.label(
        x=f"Difference in {measure.name}" + (" (points)" if measure.percent else ""),
        title=f"The extremes of {len(rows):,} {noun}" if is_cut else "",
    )
    sides = [(comparison.a, comparison.marks_a), (comparison.b, comparison.marks_b)]
    remarks = [
        "Lines are 95% intervals, and a filled dot is a real lead"
        if any(row.interval for row in shown)
        else "",
        "" if comparison.n_train is None else f"N_train {comparison.n_train}",
        key_to_signs([*comparison.marks_a, *comparison.marks_b]),
    ]
    canvas.legend(
        [Line2D([], [], **series_style(side)) for side in range(2)],
        [f"{signed(clipped(method, 24), marks)} is better" for method, marks in sides],
        "; ".join(filter(None, remarks)),
    )


def _draw_recalls(canvas: Canvas, subject: Subject, result: Result) -> None:
    tested = subject.board.entry_of[result.method].by_category().drop_nulls("recall")
    shown = tested.sort("recall", maintain_order=True).head(MOST_ROWS)
    axes = canvas.open_rows([one_line(name, 24) for name in shown["name"]])
    recalls = 100 * shown["recall"].to_numpy()
    ends = 100 * shown["recall_interval_low", "recall_interval_high"].to_numpy().T
    axes.errorbar(
        recalls, range(shown.height), xerr=np.abs(ends - recalls), linestyle="none", **series_style(0)
    )
    axes.grid(axis="x")
    canvas.label(x="Recall (%)" + ("" if np.isnan(ends).all() else ", 95% interval"), title=name_of(result))
    which = (
        f"The hardest {shown.height} of {tested.height:,} categories" if shown.height < tested.height else ""
    )
    canvas.footnote(subject.key([result], which))


def draw_scatter(canvas: Canvas, subject: Subject, results: Sequence[Result]) -> None:
    """Two methods' errors on each category; of many, with a histogram of each one's at the edge."""
    a, b = results
    comparison = subject.standings.compare(a.method, b.method, depth=1)
    tested = [category for category in comparison.categories if category.difference is not None]
    errors = 100 * np.array([(each.error_b, each.error_a) for each in tested], dtype=float).reshape(-1, 2)
    margin = max(0.08 * np.ptp(errors), 0.5) if tested else 1.0
    limits = (errors.min(initial=100) - margin, errors.max(initial=0) + margin)

    axes = canvas.open(30)
    axes.axline((limits[0], limits[0]), slope=1, color=GREY, linewidth=0.8, zorder=1)
    is_crowded = len(tested) > 200
    axes.scatter(
        errors[:, 0],
        errors[:, 1],
        s=9 if is_crowded else 20,
        color=colour(0),
        alpha=0.4 if is_crowded else 0.8,
        linewidths=0,
    )
    axes.set(xlim=limits, ylim=limits)
    has_histograms = len(tested) >= FEWEST_FOR_HISTOGRAMS
    if has_histograms:
        _add_histograms(canvas, errors)
    canvas.label(
        x=f"Error of {name_of(b)} (%)",
        y=f"Error of {name_of(a)} (%)",
        title=f"{name_of(a)} is better on {comparison.a_better:,} of {len(tested):,} categories",
        title_height=1.13 if has_histograms else None,
    )
    canvas.footnote(subject.key(results))
    farthest = np.argsort(-np.abs(errors[:, 0] - errors[:, 1]), kind="stable")
    named = farthest if len(tested) <= MOST_NAMED_DOTS else farthest[:OUTLIERS_NAMED]
    if len(named) < len(tested):
        axes.plot(errors[named, 0], errors[named, 1], linestyle="none", **series_style(1))
    _name_dots(canvas, errors[named], [one_line(tested[place].name, 20) for place in named])


def _add_histograms(canvas: Canvas, errors: Floats) -> None:
    axes = canvas.axes
    bins = MaxNLocator(10).tick_values(errors.min(), errors.max())
    nudged = np.minimum(errors + TIE, bins[-1])  # an error of exactly 30% starts its bin
    top = axes.inset_axes((0, 1.01, 1, 0.1), xlim=axes.get_xlim())
    top.hist(nudged[:, 0], list(bins), color=GREY, rwidth=0.9)
    right = axes.inset_axes((1.01, 0, 0.1, 1), ylim=axes.get_ylim())
    right.hist(nudged[:, 1], list(bins), color=GREY, rwidth=0.9, orientation="horizontal")
    for edge in (top, right):
        edge.set_axis_off()


def _name_dots(canvas: Canvas, dots: Floats, names: Sequence[str]) -> None:
    """Put each name at the nearest place beside its dot where it covers no other name or named dot."""
    axes = canvas.axes
    side = 0.72 * min(canvas.room)
    low, high = axes.get_xlim()
    places = side * (dots - low) / (high - low)  # in ems
    taken = [Bbox.from_bounds(x - 0.2, y - 0.2, 0.4, 0.4) for x, y in places]
    for dot, (x, y), name in zip(dots, places, names, strict=True):
        width = canvas.width_of(name)
        sides = (0.4, -0.4 - width) if x >= y else (-0.4 - width, 0.4)  # away from the diagonal first
        offsets = [(right, up) for up in (0, 0.8, -0.8, 1.7, -1.7, 2.6, -2.6, 3.5, -3.5) for right in sides]
        boxes = {(right, up): Bbox.from_bounds(x + right, y + up - 0.45, width, 0.9) for right, up in offsets}
        inside = [key for key, box in boxes.items() if min(box.min) >= 0 and max(box.max) <= side]
        right, up = min(inside or offsets, key=lambda key: boxes[key].count_overlaps(taken))
        taken.append(boxes[right, up])
        is_left = right < 0
        axes.annotate(
            plain(name),
            dot,
            ((-0.4 if is_left else 0.4) / SMALL, up / SMALL),
            textcoords="offset fontsize",
            ha="right" if is_left else "left",
            va="center",
            fontsize="small",
            arrowprops={
                "arrowstyle": "-",
                "color": GREY,
                "linewidth": 0.5,
                "shrinkA": 0,
                "relpos": (is_left, 0.5),
            }
            if abs(up) > 1
            else None,
        ).set_in_layout(False)
