"""Categories against categories."""

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import PowerNorm
from matplotlib.figure import Figure

from taxoboard.benchmark import Benchmark
from taxoboard.core.arrays import NONE, Floats
from taxoboard.core.formatting import marked
from taxoboard.export.figures.figure_style import bracketed, wrapped
from taxoboard.leaderboard.board_standings import BoardStandings
from taxoboard.leaderboard.lookalikes import classsim_of, confusion_matrices
from taxoboard.scoring.classsim import Cells

MOST_NAMED = 120
MOST_PIXELS = 300
LONGEST_NAME = 24


def draw_confusions(standings: BoardStandings, method: str) -> Figure:
    benchmark = standings.key.benchmark
    cells = standings.entry_of[method].mean_matrix()
    image = 100 * _binned(cells.select(cells.column != NONE), benchmark)
    return _heat_map(
        image, benchmark, f"Confusions of {_whose(standings, method)}", "Share of the true category (%)"
    )


def draw_classsim(standings: BoardStandings, method: str) -> Figure:
    benchmark = standings.key.benchmark
    kind, matrix = confusion_matrices(standings, method).popitem()
    upper_half = _binned(classsim_of(standings, method, kind, matrix).cells, benchmark)
    title = f"{kind.capitalize()} ClassSim of {_whose(standings, method)}"
    return _heat_map(
        upper_half + upper_half.T, benchmark, title, "ClassSim", xlabel="Category", ylabel="Category"
    )


def draw_costs(benchmark: Benchmark) -> Figure:
    assert benchmark.hierarchy is not None
    shown = np.array(benchmark.category_order[:: _bin_size(benchmark)])
    image = benchmark.hierarchy.costs(shown[:, None], shown[None, :])
    return _heat_map(image, benchmark, "Hierarchical cost matrix", "Cost", gamma=1)


def _whose(standings: BoardStandings, method: str) -> str:
    return marked(method, standings.entry_of[method].marks) + bracketed(standings.n_train)


def _bin_size(benchmark: Benchmark) -> int:
    """How many categories share a pixel."""
    return math.ceil(len(benchmark.categories) / MOST_PIXELS)


def _binned(cells: Cells, benchmark: Benchmark) -> Floats:
    """The cells as an image, in the first tree's order."""
    pixel = np.argsort(benchmark.category_order) // _bin_size(benchmark)
    categories_in_pixel = np.bincount(pixel)
    image = np.zeros((len(categories_in_pixel), len(categories_in_pixel)))
    rows = pixel[cells.row]
    np.add.at(image, (rows, pixel[cells.column]), cells.value / categories_in_pixel[rows])
    return image


def _heat_map(
    image: Floats,
    benchmark: Benchmark,
    title: str,
    scale: str,
    *,
    xlabel: str = "Predicted category",
    ylabel: str = "True category",
    gamma: float = 0.5,
) -> Figure:
    size = len(benchmark.categories)
    side = 8.5 if size > 30 else 5.5
    figure = Figure(figsize=(side + 1, side))
    axes = figure.subplots()
    norm = PowerNorm(gamma, vmin=0, vmax=image.max() or 1)
    extent = (-0.5, size - 0.5, size - 0.5, -0.5)
    drawn = axes.imshow(image, cmap="Blues", norm=norm, interpolation="none", extent=extent)
    figure.colorbar(drawn, label=scale, shrink=0.6)
    axes.set(xlabel=xlabel, ylabel=ylabel, title=wrapped(title))
    _name_axes(axes, benchmark)
    return figure


def _name_axes(axes: Axes, benchmark: Benchmark) -> None:
    """Name every category where they fit, and otherwise some that are evenly spaced."""
    order = benchmark.category_order
    ticks = range(0, len(order), math.ceil(len(order) / MOST_NAMED))
    labels = [benchmark.categories.labels[order[tick]] for tick in ticks]
    names = [label if len(label) <= LONGEST_NAME else label[: LONGEST_NAME - 1] + "…" for label in labels]
    font_size = min(8, 460 / len(ticks))
    axes.set_xticks(ticks, names, rotation=90, fontsize=font_size)
    axes.set_yticks(ticks, names, fontsize=font_size)
    axes.tick_params(length=1.5, pad=1)
