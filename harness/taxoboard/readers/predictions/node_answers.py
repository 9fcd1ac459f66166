"""Reads labels among which some name a branch of the tree, or something below a category."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from taxoboard.core.arrays import NONE, TOP, Floats, Ints
from taxoboard.core.predictions import Answers
from taxoboard.errors import naming
from taxoboard.readers.matching.label_matcher import Where
from taxoboard.readers.matching.target import Context
from taxoboard.taxonomy.tree import NodePath


@dataclass(frozen=True, eq=False)
class NamedNodes:
    """The nodes that some ranked labels name."""

    paths: tuple[NodePath, ...]
    places: Ints
    """(rows, ranks): each label's place in `paths`, or NONE."""

    @classmethod
    def of(cls, nodes: Mapping[str, NodePath | None], labels: Sequence[str], label_of_cell: Ints) -> Self:
        """`label_of_cell` is (rows, ranks): each cell's place among the distinct `labels`."""
        paths = tuple(dict.fromkeys(filter(None, nodes.values())))
        place_of = {label: paths.index(node) for label, node in nodes.items()}
        places = np.array([place_of.get(label, NONE) for label in labels])
        return cls(paths, places[label_of_cell])

    def answers(self, ranked: Ints, confidences: Floats | None, context: Context) -> Answers:
        """The answers, given the categories of the other labels.

        Scores only order them, since the probability of a node is not that of a category.
        """
        tree = context.target.nodes.tree
        assert tree is not None
        places = self.places
        categories = np.array([*map(tree.category_of, self.paths), NONE])
        ranked = np.where(places == NONE, ranked, categories[places])
        if confidences is not None:
            order = np.argsort(-confidences, axis=1, kind="stable")
            ranked = np.take_along_axis(ranked, order, axis=1)
            places = np.take_along_axis(places, order, axis=1)
        used, node = np.unique(np.append([NONE], places[:, 0]), return_inverse=True)
        nodes = tuple(self.paths[place] for place in used[1:])
        return Answers(ranked[:, :TOP], node=node[1:] - 1 if nodes else None, nodes=nodes)


def nodes_among(labels: Sequence[str], where: Where, context: Context) -> dict[str, NodePath | None]:
    """Those of some distinct labels that name a node and no category, each with its node."""
    matcher = context.target.nodes
    nodes = {}
    for label in labels:
        if not context.labels.knows(label) and matcher.knows(label):
            with naming(where(label)):
                nodes[label] = matcher.only(label)
    return nodes
