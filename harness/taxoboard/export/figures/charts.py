"""Methods against each other, and against their own confidence."""

from collections.abc import Sequence
from dataclasses import astuple
from typing import Any

import numpy as np
import polars as pl
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, NullLocator

from taxoboard.core.formatting import marked, percent
from taxoboard.export.figures.figure_style import COLOURS, add_legend, bracketed, series_style, wrapped
from taxoboard.leaderboard.comparison import Comparison
from taxoboard.leaderboard.results import Result
from taxoboard.leaderboard.scores import Scores, ScoreTable


def draw_scatter(comparison: Comparison) -> Figure:
    """Two methods' errors on each category, with a histogram of each one's at the edge."""
    errors = [(category.error_b, category.error_a) for category in comparison.categories]
    tested = [pair for pair in errors if None not in pair]
    x, y = 100 * np.array(tested, dtype=float).reshape(-1, 2).T
    figure = Figure(figsize=(5, 5.2))
    axes = figure.subplot_mosaic([["top", "."], ["main", "right"]], width_ratios=(5, 1), height_ratios=(1, 5))
    main = axes["main"]
    main.plot((0, 100), (0, 100), color="#777777", linewidth=0.8)
    main.scatter(x, y, s=14, color=COLOURS[0], alpha=0.6, linewidths=0)
    main.set(
        xlim=(-2, 102),
        ylim=(-2, 102),
        xlabel=wrapped(f"Error of {marked(comparison.b, comparison.marks_b)} (%)"),
        ylabel=wrapped(f"Error of {marked(comparison.a, comparison.marks_a)} (%)"),
    )

    bins = range(0, 101, 10)
    nudge = 1e-9  # an error of exactly 30% starts its bin
    axes["top"].hist(np.minimum(x + nudge, 100), bins, color=COLOURS[1], rwidth=0.92)
    axes["top"].set(xlim=main.get_xlim(), xticklabels=[], ylabel="Categories")
    axes["top"].yaxis.set_major_locator(MaxNLocator(2, integer=True))
    axes["right"].hist(
        np.minimum(y + nudge, 100), bins, color=COLOURS[0], rwidth=0.92, orientation="horizontal"
    )
    axes["right"].set(ylim=main.get_ylim(), yticklabels=[], xlabel="Categories")
    axes["right"].xaxis.set_major_locator(MaxNLocator(2, integer=True))
    share = percent(comparison.a_better / max(len(tested), 1), 0)
    figure.suptitle(
        wrapped(f"{comparison.a} is better on {share} of categories{bracketed(comparison.n_train)}"),
        fontsize=10,
    )
    return figure


def draw_learning_curves(scores: Scores[ScoreTable], methods: Sequence[str]) -> Figure:
    """Some methods' accuracy at each N_train."""
    figure = Figure(figsize=(6.5, 3.8))
    axes = figure.subplots()
    curves = []
    for index, method in enumerate(methods):
        results = [result for result in scores.results if result.method == method and result.complete]
        n_trains = np.array([result.n_train for result in results], dtype=float)
        accuracies = 100 * np.array([result.accuracy for result in results], dtype=float)
        bars = 100 * np.array([result.sem for result in results], dtype=float)
        style = series_style(index)
        curves.append(
            axes.errorbar(n_trains, accuracies, bars, capsize=2, markersize=4, linewidth=1.2, **style)
        )

    ylabel = f"{scores.measures['accuracy'].title} (%)"
    if any(result.sem for result in scores.results):
        ylabel += ", ± its standard error over trials"
    axes.set(xscale="log", xlabel="Training items per category", ylabel=ylabel)
    sizes = [table.n_train or 1 for table in scores.tables]
    axes.set_xticks(sizes, map(str, sizes))
    axes.xaxis.set_minor_locator(NullLocator())
    axes.grid(axis="y", linewidth=0.4, alpha=0.5)
    marks = {result.method: result.marks for result in scores.results}
    add_legend(figure, curves, [marked(method, marks[method]) for method in methods])
    return figure


def draw_levels(levels: pl.DataFrame, methods: Sequence[str]) -> Figure:
    """Some methods' accuracy at each level of a tree, in one experiment."""
    figure = Figure(figsize=(6.5, 3.8))
    axes = figure.subplots()
    methods = [method for method in methods if method in levels["method"]]
    curves = []
    for index, method in enumerate(methods):
        own = levels.filter(method=method)
        curves += axes.plot(
            own["level"], 100 * own["accuracy"], markersize=4, linewidth=1.2, **series_style(index)
        )
    ticks = levels["level", "level_name", "categories"].unique(maintain_order=True).rows()
    labels = [f"{name or level}\n({categories:,})" for level, name, categories in ticks]
    axes.set_xticks([level for level, _, _ in ticks], labels, fontsize=9 if len(ticks) < 9 else 5)
    axes.set(xlabel="Level of the tree (its number of categories)", ylabel="Accuracy (%)")
    axes.grid(axis="y", linewidth=0.4, alpha=0.5)
    add_legend(figure, curves, methods)
    return figure


def draw_reliability(results: Sequence[Result]) -> Figure:
    """How often answers of each confidence are right, above how many there are."""
    figure = Figure(figsize=(6.5, 4.6))
    main, below = figure.subplots(2, sharex=True, height_ratios=(4, 1))
    main.plot((0, 100), (0, 100), color="#777777", linewidth=0.8)
    curves: list[Any] = []
    for index, result in enumerate(results):
        confidence, accuracy, share = 100 * np.array(list(map(astuple, result.reliability))).T
        style: dict[str, Any] = {"linewidth": 1.2, "markersize": 3.5, **series_style(index)}
        curves += main.plot(confidence, accuracy, **style)
        below.plot(confidence, share, **style)
    title = f"Reliability{bracketed(results[0].n_train)}"
    main.set(xlim=(-2, 102), ylim=(-2, 102), ylabel="Share that is right (%)", title=title)
    below.set(xlabel="Confidence (%)", ylabel="Answers (%)", ylim=(0, None))
    names = [f"{marked(result.method, result.marks)}, ECE {percent(result.ece)}" for result in results]
    add_legend(figure, curves, names)
    return figure


def draw_runs(results: Sequence[Result], title: str) -> Figure:
    """Each run's accuracy, which is headed `title`, beside their mean and its interval."""
    figure = Figure(figsize=(6.5, 1.2 + 0.35 * len(results)))
    axes = figure.subplots()
    for row, result in enumerate(results):
        runs = 100 * np.array(result.run_accuracies or [result.accuracy])
        heights = row + 0.1 + 0.1 * (np.arange(len(runs)) % 3)  # so that equal runs all show
        axes.scatter(runs, heights, s=16, color=COLOURS[1], alpha=0.6, linewidths=0)
        mean = runs.mean()
        ends = 100 * np.array(result.interval or [np.nan, np.nan])
        axes.errorbar(mean, row - 0.12, xerr=np.abs(ends - mean)[:, None], color=COLOURS[0], marker="s", ms=4)
    names = [wrapped(marked(result.method, result.marks), 28) for result in results]
    axes.set_yticks(range(len(results)), names)
    axes.set_ylim(len(results) - 0.5, -0.5)
    axes.set_xlabel(f"{title} (%): each run, and the mean with its 95% interval")
    axes.grid(axis="x", linewidth=0.4, alpha=0.5)
    return figure
