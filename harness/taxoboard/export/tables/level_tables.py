"""What `score --by-level` shows."""

from functools import partial

import polars as pl

from taxoboard.core.formatting import at_n_train, marked, points
from taxoboard.export.tables.text_table import Column, TextTable
from taxoboard.leaderboard.scores import Scores, ScoreTable


def level_tables(levels: pl.DataFrame, scores: Scores[ScoreTable], tree: str) -> list[TextTable]:
    """For each experiment, the methods against the levels of a tree."""
    return [_table(own, scores, tree) for own in levels.partition_by("n_train", maintain_order=True)]


def _table(levels: pl.DataFrame, scores: Scores[ScoreTable], tree: str) -> TextTable:
    n_train = levels["n_train"][0]
    marks = {result.method: result.marks for result in scores.results if result.n_train == n_train}
    accuracies = {
        (level, method): value for level, method, value in levels["level", "method", "accuracy"].rows()
    }

    def accuracy(level: int, method: str) -> float | None:
        return accuracies.get((level, method))

    def text(level: int, method: str) -> str:
        return points(accuracy(level, method))

    columns: list[Column[str]] = [Column("Method", lambda method: marked(method, marks[method]), "left")]
    headings = levels["level", "level_name", "categories"].unique(maintain_order=True)
    for level, name, categories in headings.rows():
        heading = f"{name or f'Level {level}'} ({categories:,})"
        columns.append(Column(heading, partial(text, level), merit=partial(accuracy, level)))
    caption = f"{scores.full_title}{at_n_train(n_train)}: accuracy (%) at each level of {tree}"
    note = "Each level's number of categories is in brackets, and all of them weigh the same."
    return TextTable.of(caption, columns, levels["method"].unique(maintain_order=True).to_list(), note)
