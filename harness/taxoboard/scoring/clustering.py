"""A tree of categories, clustered from their ClassSim."""

from collections.abc import Iterator

import numpy as np

from taxoboard.core.arrays import Floats, Ints
from taxoboard.scoring.classsim import Cells


def cluster_levels(pairs: Cells) -> Ints:
    """(K, 2): each category's broad and narrow group, by average linkage.

    The cuts leave K^⅓ and K^⅔ groups, so that the tree branches about evenly and has the three levels
    that the 2007 cost table tells apart.
    """
    size = pairs.categories
    merges, group, levels = sorted(_merges(pairs), key=lambda merge: merge[0]), np.arange(size), list[Ints]()
    done = 0
    for groups in (round(size ** (2 / 3)), round(size ** (1 / 3))):
        for _, a, b in merges[done : size - groups]:
            group[group == max(group[a], group[b])] = min(group[a], group[b])
        done = size - groups
        levels.insert(0, np.unique(group, return_inverse=True)[1])
    return np.column_stack(levels)


def _merges(pairs: Cells) -> Iterator[tuple[float, int, int]]:
    """The distance of each merge, and a member of each side, by Müllner's (2011) nearest-neighbour chain.

    SciPy's `linkage` does the same on a second copy of the distances, each 400 MB at 10,000 categories.
    """
    size, everyone = pairs.categories, np.arange(pairs.categories)
    # The distance of a and b, where a < b, is at offsets[a] + b.
    offsets = everyone * (2 * size - everyone - 3) // 2 - 1
    distances = np.ones(size * (size - 1) // 2)
    distances[offsets[pairs.row] + pairs.column] = np.maximum(1 - pairs.value, 0)
    members, active, chain = np.ones(size), everyone, list[int]()

    def places(group: int, others: Ints) -> Ints:
        return np.asarray(offsets.take(np.minimum(others, group)) + np.maximum(others, group))

    while len(active) > 1:
        chain = chain or [int(active[0])]
        others = active[active != chain[-1]]
        row: Floats = distances.take(places(chain[-1], others))
        if len(chain) < 2 or row.min() < row[np.searchsorted(others, chain[-2])]:
            chain.append(int(others[row.argmin()]))
            continue
        a, b = sorted((chain.pop(), chain.pop()))
        yield float(row.min()), a, b
        active = active[active != a]
        of_a, of_b = (places(each, active[active != b]) for each in (a, b))
        distances[of_b] = (members[a] * distances[of_a] + members[b] * distances[of_b]) / (
            members[a] + members[b]
        )
        members[b] += members[a]
