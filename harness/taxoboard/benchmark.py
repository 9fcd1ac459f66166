"""What predictions are scored against. A board's folder stores one, and `evaluate` makes one in memory."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, Self

import numpy as np

from taxoboard.core.arrays import NONE, Array, Bools, Ints
from taxoboard.core.categories import Categories
from taxoboard.core.dataset import Dataset
from taxoboard.core.predictions import Answers, Confusions
from taxoboard.core.slices import matching_values, values_of
from taxoboard.core.splits import Experiment, NTrain
from taxoboard.core.training import Split
from taxoboard.errors import TaxoboardError, did_you_mean, few, quote
from taxoboard.scoring.truth import Truth
from taxoboard.taxonomy.costs import Hierarchy
from taxoboard.taxonomy.tree import Tree

Share = Literal["public", "final"]


@dataclass(frozen=True, eq=False)
class Benchmark:
    dataset: Dataset
    experiments: Sequence[Experiment]
    hierarchy: Hierarchy | None = None
    n_test: int | None = None
    """Test items per category, as stated by a benchmark that lists no items."""
    hidden: bool = False
    """Whether entrants may not know the test labels, and so cannot score themselves."""
    dropped: Ints = field(default_factory=lambda: np.arange(0))
    """Items that are not scored. They keep their places in the lists, and may be trained on."""

    @property
    def categories(self) -> Categories:
        return self.dataset.categories

    @property
    def trees(self) -> Sequence[Tree]:
        return self.hierarchy.trees if self.hierarchy else ()

    @cached_property
    def keys(self) -> dict[NTrain, "AnswerKey"]:
        # A copy, since a cycle would keep all their arrays until the next garbage collection.
        return {each.n_train: AnswerKey(replace(self), each) for each in self.experiments}

    def select(self, items: Bools) -> Self:
        """The same benchmark, scored on the marked items alone."""
        labels = np.where(items, self.dataset.labels, NONE)
        return replace(self, dataset=replace(self.dataset, labels=labels))

    def slice_values(self, column: str) -> list[str]:
        """Those of the items that are scored."""
        if column not in (slices := self.dataset.slices):
            known = f"There is {few(list(slices))}." if slices else "Keep one when making the board: --slice."
            raise TaxoboardError(f"there is no slice {quote(column)}.{did_you_mean(column, slices)} {known}")
        items = np.unique(np.concatenate([key.experiment.items[key.rows] for key in self.keys.values()]))
        return values_of(slices[column].gather(items))

    def where(self, column: str, wanted: Sequence[object]) -> Self:
        """The same benchmark, scored on the items with one of some values."""
        values, found = self.slice_values(column), list[str]()
        for each in wanted or [""]:
            if not (matches := matching_values(each, values)):
                raise TaxoboardError(f"no test item has {column}={each}. There is {few(values, shown=12)}.")
            found += matches
        return self.select(self.dataset.slices[column].is_in(found).fill_null(False).to_numpy())

    def shown(self) -> Dataset:
        """The items, with the labels that entrants may see."""
        visible = np.ones(len(self.dataset.ids), dtype=bool)
        for experiment in self.experiments:
            visible[experiment.items] = not self.hidden
        return self.select(visible).dataset

    def training_splits(self) -> list[Split]:
        ids, labels, categories = self.dataset.ids, self.dataset.labels, self.categories.ids
        if ids.is_empty():
            raise TaxoboardError("this board lists no items, so it has no splits to train on.")
        splits = []
        for each in self.experiments:
            for trial in range(each.trials):
                train, val, test = each.lists(trial).values()
                lists = tuple(ids[train]), labels[train], tuple(ids[test]), tuple(ids[val]), labels[val]
                splits.append(Split(each.n_train, trial + 1, categories, *lists))
        return splits


@dataclass(frozen=True, eq=False)
class AnswerKey:
    """One experiment's right answers. Rows with no label, and dropped ones, are not scored."""

    benchmark: Benchmark
    experiment: Experiment
    _repeated: dict[int, "AnswerKey"] = field(default_factory=dict)

    @cached_property
    def rows(self) -> Bools:
        items, benchmark = self.experiment.items, self.benchmark
        return np.not_equal(benchmark.dataset.labels[items], NONE) & ~np.isin(items, benchmark.dropped)

    @cached_property
    def truth(self) -> Truth | None:
        """None where no label is at hand."""
        if not self.rows.any():
            return None
        trial, item = self._scored(self.experiment.row_trials), self._scored(self.experiment.items)
        size, labels = len(self.benchmark.categories), self.benchmark.dataset.labels
        return Truth(self.experiment.trials, size, trial, item, labels[item])

    def select(self, answers: Answers) -> Answers:
        """The answers of the scored rows."""
        return answers if self.rows.all() else answers.take(np.flatnonzero(self.rows))

    def runs_of(self, predictions: Answers | Confusions) -> int:
        if isinstance(predictions, Answers):
            return len(predictions.ranked) // len(self.rows)
        return predictions.trials if self.experiment.trials == 1 else 1

    def repeated(self, runs: int) -> "AnswerKey":
        """The key of so many runs end to end, each scored like a trial."""
        if runs > 1 and runs not in self._repeated:
            once = self.experiment
            experiment = Experiment(once.n_train, once.train * runs, once.test * runs)
            self._repeated[runs] = AnswerKey(self.benchmark, experiment)
        return self._repeated.get(runs, self)

    def _scored(self, values: Array) -> Array:
        return values if self.rows.all() else values[self.rows]

    @cached_property
    def counts(self) -> Ints | None:
        """(J, K): the test items of each trial and category, where that is known."""
        if self.truth:
            return self.truth.counts
        return np.full(self._shape, self.benchmark.n_test) if self.benchmark.n_test else None

    @cached_property
    def tested(self) -> Bools:
        return np.ones(self._shape, dtype=bool) if self.counts is None else self.counts > 0

    @property
    def ever_tested(self) -> Bools:
        return np.asarray(self.tested.any(axis=0))

    @property
    def has_every_trial(self) -> bool:
        """A narrow slice may leave a trial with no items."""
        return self.truth is not None and bool(self.truth.counts.any(axis=1).all())

    @property
    def is_uneven(self) -> bool:
        """Whether categories differ in size, so that accuracy is not the share of right items."""
        return self.counts is not None and any(len(np.unique(row[row > 0])) > 1 for row in self.counts)

    @property
    def test_items(self) -> float:
        """In a trial, on average; 0 where that is unknown."""
        return 0 if self.counts is None else int(self.counts.sum()) / self.experiment.trials

    @property
    def distinct_items(self) -> int:
        """Where the items are unknown, the fewest that there can be."""
        return len(self.truth.distinct_category) if self.truth else round(self.test_items)

    @property
    def test_to_train(self) -> float | None:
        """The size of a test list over that of a training list, where both are known."""
        trials, size = self._shape
        trains = sum(map(len, self.experiment.train)) / trials or (self.experiment.n_train or 0) * size
        return self.test_items / trains if self.test_items and trains else None

    @property
    def _shape(self) -> tuple[int, int]:
        return self.experiment.trials, len(self.benchmark.categories)
