"""What each result shows in a terminal and in a notebook. Pictures are drawn only where they are shown."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from taxoboard.export import styles
from taxoboard.export.findings import classsim_finding, standings_finding
from taxoboard.export.tables.classsim_tables import closest_pairs_table
from taxoboard.export.tables.comparison_tables import comparison_summary, comparison_tables
from taxoboard.export.tables.score_tables import StandingsLayout, score_tables
from taxoboard.export.tables.text_table import TextTable
from taxoboard.leaderboard.combination import Combination
from taxoboard.leaderboard.comparison import Comparison
from taxoboard.leaderboard.evaluation import Evaluation
from taxoboard.leaderboard.lookalikes import ClassSim
from taxoboard.options import ImageFormat

ROWS_IN_A_NOTEBOOK = 15
CATEGORIES_EACH_WAY = 5
PAIRS_LISTED = 10

Pictures = Callable[[ImageFormat], Sequence[str]]
"""Draws some pictures, and returns each as HTML that holds all of it."""


def no_pictures(image_format: ImageFormat) -> Sequence[str]:
    return ()


@dataclass(frozen=True)
class Display:
    """A finding in a sentence or two, tables and any pictures."""

    summary: Sequence[str]
    tables: Sequence[TextTable]
    pictures: Pictures = no_pictures
    short_tables: Sequence[TextTable] | None = None
    """Those that a notebook shows, if not all."""

    def to_text(self) -> str:
        return styles.to_text(self.tables, self.summary)

    def to_notebook(self) -> str:
        tables = [table.head(ROWS_IN_A_NOTEBOOK) for table in self.short_tables or self.tables]
        parts = [styles.to_html(tables, self.summary), *self.pictures("png")]
        # The classes keep a notebook from reading a name with dollar signs as mathematics.
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def leaderboard_display(source: Evaluation | Combination) -> Display:
    """The finding and the picture are of the largest experiment, as is a notebook's table."""
    scores = source.scores
    if not scores.tables:
        return Display(scores.notes or [f"{scores.title}: no submissions yet."], ())

    def pictures(image_format: ImageFormat) -> Sequence[str]:
        from taxoboard.export.figures.pictures import leaderboard_pictures

        return leaderboard_pictures(source, image_format)

    largest = scores.tables[-1]
    return Display(
        [standings_finding(largest, scores.measure)],
        score_tables(scores),
        pictures,
        short_tables=[StandingsLayout(scores, largest).as_text()],
    )


def comparison_display(comparison: Comparison) -> Display:
    def pictures(image_format: ImageFormat) -> Sequence[str]:
        from taxoboard.export.figures.pictures import comparison_pictures

        return comparison_pictures(comparison, image_format)

    tables = comparison_tables(comparison, CATEGORIES_EACH_WAY, more="; .categories has all")[:1]
    return Display(comparison_summary(comparison), tables, pictures)


def classsim_display(similar: ClassSim) -> Display:
    def pictures(image_format: ImageFormat) -> Sequence[str]:
        from taxoboard.export.figures.pictures import classsim_pictures

        return classsim_pictures(similar, image_format)

    return Display([classsim_finding(similar)], [closest_pairs_table(similar, PAIRS_LISTED)], pictures)
