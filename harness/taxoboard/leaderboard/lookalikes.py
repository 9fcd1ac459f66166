"""Which categories look alike to a method, or to the whole board: ClassSim and what follows from it."""

import textwrap
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from taxoboard.core.arrays import Bools, Ints
from taxoboard.core.categories import Categories
from taxoboard.core.displays import Display, Displayed
from taxoboard.core.formatting import JSON_FORMAT
from taxoboard.errors import TaxoboardError
from taxoboard.files import write_atomically
from taxoboard.leaderboard.board_standings import BoardStandings
from taxoboard.leaderboard.merges import FLATTERY, Merge, named_groups
from taxoboard.options import SIMILAR_ABOVE, ClassSimKind
from taxoboard.scoring import classsim
from taxoboard.scoring.classsim import Cells
from taxoboard.scoring.clustering import cluster_levels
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


@dataclass(frozen=True, eq=False, repr=False)
class ClassSim(Displayed):
    """What `classsim --format json` prints. Categories go by their ids."""

    method: str | None
    """The method's name, or None for the mean over all ranked methods."""
    n_train: int | None
    kind: ClassSimKind
    threshold: float
    categories: Categories
    cells: Cells
    tested: Bools
    hierarchy: Hierarchy | None
    parametric: Neighbours | None = None
    """Each category's nearest by parametric distance, if images were given."""
    try_merges: Callable[[Mapping[str, Sequence[int]]], list[Merge]] | None = None
    _display_of: Callable[["ClassSim"], Display] | None = None

    def _display(self) -> Display:
        assert self._display_of is not None
        return self._display_of(self)

    @cached_property
    def pairs(self) -> list[Pair]:
        """Every pair above 0, the most similar first."""
        ids = self.categories.ids
        cells = self.cells.select(classsim.descending(self.cells.value))
        rows = zip(cells.row.tolist(), cells.column.tolist(), cells.value.tolist(), strict=True)
        return [Pair(ids[a], ids[b], value) for a, b, value in rows]

    @cached_property
    def most_similar(self) -> Neighbours:
        """For each category, the three most similar others with their ClassSim."""
        ids = self.categories.ids
        nearest = classsim.neighbours(self.cells, most=classsim.NEAREST)
        return {
            category: [(ids[other], value) for other, value in others]
            for category, others in zip(ids, nearest, strict=True)
        }

    @cached_property
    def similar_sets(self) -> dict[str, list[str]]:
        """For each category that has any, the others above the threshold."""
        ids = self.categories.ids
        sets = classsim.similar_sets(self.cells, self.threshold)
        return {
            category: [ids[other] for other in others]
            for category, others in zip(ids, sets, strict=True)
            if others
        }

    @cached_property
    def merge_groups(self) -> list[list[str]]:
        """The categories that are linked by chains of pairs above the threshold, the largest group first."""
        return [[self.categories.ids[member] for member in group] for group in self._linked]

    @cached_property
    def merges(self) -> list[Merge]:
        """What merging each of the `merge_groups` would do, which flatters the methods behind them."""
        return self.try_merges(self._named_groups) if self.try_merges else []

    @cached_property
    def _linked(self) -> Sequence[Sequence[int]]:
        return classsim.merge_groups(self.cells, self.threshold)

    @cached_property
    def _named_groups(self) -> dict[str, Sequence[int]]:
        return named_groups(self._linked, self.categories)

    def save_merges(self, path: str | Path) -> None:
        """Write the `merge_groups` to a file that `--merge` and `Leaderboard.merged` take."""
        import yaml

        groups = dict(zip(self._named_groups, self.merge_groups, strict=True))
        if not groups:
            raise TaxoboardError(f"no pair is above {self.threshold:g}, so there is nothing to merge.")
        comment = textwrap.indent(textwrap.fill(FLATTERY, 100), "# ")
        write_atomically(
            Path(path), f"{comment}\n{yaml.safe_dump(groups, sort_keys=False, allow_unicode=True)}".encode()
        )

    @cached_property
    def confused_but_far(self) -> list[Disagreement]:
        """The most similar of the pairs that the trees call a bad mistake."""
        return far_pairs(self, DISAGREEMENTS_LISTED)

    @cached_property
    def close_but_distinct(self) -> list[Disagreement]:
        """The least similar of the pairs that are siblings in a tree."""
        return distinct_siblings(self, DISAGREEMENTS_LISTED)

    def tree(self) -> Tree:
        """A tree of three levels, clustered from the pairs."""
        levels = cluster_levels(self.cells).tolist()
        paths = [
            (f"group {broad + 1}", f"subgroup {narrow + 1}", category)
            for category, (broad, narrow) in zip(self.categories.ids, levels, strict=True)
        ]
        whose = "the mean over all methods" if self.method is None else self.method
        where = "" if self.n_train is None else f" at N_train {self.n_train}"
        source = f"Clustered by average linkage from the {self.kind} ClassSim of {whose}{where}."
        order = sorted(range(len(levels)), key=levels.__getitem__)
        return Tree("Clustered from ClassSim", source, paths, order)

    def to_dict(self) -> dict[str, Any]:
        """The JSON of the command."""
        document = {
            "format": JSON_FORMAT,
            "kind": self.kind,
            "method": self.method,
            "n_train": self.n_train,
            "threshold": self.threshold,
            "pairs": [vars(pair) for pair in self.pairs],
            "most_similar": _as_records(self.most_similar, "classsim"),
            "similar_sets": self.similar_sets,
            "merge_groups": self.merge_groups,
            "merges": [asdict(merge) for merge in self.merges],
            "confused_but_far": [asdict(pair) for pair in self.confused_but_far],
            "close_but_distinct": [asdict(pair) for pair in self.close_but_distinct],
        }
        if self.parametric:
            document["parametric"] = _as_records(self.parametric, "distance")
        return document


