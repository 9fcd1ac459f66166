"""Figures for papers, as SVG, PDF and PNG."""

import io
import textwrap
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import PowerNorm
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.ticker import MaxNLocator, NullLocator

from taxoboard.core.arrays import Floats, Ints
from taxoboard.core.formatting import percent
from taxoboard.leaderboard.classsim import classsim_of, matrices
from taxoboard.leaderboard.comparison import Comparison, compare
from taxoboard.leaderboard.entries import Entry
from taxoboard.leaderboard.ranking import Ranking
from taxoboard.leaderboard.standings import Standings
from taxoboard.publishing import Content, publish

# Okabe and Ito's colours, which colour-blind readers can tell apart; markers differ too.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#777777")
MARKERS = "osD^vP*X"
MOST_NAMED = 120
MOST_PIXELS = 300

STYLE = {
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "figure.constrained_layout.use": True,
    "text.parse_math": False,  # a name with dollar signs is text
    "pdf.fonttype": 42,
    "svg.fonttype": "none",
    "svg.hashsalt": "taxoboard",
    "savefig.dpi": 200,
}
# For names in scripts that matplotlib's own font lacks, whichever of these are installed.
MORE_FONTS = ("Noto Sans CJK JP", "Noto Sans CJK SC", "PingFang SC", "Microsoft YaHei", "Arial Unicode MS")
UNDATED: dict[str, dict[str, None]] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": {}}


def write_figures(
    ranking: Ranking, out: Path, methods: Sequence[str] = (), n_train: int | None = None
) -> list[Path]:
    """The scatter is of the first two `methods`, and the heat maps of the first; by default, the leaders."""
    standings, chosen = ranking.find(methods, n_train)
    places = list(dict.fromkeys([*chosen, *range(len(standings.names))]))
    names, first = [standings.names[place] for place in places], standings.entries[places[0]]
    drawings: dict[str, Callable[[], Figure]] = {
        "confusions": partial(_confusions, ranking, standings, first),
        "classsim": partial(_classsim, ranking, standings, first),
    }
    if len(names) > 1:
        drawings["scatter"] = partial(_scatter, compare(standings, places[0], places[1], depth=1))
    if len(ranking.standings) > 1:
        drawings["learning-curves"] = partial(
            _learning_curves, ranking, names[: len(methods) if len(methods) > 2 else len(COLOURS)]
        )
    if ranking.benchmark.hierarchy:
        drawings["costs"] = partial(_costs, ranking)

    files: dict[str, Content] = {}
    fonts = ["sans-serif", *(font for font in MORE_FONTS if font in fontManager.get_font_names())]
    with mpl.rc_context(STYLE | {"font.family": fonts}):  # type: ignore[arg-type]
        for name, draw in drawings.items():
            figure = draw()
            for ending, metadata in UNDATED.items():
                buffer = io.BytesIO()
                figure.savefig(buffer, format=ending, metadata=metadata)
                files[f"{name}.{ending}"] = buffer.getvalue()
    publish(out, files, kind="figures")
    return [out / name for name in files]


def _scatter(comparison: Comparison) -> Figure:
    errors = [(each.error_b, each.error_a) for each in comparison.categories]
    tested = [pair for pair in errors if None not in pair]
    x, y = 100 * np.array(tested, dtype=float).reshape(-1, 2).T
    figure = Figure(figsize=(5, 5.2))
    axes = figure.subplot_mosaic("t.;mr", width_ratios=(5, 1), height_ratios=(1, 5))
    main = axes["m"]
    main.plot((0, 100), (0, 100), color="#777777", linewidth=0.8)
    main.scatter(x, y, s=14, color=COLOURS[0], alpha=0.6, linewidths=0)
    xlabel, ylabel = (_wrapped(f"Error of {name} (%)") for name in (comparison.b, comparison.a))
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
        _wrapped(f"{comparison.a} is better on {share} of categories{_at(comparison.n_train)}"), fontsize=10
    )
    return figure


def _learning_curves(ranking: Ranking, names: Sequence[str]) -> Figure:
    figure = Figure(figsize=(6.5, 3.8))
    axes, curves = figure.subplots(), list[Any]()
    for index, name in enumerate(names):
        results = [result for result in ranking.results if result.method == name]
        x, y, bars = np.array([(each.n_train, each.accuracy, each.sem) for each in results], dtype=float).T
        style: dict[str, Any] = {
            "color": COLOURS[index % len(COLOURS)],
            "marker": MARKERS[index % len(MARKERS)],
        }
        curves.append(axes.errorbar(x, 100 * y, 100 * bars, capsize=2, markersize=4, linewidth=1.2, **style))
    sizes = [each.n_train or 1 for each in ranking.standings]
    axes.set(
        xscale="log",
        xlabel="Training items per category",
        ylabel="Accuracy (%), ± its standard error over trials",
    )
    axes.set_xticks(sizes, map(str, sizes))
    axes.xaxis.set_minor_locator(NullLocator())
    axes.grid(axis="y", linewidth=0.4, alpha=0.5)
    # Labels are set afterwards, since a legend drops one that starts with an underscore.
    legend = figure.legend(curves, ["name"] * len(curves), loc="outside right center", frameon=False)
    for text, name in zip(legend.get_texts(), names, strict=True):
        text.set_text(_wrapped(name, 28))
    return figure


def _confusions(ranking: Ranking, standings: Standings, entry: Entry) -> Figure:
    cells = entry.mean_matrix()
    answered = cells.column >= 0
    image = _binned(ranking, cells.row[answered], cells.column[answered], 100 * cells.value[answered])
    title = f"Confusions of {entry.name}{_at(standings.n_train)}"
    return _heat_map(
        ranking, image, title, "Share of the true category (%)", ("Predicted category", "True category")
    )


def _classsim(ranking: Ranking, standings: Standings, entry: Entry) -> Figure:
    result = classsim_of(standings, entry.name, *matrices(standings, entry).popitem())
    image = _binned(ranking, result.cells.row, result.cells.column, result.cells.value)
    title = f"{result.kind.capitalize()} ClassSim of {entry.name}{_at(standings.n_train)}"
    return _heat_map(ranking, image + image.T, title, "ClassSim", ("Category", "Category"))


def _costs(ranking: Ranking) -> Figure:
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
    axes.set(xlabel=labels[0], ylabel=labels[1], title=_wrapped(title))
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


def _at(n_train: int | None) -> str:
    return "" if n_train is None else f" (N_train {n_train})"


def _wrapped(text: str, width: int = 62) -> str:
    return textwrap.fill(text, width)
