"""Who is trained and tested on what."""

from collections.abc import Sequence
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

    @classmethod
    def of_test_lists(cls, tests: Sequence[Ints], items: int) -> Self:
        """Trials that each train on all of so many items that they do not test."""
        everything = np.arange(items, dtype=np.int32)
        return cls(None, tuple(np.delete(everything, test) for test in tests), tuple(tests))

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
        return self.test[0] if self.trials == 1 else np.concatenate(self.test)

    @cached_property
    def starts(self) -> Ints:
        """Where each trial's rows start, and where the last ends."""
        return np.cumsum([0, *map(len, self.test)])

    @cached_property
    def row_trials(self) -> Ints:
        """The trial of each row, from 0."""
        if self.trials == 1:
            return np.zeros(len(self.items), dtype=np.intp)  # which takes no memory until it is written to
        return np.repeat(np.arange(self.trials), np.diff(self.starts))

    @cached_property
    def tests_items_once(self) -> bool:
        """Whether it has several trials, and no two of them test the same item."""
        return self.trials > 1 and len(np.unique(self.items)) == len(self.items)

    @cached_property
    def repeat_of_trial(self) -> Ints | None:
        """The repeat of each trial, if the trials are folds: they test every item once, then again."""
        item_count = int(np.count_nonzero(np.bincount(self.items)))
        repeats = len(self.items) // max(item_count, 1)
        ends = item_count * np.arange(1, repeats + 1)
        if repeats in (0, self.trials) or ends[-1] != len(self.items) or not np.isin(ends, self.starts).all():
            return None
        if any(np.bincount(rows).max() > 1 for rows in np.split(self.items, repeats)):
            return None
        return np.asarray(self.starts[:-1] // item_count)

    @cached_property
    def is_cross_validation(self) -> bool:
        """Whether each of several trials trains on all the items that it does not test."""
        if self.trials == 1 or len(self.items) == 0:
            return False
        if not any(map(len, self.train)):  # only the folds are listed
            return self.repeat_of_trial is not None
        item_count = np.count_nonzero(np.bincount(np.concatenate([*self.train, *self.val, *self.test])))
        return all(sum(map(len, self.lists(trial).values())) == item_count for trial in range(self.trials))


def split_name(n_train: NTrain, trial: int, trials: int) -> str:
    """A split's name, such as "N_train 5, trial 3", without the parts that a board does not have."""
    parts = []
    if n_train:
        parts.append(f"N_train {n_train}")
    if trials > 1:
        parts.append(f"trial {trial}")
    return ", ".join(parts) or "the test set"