def _as_records(neighbours: Neighbours, figure: str) -> dict[str, list[dict[str, Any]]]:
    return {
        category: [{"category": other, figure: value} for other, value in others]
        for category, others in neighbours.items()
    }


def far_pairs(similar: ClassSim, most: int) -> list[Disagreement]:
    """The pairs that the trees call a bad mistake, the most similar first."""
    hierarchy = similar.hierarchy
    if hierarchy is None:
        return []
    cells = similar.cells
    far = cells.select(hierarchy.costs(cells.row, cells.column) >= hierarchy.highest_cost)
    return _disagreements(far, classsim.descending(far.value)[:most], similar.categories, hierarchy)


def distinct_siblings(similar: ClassSim, most: int) -> list[Disagreement]:
    """The pairs that are siblings in a tree, the least similar first."""
    hierarchy = similar.hierarchy
    if hierarchy is None:
        return []
    a, b = hierarchy.siblings[similar.tested[hierarchy.siblings].all(axis=1)].T
    siblings = Cells(len(similar.categories), a, b, similar.cells.at(a, b))
    return _disagreements(
        siblings, classsim.descending(-siblings.value)[:most], similar.categories, hierarchy
    )


def _disagreements(
    pairs: Cells, chosen: Ints, categories: Categories, hierarchy: Hierarchy
) -> list[Disagreement]:
    pairs = pairs.select(chosen)
    distances = hierarchy.distances(pairs.row, pairs.column)
    rows = zip(pairs.row, pairs.column, pairs.value.tolist(), distances.tolist(), strict=True)
    return [
        Disagreement(categories.ids[a], categories.ids[b], value, distance) for a, b, value, distance in rows
    ]


def confusion_matrices(standings: BoardStandings, method: str | None) -> dict[ClassSimKind, Cells]:
    """The mean matrix of a method, or of all, for each kind of ClassSim. The last is as submitted."""
    if method is None:
        return {"multi-class": standings.mean_matrix()}
    entry = standings.entry_of[method]
    matrices: dict[ClassSimKind, Cells] = {"multi-class": entry.mean_matrix()}
    if votes := entry.vote_matrix():
        matrices["one-vs-rest"] = votes
    return matrices


def classsim_of(
    standings: BoardStandings,
    method: str | None,
    kind: ClassSimKind,
    matrix: Cells,
    threshold: float = SIMILAR_ABOVE,
    parametric: Neighbours | None = None,
) -> ClassSim:
    """The ClassSim of one of the `confusion_matrices` of a method, or of the mean of all."""
    tested = standings.key.ever_tested if method is None else standings.entry_of[method].tested.any(axis=0)
    return ClassSim(
        method=method,
        n_train=standings.n_train,
        kind=kind,
        threshold=threshold,
        categories=standings.categories,
        cells=classsim.classsim(matrix.categories, matrix.row, matrix.column, matrix.value),
        tested=np.asarray(tested),
        hierarchy=standings.key.benchmark.hierarchy,
        parametric=parametric,
    )


def costliest_confusions(
    matrix: Cells, hierarchy: Hierarchy | None, most: int
) -> list[tuple[int, int, float]]:
    """The true category, answer and cost of the mistakes whose share times cost is highest."""
    mistakes = matrix.select(matrix.row != matrix.column)
    costs = hierarchy.costs(mistakes.row, mistakes.column) if hierarchy else np.ones(len(mistakes.value))
    order = classsim.descending(mistakes.value * costs)[:most]
    return list(
        zip(mistakes.row[order].tolist(), mistakes.column[order].tolist(), costs[order].tolist(), strict=True)
    )
