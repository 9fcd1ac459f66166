"""What a mistake costs, given the trees."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import combinations, islice

import numpy as np

from taxoboard.core.arrays import NONE, Floats, Ints
from taxoboard.options import HalfSteps
from taxoboard.taxonomy.tree import NodePath, Tree

# Up to here, one K × K table of edge counts (8 MB) is quicker than climbing the trees for each answer.
MOST_CATEGORIES_TABULATED = 2048
MOST_PAIRS_OF_A_FAMILY = 10_000


@dataclass(frozen=True, eq=False)
class Hierarchy:
    """One or more trees with a cost table. The distance of two categories is their least in any tree."""

    trees: Sequence[Tree]
    table: Mapping[float, float]
    """Cost by distance. The last holds from there on."""
    half_steps: HalfSteps = "interpolate"

    @property
    def highest_cost(self) -> float:
        return max(self.table.values())

    def distances(self, a: Ints, b: Ints) -> Floats:
        """The mean of two categories' steps up to their nearest common branch. The arrays broadcast."""
        return self._edges_between(a, b) / 2

    def costs(self, true: Ints, predicted: Ints) -> Floats:
        """The cost of each answer. NONE costs the most."""
        categories = len(self.trees[0].paths)
        if categories <= MOST_CATEGORIES_TABULATED:
            # Column 0 is NONE's.
            edges = self._edge_table.take(true * np.intp(categories + 1) + predicted + 1)
        else:
            edges = np.where(predicted == NONE, -1, self._edges_between(true, predicted))
        return self.cost_by_edges.take(edges)

    def costs_of_branch(self, true: Ints, branch: NodePath) -> Floats:
        """The cost of answering a branch of the first tree: the mean of those of the categories below it."""
        distinct, places = np.unique(true, return_inverse=True)
        members = np.array(self.trees[0].members[branch])
        return np.array(
            [self.costs(np.full(len(members), category), members).mean() for category in distinct]
        )[places]

    @cached_property
    def cost_by_edges(self) -> Floats:
        """The cost at distance 0, 0.5, 1 and so on, then that of NONE."""
        deepest = max(len(path) for tree in self.trees for path in tree.paths)
        distances = np.arange(2 * deepest + 1) / 2
        priced, costs = np.array([(0.0, 0.0), *sorted(self.table.items())]).T
        if self.half_steps == "down":
            prices = costs[np.searchsorted(priced, distances, side="right") - 1]
        elif self.half_steps == "up":
            prices = costs[np.minimum(np.searchsorted(priced, distances), len(costs) - 1)]
        else:
            prices = np.interp(distances, priced, costs)
        return np.append(prices, self.highest_cost)

    @cached_property
    def siblings(self) -> Ints:
        """(n, 2): the pairs that share a parent in some tree; of a huge family, only the first few."""
        pairs: set[tuple[int, int]] = set()
        for tree in self.trees:
            families: dict[NodePath, list[int]] = {}
            for category, path in enumerate(tree.paths):
                families.setdefault(path[:-1], []).append(category)
            for family in families.values():
                pairs.update(islice(combinations(family, 2), MOST_PAIRS_OF_A_FAMILY))
        return np.array(sorted(pairs), dtype=np.intp).reshape(-1, 2)

    def _edges_between(self, a: Ints, b: Ints) -> Ints:
        return reduce(np.minimum, (tree.edges_between(a, b) for tree in self.trees))

    @cached_property
    def _edge_table(self) -> Ints:
        """The edges between all categories, row after row, each row starting with −1 for NONE."""
        everyone = np.arange(len(self.trees[0].paths))
        edges = self._edges_between(everyone[:, None], everyone[None, :])
        return np.pad(edges, ((0, 0), (1, 0)), constant_values=-1).ravel()
