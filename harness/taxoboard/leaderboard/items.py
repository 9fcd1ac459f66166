"""The items behind the scores: how hard each is, and whether its label looks wrong."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from taxoboard.core.arrays import NONE, TIE, Bools, Floats, Ints
from taxoboard.errors import TaxoboardError, count, quote
from taxoboard.leaderboard.entries import Entry
from taxoboard.leaderboard.ranking import Ranking
from taxoboard.leaderboard.standings import Standings
from taxoboard.options import ItemOptions
from taxoboard.scoring import items
from taxoboard.scoring.items import Shares

FEW_METHODS = 2
CAUTION = "A suspect is for a person to look at: correcting labels toward the methods flatters them."


class ItemScores:
    """What some entries of one experiment say of each item that it scores. Each entry weighs the same."""

    def __init__(self, standings: Standings, entries: Sequence[Entry]) -> None:
        assert standings.key.truth is not None, "only a board with items takes answers"
        self.standings, self.entries, self.truth = standings, entries, standings.key.truth
        self.numbers, self.labels = np.unique(self.truth.item), self.truth.distinct_category
        """Each item's row in the benchmark's list, and its category."""
        self.votes = beliefs = items.mean_shares(map(votes_of, entries), len(entries))
        if any(entry.confidence is not None for entry in entries):
            beliefs = items.mean_shares(map(_beliefs_of, entries), len(entries))
        self.rivals = items.rivals(self.votes, beliefs, self.labels)
        self.share_right = items.shares_at(self.votes, self.labels)
        self.rival_share = items.shares_at(self.votes, self.rivals)
        self.suspicion = items.suspicions(beliefs, self.labels, self.rivals)

    @cached_property
    def hardest(self) -> Ints:
        return np.lexsort((-self.suspicion, self.share_right))

    @cached_property
    def suspects(self) -> Ints:
        """The items whose rival is favoured over their label, the most so first."""
        order = self.hardest[np.argsort(-self.suspicion[self.hardest], kind="stable")]
        return order[self.suspicion[order] > TIE]

    @property
    def weakness(self) -> str | None:
        """Why its suspects mean little, if they do."""
        if len(self.entries) > FEW_METHODS:
            return None
        methods = count(len(self.entries), "method")
        if all(entry.confidence is not None for entry in self.entries):
            return f"With only {methods}, a suspect is just a confident mistake, whatever its cause."
        return (
            f"With only {methods}, suspects mean little: they are just the mistakes, in almost no order. "
            "Enter more methods, or their probabilities."
        )

    def is_right(self, entry: Entry) -> Bools:
        """In more than half of its trials or runs."""
        return items.shares_at(votes_of(entry), self.labels) > 0.5 + TIE

    def frame(self, places: Ints, *, answers: bool) -> pl.DataFrame:
        dataset, numbers = self.standings.key.benchmark.dataset, self.numbers[places]
        # NONE is the last position.
        ids, names = (pl.Series([*x, None]) for x in (dataset.categories.ids, dataset.categories.labels))
        figures: dict[str, pl.Series | Floats] = {
            "id": dataset.ids.gather(numbers),
            "label": ids.gather(self.labels[places]),
            "share_right": self.share_right[places],
            "rival": ids.gather(self.rivals[places]),
            "rival_share": self.rival_share[places],
            "suspicion": self.suspicion[places],
            "label_name": names.gather(self.labels[places]),
            "rival_name": names.gather(self.rivals[places]),
        }
        if dataset.texts is not None:
            figures["text"] = dataset.texts.gather(numbers)
        for entry in self.entries if answers else ():
            figures[answer_column(entry.name)] = ids.gather(items.commonest(votes_of(entry))[places])
        return pl.DataFrame(figures)


def answer_column(method: str) -> str:
    return f"answer_{method}"


def votes_of(entry: Entry) -> Shares:
    assert entry.answers is not None
    return items.answer_shares(entry.truth, entry.answers.ranked[:, :1])


def _beliefs_of(entry: Entry) -> Shares:
    """The probabilities of its best answers, which every board keeps; without them, its votes."""
    if entry.answers is None or entry.answers.confidence is None:
        return votes_of(entry)
    return items.answer_shares(entry.truth, entry.answers.ranked, entry.answers.confidence)


@dataclass(frozen=True, eq=False)
class ItemList:
    """The items that a question picks, in order."""

    ranking: Ranking
    scores: ItemScores
    options: ItemOptions
    places: Ints

    def frame(self, most: int | None = None) -> pl.DataFrame:
        """`most` holds where the question sets no limit."""
        limit = most if self.options.limit is None else self.options.limit or None
        return self.scores.frame(self.places[:limit], answers=self.options.answers)


def list_items(ranking: Ranking, options: ItemOptions, slices: dict[str, list[object]]) -> ItemList:
    named = [*options.methods, *options.right, *options.wrong]
    standings, places = ranking.find(named, options.n_train)
    entry = {name: standings.entries[place] for name, place in zip(named, places, strict=True)}
    if matrices := [name for name in named if entry[name].answers is None]:
        raise TaxoboardError(f"{quote(matrices[0])} is a confusion matrix, which has no answers by item.")
    chosen = [entry[name] for name in options.methods] or standings.entries
    if not (counted := [each for each in standings.entries if each.answers and each in chosen]):
        raise TaxoboardError("every entry is a confusion matrix, and those have no answers by item.")
    scores, find = ItemScores(standings, counted), standings.categories.find

    kept = np.ones(len(scores.labels), dtype=bool)
    if options.category:
        kept &= np.isin(scores.labels, [*map(find, options.category)])
    if options.predicted:
        kept &= scores.votes[:, [*map(find, options.predicted)]].sum(axis=1) > 0
    for name in options.right:
        kept &= scores.is_right(entry[name])
    for name in options.wrong:
        kept &= ~scores.is_right(entry[name])
    for column, values in slices.items():
        kept &= ranking.benchmark.where(column, values).dataset.labels[scores.numbers] != NONE
    order = scores.suspects if options.suspects else scores.hardest
    return ItemList(ranking, scores, options, order[kept[order]])
