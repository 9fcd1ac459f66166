"""Items and their labels."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import polars as pl

from taxoboard.core.arrays import Ints
from taxoboard.core.categories import Categories
from taxoboard.errors import TaxoboardError, did_you_mean, quote


@dataclass(frozen=True, eq=False)
class Dataset:
    categories: Categories
    ids: pl.Series
    labels: Ints
    """Each item's category, or NONE where that is secret."""
    numbered: bool = False
    """Whether the items came with no ids, and go by their row numbers."""

    @classmethod
    def without_items(cls, categories: Categories) -> "Dataset":
        return cls(categories, pl.Series(dtype=pl.String), np.empty(0, dtype=np.intp))

    def categories_without_items(self) -> list[str]:
        return [self.categories.ids[each] for each in np.setdiff1d(range(len(self.categories)), self.labels)]

    def excluding(self, unwanted: Collection[str]) -> "Dataset":
        ids, names = self.categories.ids, self.categories.names
        for category in unwanted:
            if category not in ids:
                raise TaxoboardError(
                    f"cannot exclude {quote(category)}: it is not a category.{did_you_mean(category, ids)}"
                )
        kept = np.array([category not in unwanted for category in ids])
        categories = Categories(*(tuple(np.array(each, dtype=object)[kept]) for each in (ids, names)))
        items = kept[self.labels]
        return Dataset(categories, self.ids.filter(items), (np.cumsum(kept) - 1)[self.labels[items]])
