"""Methods against each other, and against their own confidence."""

from collections.abc import Sequence
from dataclasses import astuple
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, NullLocator

from taxoboard.core.formatting import marked, percent
from taxoboard.export.figures.style import COLOURS, add_legend, bracketed, series_style, wrapped
from taxoboard.leaderboard.comparison import Comparison
from taxoboard.leaderboard.ranking import Ranking
from taxoboard.leaderboard.results import Result
from taxoboard.leaderboard.suite.ranking import SuiteRanking


def draw_scatter(comparison: Comparison) -> Figure:
    errors = [(each.error_b, each.error_a) for each in comparison.categories]
    tested = [pair for pair in errors if None not in pair]
    x, y = 100 * np.array(tested, dtype=float).reshape(-1, 2).T
    figure = Figure(figsize=(5, 5.2))
    axes = figure.subplot_mosaic("t.;mr", width_ratios=(5, 1), height_ratios=(1, 5))
    main = axes["m"]
    main.plot((0, 100), (0, 100), color="#777777", linewidth=0.8)
    main.scatter(x, y, s=14, color=COLOURS[0], alpha=0.6, linewidths=0)
    names = marked(comparison.b, comparison.marks_b), marked(comparison.a, comparison.marks_a)
    xlabel, ylabel = (wrapped(f"Error of {name} (%)") for name in names)
    main.set(xlim=(-2, 102), ylim=(-2, 102), xlabel=xlabel, ylabel=ylabel)

    bins, nudge = range(0, 101, 10), 1e-9  # an error of exactly 30% starts its bin
    axes["t"].hist(np.minimum(x + nudge, 100), bins, color=COLOURS[1], rwidth=0.92)
    axes["t"].set(xlim=main.get_xlim(), xticklabels=[], ylabel="Categories")
    axes["t"].yaxis.set_major_locator(MaxNLocator(2, integer=True))
    axes["r"].hist(np.minimum(y + nudge, 100), bins, color=COLOURS[0], rwidth=0.92, orientation="horizontal")
    axes["r"].set(ylim=main.get_ylim(), yticklabels=[], xlabel="Categories")
    axes["r"].xaxis.set_major_locator(MaxNLocator(2, integer=True))
    share = percent(comparison.a_better / max(len(tested), 1), 0)
    figure.suptitle(
        wrapped(f"{comparison.a} is better on {share} of categories{bracketed(comparison.n_train)}"),
        fontsize=10,
    )
    return figure


def draw_learning_curves(ranking: Ranking | SuiteRanking, names: Sequence[str]) -> Figure:
    figure = Figure(figsize=(6.5, 3.8))
    axes, curves = figure.subplots(), list[Any]()
    for index, name in enumerate(names):
        results = [result for result in ranking.results if result.method == name and result.complete]
        x, y, bars = (
            np.array([(each.n_train, each.accuracy, each.sem) for each in results], dtype=float)
            .reshape(-1, 3)
            .T
        )
        style = series_style(index)
        curves.append(axes.errorbar(x, 100 * y, 100 * bars, capsize=2, markersize=4, linewidth=1.2, **style))
    sizes = [each.n_train or 1 for each in ranking.standings]
    bar = ", ± its standard error over trials" if any(each.sem for each in ranking.results) else ""
    axes.set(
        xscale="log",
        xlabel="Training items per category",
        ylabel=f"{ranking.measures['accuracy'].title} (%){bar}",
    )
    axes.set_xticks(sizes, map(str, sizes))
    axes.xaxis.set_minor_locator(NullLocator())
    axes.grid(axis="y", linewidth=0.4, alpha=0.5)
    marks = {result.method: result.marks for result in ranking.results}
    add_legend(figure, curves, [marked(name, marks[name]) for name in names])
    return figure


def draw_reliability(results: Sequence[Result]) -> Figure:
    figure = Figure(figsize=(6.5, 4.6))
    main, below = figure.subplots(2, sharex=True, height_ratios=(4, 1))
    main.plot((0, 100), (0, 100), color="#777777", linewidth=0.8)
    curves = list[Any]()
    for index, result in enumerate(results):
        confidence, accuracy, share = 100 * np.array([astuple(each) for each in result.reliability]).T
        style: dict[str, Any] = {"linewidth": 1.2, "markersize": 3.5, **series_style(index)}
        curves += main.plot(confidence, accuracy, **style)
        below.plot(confidence, share, **style)
    title = f"Reliability{bracketed(results[0].n_train)}"
    main.set(xlim=(-2, 102), ylim=(-2, 102), ylabel="Share that is right (%)", title=title)
    below.set(xlabel="Confidence (%)", ylabel="Answers (%)", ylim=(0, None))
    add_legend(
        figure, curves, [f"{marked(each.method, each.marks)}, ECE {percent(each.ece)}" for each in results]
    )
    return figure


def draw_runs(results: Sequence[Result], title: str) -> Figure:
    """`title` is that of accuracy."""
    figure = Figure(figsize=(6.5, 1.2 + 0.35 * len(results)))
    axes = figure.subplots()
    for place, result in enumerate(results):
        scores = 100 * np.array(result.run_accuracies or [result.accuracy])
        heights = place + 0.1 + 0.1 * (np.arange(len(scores)) % 3)  # so that equal runs all show
        axes.scatter(scores, heights, s=16, color=COLOURS[1], alpha=0.6, linewidths=0)
        reach = np.abs(np.array(result.interval or (result.accuracy,) * 2) - result.accuracy)[:, None]
        axes.errorbar(
            100 * result.accuracy, place - 0.12, xerr=100 * reach, color=COLOURS[0], marker="s", ms=4
        )
    axes.set_yticks(range(len(results)), [wrapped(marked(each.method, each.marks), 28) for each in results])
    axes.set_ylim(len(results) - 0.5, -0.5)
    axes.set_xlabel(f"{title} (%): each run, and the mean with its 95% interval")
    axes.grid(axis="x", linewidth=0.4, alpha=0.5)
    return figure
