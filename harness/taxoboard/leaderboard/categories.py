"""One method's figures for each category."""

import numpy as np
import polars as pl

from taxoboard.core.arrays import Array, Floats
from taxoboard.leaderboard.entries import Entry


def by_category(entry: Entry) -> pl.DataFrame:
    """Means over the trials or runs that test a category, and null where there are none."""
    categories, counts = entry.key.benchmark.categories, entry.counts
    unknown = np.full(len(categories), np.nan)
    return pl.DataFrame(
        {
            "category": categories.ids,
            "name": categories.labels,
            "precision": counts.precision.by_category if counts else unknown,
            "recall": entry.recalls.by_category,
            "f1": counts.f1.by_category if counts else unknown,
            "support": _support(unknown if entry.key.counts is None else entry.key.counts.mean(axis=0)),
        }
    ).fill_nan(None)


def _support(items: Floats) -> Array:
    """Test items in a trial: whole numbers, unless the trials differ."""
    return items.astype(np.int64) if np.array_equal(items, items.round()) else items
