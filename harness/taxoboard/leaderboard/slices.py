"""Every method's score on each slice of a board, for the site."""

from dataclasses import dataclass

import numpy as np

from taxoboard.core.slices import are_numbers
from taxoboard.core.splits import NTrain
from taxoboard.leaderboard.ranking import Ranking


@dataclass(frozen=True)
class SliceScores:
    """Of one item column in one experiment."""

    column: str
    values: list[str]
    are_numbers: bool
    items: list[int]
    notes: list[str]
    scores: dict[str, list[float | None]]
    """On the ranking measure, by method."""
    worst: dict[str, int]
    """The place of each method's worst value."""


def slice_scores(ranking: Ranking) -> dict[NTrain, list[SliceScores]]:
    found: dict[NTrain, list[SliceScores]] = {standings.n_train: [] for standings in ranking.standings}
    for column in ranking.benchmark.dataset.slices:
        values = ranking.slice_values(column)
        summaries = [_summary(ranking.narrowed(column, [value])) for value in values]
        for standings in ranking.standings if values else ():
            items, notes, by_value = zip(*(each[standings.n_train] for each in summaries), strict=True)
            scores = {name: [each.get(name) for each in by_value] for name in standings.names}
            sign = standings.measure.sign
            signed = {name: sign * np.array(row, dtype=float) for name, row in scores.items()}
            worst = {name: int(np.nanargmin(row)) for name, row in signed.items() if not np.isnan(row).all()}
            told = [f"{value}: {note}" for value, own in zip(values, notes, strict=True) for note in own]
            shown = {name: scores[name] for name in worst}
            about = column, values, are_numbers(values), [*items], told
            found[standings.n_train].append(SliceScores(*about, shown, worst))
    return found


def _summary(ranking: Ranking) -> dict[NTrain, tuple[int, list[str], dict[str, float]]]:
    """Its items, notes and scores, so that the rest need not be kept."""
    scores = {standings.n_train: standings.scores for standings in ranking.standings}
    keys = ranking.benchmark.keys
    return {n: (key.distinct_items, ranking.notes(n), scores.get(n, {})) for n, key in keys.items()}
