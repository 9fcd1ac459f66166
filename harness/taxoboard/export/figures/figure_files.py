"""Chooses the figures that a leaderboard has, and writes each as SVG, PDF and PNG."""

import io
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import matplotlib as mpl
import polars as pl
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager

from taxoboard.export.figures.charts import (
    draw_learning_curves,
    draw_levels,
    draw_reliability,
    draw_runs,
    draw_scatter,
)
from taxoboard.export.figures.figure_style import COLOURS
from taxoboard.export.figures.heat_maps import draw_classsim, draw_confusions, draw_costs
from taxoboard.export.figures.score_charts import draw_boards, draw_scores, draw_standings
from taxoboard.generated_files import Content, publish
from taxoboard.leaderboard.board_standings import BoardStandings
from taxoboard.leaderboard.combination import Combination
from taxoboard.leaderboard.evaluation import Evaluation
from taxoboard.leaderboard.levels import accuracies_by_level
from taxoboard.leaderboard.results import SuiteResult
from taxoboard.leaderboard.scores import Scores
from taxoboard.leaderboard.standings import Standings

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


def write_figures(
    source: Evaluation | Combination, out: Path, methods: Sequence[str], n_train: int | None
) -> list[Path]:
    """Write the figures of one experiment, with the named methods first, and return their files."""
    scores: Scores[Standings] = source.scores
    methods = [scores.method_named(name) for name in methods]
    standings = scores.table_with(methods, n_train)
    if isinstance(source, Evaluation) and isinstance(standings, BoardStandings):
        drawings = _of_board(source, standings, methods)
    else:
        drawings = _of_suite(scores, standings, methods)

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


def _of_board(board: Evaluation, standings: BoardStandings, chosen: Sequence[str]) -> Drawings:
    """The heat maps are of the first method, and the scatter of the first two: by default, the leaders."""
    scores = board.scores
    methods = list(dict.fromkeys([*chosen, *standings.names]))
    results = [standings.results[standings.places[method]] for method in methods]
    most = len(chosen) if len(chosen) > 2 else len(COLOURS)
    calibrated = [result for result in results if result.reliability][:most]

    drawings: Drawings = {
        "confusions": partial(draw_confusions, standings, methods[0]),
        "classsim": partial(draw_classsim, standings, methods[0]),
    }
    ranked = [result for result in standings.results if result.rank][:MOST_METHODS]
    if ranked:
        drawings["scores"] = partial(draw_scores, ranked, scores.measure)
    if len(methods) > 1:
        drawings["scatter"] = partial(draw_scatter, standings.compare(methods[0], methods[1], depth=1))
    if len(scores.tables) > 1:
        drawings["learning-curves"] = partial(draw_learning_curves, scores, methods[:most])
    if calibrated:
        drawings["reliability"] = partial(draw_reliability, calibrated)
    if any(result.runs > 1 for result in results[:most]):
        drawings["runs"] = partial(draw_runs, results[:most], scores.measures["accuracy"].title)
    if standings.key.benchmark.hierarchy:
        drawings["costs"] = partial(draw_costs, standings.key.benchmark)
    trees = board.benchmark.trees
    if trees and trees[0].levels > 1:
        levels = accuracies_by_level(board, trees[0]).filter(pl.col("n_train").eq_missing(standings.n_train))
        if not levels.is_empty():
            drawings["levels"] = partial(draw_levels, levels, methods[:most])
    return drawings


def _of_suite(scores: Scores[Standings], standings: Standings, chosen: Sequence[str]) -> Drawings:
    rows = [
        standings.results[standings.places[method]] for method in chosen or standings.names[:MOST_METHODS]
    ]
    results = [result for result in rows if isinstance(result, SuiteResult)]
    ranked = [result for result in results if result.rank]

    drawings: Drawings = {"boards": partial(draw_boards, results, scores.measure)}
    if ranked:
        drawings["standings"] = partial(draw_standings, ranked, scores.measure)
    if ranked and len(scores.tables) > 1:
        leaders = [result.method for result in ranked[: len(COLOURS)]]
        drawings["learning-curves"] = partial(draw_learning_curves, scores, leaders)
    return drawings
