"""What predictions are scored against. A board's folder stores one, and `evaluate` makes one in memory."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, Self

import numpy as np

from taxoboard.core.arrays import NONE, Array, Bools, Floats, Ints
from taxoboard.core.categories import Categories
from taxoboard.core.dataset import Dataset
from taxoboard.core.predictions import Answers, Confusions
from taxoboard.core.slices import are_numbers, matching_values, values_of
from taxoboard.core.splits import Experiment, NTrain
from taxoboard.core.task import Task
from taxoboard.core.training import Split
from taxoboard.errors import TaxoboardError, did_you_mean, few, quote
from taxoboard.scoring.design import Design, Folding, Weighting
from taxoboard.scoring.truth import Truth
from taxoboard.taxonomy.costs import Hierarchy
from taxoboard.taxonomy.tree import Tree

Share = Literal["public", "final"]


@dataclass(frozen=True, eq=False)
class Benchmark:
    """Items with their labels, the experiments that test them, and any trees over their categories."""

    dataset: Dataset
    experiments: Sequence[Experiment]
    hierarchy: Hierarchy | None = None
    n_test: int | None = None
    """Test items per category, as stated by a benchmark that lists no items."""
    hidden: bool = False
    """Whether entrants may not know the test labels, and so cannot score themselves."""
    dropped: Ints = field(default_factory=lambda: np.arange(0))
    """Items that are not scored. They keep their places in the lists, and may be trained on."""
    task: Task = field(default_factory=Task)
    cost_table: Floats | None = None
    """(K, K): what each answer costs by the user's own reckoning, with the truth in rows."""
    merged_sizes: Ints | None = None
    """(K,): how many of the categories that N_train and `n_test` speak of each one holds, if not one."""

    @property
    def categories(self) -> Categories:
        return self.dataset.categories

    @property
    def trees(self) -> Sequence[Tree]:
        return self.hierarchy.trees if self.hierarchy else ()

    @property
    def positive(self) -> int | None:
        """The positive category, where there are two."""
        return self.task.positive if len(self.categories) == 2 else None

    @property
    def positive_name(self) -> str | None:
        return None if self.positive is None else self.categories.labels[self.positive]

    @cached_property
    def grades(self) -> Ints | None:
        """Each category's place on a scale, if their order was given or they are numbers."""
        ids = self.categories.ids
        if self.task.is_ordered:
            return np.arange(len(ids))
        if are_numbers(ids):
            return np.argsort(np.argsort([float(category) for category in ids]))
        return None

    @cached_property
    def keys(self) -> dict[NTrain, "AnswerKey"]:
        """The answer key of each experiment, by N_train."""
        # A copy, since a cycle would keep all their arrays until the next garbage collection.
        return {experiment.n_train: AnswerKey(replace(self), experiment) for experiment in self.experiments}

    @property
    def category_order(self) -> Sequence[int]:
        """The categories as matrices show them: as the first tree has them, if there is one."""
        return self.trees[0].order if self.trees else range(len(self.categories))

    def select(self, items: Bools) -> Self:
        """The same benchmark, scored on the marked items alone."""
        labels = np.where(items, self.dataset.labels, NONE)
        return replace(self, dataset=replace(self.dataset, labels=labels))

    def slice_values(self, column: str) -> list[str]:
        """The values of a slice column among the items that are scored."""
        slices = self.dataset.slices
        if column not in slices:
            known = f"There is {few(list(slices))}." if slices else "Keep one when making the board: --slice."
            raise TaxoboardError(f"there is no slice {quote(column)}.{did_you_mean(column, slices)} {known}")
        scored = np.unique(np.concatenate([key.experiment.items[key.rows] for key in self.keys.values()]))
        return values_of(slices[column].gather(scored))

    def in_slice(self, column: str, wanted: Sequence[object]) -> Bools:
        """Which items have one of the wanted values. Some scored item must have each."""
        values = self.slice_values(column)
        matches: list[str] = []
        for value in wanted or [""]:
            matching = matching_values(value, values)
            if not matching:
                raise TaxoboardError(f"no test item has {column}={value}. There is {few(values, shown=12)}.")
            matches += matching
        return self.dataset.slices[column].is_in(matches).fill_null(False).to_numpy()

    def shown(self) -> Dataset:
        """The items, with the labels that entrants may see."""
        visible = np.ones(len(self.dataset.ids), dtype=bool)
        for experiment in self.experiments:
            visible[experiment.items] = not self.hidden
        return self.select(visible).dataset

    def training_splits(self) -> list[Split]:
        """Every trial of every experiment, as a training loop wants it."""
        if self.dataset.ids.is_empty():
            raise TaxoboardError("this board lists no items, so it has no splits to train on.")
        return [
            self._split(experiment, trial)
            for experiment in self.experiments
            for trial in range(experiment.trials)
        ]

    def _split(self, experiment: Experiment, trial: int) -> Split:
        ids = self.dataset.ids
        labels = self.dataset.labels
        lists = experiment.lists(trial)
        return Split(
            n_train=experiment.n_train,
            trial=trial + 1,
            categories=self.categories.ids,
            train_ids=tuple(ids[lists["train"]]),
            train_labels=labels[lists["train"]],
            test_ids=tuple(ids[lists["test"]]),
            val_ids=tuple(ids[lists["val"]]),
            val_labels=labels[lists["val"]],
        )


