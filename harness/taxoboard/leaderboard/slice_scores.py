"""Every method's score on each slice of a board."""

from dataclasses import dataclass, field

import numpy as np

from taxoboard.core.slices import are_ordered
from taxoboard.core.splits import NTrain
from taxoboard.leaderboard.evaluation import Evaluation


@dataclass(frozen=True)
class SliceScores:
    """The scores on each value of one slice column, in one experiment."""

    column: str
    values: list[str]
    sign: int
    """That of the ranking measure."""
    item_counts: list[int] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    scores: dict[str, list[float | None]] = field(default_factory=dict)
    """For each method that can be sliced, its score on the ranking measure at each value."""

    @property
    def are_ordered(self) -> bool:
        return are_ordered(self.values)

    def best(self, method: str) -> int:
        """The place of the value at which a method does best."""
        return int(np.nanargmax(self.sign * np.array(self.scores[method], dtype=float)))

    def worst(self, method: str) -> int:
        """The place of the value at which a method does worst."""
        return int(np.nanargmin(self.sign * np.array(self.scores[method], dtype=float)))


def slice_scores(evaluation: Evaluation) -> dict[NTrain, list[SliceScores]]:
    """For each experiment that has an entry, the scores by each slice column."""
    by_experiment: dict[NTrain, list[SliceScores]] = {table.n_train: [] for table in evaluation.scores.tables}
    for column in evaluation.benchmark.dataset.slices:
        for n_train, scores in scores_by_column(evaluation, column).items():
            by_experiment[n_train].append(scores)
    return by_experiment


def scores_by_column(evaluation: Evaluation, column: str) -> dict[NTrain, SliceScores]:
    """For each experiment that has an entry, the scores at each value of one column."""
    values = evaluation.benchmark.slice_values(column)
    if not values:
        return {}
    by_experiment = {}
    for table in evaluation.scores.tables:
        blank: dict[str, list[float | None]] = {method: [None] * len(values) for method in table.names}
        by_experiment[table.n_train] = SliceScores(column, values, table.measure.sign, scores=blank)

    # One slice is scored at a time, and only its figures are kept.
    for place, value in enumerate(values):
        sliced = evaluation.sliced(column, [value])
        for n_train, summary in by_experiment.items():
            summary.item_counts.append(sliced.benchmark.keys[n_train].distinct_items)
            summary.notes.extend(f"{value}: {note}" for note in sliced.notes(n_train))
        for table in sliced.scores.tables:
            for method in table.entrants:
                by_experiment[table.n_train].scores[method][place] = table.score(method, table.rank_by)

    for summary in by_experiment.values():
        for method, scores in list(summary.scores.items()):
            if all(score is None for score in scores):
                del summary.scores[method]
    return by_experiment
