"""Chooses the items that a site shows: examples of each category, and the test items worth a look."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from taxoboard.core.arrays import NONE, Ints
from taxoboard.leaderboard.board_standings import BoardStandings
from taxoboard.leaderboard.item_lists import ItemScores

EXAMPLES = 6
MOST_ITEMS = 40_000
"""This and the next are limits on the whole board, which its experiments share."""
MOST_ANSWERS = 2_000_000
MOST_PICTURES = 10_000


@dataclass(frozen=True, eq=False)
class Gallery:
    """The test items that a site holds of one experiment."""

    scores: ItemScores
    places: Ints
    """Their places among the scored items, the hardest first."""


def choose_examples(labels: Ints) -> Ints:
    """The first few items of each category, among those that have a label."""
    is_early = pl.DataFrame({"label": labels}).select(pl.int_range(pl.len()).over("label") < EXAMPLES)
    return np.flatnonzero(is_early.to_series().to_numpy() & (labels != NONE))


def choose_galleries(tables: Sequence[BoardStandings]) -> dict[int, Gallery]:
    """A gallery for each experiment that has answers by item, by the experiment's place."""
    answering = {}
    for place, table in enumerate(tables):
        if entries := [entry for entry in table.entries if entry.answers]:
            answering[place] = entries

    galleries = {}
    for place, entries in answering.items():
        scores = ItemScores(tables[place], entries)
        wanted = _by_interest(scores)[: MOST_ITEMS // len(answering)]
        answers_so_far = scores.rows_per_item[wanted].cumsum() * sum(entry.runs for entry in entries)
        kept = wanted[answers_so_far <= MOST_ANSWERS // len(answering)]
        galleries[place] = Gallery(scores, scores.hardest[np.isin(scores.hardest, kept)])
    return galleries


def choose_pictures(galleries: dict[int, Gallery]) -> Ints:
    """The items of the galleries that get a thumbnail. The largest experiment is served first."""
    wanted: list[Ints] = [np.arange(0)]
    for gallery in reversed(galleries.values()):
        order = _by_interest(gallery.scores)
        wanted.append(gallery.scores.items[order[np.isin(order, gallery.places)]])
    return pl.Series(np.concatenate(wanted)).unique(maintain_order=True).to_numpy()[:MOST_PICTURES]


def _by_interest(scores: ItemScores) -> Ints:
    """The scored items' places, taking the likeliest suspects and the hardest items in turns."""
    turn = np.empty(len(scores.labels), dtype=np.intp)
    turn[scores.hardest] = np.arange(len(turn))
    turn[scores.suspects] = np.minimum(turn[scores.suspects], np.arange(len(scores.suspects)))
    return np.argsort(turn, kind="stable")
