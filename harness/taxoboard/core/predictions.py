"""What a method says about one experiment, checked and coded as integers."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self

import numpy as np

from taxoboard.core.arrays import (
    EDGE,
    NONE,
    TIE,
    Array,
    Floats,
    Ints,
    is_ascending,
    members_of,
    sigmoid,
    sum_by,
)
from taxoboard.core.splits import NTrain


@dataclass(frozen=True, eq=False)
class Answers:
    """An answer for each row of an experiment. Several runs lie end to end, as trials do."""

    ranked: Ints
    """(rows, ranks): categories, best first, or NONE."""
    votes: Ints | None = None
    """(n, 2): the (row, category) pairs that a one-vs-rest method scored above 0.5."""
    confidence: Array | None = None
    """The probability of each of the ranked answers."""
    probabilities: Array | None = None
    """(rows, K)."""
    log_odds: Array | None = None
    """(rows, K): the same in another form, which keeps apart what would round to a probability of 1.

    They take the place of `probabilities` where those come from logits, or from one column.
    """
    margins: Array | None = None
    """(rows, K): scores that are no probabilities, and only rank."""
    node: Ints | None = None
    """(rows,): where the first answer names a node of the first tree, its place in `nodes`; else NONE.

    `ranked` has NONE for a *coarse* answer, which names a branch, and the category for one below that.
    """
    nodes: tuple[tuple[str, ...], ...] = ()
    """The paths of those nodes."""

    def coarse_rows(self) -> Iterator[tuple[tuple[str, ...], Ints]]:
        """Each branch that is answered, with the rows that answer it."""
        if self.node is None:
            return
        rows = np.flatnonzero((self.node != NONE) & (self.first == NONE))
        for branch, own in zip(self.nodes, members_of(self.node[rows], len(self.nodes)), strict=True):
            if len(own):
                yield branch, rows[own]

    @property
    def has_coarse(self) -> bool:
        return any(True for _ in self.coarse_rows())

    def accepted(self, acceptable: Ints, labels: Ints) -> "Answers":
        """The answers, with a row's label for any that is among its (rows, n) `acceptable` ones.

        No one category is the truth any more, so the scores of all categories are dropped.
        """
        ranked = self.ranked.copy()
        for rank in ranked.T:
            is_accepted = (rank[:, None] == acceptable).any(axis=1) & (rank != NONE)
            rank[is_accepted] = labels[is_accepted]
        return replace(self, ranked=ranked, probabilities=None, log_odds=None, margins=None)

    @property
    def has_probabilities(self) -> bool:
        """Whether those of all categories are known."""
        return self.probabilities is not None or self.log_odds is not None

    @property
    def ranking_scores(self) -> Array | None:
        """(rows, K): what ranks the rows for each category, if every category has a score."""
        forms = (self.log_odds, self.probabilities, self.margins)
        return next((scores for scores in forms if scores is not None), None)

    def all_probabilities(self) -> Array | None:
        """(rows, K): the probabilities, in whichever form they are kept."""
        return self.probabilities if self.log_odds is None else sigmoid(self.log_odds)

    @property
    def first(self) -> Ints:
        """The best answer of each row."""
        return self.ranked[:, 0]

    def at_threshold(self, positive: int, threshold: float) -> "Answers":
        """The answers that a threshold on one of two categories gives. With no probabilities, they stand."""
        probabilities = self.all_probabilities()
        if probabilities is None:
            return self
        reaches = probabilities[:, positive] >= np.float64(threshold * (1 - EDGE))
        first = np.where(reaches, positive, 1 - positive)
        ranked = np.column_stack([first, 1 - first]).astype(self.ranked.dtype)
        return replace(self, ranked=ranked, confidence=np.take_along_axis(probabilities, ranked, axis=1))

    def take(self, rows: Ints) -> "Answers":
        """Some rows, in the order given."""
        if len(rows) == len(self.ranked) and is_ascending(rows):
            return self
        return Answers(
            ranked=self.ranked.take(rows, axis=0),
            votes=self._votes_of(rows),
            confidence=None if self.confidence is None else self.confidence[rows],
            probabilities=None if self.probabilities is None else self.probabilities[rows],
            log_odds=None if self.log_odds is None else self.log_odds[rows],
            margins=None if self.margins is None else self.margins[rows],
            node=None if self.node is None else self.node[rows],
            nodes=self.nodes,
        )

    def _votes_of(self, rows: Ints) -> Ints | None:
        if self.votes is None:
            return None
        new_row = np.full(len(self.ranked), -1)
        new_row[rows] = np.arange(len(rows))
        votes = np.column_stack([new_row[self.votes[:, 0]], self.votes[:, 1]])
        return np.unique(votes[votes[:, 0] >= 0], axis=0).astype(np.int32)

    @staticmethod
    def joined(parts: Sequence["Answers"]) -> "Answers":
        """The parts end to end, with what all of them have."""
        if len(parts) == 1:
            return parts[0]
        ranks = min(part.ranked.shape[1] for part in parts)
        votes = []
        start = 0
        for part in parts:
            votes.append(None if part.votes is None else part.votes + np.array([start, 0]))
            start += len(part.ranked)
        nodes = tuple(dict.fromkeys(node for part in parts for node in part.nodes))
        log_odds = _stacked([part.log_odds for part in parts])
        return Answers(
            ranked=np.concatenate([part.ranked[:, :ranks] for part in parts]),
            votes=_stacked(votes),
            confidence=_stacked([part.confidence for part in parts], ranks),
            probabilities=_stacked([part.all_probabilities() for part in parts])
            if log_odds is None
            else None,
            log_odds=log_odds,
            margins=_stacked([part.margins for part in parts]),
            node=np.concatenate([_node_among(nodes, part) for part in parts]) if nodes else None,
            nodes=nodes,
        )


def _node_among(nodes: Sequence[tuple[str, ...]], answers: Answers) -> Ints:
    """The answers' `node`, as places in a longer list."""
    if answers.node is None:
        return np.full(len(answers.ranked), NONE)
    return np.array([*map(nodes.index, answers.nodes), NONE])[answers.node]


