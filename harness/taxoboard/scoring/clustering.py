"""A tree of categories, clustered from their ClassSim."""

from collections.abc import Iterator

import numpy as np

from taxoboard.core.arrays import TIE, Floats, Ints, members_of, split_by
from taxoboard.scoring.classsim import Cells


def cluster_levels(pairs: Cells) -> Ints:
    """(K, 2): each category's broad and narrow group, by average linkage.

    The cuts leave K^⅓ and K^⅔ groups, so that the tree branches about evenly and has the three levels
    that the 2007 cost table tells apart.
    """
    size = pairs.categories
    merges, group, levels = sorted(_merges(pairs), key=lambda merge: -merge[0]), np.arange(size), list[Ints]()
    done = 0
    for groups in (round(size ** (2 / 3)), round(size ** (1 / 3))):
        for _, a, b in merges[done : size - groups]:
            group[group == max(group[a], group[b])] = min(group[a], group[b])
        done = size - groups
        levels.insert(0, np.unique(group, return_inverse=True)[1])
    return np.column_stack(levels)


def _merges(pairs: Cells) -> Iterator[tuple[float, int, int]]:
    """The similarity of each merge, and a member of each side, by Müllner's (2011) nearest-neighbour chain.

    SciPy's `linkage` does the same on two copies of all distances, each 400 MB at 10,000 categories.
    """
    groups, chain = _Groups(pairs), list[int]()
    while len(groups.active) > 1:
        chain = chain or [int(groups.active[0])]
        others, row = groups.similarities(chain[-1])
        if len(chain) < 2 or row.max() > row[np.searchsorted(others, chain[-2])]:
            chain.append(int(others[row.argmax()]))
        else:
            a, b = sorted((chain.pop(), chain.pop()))
            yield float(row.max()), a, b
            groups.merge(a, into=b)


class _Groups:
    """Groups of categories, each known by one of its members. At first, each category is one."""

    def __init__(self, pairs: Cells) -> None:
        size = pairs.categories
        self.active, self._group_of, self._sizes = np.arange(size), np.arange(size), np.ones(size)
        self._pairs, self._merged = pairs, dict[int, tuple[Ints, Ints]]()
        self._by_column = members_of(pairs.column, size)
        self._row_columns, self._row_values = (
            split_by(pairs.row, x, size) for x in (pairs.column, pairs.value)
        )

    def similarities(self, group: int) -> tuple[Ints, Floats]:
        """The other groups, and the mean ClassSim of this one's members with each one's."""
        others = self.active[self.active != group]
        return others, self._sums(group).take(others) / (self._sizes.take(others) * self._sizes[group])

    def merge(self, group: int, into: int) -> None:
        sums = self._sums(group) + self._sums(into)
        self._merged.pop(group, None)
        self._merged[into] = np.flatnonzero(sums), sums[sums > 0]
        self._group_of[self._group_of == group] = into
        self._sizes[into] += self._sizes[group]
        self.active = self.active[self.active != group]

    def _sums(self, group: int) -> Ints:
        """Its total ClassSim with each group. In whole units of TIE, the order of adding cannot matter."""
        others, units = self._merged.get(group) or self._links(group)
        sums = np.zeros(len(self._sizes), dtype=np.int64)
        np.add.at(sums, self._group_of.take(others), units)
        return sums

    def _links(self, category: int) -> tuple[Ints, Ints]:
        pairs, before = self._pairs, self._by_column[category]
        units = np.append(pairs.value.take(before), self._row_values[category]) / TIE
        others = np.append(pairs.row.take(before), self._row_columns[category])
        return others, units.round().astype(np.int64)
