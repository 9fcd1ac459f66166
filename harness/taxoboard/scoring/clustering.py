"""A tree of categories, clustered from their ClassSim."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from taxoboard.core.arrays import TIE, Floats, Ints, members_of, split_by
from taxoboard.scoring.classsim import Cells


class _Merge(NamedTuple):
    """Two clusters, each known by one of its members, and how similar they were when they joined."""

    similarity: float
    a: int
    b: int


def cluster_levels(pairs: Cells) -> Ints:
    """(K, 2): each category's broad and narrow cluster, by average linkage.

    The cuts leave K^⅓ and K^⅔ clusters, so that the tree branches about evenly and has the three levels
    that the 2007 cost table tells apart.
    """
    size = pairs.categories
    merges = sorted(_merges(pairs), key=lambda merge: -merge.similarity)
    broad = _cut(merges, size, clusters=round(size ** (1 / 3)))
    narrow = _cut(merges, size, clusters=round(size ** (2 / 3)))
    return np.column_stack([broad, narrow])


def _cut(merges: list[_Merge], size: int, clusters: int) -> Ints:
    """Each category's cluster, once so many are left. They are numbered by their first members."""
    from scipy.cluster.hierarchy import DisjointSet  # slow to import

    joined = DisjointSet(range(size))
    for merge in merges[: size - clusters]:
        joined.merge(merge.a, merge.b)
    cluster = np.empty(size, dtype=np.intp)
    for number, members in enumerate(sorted(joined.subsets(), key=min)):
        cluster[list(members)] = number
    return cluster


def _merges(pairs: Cells) -> Iterator[_Merge]:
    """Every merge, by Müllner's (2011) nearest-neighbour chain.

    SciPy's `linkage` does the same on two copies of all distances, each 400 MB at 10,000 categories.
    """
    clusters = _Clusters(pairs)
    chain: list[int] = []
    while len(clusters.active) > 1:
        if not chain:
            chain.append(int(clusters.active[0]))
        others, similarities = clusters.similarities(chain[-1])
        highest = similarities.max()
        is_mutual = len(chain) > 1 and similarities[np.searchsorted(others, chain[-2])] == highest
        if is_mutual:
            a, b = sorted((chain.pop(), chain.pop()))
            yield _Merge(float(highest), a, b)
            clusters.merge(a, into=b)
        else:
            chain.append(int(others[similarities.argmax()]))


class _Clusters:
    """Clusters of categories, each known by one of its members. At first, each category is one."""

    def __init__(self, pairs: Cells) -> None:
        size = pairs.categories
        self.active = np.arange(size)
        self._cluster_of = np.arange(size)
        self._sizes = np.ones(size)
        self._pairs = pairs
        self._merged_links: dict[int, tuple[Ints, Ints]] = {}
        self._cells_in_column = members_of(pairs.column, size)
        self._columns_in_row = split_by(pairs.row, pairs.column, size)
        self._values_in_row = split_by(pairs.row, pairs.value, size)

    def similarities(self, cluster: int) -> tuple[Ints, Floats]:
        """The other clusters, and the mean ClassSim of this one's members with each one's."""
        others = self.active[self.active != cluster]
        return others, self._sums(cluster).take(others) / (self._sizes.take(others) * self._sizes[cluster])

    def merge(self, cluster: int, into: int) -> None:
        sums = self._sums(cluster) + self._sums(into)
        self._merged_links.pop(cluster, None)
        self._merged_links[into] = (np.flatnonzero(sums), sums[sums > 0])
        self._cluster_of[self._cluster_of == cluster] = into
        self._sizes[into] += self._sizes[cluster]
        self.active = self.active[self.active != cluster]

    def _sums(self, cluster: int) -> Ints:
        """Its total ClassSim with each cluster. In whole steps of TIE, the order of adding cannot matter."""
        others, steps = self._merged_links.get(cluster) or self._links(cluster)
        sums = np.zeros(len(self._sizes), dtype=np.int64)
        np.add.at(sums, self._cluster_of.take(others), steps)
        return sums

    def _links(self, category: int) -> tuple[Ints, Ints]:
        """The categories that one is confused with, and its ClassSim with each in steps of TIE."""
        in_column = self._cells_in_column[category]
        others = np.append(self._pairs.row.take(in_column), self._columns_in_row[category])
        values = np.append(self._pairs.value.take(in_column), self._values_in_row[category])
        return others, (values / TIE).round().astype(np.int64)
