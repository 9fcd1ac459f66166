"""Whether the boards of a suite are related: whether they share items, and so perhaps their luck."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import polars as pl

from taxoboard.core.arrays import NONE
from taxoboard.core.dataset import Dataset
from taxoboard.errors import count, few, quote

FEWEST_SHARED_IDS = 20
LEAST_PERCENT_ALIKE = 99
"""Unrelated sets may name their items alike, but then they seldom label them alike."""


@dataclass(frozen=True)
class Relatedness:
    """Whether a suite's boards count as related, with a sentence that says so and why."""

    related: bool
    note: str


class _Overlap(NamedTuple):
    """Two boards, and the number of ids to which both give the same label."""

    first: str
    second: str
    items: int


def relatedness(
    datasets: Mapping[str, Dataset], declared: bool | None, secret: Collection[str] = ()
) -> Relatedness:
    """What the user `declared`, or else whether any two of the boards plainly share items.

    The note names no board whose items are `secret`, which would say where to look up its labels.
    """
    if declared:
        return Relatedness(True, "The boards count as related, as was asked.")

    with_ids = {name: dataset for name, dataset in datasets.items() if _has_real_ids(dataset)}
    overlap = _first_overlap(with_ids)
    if overlap is None and declared is None:
        return Relatedness(False, _note_on_no_overlap([name for name in datasets if name not in with_ids]))
    if overlap is None:
        return Relatedness(False, "The boards count as independent, as was asked.")

    if overlap.first in secret or overlap.second in secret:
        evidence = "two of them share items"
    else:
        pair = f"{quote(overlap.first)} and {quote(overlap.second)}"
        evidence = f"{pair} share {count(overlap.items, 'id')} with the same labels"
    if declared is None:
        return Relatedness(True, f"The boards count as related, since {evidence}.")
    return Relatedness(False, f"The boards count as independent, as was asked, although {evidence}.")


def _note_on_no_overlap(boards_without_ids: list[str]) -> str:
    note = "The boards count as independent, since no two plainly share items"
    if boards_without_ids:
        return f"{note} (there are no ids to tell by on {few(boards_without_ids)})."
    return f"{note}."


def _has_real_ids(dataset: Dataset) -> bool:
    """Whether some items have a label, and an id that is more than a row number.

    Row numbers may also come as a column of ids. They are whole, and none exceeds the number of rows.
    """
    ids = dataset.ids.filter(dataset.labels != NONE)
    if dataset.numbered or ids.is_empty():
        return False
    rows = len(dataset.ids) + len(dataset.unlabelled)
    numbers = ids.cast(pl.UInt64, strict=False)
    return numbers.has_nulls() or bool((numbers > rows).any())


def _first_overlap(datasets: Mapping[str, Dataset]) -> _Overlap | None:
    """The first two boards that have many ids in common, nearly all with the same label."""
    if len(datasets) < 2:
        return None
    items = pl.concat(_labelled_items(name, dataset) for name, dataset in datasets.items())
    # Boards with no id in common so cost no join, however many they are.
    candidates = items.filter(pl.col("id").is_duplicated()).partition_by("board")
    for first, second in combinations(candidates, 2):
        shared = first.join(second, on="id")
        # One board may number the categories that another only names.
        is_alike = (shared["category"] == shared["category_right"]) | (shared["name"] == shared["name_right"])
        alike = int(is_alike.sum())
        if shared.height >= FEWEST_SHARED_IDS and 100 * alike >= LEAST_PERCENT_ALIKE * shared.height:
            return _Overlap(first["board"][0], second["board"][0], alike)
    return None


def _labelled_items(board: str, dataset: Dataset) -> pl.DataFrame:
    """A row for each item whose label is known: its id, its category's id and name, and its board."""
    is_labelled = dataset.labels != NONE
    labels = dataset.labels[is_labelled]
    items = pl.DataFrame(
        {
            "id": dataset.ids.filter(is_labelled),
            "category": pl.Series(dataset.categories.ids).gather(labels),
            "name": pl.Series(dataset.categories.names).gather(labels),
        }
    )
    return items.with_columns(board=pl.lit(board))