def _stacked(arrays: Sequence[Array | None], width: int | None = None) -> Array | None:
    """The first columns of the arrays, one below the other. None if any is missing."""
    present = [array[:, :width] for array in arrays if array is not None]
    return np.concatenate(present) if len(present) == len(arrays) else None


@dataclass(frozen=True, eq=False)
class Confusions:
    """Row-normalised confusion matrices, sparse: four arrays of one length. Repeated cells add up."""

    trials: int
    categories: int
    trial: Ints
    true: Ints
    predicted: Ints
    rate: Floats
    known_row: Ints | None = None
    """`row`, where it is at hand: all methods share the answer key's."""

    @classmethod
    def of_items(
        cls, trials: int, categories: int, trial: Ints, true: Ints, predicted: Ints, items: Floats
    ) -> Self:
        """The matrices whose cells hold these numbers of items."""
        row = trial * np.intp(categories) + true
        rate = items / np.maximum(sum_by(row, items)[row], TIE)
        return cls(trials, categories, trial, true, predicted, rate)

    def added_up(self) -> "Confusions":
        """The same matrices with each cell once, where that makes them much smaller."""
        shape = (self.trials, self.categories, self.categories + 1)
        if 4 * math.prod(shape) > len(self.rate):
            return self
        cells = self.row * np.intp(shape[2])
        cells += self.predicted
        cells += 1  # for NONE
        rates = sum_by(cells, self.rate, math.prod(shape)).reshape(shape)
        trial, true, column = np.nonzero(rates)
        return Confusions(self.trials, self.categories, trial, true, column - 1, rates[trial, true, column])

    @property
    def row(self) -> Ints:
        """The row of each cell, counted through the matrices of all trials."""
        if self.known_row is not None:
            return self.known_row
        return self.trial * np.intp(self.categories) + self.true


Predictions = dict[NTrain, Answers | Confusions]
"""A whole submission. Confusions with one trial, where the experiment has more, are an average."""


Barred = Literal["late", "not picked", "worse in public", "worse"]
"""Why an entry is not ranked: it came late, or its team counts with another."""


class Runs:
    """Several trainings of one method, each with its own seed. Their order does not matter.

    Args:
        answers: Each run's answers for the whole test set, in any form that one method's may have.

    >>> evaluate([0, 0, 1, 1], {"net": Runs([[0, 0, 1, 1], [0, 1, 1, 1]])}).results[0].accuracy
    0.875
    """

    def __init__(self, answers: Iterable[Any]) -> None:
        self.answers = tuple(answers)


@dataclass(frozen=True, eq=False)
class Submission:
    """A method's predictions, and what its entrant says of it."""

    name: str
    predictions: Predictions
    team: str = ""
    url: str | None = None
    description: str = ""
    extra_data: bool = False
    settings: Mapping[str, str] = field(default_factory=dict)
    facts: Mapping[str, str] = field(default_factory=dict)
    picked: bool = False
    """Whether its team has picked it for the final standings."""
    barred: Barred | None = None
    """Why it is scored but not ranked."""


@dataclass(frozen=True)
class Invalid:
    """A stored submission that cannot be scored: the name of its `folder`, and its `problem`."""

    folder: str
    problem: str
