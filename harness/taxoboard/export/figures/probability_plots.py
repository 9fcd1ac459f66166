"""What methods' probabilities are worth: how they rank the items, and how sure they are."""

from collections.abc import Sequence
from dataclasses import astuple

import numpy as np
from matplotlib.lines import Line2D

from taxoboard.errors import count, quote
from taxoboard.export.figures.canvas import GREY, Canvas, curve_style, series_style
from taxoboard.export.figures.subject import Subject, name_of
from taxoboard.leaderboard.results import Result, has_runs

LIMITS = (-0.02, 1.02)


def draw_roc(canvas: Canvas, subject: Subject, results: Sequence[Result]) -> None:
    """The share of the positive items that is found, against that of the others taken for positive."""
    axes = canvas.open(26)
    lines = []
    for style, result in subject.styled(results):
        curves = subject.board.entry_of[result.method].curves()
        assert curves is not None
        lines += axes.plot(curves.false_positive_rate, curves.true_positive_rate, **curve_style(style))
        if result.sensitivity is not None and result.specificity is not None:
            axes.scatter(1 - result.specificity, result.sensitivity, zorder=3, **series_style(style))
    axes.axline((0, 0), slope=1, color=GREY, linewidth=0.8, zorder=1)
    canvas.label(x="False positive rate", y="True positive rate", title=_whose_curves(subject, results))
    _finish(canvas, subject, results, lines, "auroc", "AUROC")


def draw_precision_recall(canvas: Canvas, subject: Subject, results: Sequence[Result]) -> None:
    """The share of the positive answers that is right, against that of the positive items found."""
    axes = canvas.open(26)
    lines = []
    for style, result in subject.styled(results):
        curves = subject.board.entry_of[result.method].curves()
        assert curves is not None
        lines += axes.plot(curves.recall, curves.precision, drawstyle="steps-pre", **curve_style(style))
        if result.sensitivity is not None and result.precision is not None:
            axes.scatter(result.sensitivity, result.precision, zorder=3, **series_style(style))
    canvas.label(x="Recall", y="Precision", title=_whose_curves(subject, results))
    _finish(canvas, subject, results, lines, "average_precision", "AP")


def _repeats(results: Sequence[Result]) -> str | None:
    """What their scores are means over, if anything."""
    if has_runs(results):
        return "runs"
    return "trials" if results[0].trials > 1 else None


def _whose_curves(subject: Subject, results: Sequence[Result]) -> str:
    """Which category the curves are for, and what they are the mean of."""
    key = subject.board.key
    positive = key.benchmark.positive_name
    repeats = _repeats(results)
    if positive is not None:
        title = f"For {quote(positive, 30)}"
        return f"{title}, mean over {repeats}" if repeats else title
    title = f"Mean over {count(int(key.ever_tested.sum()), 'category', 'categories')}"
    return f"{title} and all {repeats}" if repeats else title


def _finish(
    canvas: Canvas, subject: Subject, results: Sequence[Result], lines: Sequence[Line2D], area: str, word: str
) -> None:
    canvas.axes.set(xlim=LIMITS, ylim=LIMITS)
    measure = subject.standings.measures[area]
    names = [f"{name_of(result, 30)}, {word} {measure.text(result.scores[area])}" for result in results]
    dots = "A dot marks its answers"
    if _repeats(results):
        dots = "A dot is the mean of its answers, and may lie off the mean curve"
    canvas.legend(lines, names, subject.series_key(results, dots if canvas.axes.collections else ""))


def draw_reliability(canvas: Canvas, subject: Subject, results: Sequence[Result]) -> None:
    """How often the answers of each confidence are right. A larger dot holds more of them."""
    axes = canvas.open(25)
    lines = []
    for style, result in subject.styled(results):
        confidence, accuracy, share = 100 * np.array(list(map(astuple, result.reliability))).T
        lines += axes.plot(confidence, accuracy, markersize=3, linewidth=1, **series_style(style))
        axes.scatter(
            confidence, accuracy, s=2 * share, alpha=0.6, linewidths=0, clip_on=False, **series_style(style)
        )
    axes.axline((0, 0), slope=1, color=GREY, linewidth=0.8, zorder=1)
    axes.set(xlim=(-2, 103), ylim=(-2, 103))
    canvas.label(x="Confidence (%)", y="Share that is right (%)")
    ece = subject.standings.measures["ece"]
    names = [f"{name_of(result, 30)}, ECE {ece.text(result.ece)}" for result in results]
    repeats = _repeats(results)
    pooling = f"the curves pool all {repeats}, while ECE is the mean of each one's" if repeats else ""
    canvas.legend(lines, names, subject.series_key(results, "A larger dot holds more answers", pooling))
