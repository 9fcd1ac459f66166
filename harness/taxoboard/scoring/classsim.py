"""ClassSim: how often two categories are taken for each other."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from taxoboard.core.arrays import NONE, TIE, Bools, Floats, Ints, code_type, members_of
from taxoboard.core.predictions import Confusions

NEAREST = 3
"""How many neighbours the paper's tables give a category."""


@dataclass(frozen=True, eq=False)
class Cells:
    """The non-zero cells of one K × K matrix, each once, by row and then column. A column may be NONE."""

    categories: int
    row: Ints
    column: Ints
    value: Floats

    @classmethod
    def of_sparse(cls, matrix: csr_array) -> Self:
        """The cells of a (K, K + 1) matrix whose first column is that of NONE."""
        categories = matrix.shape[0]
        dtype = code_type(categories)
        row = np.repeat(np.arange(categories, dtype=dtype), np.diff(matrix.indptr))
        return cls(categories, row, (matrix.indices - 1).astype(dtype), matrix.data)

    def to_sparse(self) -> csr_array:
        """The (K, K + 1) matrix, whose first column is that of NONE. Repeated cells add up."""
        places = (self.row, self.column + np.int32(1))
        return csr_array((self.value, places), shape=(self.categories, self.categories + 1))

    @classmethod
    def summing(cls, categories: int, row: Ints, column: Ints, value: Floats) -> Self:
        """The cells that result from adding up repeated ones."""
        return cls.of_sparse(cls(categories, row, column, value).to_sparse())

    def select(self, chosen: Ints | Bools) -> "Cells":
        return Cells(self.categories, self.row[chosen], self.column[chosen], self.value[chosen])

    def at(self, row: Ints, column: Ints) -> Floats:
        """The values of any cells, zero or not. The arrays broadcast."""
        row, column = np.broadcast_arrays(row, column)
        if row.size == 0:
            return np.zeros(row.shape)
        return np.reshape(self.to_sparse()[row.ravel(), column.ravel() + 1], row.shape)


def mean_matrix(confusions: Confusions, tested: Bools) -> Cells:
    """The confusion matrix with each row averaged over the trials that test it."""
    trials = tested.sum(axis=0)[confusions.true]
    return Cells.summing(
        confusions.categories, confusions.true, confusions.predicted, confusions.rate / trials
    )


def mean_of(matrices: Iterable[Cells], categories: int) -> Cells:
    """The mean of several matrices, taken one at a time to spare memory."""
    total = csr_array((categories, categories + 1))
    added = 0
    for matrix in matrices:
        total += matrix.to_sparse()
        added += 1
    total.data /= max(added, 1)
    return Cells.of_sparse(total)


def classsim(categories: int, true: Ints, predicted: Ints, rate: Floats) -> Cells:
    """(P + Pᵀ) / 2 above the diagonal, from the cells of P, which may repeat."""
    is_confusion = (true != predicted) & (predicted != NONE)
    lower = np.minimum(true, predicted)[is_confusion]
    higher = np.maximum(true, predicted)[is_confusion]
    return Cells.summing(categories, lower, higher, rate[is_confusion] / 2)


def descending(values: Floats) -> Ints:
    """The order from the highest value down. Those that differ only by rounding keep their places."""
    return np.argsort(-values.round(12), kind="stable")


def neighbours(pairs: Cells, most: int | None = None) -> list[list[tuple[int, float]]]:
    """For each category, the others that it is confused with and their ClassSim, the most similar first."""
    pairs = pairs.select(pairs.value > TIE)
    pairs = pairs.select(descending(pairs.value))
    # Each pair stands twice, once for either of its categories.
    own = np.column_stack([pairs.row, pairs.column]).ravel()
    other = np.column_stack([pairs.column, pairs.row]).ravel()
    value = pairs.value.repeat(2)
    nearest = (places[:most] for places in members_of(own, pairs.categories))
    return [list(zip(other[places].tolist(), value[places].tolist(), strict=True)) for places in nearest]


def similar_sets(pairs: Cells, above: float) -> list[list[int]]:
    """For each category, the others with a ClassSim above the threshold."""
    similar = pairs.select(pairs.value > above + TIE)
    return [[other for other, _ in nearest] for nearest in neighbours(similar)]


def merge_groups(pairs: Cells, above: float) -> list[list[int]]:
    """The categories that are linked by chains of similar pairs, the largest group first."""
    from scipy.sparse.csgraph import connected_components  # slow to import

    links = pairs.select(pairs.value > above + TIE).to_sparse()[:, 1:]
    component_count, component = connected_components(links, directed=False)
    groups = [members.tolist() for members in members_of(component, component_count) if len(members) > 1]
    return sorted(groups, key=len, reverse=True)
