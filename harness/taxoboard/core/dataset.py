"""Items and their labels."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from taxoboard.core.arrays import NONE, Array, Ints
from taxoboard.core.categories import Categories


@dataclass(frozen=True, eq=False)
class Groups:
    """Which items belong together, as one patient's do, and so were not sampled independently."""

    values: pl.Series
    """Each item's group, as text. An item whose value is null belongs with no other."""
    column: str | None = None
    """The column of the labels that holds them, or None if they were given as values."""
    is_declared: bool = True
    """Whether the user asked for them. Otherwise they were found in the labels, and the output says so."""

    @property
    def is_repeated_index(self) -> bool:
        """Whether each group is one item, repeated under the same value of the labels' index."""
        return self.column is None and not self.is_declared

    @property
    def count(self) -> int:
        """How many there are among all items. One that belongs with no other is a group of its own."""
        return self.values.drop_nulls().n_unique() + self.values.null_count()

    @property
    def join_some_items(self) -> bool:
        """Whether some items belong together, but not all."""
        return 1 < self.count < len(self.values)

    def numbers(self, items: Ints) -> Ints:
        """The group of each of some items, numbered from 0 with no gaps."""
        values = self.values.gather(items)
        numbers = values.rank("dense").fill_null(0).to_numpy().astype(np.intp) - 1
        is_alone = values.is_null().to_numpy()
        numbers[is_alone] = numbers.max(initial=-1) + 1 + np.arange(is_alone.sum())
        return numbers


@dataclass(frozen=True, eq=False)
class Dataset:
    """Items with their labels, and what else is known of each."""

    categories: Categories
    ids: pl.Series
    labels: Ints
    """Each item's category, or NONE where that is secret."""
    numbered: bool = False
    """Whether the items came with no ids, and go by their row numbers."""
    unlabelled: Mapping[str, int] = field(default_factory=dict)
    """Items with no label or an excluded one, each with its row among all. Their answers are passed over."""
    slices: Mapping[str, pl.Series] = field(default_factory=dict)
    """Columns that divide the items: each item's value as text, or null."""
    texts: pl.Series | None = None
    """What to show of each item beside its id, such as the sentence to be classified."""
    groups: Groups | None = None
    acceptable: Ints | None = None
    """(items, n): the categories besides its label that are right for each item, filled up with NONE."""
    labels_are_text: bool = False
    """Whether the labels came as strings in memory, even if they look like numbers."""

    @classmethod
    def without_items(cls, categories: Categories) -> "Dataset":
        return cls(categories, pl.Series(dtype=pl.String), np.empty(0, dtype=np.intp))

    def spelled(self, categories: Ints) -> Array:
        """Some categories as a user's own code has them: numbers, truth values or text. NONE is no label."""
        ids = self.categories.ids
        if not self.labels_are_text and set(ids) == {"False", "True"}:
            numbers = np.array([*np.equal(ids, "True"), NONE])[categories]
            return numbers if NONE in categories else numbers.astype(bool)
        if not self.labels_are_text and all(re.fullmatch(r"0|-?[1-9][0-9]{0,17}", each) for each in ids):
            whole = list(map(int, ids))
            return np.array([*whole, min(*whole, 0) - 1])[categories]
        return np.array([*ids, ""])[categories]

    def acceptable_ids(self) -> pl.Series:
        """For each item, a list of the ids of the categories that are right besides its label."""
        assert self.acceptable is not None
        ids = self.categories.ids
        lists = [
            [ids[category] for category in dict.fromkeys(row) if category not in (NONE, label)]
            for row, label in zip(self.acceptable.tolist(), self.labels.tolist(), strict=True)
        ]
        return pl.Series("acceptable", lists, dtype=pl.List(pl.String))

    def categories_without_items(self) -> list[str]:
        """The ids of the categories that label no item."""
        unused = np.setdiff1d(range(len(self.categories)), self.labels)
        return [self.categories.ids[category] for category in unused]


@dataclass(frozen=True)
class Corrected:
    """How many items have another label than at first, and how many are no longer scored."""

    relabelled: int = 0
    dropped: int = 0


def padded(lists: pl.Series) -> Ints:
    """(items, n): a list of categories for each item, filled up with NONE."""
    lists = lists.fill_null([])
    width = max(int(lists.list.len().to_numpy().max(initial=0)), 1)
    columns = [lists.list.get(place, null_on_oob=True).fill_null(NONE) for place in range(width)]
    return np.column_stack(columns).astype(np.int32)
