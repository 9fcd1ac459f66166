"""Categories against categories."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import PowerNorm
from matplotlib.figure import Figure

from taxoboard.core.arrays import Floats, Ints
from taxoboard.core.formatting import marked
from taxoboard.export.figures.style import bracketed, wrapped
from taxoboard.leaderboard.classsim import classsim_of, matrices
from taxoboard.leaderboard.entries import Entry
from taxoboard.leaderboard.ranking import Ranking
from taxoboard.leaderboard.standings import Standings

MOST_NAMED = 120
MOST_PIXELS = 300


def draw_confusions(ranking: Ranking, standings: Standings, entry: Entry) -> Figure:
    cells = entry.mean_matrix()
    answered = cells.column >= 0
    image = _binned(ranking, cells.row[answered], cells.column[answered], 100 * cells.value[answered])
    title = f"Confusions of {marked(entry.name, entry.marks)}{bracketed(standings.n_train)}"
    return _heat_map(
        ranking, image, title, "Share of the true category (%)", ("Predicted category", "True category")
    )


def draw_classsim(ranking: Ranking, standings: Standings, entry: Entry) -> Figure:
    result = classsim_of(standings, entry.name, *matrices(standings, entry).popitem())
    image = _binned(ranking, result.cells.row, result.cells.column, result.cells.value)
    name = marked(entry.name, entry.marks)
    title = f"{result.kind.capitalize()} ClassSim of {name}{bracketed(standings.n_train)}"
    return _heat_map(ranking, image + image.T, title, "ClassSim", ("Category", "Category"))


def draw_costs(ranking: Ranking) -> Figure:
    assert ranking.benchmark.hierarchy is not None
    shown = np.array(ranking.order[:: _bin_size(ranking)])
    image = ranking.benchmark.hierarchy.costs(shown[:, None], shown[None, :])
    return _heat_map(
        ranking, image, "Hierarchical cost matrix", "Cost", ("Predicted category", "True category"), gamma=1
    )


def _bin_size(ranking: Ranking) -> int:
    return -(-len(ranking.benchmark.categories) // MOST_PIXELS)


def _binned(ranking: Ranking, rows: Ints, columns: Ints, values: Floats) -> Floats:
    """Cells in the first tree's order. Where the categories are many, neighbours share a pixel."""
    place = np.argsort(ranking.order) // _bin_size(ranking)
    image = np.zeros((place.max() + 1,) * 2)
    np.add.at(image, (place[rows], place[columns]), values / np.bincount(place)[place[rows]])
    return image


def _heat_map(
    ranking: Ranking, image: Floats, title: str, scale: str, labels: tuple[str, str], gamma: float = 0.5
) -> Figure:
    size = len(ranking.benchmark.categories)
    side = 8.5 if size > 30 else 5.5
    figure = Figure(figsize=(side + 1, side))
    axes = figure.subplots()
    norm = PowerNorm(gamma, vmin=0, vmax=image.max() or 1)
    drawn = axes.imshow(
        image, cmap="Blues", norm=norm, interpolation="none", extent=(-0.5, size - 0.5, size - 0.5, -0.5)
    )
    figure.colorbar(drawn, label=scale, shrink=0.6)
    axes.set(xlabel=labels[0], ylabel=labels[1], title=wrapped(title))
    _name_axes(axes, ranking)
    return figure


def _name_axes(axes: Axes, ranking: Ranking) -> None:
    """Every category where they fit, else some evenly spaced."""
    size = len(ranking.benchmark.categories)
    ticks = range(0, size, -(-size // MOST_NAMED))
    labels, font = (
        [ranking.benchmark.categories.labels[ranking.order[tick]] for tick in ticks],
        min(8, 460 / len(ticks)),
    )
    names = [label if len(label) <= 24 else label[:23] + "…" for label in labels]
    axes.set_xticks(ticks, names, rotation=90, fontsize=font)
    axes.set_yticks(ticks, names, fontsize=font)
    axes.tick_params(length=1.5, pad=1)
