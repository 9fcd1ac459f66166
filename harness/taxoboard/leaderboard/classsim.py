"""Which categories look alike to a method, or to the whole board: ClassSim and what follows from it."""

from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from taxoboard.core.arrays import Bools
from taxoboard.core.categories import Categories
from taxoboard.core.defaults import SIMILAR_ABOVE
from taxoboard.core.formatting import JSON_FORMAT
from taxoboard.leaderboard.entries import Entry
from taxoboard.leaderboard.standings import Standings
from taxoboard.options import ClassSimKind
from taxoboard.scoring import classsim
from taxoboard.scoring.classsim import Cells
from taxoboard.taxonomy.costs import Hierarchy
from taxoboard.taxonomy.tree import Tree

Neighbours = dict[str, list[tuple[str, float]]]
"""For each category, the nearest others with a figure for each."""

DISAGREEMENTS_LISTED = 10


@dataclass(frozen=True)
class Pair:
    """Two categories, and how often they are taken for each other."""

    a: str
    b: str
    classsim: float


@dataclass(frozen=True)
class Disagreement(Pair):
    """A pair, with its distance in the trees."""

    distance: float


@dataclass(frozen=True, eq=False)
class ClassSim:
    """What `classsim --format json` prints. Categories go by their ids."""

    method: str | None
    """None for the mean over all ranked methods."""
    n_train: int | None
    kind: ClassSimKind
    threshold: float
    categories: Categories = field(repr=False)
    cells: Cells = field(repr=False)
    tested: Bools = field(repr=False)
    hierarchy: Hierarchy | None = field(repr=False)
    parametric: Neighbours | None = field(default=None, repr=False)
    """Each category's nearest by parametric distance, if images were given."""

    @cached_property
    def pairs(self) -> list[Pair]:
        """All above 0, descending."""
        order, ids = classsim.descending(self.cells.value), self.categories.ids
        columns = (part[order].tolist() for part in (self.cells.row, self.cells.column, self.cells.value))
        return [Pair(ids[a], ids[b], value) for a, b, value in zip(*columns, strict=True)]

    @cached_property
    def most_similar(self) -> Neighbours:
        ids = self.categories.ids
        similar = classsim.neighbours(self.cells, most=classsim.NEAREST)
        return {ids[own]: [(ids[other], value) for other, value in each] for own, each in enumerate(similar)}

    @cached_property
    def similar_sets(self) -> dict[str, list[str]]:
        """For each category that has any, the others above the threshold."""
        ids, sets = self.categories.ids, classsim.similar_sets(self.cells, self.threshold)
        return {ids[own]: [ids[other] for other in each] for own, each in enumerate(sets) if each}

    @cached_property
    def merge_groups(self) -> list[list[str]]:
        return [
            [self.categories.ids[member] for member in group]
            for group in classsim.merge_groups(self.cells, self.threshold)
        ]

    @cached_property
    def confused_but_far(self) -> list[Disagreement]:
        """The most similar of the pairs that the trees call a bad mistake."""
        if self.hierarchy is None:
            return []
        cells = self.cells
        far = np.flatnonzero(self.hierarchy.costs(cells.row, cells.column) >= self.hierarchy.highest_cost)
        return self._listed(Cells(cells.categories, cells.row[far], cells.column[far], cells.value[far]), 1)

    @cached_property
    def close_but_distinct(self) -> list[Disagreement]:
        """The least similar of the pairs that are siblings in a tree."""
        if self.hierarchy is None:
            return []
        a, b = self.hierarchy.siblings[self.tested[self.hierarchy.siblings].all(axis=1)].T
        return self._listed(Cells(len(self.categories), a, b, self.cells.at(a, b)), -1)

    def tree(self) -> Tree:
        """Three levels, clustered from the pairs."""
        from taxoboard.scoring.clustering import cluster_levels

        ids, levels = self.categories.ids, cluster_levels(self.cells).tolist()
        paths = [
            (f"group {broad + 1}", f"subgroup {narrow + 1}", category)
            for category, (broad, narrow) in zip(ids, levels, strict=True)
        ]
        whose = "the mean over all methods" if self.method is None else self.method
        at = "" if self.n_train is None else f" at N_train {self.n_train}"
        source = f"Clustered by average linkage from the {self.kind} ClassSim of {whose}{at}."
        return Tree("Clustered from ClassSim", source, paths, sorted(range(len(ids)), key=levels.__getitem__))

    def to_dict(self) -> dict[str, Any]:
        """The JSON of the command."""
        return {
            "format": JSON_FORMAT,
            "kind": self.kind,
            "method": self.method,
            "n_train": self.n_train,
            "threshold": self.threshold,
            "pairs": [vars(pair) for pair in self.pairs],
            "most_similar": _named(self.most_similar, "classsim"),
            "similar_sets": self.similar_sets,
            "merge_groups": self.merge_groups,
            "confused_but_far": [asdict(each) for each in self.confused_but_far],
            "close_but_distinct": [asdict(each) for each in self.close_but_distinct],
            **({"parametric": _named(self.parametric, "distance")} if self.parametric else {}),
        }

    def _listed(self, pairs: Cells, sign: int) -> list[Disagreement]:
        assert self.hierarchy is not None
        first, ids = classsim.descending(sign * pairs.value)[:DISAGREEMENTS_LISTED], self.categories.ids
        a, b = pairs.row[first], pairs.column[first]
        rows = zip(a, b, pairs.value[first].tolist(), self.hierarchy.distances(a, b).tolist(), strict=True)
        return [Disagreement(ids[one], ids[other], value, distance) for one, other, value, distance in rows]


def _named(neighbours: Neighbours, figure: str) -> dict[str, list[dict[str, Any]]]:
    return {
        own: [{"category": other, figure: value} for other, value in each] for own, each in neighbours.items()
    }


def classsim_of(
    standings: Standings,
    method: str | None,
    kind: ClassSimKind,
    matrix: Cells,
    threshold: float = SIMILAR_ABOVE,
) -> ClassSim:
    cells, key = classsim.classsim(matrix.categories, matrix.row, matrix.column, matrix.value), standings.key
    answered = (
        key.ever_tested if method is None else ~np.isnan(standings.recalls[standings.names.index(method)])
    )
    context = standings.categories, cells, answered, key.benchmark.hierarchy
    return ClassSim(method, standings.n_train, kind, threshold, *context)


def matrices(standings: Standings, entry: Entry | None) -> dict[ClassSimKind, Cells]:
    """Of one entry or the mean of all, for each kind of ClassSim that it has. The last is as submitted."""
    answers = entry.mean_matrix() if entry else standings.mean_matrix()
    votes = entry and entry.vote_matrix()
    return {"multi-class": answers, "one-vs-rest": votes} if votes else {"multi-class": answers}
