"""ClassSim: how often two categories are taken for each other."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from taxoboard.core.arrays import NONE, TIE, Bools, Floats, Ints, code_type, members_of, split_by, sum_by
from taxoboard.core.defaults import SIMILAR_ABOVE
from taxoboard.core.predictions import Confusions

MOST_AT_ONCE = 2**18
"""More cells are added up in bands of rows, to spare memory."""
NEAREST = 3
"""How many neighbours the paper's tables give a category."""


@dataclass(frozen=True, eq=False)
class Cells:
    """The non-zero cells of one K × K matrix, each once, by row and then column."""

    categories: int
    row: Ints
    column: Ints
    value: Floats

    @classmethod
    def summing(cls, categories: int, row: Ints, column: Ints, value: Floats) -> "Cells":
        """Add up repeated cells. A column may be NONE."""
        bands = 1 + len(row) // MOST_AT_ONCE
        if bands == 1:
            return cls(categories, *_summed(categories, row, column, value))
        edges = pairwise(np.linspace(0, categories, bands + 1).astype(int).tolist())
        chosen = (np.flatnonzero((start <= row) & (row < end)) for start, end in edges)
        parts = [_summed(categories, row[each], column[each], value[each]) for each in chosen]
        return cls(categories, *map(np.concatenate, zip(*parts, strict=True)))

    def at(self, row: Ints, column: Ints) -> Floats:
        """The values of any cells, zero or not."""
        keys, wanted = (
            a * np.int64(self.categories + 1) + b for a, b in ((self.row, self.column), (row, column))
        )
        place = np.searchsorted(keys, wanted)
        return np.where(np.append(keys, -2)[place] == wanted, np.append(self.value, 0.0)[place], 0.0)


def _summed(categories: int, row: Ints, column: Ints, value: Floats) -> tuple[Ints, Ints, Floats]:
    width, kind = categories + 1, code_type(categories)
    keys = row * np.int64(width) + column + 1
    if categories * width <= 4 * len(keys):  # the dense matrix is then small, and quicker
        dense = sum_by(keys, value)
        sums = dense[keys := np.flatnonzero(dense > 0)]
    else:
        # Sorting keys with their index in the low bits is several times quicker than argsort.
        bits = len(keys).bit_length()
        packed = np.sort(keys << bits | np.arange(len(keys)))
        firsts = np.flatnonzero(np.diff(packed >> bits, prepend=-1) > 0)
        sums = np.add.reduceat(value[packed & ((1 << bits) - 1)], firsts)
        keys = packed[firsts] >> bits
    rows = keys // width
    return rows.astype(kind), (keys - rows * width - 1).astype(kind), sums


def mean_matrix(confusions: Confusions, tested: Bools) -> Cells:
    """The confusion matrix with each row averaged over the trials that test it."""
    trials = tested.sum(axis=0)[confusions.true]
    return Cells.summing(
        confusions.categories, confusions.true, confusions.predicted, confusions.rate / trials
    )


def mean_of(matrices: Iterable[Cells], categories: int) -> Cells:
    """The mean of several matrices, taken one at a time to spare memory."""
    from scipy.sparse import csr_array

    total, seen, kind = csr_array((categories, categories + 1)), 0, code_type(categories)
    for matrix in matrices:
        places = matrix.row, matrix.column + np.int32(1)
        total, seen = total + csr_array((matrix.value, places), total.shape), seen + 1
    rows = np.repeat(np.arange(categories, dtype=kind), np.diff(total.indptr))
    total.data /= max(seen, 1)
    return Cells(categories, rows, (total.indices - 1).astype(kind), total.data)


def classsim(categories: int, true: Ints, predicted: Ints, rate: Floats) -> Cells:
    """(P + Pᵀ) / 2 above the diagonal, from the cells of P, which may repeat."""
    confused = (true != predicted) & (predicted != NONE)
    a, b = true.compress(confused), predicted.compress(confused)
    a, b = np.minimum(a, b), np.maximum(a, b)
    return Cells.summing(categories, a, b, rate.compress(confused) / 2)


def descending(values: Floats) -> Ints:
    """An order in which values that differ only by rounding keep their places."""
    return np.argsort(-values.round(12), kind="stable")


def neighbours(pairs: Cells, above: float = 0.0, most: int | None = None) -> list[list[tuple[int, float]]]:
    """For each category, the others with a ClassSim above a threshold, most similar first."""
    kept = np.flatnonzero((pairs.value > above + TIE) & (most is None or _may_be_nearest(pairs, most)))
    kept = kept[descending(pairs.value[kept])]
    ends = np.column_stack([pairs.row[kept], pairs.column[kept]]).ravel()
    # The two ends of a pair lie side by side, so that the other is at the place with its last bit flipped.
    places = members_of(ends, pairs.categories)
    return [
        list(zip(ends[own[:most] ^ 1].tolist(), pairs.value[kept[own[:most] // 2]].tolist(), strict=True))
        for own in places
    ]


def _may_be_nearest(pairs: Cells, most: int) -> Bools:
    """A category's row alone shows how similar its nearest are at least, so that few pairs need sorting."""
    rows = split_by(pairs.row, pairs.value, pairs.categories)
    least = np.array([np.partition(row, -most)[-most] - TIE if len(row) >= most else 0.0 for row in rows])
    return np.logical_or(pairs.value >= least[pairs.row], pairs.value >= least[pairs.column])


def similar_sets(pairs: Cells, above: float = SIMILAR_ABOVE) -> list[list[int]]:
    return [[other for other, _ in similar] for similar in neighbours(pairs, above)]


def merge_groups(pairs: Cells, above: float = SIMILAR_ABOVE) -> list[list[int]]:
    """Categories linked by chains of similar pairs, largest group first."""
    similar = similar_sets(pairs, above)
    groups, seen = [], set()
    for start in range(pairs.categories):
        if similar[start] and start not in seen:
            group, frontier = {start}, {start}
            while frontier := {other for member in frontier for other in similar[member]} - group:
                group |= frontier
            seen |= group
            groups.append(sorted(group))
    return sorted(groups, key=len, reverse=True)
