"""What a method says about one experiment, checked and coded as integers."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from taxoboard.core.arrays import Floats, Ints
from taxoboard.core.splits import NTrain


@dataclass(frozen=True, eq=False)
class Answers:
    """An answer for each row of an experiment."""

    ranked: Ints
    """(rows, ranks): categories, best first, or NONE."""
    votes: Ints | None = None
    """(n, 2): the (row, category) pairs that a one-vs-rest method scored above 0.5."""

    @property
    def first(self) -> Ints:
        return self.ranked[:, 0]


@dataclass(frozen=True, eq=False)
class Confusions:
    """Row-normalised confusion matrices, sparse: four arrays of one length. Repeated cells add up."""

    trials: int
    categories: int
    trial: Ints
    true: Ints
    predicted: Ints
    rate: Floats


Predictions = dict[NTrain, Answers | Confusions]
"""A whole submission. Confusions with one trial, where the experiment has more, are an average."""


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


@dataclass(frozen=True)
class Invalid:
    """A stored submission that cannot be scored: the name of its `folder`, and its `problem`."""

    folder: str
    problem: str
