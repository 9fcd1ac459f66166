"""Matches answers with the nodes of a tree that are no categories: its branches, and what lies below them."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from taxoboard.core.arrays import NONE
from taxoboard.core.predictions import Answers
from taxoboard.errors import TaxoboardError, few, quote
from taxoboard.readers.formats.numbers import is_number
from taxoboard.readers.matching.spellings import folded
from taxoboard.taxonomy.tree import NodePath, Tree


class NodeMatcher:
    """Finds a node by its name or, as in `animal/air`, by the end of its path."""

    def __init__(self, tree: Tree | None) -> None:
        self.tree = tree

    def knows(self, label: str) -> bool:
        return bool(self._named(label))

    def only(self, label: str) -> NodePath | None:
        """The one node of that name, if any. A name that fits two is refused."""
        named = self._named(label)
        if len(named) > 1:
            paths = few(["/".join(node[-2:]) for node in named])
            raise TaxoboardError(f"{quote(label)} fits several branches of the tree. Write one of {paths}.")
        return named[0] if named else None

    def placed(self, answers: Answers) -> Answers:
        """Stored answers, with their nodes where the tree has them now."""
        if answers.node is None:
            return answers
        nodes = tuple(map(self._moved, answers.nodes))
        assert self.tree is not None
        categories = np.array([self.tree.category_of(node) for node in nodes])
        names_node = answers.node != NONE
        ranked = answers.ranked.copy()
        ranked[names_node, 0] = categories[answers.node[names_node]]
        return replace(answers, ranked=ranked, nodes=nodes)

    def _moved(self, node: NodePath) -> NodePath:
        """The node of the same name, and of several the one whose path ends most alike."""
        namesakes = self._by_name.get(folded(node[-1]), [])
        if node in namesakes:
            return node
        for length in range(1, len(node) + 1):
            fitting = [other for other in namesakes if _folded(other[-length:]) == _folded(node[-length:])]
            if len(fitting) == 1:
                return fitting[0]
        fault = "has in several places now" if namesakes else "no longer has"
        raise TaxoboardError(
            f"it answers {quote(node[-1])}, which the board's first tree {fault}. "
            "Mend the tree, or submit it again."
        )

    def _named(self, label: str) -> list[NodePath]:
        if is_number(label):  # it is a position, or a mistake
            return []
        namesakes = self._by_name.get(folded(label))
        if namesakes:
            return [node for node in namesakes if node[-1] == label] or namesakes
        steps = _folded(tuple(label.split("/")))
        return [node for node in self._by_name.get(steps[-1], []) if _folded(node[-len(steps) :]) == steps]

    @cached_property
    def _by_name(self) -> dict[str, list[NodePath]]:
        if self.tree is None:
            return {}
        branches = [node for node in self.tree.members if node and self.tree.category_of(node) == NONE]
        by_name: dict[str, list[NodePath]] = {}
        for node in (*branches, *self.tree.finer):
            by_name.setdefault(folded(node[-1]), []).append(node)
        return by_name


def _folded(node: NodePath) -> NodePath:
    return tuple(map(folded, node))
