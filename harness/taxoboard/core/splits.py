"""Who is trained and tested on what."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from taxoboard.core.arrays import Ints

NTrain = int | None
"""Names an experiment: training items per category, or None on a fixed board."""


@dataclass(frozen=True, eq=False)
class Experiment:
    """The item lists of each trial at one N_train. On a board with no items, the lists are empty.

    The test lists end to end are the experiment's *rows*; predictions are stored in that order.
    """

    n_train: NTrain
    train: tuple[Ints, ...]
    test: tuple[Ints, ...]
    val: tuple[Ints, ...] = ()
    """Items set aside for validation, which go in the kit and are never scored."""

    @classmethod
    def fixed(cls, items: int) -> Self:
        """One test set of all the items."""
        return cls(None, (np.arange(0),), (np.arange(items),))

    @property
    def trials(self) -> int:
        return len(self.test)

    def lists(self, trial: int) -> dict[str, Ints]:
        """The items of each role in a trial, which counts from 0."""
        val = self.val[trial] if self.val else np.arange(0)
        return {"train": self.train[trial], "val": val, "test": self.test[trial]}

    def seen(self, trial: int) -> Ints:
        """The items whose labels a method may use."""
        return np.concatenate([items for role, items in self.lists(trial).items() if role != "test"])

    @cached_property
    def items(self) -> Ints:
        """The item of each row."""
        return np.concatenate(self.test)

    @cached_property
    def starts(self) -> Ints:
        """Where each trial's rows start, and where the last ends."""
        return np.cumsum([0, *map(len, self.test)])

    @cached_property
    def row_trials(self) -> Ints:
        """The trial of each row, from 0."""
        return np.repeat(np.arange(self.trials), np.diff(self.starts))


def split_name(n_train: NTrain, trial: int, trials: int) -> str:
    """A split's name, such as "N_train 5, trial 3", without the parts that a board does not have."""
    parts = []
    if n_train:
        parts.append(f"N_train {n_train}")
    if trials > 1:
        parts.append(f"trial {trial}")
    return ", ".join(parts) or "the test set"
