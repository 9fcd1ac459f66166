"""The items behind the scores: how hard each is, and whether its label looks wrong."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl

from taxoboard.core.arrays import TIE, Bools, Floats, Ints, sum_by
from taxoboard.errors import TaxoboardError, count, quote, warn
from taxoboard.leaderboard.board_standings import BoardStandings
from taxoboard.leaderboard.entries import Entry
from taxoboard.leaderboard.scores import Scores
from taxoboard.options import ItemOptions
from taxoboard.scoring import votes
from taxoboard.scoring.votes import Shares

FEW_METHODS = 2


class ItemScores:
    """What some entries of one experiment say of each item that it scores. Each entry weighs the same."""

    def __init__(self, standings: BoardStandings, entries: Sequence[Entry]) -> None:
        truth = standings.key.truth
        assert truth is not None, "only a board with items takes answers"
        self.standings = standings
        self.entries = entries
        self.items = np.unique(truth.item)
        """Each scored item's row in the benchmark's list."""
        self.labels = truth.distinct_category
        self.rows_per_item = np.bincount(truth.distinct)

        self.votes = votes.mean_shares(map(_votes_of, entries), len(entries))
        beliefs = self.votes
        if any(entry.confidence is not None for entry in entries):
            beliefs = votes.mean_shares(map(_beliefs_of, entries), len(entries))
        self.rivals = votes.rivals(self.votes, beliefs, self.labels)
        self.share_right = votes.shares_at(self.votes, self.labels)
        self.rival_share = votes.shares_at(self.votes, self.rivals)
        self.suspicion = votes.suspicions(beliefs, self.labels, self.rivals)

    @cached_property
    def hardest(self) -> Ints:
        """The places of all the items, the hardest first."""
        return np.lexsort((-self.suspicion, self.share_right))

    @cached_property
    def suspects(self) -> Ints:
        """The places of the items whose rival is favoured over their label, the most so first."""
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
        """Whether an entry gets each item right in more than half of its trials or runs."""
        times_right = sum_by(entry.truth.distinct, np.asarray(entry.right))
        return np.asarray(2 * times_right > entry.runs * self.rows_per_item)

    def frame(self, places: Ints, *, with_answers: bool) -> pl.DataFrame:
        """A row for each of the items at some places."""
        dataset = self.standings.key.benchmark.dataset
        items = self.items[places]
        # NONE is the last position.
        ids = pl.Series([*dataset.categories.ids, None])
        names = pl.Series([*dataset.categories.labels, None])
        columns: dict[str, pl.Series | Floats] = {
            "id": dataset.ids.gather(items),
            "label": ids.gather(self.labels[places]),
            "share_right": self.share_right[places],
            "rival": ids.gather(self.rivals[places]),
            "rival_share": self.rival_share[places],
            "suspicion": self.suspicion[places],
            "label_name": names.gather(self.labels[places]),
            "rival_name": names.gather(self.rivals[places]),
        }
        if dataset.acceptable is not None:
            listed = replace(dataset, labels=dataset.labels[items], acceptable=dataset.acceptable[items])
            columns["also_acceptable"] = listed.acceptable_ids().list.join("; ")
        if dataset.texts is not None:
            columns["text"] = dataset.texts.gather(items)
        if with_answers:
            for entry in self.entries:
                columns[answer_column(entry.name)] = ids.gather(votes.commonest(_votes_of(entry))[places])
        return pl.DataFrame(columns)


def answer_column(method: str) -> str:
    return f"answer_{method}"


def _votes_of(entry: Entry) -> Shares:
    assert entry.answers is not None
    return votes.answer_shares(entry.truth, entry.answers.ranked[:, :1])


def _beliefs_of(entry: Entry) -> Shares:
    """The probabilities of its best answers, which every board keeps; without them, its votes."""
    if entry.answers is None or entry.answers.confidence is None:
        return _votes_of(entry)
    return votes.answer_shares(entry.truth, entry.answers.ranked, entry.answers.confidence)


@dataclass(frozen=True, eq=False)
class ItemList:
    """The items that a question picks, in order."""

    scores: ItemScores
    options: ItemOptions
    places: Ints

    def frame(self, default_limit: int | None = None) -> pl.DataFrame:
        """A row for each item. The `default_limit` holds where the question sets none."""
        limit = default_limit if self.options.limit is None else self.options.limit
        return self.scores.frame(self.places[: limit or None], with_answers=self.options.answers)


def list_items(
    board: Scores[BoardStandings], options: ItemOptions, where: Mapping[str, Sequence[object]]
) -> ItemList:
    """The items of one experiment that pass every filter, and lie in the slice `where`."""
    counted = [board.method_named(name) for name in options.methods]
    right = [board.method_named(name) for name in options.right]
    wrong = [board.method_named(name) for name in options.wrong]
    standings = board.table_with([*counted, *right, *wrong], options.n_train)
    for method in [*counted, *right, *wrong]:
        if standings.entry_of[method].answers is None:
            raise TaxoboardError(f"{quote(method)} is a confusion matrix, which has no answers by item.")
    entries = [
        entry for entry in standings.entries if entry.answers and (entry.name in counted or not counted)
    ]
    if not entries:
        raise TaxoboardError("every entry is a confusion matrix, and those have no answers by item.")
    scores = ItemScores(standings, entries)

    kept = np.ones(len(scores.labels), dtype=bool)
    if options.category:
        kept &= np.isin(scores.labels, [standings.categories.find(name) for name in options.category])
    if options.predicted:
        kept &= (
            scores.votes[:, [standings.categories.find(name) for name in options.predicted]].sum(axis=1) > 0
        )
    for method in right:
        kept &= scores.is_right(standings.entry_of[method])
    for method in wrong:
        kept &= ~scores.is_right(standings.entry_of[method])
    for column, values in where.items():
        kept &= standings.key.benchmark.in_slice(column, values)[scores.items]

    if options.suspects and scores.weakness:
        warn(scores.weakness)
    order = scores.suspects if options.suspects else scores.hardest
    return ItemList(scores, options, order[kept[order]])
