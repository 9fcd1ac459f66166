"""Chooses the figures that a leaderboard has, and writes each as SVG, PDF and PNG."""

import io
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import matplotlib as mpl
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager

from taxoboard.export.figures.charts import draw_learning_curves, draw_reliability, draw_runs, draw_scatter
from taxoboard.export.figures.heat_maps import draw_classsim, draw_confusions, draw_costs
from taxoboard.export.figures.style import COLOURS
from taxoboard.export.figures.suites import draw_boards, draw_standings
from taxoboard.leaderboard.comparison import compare
from taxoboard.leaderboard.ranking import Ranking
from taxoboard.leaderboard.suite.ranking import SuiteRanking
from taxoboard.publishing import Content, publish

Drawings = dict[str, Callable[[], Figure]]
MOST_METHODS = 40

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


def _of_suite(ranking: SuiteRanking, methods: Sequence[str], n_train: int | None) -> Drawings:
    standings, chosen = ranking.find(methods, n_train)
    results = [standings.results[place] for place in chosen] or standings.results[:MOST_METHODS]
    drawings: Drawings = {"boards": partial(draw_boards, standings, results)}
    if ranked := [result for result in results if result.rank]:
        drawings["standings"] = partial(draw_standings, standings, ranked)
    if len(ranking.standings) > 1 and ranked:
        names = [result.method for result in ranked[: len(COLOURS)]]
        drawings["learning-curves"] = partial(draw_learning_curves, ranking, names)
    return drawings


def _of_board(ranking: Ranking, methods: Sequence[str], n_train: int | None) -> Drawings:
    """The scatter is of the first two `methods`, and the heat maps of the first; by default, the leaders."""
    standings, chosen = ranking.find(methods, n_train)
    places = list(dict.fromkeys([*chosen, *range(len(standings.names))]))
    names, first = [standings.names[place] for place in places], standings.entries[places[0]]
    drawings: Drawings = {
        "confusions": partial(draw_confusions, ranking, standings, first),
        "classsim": partial(draw_classsim, ranking, standings, first),
    }
    if len(names) > 1:
        drawings["scatter"] = partial(draw_scatter, compare(standings, places[0], places[1], depth=1))
    most = len(methods) if len(methods) > 2 else len(COLOURS)
    results = [standings.results[place] for place in places]
    if len(ranking.standings) > 1:
        drawings["learning-curves"] = partial(draw_learning_curves, ranking, names[:most])
    if calibrated := [result for result in results if result.reliability][:most]:
        drawings["reliability"] = partial(draw_reliability, calibrated)
    if any(result.runs > 1 for result in results[:most]):
        drawings["runs"] = partial(draw_runs, results[:most], ranking.measures["accuracy"].title)
    if ranking.benchmark.hierarchy:
        drawings["costs"] = partial(draw_costs, ranking)
    return drawings


def write_figures(
    ranking: Ranking | SuiteRanking, out: Path, methods: Sequence[str], n_train: int | None
) -> list[Path]:
    if isinstance(ranking, SuiteRanking):
        drawings = _of_suite(ranking, methods, n_train)
    else:
        drawings = _of_board(ranking, methods, n_train)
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
