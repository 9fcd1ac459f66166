"""Recalls, confusions, ClassSim and curves, as the site's scripts read them.

What is small goes ready-made. The page works out only what follows a visitor's choice among very many: the
merge groups at any threshold, and the cells of a heat map.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from taxoboard.core.categories import Categories
from taxoboard.generated_files import Content
from taxoboard.leaderboard.board_standings import BoardStandings
from taxoboard.leaderboard.entries import Entry
from taxoboard.leaderboard.lookalikes import (
    ClassSim,
    Disagreement,
    classsim_of,
    confusion_matrices,
    costliest_confusions,
    distinct_siblings,
    far_pairs,
)
from taxoboard.options import ClassSimKind
from taxoboard.site.data_scripts import data_file, packed, packed_categories

MOST_DISAGREEMENTS = 100
MOST_COSTLIEST = 10


def category_scripts(tables: Sequence[BoardStandings]) -> dict[str, Content]:
    """A few files for each experiment, and a few for each of its entries."""
    files: dict[str, Content] = {}
    for number, standings in enumerate(tables):
        files |= data_file(f"recalls-{number}", _recalls, standings)
        files |= data_file(f"confusions-{number}-mean", _confusions, standings, None)
        for place, method in enumerate(standings.names):
            files |= data_file(f"confusions-{number}-{place}", _confusions, standings, method)
            if standings.score(method, "auroc") is not None:
                files |= data_file(f"curves-{number}-{place}", _curves, standings.entry_of[method])
    return files


def _recalls(standings: BoardStandings) -> str:
    return packed(np.array([entry.recalls.by_category for entry in standings.entries]), "<f8")


def _curves(entry: Entry) -> dict[str, list[float]]:
    curves = entry.curves()
    assert curves is not None
    return {name: values.round(5).tolist() for name, values in vars(curves.on_grid()).items()}


def _confusions(standings: BoardStandings, method: str | None) -> dict[ClassSimKind, Any]:
    """The matrices of a method, or of the mean of all, each with the lists that follow from it."""
    payload = {}
    for kind, cells in confusion_matrices(standings, method).items():
        similar = classsim_of(standings, method, kind, cells)
        payload[kind] = {
            "starts": packed(np.searchsorted(cells.row, np.arange(cells.categories + 1)), "<u4"),
            "columns": packed_categories(cells.column, cells.categories),
            "rates": packed(cells.value, "<f4"),
            "costliest": costliest_confusions(cells, similar.hierarchy, MOST_COSTLIEST),
            "nearest": _nearest(similar),
            "far": _disagreements(far_pairs(similar, MOST_DISAGREEMENTS), similar.categories),
            "close": _disagreements(distinct_siblings(similar, MOST_DISAGREEMENTS), similar.categories),
        }
    return payload


def _nearest(similar: ClassSim) -> list[list[int]]:
    """For each category, the most similar others. The page has their ClassSim from the matrix."""
    positions = similar.categories.positions
    return [[positions[other] for other, _ in nearest] for nearest in similar.most_similar.values()]


def _disagreements(pairs: Sequence[Disagreement], categories: Categories) -> list[dict[str, Any]]:
    positions = categories.positions
    return [{"a": positions[pair.a], "b": positions[pair.b], "distance": pair.distance} for pair in pairs]
