"""ClassSim: how often two categories are taken for each other."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from taxoboard.core.arrays import NONE, TIE, Bools, Floats, Ints, code_type, sum_by
from taxoboard.core.defaults import SIMILAR_ABOVE
from taxoboard.core.predictions import Confusions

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
        width, kind = categories + 1, code_type(categories)
        keys = row * np.int64(width) + column + 1
        if categories * width <= 4 * len(keys):  # the dense matrix is then small, and quicker
            dense = sum_by(keys, value)
            sums = dense[keys := np.flatnonzero(dense > 0)]
        else:
            value = value[_sort_in_place(keys)]
            is_first = np.ones(len(keys), dtype=bool)
            np.not_equal(keys[1:], keys[:-1], out=is_first[1:])
            keys = keys[is_first]
            sums = np.add.reduceat(value, np.flatnonzero(is_first))
        rows = (keys // width).astype(kind)
        keys -= rows * np.int64(width) + 1
        return cls(categories, rows, keys.astype(kind), sums)

    def at(self, row: Ints, column: Ints) -> Floats:
        """The values of any cells, zero or not."""
        keys, wanted = (
            a * np.int64(self.categories + 1) + b for a, b in ((self.row, self.column), (row, column))
        )
        place = np.searchsorted(keys, wanted)
        return np.where(np.append(keys, -2)[place] == wanted, np.append(self.value, 0.0)[place], 0.0)


def _sort_in_place(keys: Ints) -> Ints:
    """Returns where each came from. With that in their low bits, it is several times quicker than argsort."""
    bits = len(keys).bit_length()
    keys <<= bits
    keys |= np.arange(len(keys))
    keys.sort()
    order = keys & ((1 << bits) - 1)
    keys >>= bits
    return order


def mean_matrix(confusions: Confusions, tested: Bools) -> Cells:
    """The confusion matrix with each row averaged over the trials that test it."""
    trials = tested.sum(axis=0)[confusions.true]
    return Cells.summing(
        confusions.categories, confusions.true, confusions.predicted, confusions.rate / trials
    )


def mean_of(matrices: Iterable[Cells], categories: int) -> Cells:
    """The mean of several matrices, taken one at a time to spare memory."""
    empty = np.empty(0, dtype=code_type(categories))
    total, seen = Cells(categories, empty, empty, np.empty(0)), 0
    for matrix in matrices:
        seen += 1
        row, column = np.append(total.row, matrix.row), np.append(total.column, matrix.column)
        total = Cells.summing(categories, row, column, np.append(total.value, matrix.value))
    return Cells(categories, total.row, total.column, total.value / max(seen, 1))


def classsim(categories: int, true: Ints, predicted: Ints, rate: Floats) -> Cells:
    """(P + Pᵀ) / 2 above the diagonal, from the cells of P, which may repeat."""
    confused = (true != predicted) & (predicted != NONE)
    a, b = true.compress(confused), predicted.compress(confused)
    return Cells.summing(categories, np.minimum(a, b), np.maximum(a, b), rate.compress(confused) / 2)


def descending(values: Floats) -> Ints:
    """An order in which values that differ only by rounding keep their places."""
    return np.argsort(-values.round(12), kind="stable")


def neighbours(pairs: Cells, above: float = 0.0, most: int | None = None) -> list[list[tuple[int, float]]]:
    """For each category, the others with a ClassSim above a threshold, most similar first."""
    kept = np.flatnonzero(pairs.value > above + TIE)
    kept = kept[descending(pairs.value[kept])]
    ends = np.column_stack([pairs.row[kept], pairs.column[kept]]).ravel()
    # The two ends of a pair lie side by side, so that the other is at the place with its last bit flipped.
    places = np.split(
        np.argsort(ends, kind="stable"), np.bincount(ends, minlength=pairs.categories).cumsum()[:-1]
    )
    return [
        list(zip(ends[own[:most] ^ 1].tolist(), pairs.value[kept[own[:most] // 2]].tolist(), strict=True))
        for own in places
    ]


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
