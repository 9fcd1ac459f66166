"""What a method says about one experiment, checked and coded as integers."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from taxoboard.core.arrays import Array, Floats, Ints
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

    @property
    def first(self) -> Ints:
        return self.ranked[:, 0]

    def take(self, rows: Ints) -> "Answers":
        """Some rows, in the order given."""
        if len(rows) == len(self.ranked) and (np.diff(rows) > 0).all():
            return self
        votes = self.votes
        if votes is not None:
            own = np.full(len(self.ranked), -1)
            own[rows] = np.arange(len(rows))
            votes = np.column_stack([own[votes[:, 0]], votes[:, 1]])
            votes = np.unique(votes[votes[:, 0] >= 0], axis=0).astype(np.int32)
        extras = (self.confidence, self.probabilities)
        confidence, probabilities = (None if each is None else each[rows] for each in extras)
        return Answers(self.ranked.take(rows, axis=0), votes, confidence, probabilities)

    @staticmethod
    def joined(parts: Sequence["Answers"]) -> "Answers":
        """End to end, with what all of them have."""
        if len(parts) == 1:
            return parts[0]

        def join(arrays: Sequence[Array | None], width: int | None = None) -> Any:
            given = [array[:, :width] for array in arrays if array is not None]
            return np.concatenate(given) if len(given) == len(parts) else None

        ranks, starts = min(x.ranked.shape[1] for x in parts), np.cumsum([0, *(len(x.ranked) for x in parts)])
        shifts = np.column_stack([starts, 0 * starts])
        votes = [None if each.votes is None else each.votes + shifts[i] for i, each in enumerate(parts)]
        ranked, confidence = (
            join([x.ranked for x in parts], ranks),
            join([x.confidence for x in parts], ranks),
        )
        return Answers(ranked, join(votes), confidence, join([x.probabilities for x in parts]))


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
    """`row`, where all methods share it."""

    @property
    def row(self) -> Ints:
        """Of each cell, counted through the matrices of all trials."""
        return self.trial * np.intp(self.categories) + self.true if self.known_row is None else self.known_row


Predictions = dict[NTrain, Answers | Confusions]
"""A whole submission. Confusions with one trial, where the experiment has more, are an average."""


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
    """By its team, for the final standings."""
    barred: Literal["late", "not picked"] | None = None
    """Why it is scored but not ranked."""


@dataclass(frozen=True)
class Invalid:
    """A stored submission that cannot be scored: the name of its `folder`, and its `problem`."""

    folder: str
    problem: str
