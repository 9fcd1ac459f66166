"""Plots as HTML that holds all of them, for a notebook and for the one-file report."""

from base64 import b64encode
from collections.abc import Iterable
from html import escape

from matplotlib.figure import Figure

from taxoboard.export.figures.canvas import Canvas, house_style, saved
from taxoboard.export.figures.comparison_plots import draw_differences
from taxoboard.export.figures.heat_maps import draw_similarities
from taxoboard.export.figures.plots import KINDS, plot, suitable_kinds
from taxoboard.export.figures.subject import Subject
from taxoboard.leaderboard.combination import Combination
from taxoboard.leaderboard.comparison import Comparison, SuiteComparison
from taxoboard.leaderboard.evaluation import Evaluation
from taxoboard.leaderboard.lookalikes import ClassSim
from taxoboard.options import ImageFormat

MEDIA_TYPES = {"png": "image/png", "svg": "image/svg+xml"}
PIXELS_PER_INCH = 105


def leaderboard_pictures(source: Evaluation | Combination, image_format: ImageFormat) -> list[str]:
    """The scores with their intervals. One alone makes no picture."""
    standings = source.scores.tables[-1]
    kinds = ["scores", "critical-difference"] if len(standings.ranks) > 1 else []
    return list(pictures_of(Subject(source, standings), kinds, image_format).values())


def pictures_of(subject: Subject, kinds: Iterable[str], image_format: ImageFormat) -> dict[str, str]:
    """Those of some kinds that suit the subject, by their descriptions."""
    suitable = suitable_kinds(subject)
    descriptions = {kind: KINDS[kind].description for kind in kinds if kind in suitable}
    return {text: _picture(plot(subject, kind), text, image_format) for kind, text in descriptions.items()}


def comparison_pictures(comparison: Comparison, image_format: ImageFormat) -> list[str]:
    parts = comparison.boards.values() if isinstance(comparison, SuiteComparison) else comparison.categories
    if all(part.difference is None for part in parts):
        return []
    with house_style():
        canvas = Canvas()
        draw_differences(canvas, comparison)
    return [_picture(canvas.figure, f"Where {comparison.a} and {comparison.b} differ", image_format)]


def classsim_pictures(similar: ClassSim, image_format: ImageFormat) -> list[str]:
    """A heat map, unless there is but one pair or none."""
    if len(similar.cells.value) < 2:
        return []
    with house_style():
        canvas = Canvas()
        draw_similarities(canvas, similar, (), similar.hierarchy.trees[0] if similar.hierarchy else None)
    return [_picture(canvas.figure, KINDS["classsim"].description, image_format)]


def _picture(figure: Figure, description: str, image_format: ImageFormat) -> str:
    data = b64encode(saved(figure, image_format, 2 * PIXELS_PER_INCH, outlines=True)).decode()
    width = round(PIXELS_PER_INCH * figure.get_figwidth())
    address = f"data:{MEDIA_TYPES[image_format]};base64,{data}"
    return f'<img alt="{escape(description)}" width="{width}" src="{address}">'
