"""How far the ways down a tree to the truth and to an answer run together, from its first fork on."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from taxoboard.core.arrays import NONE, Floats, Ints
from taxoboard.taxonomy.tree import NodePath, Tree


@dataclass(frozen=True, eq=False)
class Overlaps:
    """For each of some answers, its depth and that of its nearest common ancestor with the truth."""

    tree: Tree
    true: Ints
    answer_depth: Ints
    shared_depth: Ints

    @classmethod
    def of(cls, tree: Tree, true: Ints, predicted: Ints, coarse: Iterable[tuple[NodePath, Ints]]) -> Self:
        """`coarse` has each branch that is answered, with its places. Any other NONE counts as the root."""
        answer_depth = np.where(predicted == NONE, 0, tree.depth(predicted)).astype(np.int8)
        shared_depth = answer_depth.copy()
        wrong = np.flatnonzero((true != predicted) & (predicted != NONE))
        shared_depth[wrong] = tree.shared_depth(true[wrong], predicted[wrong])
        for branch, places in coarse:
            depth = max(len(branch) - tree.trunk, 0)
            some_member = np.array(tree.members[branch][0])
            answer_depth[places] = depth
            shared_depth[places] = np.minimum(tree.shared_depth(true[places], some_member), depth)
        return cls(tree, true, answer_depth, shared_depth)

    def precision(self) -> Floats:
        return _share(self.shared_depth, self.answer_depth)

    def recall(self) -> Floats:
        return _share(self.shared_depth, self.tree.depth(self.true))

    def f1(self) -> Floats:
        return _share(self.shared_depth * np.int16(2), self.answer_depth + self.tree.depth(self.true))

    def heights(self) -> Ints:
        """The longest way from the common ancestor down to a category."""
        return np.asarray(self.tree.heights[self.shared_depth, self.true])


def _share(part: Ints, whole: Ints) -> Floats:
    """The quotient, or 1 where there is nothing to get wrong."""
    return np.divide(part, whole, out=np.ones(len(part)), where=whole > 0)
