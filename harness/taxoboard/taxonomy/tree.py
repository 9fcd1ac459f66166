"""One taxonomy over a board's categories."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
from anytree import Node

from taxoboard.core.arrays import NONE, Ints
from taxoboard.core.names import shared_start
from taxoboard.files import write_atomically

NodePath = tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Tree:
    """A tree over the categories. A node is its path, so `animal/air` and `vehicle/air` are two nodes."""

    title: str
    source: str
    paths: Sequence[NodePath]
    """For each category, the names from a top-level group down to the category itself."""
    order: Sequence[int]
    """The categories in the order that the tree's file gives them."""
    finer: Sequence[NodePath] = ()
    """The nodes below categories. An answer that names one counts as its category."""
    ranks: Sequence[str] = ()
    """What the first steps of the paths are called, such as family and genus, where the tree's file says."""

    @cached_property
    def root(self) -> Node:
        """The tree as anytree nodes, each with the position of its `category`, or None for a group."""
        nodes: dict[NodePath, Node] = {(): Node(self.title, category=None)}
        children: dict[NodePath, list[Node]] = {}
        for category in self.order:
            path = self.paths[category]
            for depth in range(1, len(path) + 1):
                if path[:depth] not in nodes:
                    nodes[path[:depth]] = Node(path[depth - 1], category=None)
                    children.setdefault(path[: depth - 1], []).append(nodes[path[:depth]])
            nodes[path].category = category
        for path, below in children.items():
            nodes[path].children = below
        return nodes[()]

    @cached_property
    def _depths(self) -> Ints:
        return np.array([len(path) for path in self.paths], dtype=np.int16)

    @cached_property
    def _ancestors(self) -> Ints:
        """(levels, K): each category's node at each depth. Past its own depth, a number no other has."""
        numbers: dict[NodePath, int] = {}
        table = np.tile(-1 - np.arange(len(self.paths), dtype=np.int32), (int(self._depths.max()), 1))
        for category, path in enumerate(self.paths):
            lineage = [numbers.setdefault(path[: level + 1], len(numbers)) for level in range(len(path))]
            table[: len(path), category] = lineage
        return table

    def edges_between(self, a: Ints, b: Ints) -> Ints:
        """Edges on the way from a to b, which is twice their distance. The arrays broadcast."""
        edges = self.depth(a) + self.depth(b) - 2 * self.shared_depth(a, b)
        # A category may be another's parent; two categories are still at distance 1 or more.
        return np.where(a == b, 0, np.maximum(edges, 2))

    @cached_property
    def trunk(self) -> int:
        """How many groups lie above the first fork."""
        return shared_start(self.paths)

    @cached_property
    def levels(self) -> int:
        """How far the deepest category lies below the first fork."""
        return int(self._depths.max()) - self.trunk

    def rank_of(self, level: int) -> str | None:
        """What a level is called, if anything."""
        step = self.trunk + level - 1
        return self.ranks[step] if step < len(self.ranks) else None

    @cached_property
    def members(self) -> dict[NodePath, list[int]]:
        """The categories at or below each node, the top included."""
        members: dict[NodePath, list[int]] = {}
        for category, path in enumerate(self.paths):
            for depth in range(len(path) + 1):
                members.setdefault(path[:depth], []).append(category)
        return members

    @cached_property
    def _category_at(self) -> dict[NodePath, int]:
        return {path: category for category, path in enumerate(self.paths)}

    def category_of(self, node: NodePath) -> int:
        """The category that a node is or lies below, or NONE for a branch."""
        while node not in self.members:
            node = node[:-1]
        return self._category_at.get(node, NONE)

    def depth(self, categories: Ints) -> Ints:
        """The edges from the first fork down to each of some categories."""
        return np.asarray(self._depths[categories] - self.trunk)

    def shared_depth(self, a: Ints, b: Ints) -> Ints:
        """The edges from the first fork down to the nearest common ancestor of a and b. They broadcast."""
        shared = np.zeros(np.broadcast_shapes(a.shape, b.shape), dtype=np.int16)
        for level in self._ancestors[self.trunk :]:
            shared += level[a] == level[b]
        return np.minimum(shared, self.depth(a))

    @cached_property
    def heights(self) -> Ints:
        """(levels + 1, K): the longest way down to a category, from each one's ancestor at each depth."""
        heights = np.zeros((self.levels + 1, len(self.paths)), dtype=np.int16)
        for node, members in self.members.items():
            if len(node) >= self.trunk:
                heights[len(node) - self.trunk, members] = self._depths[members].max() - len(node)
        return heights

    def branches(self, depth: int) -> dict[NodePath, list[int]]:
        """The categories under each group `depth` levels below the first fork."""
        members: dict[NodePath, list[int]] = {}
        for category in self.order:
            members.setdefault(self.paths[category][self.trunk : self.trunk + depth], []).append(category)
        return members

    def renamed(self, names: Mapping[NodePath, str]) -> Self:
        """The same tree, with other names for the nodes at some paths."""

        def rename(path: NodePath) -> NodePath:
            return tuple(names.get(path[:depth], name) for depth, name in enumerate(path, start=1))

        return replace(self, paths=list(map(rename, self.paths)), finer=list(map(rename, self.finer)))

    def to_yaml(self) -> str:
        """The text of a file that `init --taxonomy` takes."""
        import yaml

        def members(node: Node) -> Any:
            if not any(child.is_leaf for child in node.children):
                return {child.name: members(child) for child in node.children}
            return [child.name if child.is_leaf else {child.name: members(child)} for child in node.children]

        document: dict[str, Any] = {"title": self.title}
        if self.source:
            document["source"] = self.source
        if self.ranks:
            document["ranks"] = list(self.ranks)
        nodes = [*self.paths, *self.finer]
        whole = replace(self, paths=nodes, order=[*self.order, *range(len(self.paths), len(nodes))])
        document["tree"] = members(whole.root)
        return yaml.safe_dump(document, sort_keys=False, allow_unicode=True)

    def save(self, path: str | Path) -> None:
        """Write the tree to a file that `init --taxonomy` takes."""
        write_atomically(Path(path), self.to_yaml().encode())
