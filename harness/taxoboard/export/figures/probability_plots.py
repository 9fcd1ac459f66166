"""What methods' probabilities are worth: how they rank the items, and how sure they are."""

from collections.abc import Sequence
from dataclasses import astuple
from typing import Any

import numpy as np
from matplotlib.lines import Line2D

from taxoboard.errors import count, quote
from taxoboard.export.figures.canvas import DASHES, GREY, Canvas, colour, series_style
from taxoboard.export.figures.subject import Subject, name_of
from taxoboard.leaderboard.results import Result, has_runs

LIMITS = (-0.02, 1.02)


def draw_roc(canvas: Canvas, subject: Subject, results: Sequence[Result]) -> None:
    """The share of the positive items that is found, against that of the others taken for positive."""
    axes = canvas.open(26)
    lines = []
    for index, result in enumerate(results):
        curves = subject.board.entry_of[result.method].curves()
        assert curves is not None
        lines += axes.plot(curves.false_positive_rate, curves.true_positive_rate, **_curve_style(index))
        if result.sensitivity is not None and result.specificity is not None:
            axes.scatter(1 - result.specificity, result.sensitivity, zorder=3, **series_style(index))
    axes.axline((0, 0), slope=1, color=GREY, linewidth=0.8, zorder=1)
    canvas.label(x="False positive rate", y="True positive rate", title=_whose_curves(subject, results))
    _finish(canvas, subject, results, lines, "auroc", "AUROC")


def draw_precision_recall(canvas: Canvas, subject: Subject, results: Sequence[Result]) -> None:
    """The share of the positive answers that is right, against that of the positive items found."""
    axes = canvas.open(26)
    lines = []
    for index, result in enumerate(results):
        curves = subject.board.entry_of[result.method].curves()
        assert curves is not None
        lines += axes.plot(curves.recall, curves.precision, drawstyle="steps-pre", **_curve_style(index))
        if result.sensitivity is not None and result.precision is not None:
            axes.scatter(result.sensitivity, result.precision, zorder=3, **series_style(index))
    canvas.label(x="Recall", y="Precision", title=_whose_curves(subject, results))
    _finish(canvas, subject, results, lines, "average_precision", "AP")


def _curve_style(index: int) -> dict[str, Any]:
    return {"color": colour(index), "linestyle": DASHES[index % len(DASHES)]}


def _whose_curves(subject: Subject, results: Sequence[Result]) -> str:
    """Which category the curves are for, and what they are the mean of."""
    key = subject.board.key
    positive = key.benchmark.positive_name
    repeats = "runs" if has_runs(results) else "trials"
    is_repeated = has_runs(results) or results[0].trials > 1
    if positive is not None:
        title = f"For {quote(positive, 30)}"
        return f"{title}, mean over {repeats}" if is_repeated else title
    title = f"Mean over {count(int(key.ever_tested.sum()), 'category', 'categories')}"
    return f"{title} and all {repeats}" if is_repeated else title


def _finish(
    canvas: Canvas, subject: Subject, results: Sequence[Result], lines: Sequence[Line2D], area: str, word: str
) -> None:
    canvas.axes.set(xlim=LIMITS, ylim=LIMITS)
    measure = subject.standings.measures[area]
    names = [f"{name_of(result, 30)}, {word} {measure.text(result.scores[area])}" for result in results]
    canvas.legend(
        lines, names, subject.key(results, "A dot marks its answers" if canvas.axes.collections else "")
    )


def draw_reliability(canvas: Canvas, subject: Subject, results: Sequence[Result]) -> None:
    """How often the answers of each confidence are right. A larger dot holds more of them."""
    axes = canvas.open(25)
    lines = []
    for index, result in enumerate(results):
        confidence, accuracy, share = 100 * np.array(list(map(astuple, result.reliability))).T
        lines += axes.plot(confidence, accuracy, markersize=3, linewidth=1, **series_style(index))
        axes.scatter(
            confidence, accuracy, s=2 * share, alpha=0.6, linewidths=0, clip_on=False, **series_style(index)
        )
    axes.axline((0, 0), slope=1, color=GREY, linewidth=0.8, zorder=1)
    axes.set(xlim=(-2, 103), ylim=(-2, 103))
    canvas.label(x="Confidence (%)", y="Share that is right (%)")
    ece = subject.standings.measures["ece"]
    names = [f"{name_of(result, 30)}, ECE {ece.text(result.ece)}" for result in results]
    canvas.legend(lines, names, subject.key(results, "A larger dot holds more answers"))
