"""What the measures of the first tree, and of a table of costs, find of an entry.

A *cell* is a row of its answers, or a cell of its confusion matrices.
"""

from collections.abc import Callable

import numpy as np

from taxoboard.core.arrays import NONE, TIE, Array, Floats
from taxoboard.leaderboard.entries import Entry
from taxoboard.scoring import performance
from taxoboard.scoring.estimate import Measurement
from taxoboard.taxonomy.overlaps import Overlaps


def hierarchical_precision(entry: Entry) -> Measurement | None:
    return _mean_over_categories(entry, Overlaps.precision)


def hierarchical_recall(entry: Entry) -> Measurement | None:
    return _mean_over_categories(entry, Overlaps.recall)


def hierarchical_f1(entry: Entry) -> Measurement | None:
    return _mean_over_categories(entry, Overlaps.f1)


def _mean_over_categories(entry: Entry, figure: Callable[[Overlaps], Floats]) -> Measurement | None:
    overlaps = entry.overlaps
    if overlaps is None:
        return None
    means = performance.outcome_means(entry.confusions, figure(overlaps), entry.tested)
    return entry.measurement(means.by_trial, lambda: figure(overlaps), means=means)


def mistake_height(entry: Entry) -> Measurement | None:
    """The ratio of the mean height to the share of mistakes, each over all trials."""
    if entry.overlaps is None or entry.counts is None:
        return None
    is_wrong = entry.confusions.true != entry.confusions.predicted
    heights = entry.overlaps.heights() * is_wrong
    error_rate = _item_means(entry, is_wrong).mean()
    if error_rate < TIE:
        return None
    height = _item_means(entry, heights).mean() / error_rate
    effects = (heights - height * is_wrong) / error_rate
    # A trial may have no mistake, and so no ratio of its own. Its first-order effect stands in.
    scores = height + _item_means(entry, effects)
    return entry.measurement(scores, lambda: effects * entry.truth.item_scale, coarseness=1 / error_rate)


def mean_cost(entry: Entry) -> Measurement | None:
    benchmark = entry.key.benchmark
    table = benchmark.cost_table
    if table is None or entry.counts is None:
        return None
    true = entry.confusions.true
    predicted = entry.confusions.predicted
    costs = np.where(predicted == NONE, table.max(axis=1)[true], table[true, predicted])
    for branch, rows in entry.coarse_rows():
        costs[rows] = table[:, benchmark.trees[0].members[branch]].mean(axis=1)[true[rows]]
    return entry.measurement(_item_means(entry, costs), lambda: costs * entry.truth.item_scale, basis=costs)


def _item_means(entry: Entry, values: Array) -> Floats:
    """(J,): the mean over each trial's items of a value for each cell."""
    assert entry.counts is not None
    sizes = entry.counts.true
    by_category = performance.row_sums(entry.confusions, entry.confusions.rate * values)
    return np.asarray((by_category * sizes).sum(axis=1) / sizes.sum(axis=1))


def coarse_share(entry: Entry) -> float | None:
    if entry.answers is None or not entry.key.benchmark.trees:
        return None
    return sum(len(rows) for _, rows in entry.coarse_rows()) / len(entry.answers.ranked)