@dataclass(frozen=True, eq=False)
class AnswerKey:
    """One experiment's right answers. Rows with no label, and dropped ones, are not scored."""

    benchmark: Benchmark
    experiment: Experiment
    is_pooled: bool = False
    """Whether each of its trials is a whole repeat of cross-validation."""
    _repeated: dict[int, "AnswerKey"] = field(default_factory=dict)
    _designs: dict[Weighting, Design] = field(default_factory=dict)

    @cached_property
    def rows(self) -> Bools:
        """Which rows of the experiment are scored."""
        items = self.experiment.items
        has_label = np.not_equal(self.benchmark.dataset.labels[items], NONE)
        dropped = self.benchmark.dropped
        return has_label & ~np.isin(items, dropped) if len(dropped) else has_label

    @cached_property
    def truth(self) -> Truth | None:
        """The right answer of each scored row, or None where no label is at hand."""
        if not self.rows.any():
            return None
        item = self._scored(self.experiment.items)
        return Truth(
            trials=self.experiment.trials,
            categories=len(self.benchmark.categories),
            trial=self._scored(self.experiment.row_trials),
            item=item,
            category=self.benchmark.dataset.labels[item],
        )

    def design(self, weighting: Weighting = Weighting()) -> Design:
        """What was sampled, from which every standard error follows. By default, it is that of accuracy."""
        if weighting not in self._designs:
            self._designs[weighting] = Design(
                trials=self.experiment.trials,
                counts=self.counts,
                truth=self.truth,
                group=self._group,
                test_to_train=None if self.is_pooled else self.test_to_train,
                folding=self._folding,
                weighting=weighting,
                positive=self.benchmark.positive,
                branch=np.zeros(len(self.benchmark.categories), dtype=np.intp),
            )
        return self._designs[weighting]

    def design_by_category(self) -> Design:
        """The design in which each category is a board of its own."""
        return self.design().by_branch(np.arange(len(self.benchmark.categories)))

    @cached_property
    def _group(self) -> Ints | None:
        """The group of each distinct item, numbered from 0, unless no two of them belong together."""
        groups = self.benchmark.dataset.groups
        if groups is None or self.truth is None:
            return None
        group = groups.numbers(np.unique(self.truth.item))
        return None if group.max() + 1 == len(group) else group

    @property
    def _folding(self) -> Folding:
        if self.is_pooled:
            return "pooled folds"
        return "folds" if self.experiment.is_cross_validation else "none"

    @cached_property
    def _pooled(self) -> "AnswerKey | None":
        experiment = self.experiment
        has_gaps = (self.ever_tested & ~self.tested).any()
        if not (has_gaps and experiment.is_cross_validation) or experiment.repeat_of_trial is None:
            return None
        tests = tuple(np.split(experiment.items, experiment.repeat_of_trial[-1] + 1))
        no_training = (np.arange(0),) * len(tests)
        return AnswerKey(self.benchmark, Experiment(experiment.n_train, no_training, tests), is_pooled=True)

    @property
    def as_scored(self) -> "AnswerKey":
        """The key that scores come from. Where a fold lacks a category, each repeat's folds are pooled."""
        return self._pooled or self

    def pool(self, predictions: Answers | Confusions) -> Answers | Confusions:
        """The predictions as `as_scored` takes them. Answers keep their rows, and matrices are added up."""
        if self._pooled is None or isinstance(predictions, Answers) or predictions.trials == 1:
            return predictions
        assert self.experiment.repeat_of_trial is not None
        assert self.counts is not None
        repeat = self.experiment.repeat_of_trial[predictions.trial]
        items = predictions.rate * self.counts[predictions.trial, predictions.true]
        trials = self._pooled.experiment.trials
        return Confusions.of_items(
            trials, predictions.categories, repeat, predictions.true, predictions.predicted, items
        )

    def select(self, answers: Answers) -> Answers:
        """The answers of the scored rows, as any threshold decides them and acceptable labels excuse them."""
        if not self.rows.all():
            answers = answers.take(np.flatnonzero(self.rows))
        task = self.benchmark.task
        if task.threshold is not None:
            answers = answers.at_threshold(task.positive, task.threshold)
        acceptable = self.benchmark.dataset.acceptable
        if acceptable is not None and self.truth is not None:
            answers = answers.accepted(acceptable[self.truth.item], self.truth.category)
        return answers

    def runs_of(self, predictions: Answers | Confusions) -> int:
        """How many runs some predictions hold."""
        if isinstance(predictions, Answers):
            return len(predictions.ranked) // len(self.rows)
        return predictions.trials if self.experiment.trials == 1 else 1

    def repeated(self, runs: int) -> "AnswerKey":
        """The answer key repeated once for each run, so that runs are scored as trials are."""
        if runs == 1:
            return self
        if runs not in self._repeated:
            once = self.experiment
            experiment = Experiment(once.n_train, once.train * runs, once.test * runs)
            self._repeated[runs] = AnswerKey(self.benchmark, experiment)
        return self._repeated[runs]

    def _scored(self, values: Array) -> Array:
        return values if self.rows.all() else values[self.rows]

    @cached_property
    def counts(self) -> Ints | None:
        """(J, K): the test items of each trial and category, where that is known."""
        if self.truth:
            return self.truth.counts
        return np.full(self._shape, self.benchmark.n_test * self._sizes) if self.benchmark.n_test else None

    @cached_property
    def tested(self) -> Bools:
        """(J, K): whether each trial tests each category."""
        return np.ones(self._shape, dtype=bool) if self.counts is None else self.counts > 0

    @property
    def ever_tested(self) -> Bools:
        """(K,): whether any trial tests each category."""
        return np.asarray(self.tested.any(axis=0))

    @property
    def has_every_trial(self) -> bool:
        """Whether every trial has an item to score. A narrow slice may leave one with none."""
        truth = self.as_scored.truth
        return truth is not None and bool(truth.counts.any(axis=1).all())

    @property
    def is_uneven(self) -> bool:
        """Whether categories differ in size, so that accuracy is not the share of right items."""
        counts = self.as_scored.counts
        return counts is not None and any(len(np.unique(row[row > 0])) > 1 for row in counts)

    @property
    def test_items(self) -> float:
        """The mean number of items that a trial scores, or 0 where that is unknown."""
        return 0 if self.counts is None else int(self.counts.sum()) / self.experiment.trials

    @property
    def distinct_items(self) -> int:
        """The number of items that any trial scores. Where they are not listed, the fewest there can be."""
        return len(self.truth.distinct_category) if self.truth else round(self.test_items)

    @property
    def test_to_train(self) -> float | None:
        """The size of a test list over that of a training list, where both are known."""
        listed = sum(map(len, self.experiment.train)) / self.experiment.trials
        stated = (self.experiment.n_train or 0) * int(self._sizes.sum())
        training_items = listed or stated
        if not (self.test_items and training_items):
            return None
        return self.test_items / training_items

    @property
    def _sizes(self) -> Ints:
        sizes = self.benchmark.merged_sizes
        return np.ones(len(self.benchmark.categories), dtype=np.intp) if sizes is None else sizes

    @property
    def _shape(self) -> tuple[int, int]:
        return self.experiment.trials, len(self.benchmark.categories)
