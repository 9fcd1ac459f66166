"""Reads labels among which some name a branch of the tree, or something below a category."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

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
    other_labels: list[pl.Series]
    """For each rank, the labels that name no node, with null for those that do."""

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


def named_nodes(ranks: Sequence[pl.Series], where: Where, context: Context) -> NamedNodes | None:
    """The nodes among the labels of each rank, if there are any."""
    matcher = context.target.nodes
    if matcher.tree is None:
        return None
    nodes = {}
    for label in pl.concat(ranks).drop_nulls().unique(maintain_order=True):
        if not context.labels.knows(label) and matcher.knows(label):
            with naming(where(label)):
                nodes[label] = matcher.only(label)
    if not nodes:
        return None
    paths = tuple(dict.fromkeys(filter(None, nodes.values())))
    place_of = {label: paths.index(node) for label, node in nodes.items()}
    places = [rank.replace_strict(place_of, default=NONE, return_dtype=pl.Int32) for rank in ranks]
    return NamedNodes(paths, np.column_stack(places), [rank.replace(list(nodes), None) for rank in ranks])
