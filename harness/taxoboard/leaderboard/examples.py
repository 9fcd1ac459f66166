"""Chooses the items that a site shows: examples of each category, and the test items worth a look."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from taxoboard.core.arrays import NONE, Ints
from taxoboard.leaderboard.items import ItemScores
from taxoboard.leaderboard.ranking import Ranking

EXAMPLES = 6
MOST_ITEMS = 40_000
MOST_ANSWERS = 2_000_000
"""Both are of the whole board, and shared among its experiments."""
MOST_PICTURES = 10_000


@dataclass(frozen=True, eq=False)
class Gallery:
    """The items that a site holds of one experiment."""

    scores: ItemScores
    places: Ints
    """The hardest first."""


def choose_examples(ranking: Ranking) -> Ints:
    """The first items of each category. Where labels are hidden, they are all training items."""
    labels = ranking.benchmark.shown().labels
    is_early = pl.DataFrame({"label": labels}).select(pl.int_range(pl.len()).over("label") < EXAMPLES)
    return np.flatnonzero(is_early.to_series().to_numpy() & (labels != NONE))


def choose_galleries(ranking: Ranking) -> dict[int, Gallery]:
    """By the experiment's place, for those with answers by item."""
    answering = {
        place: [x for x in each.entries if x.answers] for place, each in enumerate(ranking.standings)
    }
    answering = {place: entries for place, entries in answering.items() if entries}
    galleries = {}
    for place, entries in answering.items():
        scores = ItemScores(ranking.standings[place], entries)
        order = _by_interest(scores)[: MOST_ITEMS // len(answering)]
        answers = np.bincount(scores.truth.distinct)[order].cumsum() * sum(entry.runs for entry in entries)
        kept = order[answers <= MOST_ANSWERS // len(answering)]
        galleries[place] = Gallery(scores, scores.hardest[np.isin(scores.hardest, kept)])
    return galleries


def choose_pictures(galleries: dict[int, Gallery]) -> Ints:
    """The items that get a thumbnail, for the largest experiment first."""
    lists: list[Ints] = [np.arange(0)]
    for gallery in reversed(galleries.values()):
        order = _by_interest(gallery.scores)
        lists.append(gallery.scores.numbers[order[np.isin(order, gallery.places)]])
    return _each_once(*lists)[:MOST_PICTURES]


def _by_interest(scores: ItemScores) -> Ints:
    """The likeliest suspects and the hardest items, in turns."""
    turn = np.empty(len(scores.labels), dtype=np.intp)
    turn[scores.hardest] = np.arange(len(turn))
    turn[scores.suspects] = np.minimum(turn[scores.suspects], np.arange(len(scores.suspects)))
    return np.argsort(turn, kind="stable")


def _each_once(*lists: Ints) -> Ints:
    return pl.Series(np.concatenate(lists)).unique(maintain_order=True).to_numpy()
