"""What a submission is read against."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl

from taxoboard.benchmark import Benchmark
from taxoboard.core.arrays import Ints
from taxoboard.core.splits import Experiment, NTrain, split_name
from taxoboard.errors import TaxoboardError
from taxoboard.options import ReadOptions
from taxoboard.readers.column_names import is_column_name
from taxoboard.readers.interface import Interface
from taxoboard.readers.matching.id_matcher import IdMatcher
from taxoboard.readers.matching.label_matcher import Coding, LabelMatcher
from taxoboard.readers.matching.node_matcher import NodeMatcher
from taxoboard.readers.matching.tasks import positive_category

NO_SLOT = -1
"""The slot of an item that a split does not test."""


@dataclass(frozen=True)
class Conventions:
    """What a benchmark's maker has settled about answers. It holds unless an entrant says otherwise."""

    index_base: int = 0
    """What the labels count from, where they are positions."""
    positive: str | None = None
    """Of two categories, the one that a lone probability is for."""
    order_is_declared: bool = False
    """Whether the categories were listed in the order of the methods' own, as with `classes_`."""
    numbers_are_ids: bool = False
    """Whether a number is a label, as in scikit-learn, and never a position."""
    rows_follow_items: bool = False
    """Whether rows with no id and no trial follow the items, as from cross_val_predict, not the splits."""


class Target:
    """A benchmark, indexed for finding where a row belongs.

    Splits are numbered from 0 across all experiments, and a *slot* is a place in all their test lists
    end to end.
    """

    def __init__(
        self,
        benchmark: Benchmark,
        conventions: Conventions = Conventions(),
        *,
        keeps_probabilities: bool = True,
    ) -> None:
        self.benchmark = benchmark
        self.conventions = conventions
        self.keeps_probabilities = keeps_probabilities
        """Whether all probabilities are wanted, or only those of the best answers."""
        self.categories = benchmark.categories
        self.experiments = benchmark.experiments
        self.item_ids = benchmark.dataset.ids
        self.ids = IdMatcher(self.item_ids)
        self.nodes = NodeMatcher(benchmark.trees[0] if benchmark.trees else None)
        self._unlabelled = benchmark.dataset.unlabelled

    @cached_property
    def test_counts(self) -> dict[NTrain, Ints]:
        """(trials, categories): the numbers of test items, for each experiment where entrants know them."""
        if self.benchmark.hidden:
            return {}
        # An entrant's own matrix counts the dropped items too.
        keys = replace(self.benchmark, dropped=np.arange(0)).keys
        return {n_train: key.counts for n_train, key in keys.items() if key.counts is not None}

    @cached_property
    def splits(self) -> list[tuple[Experiment, int]]:
        """Each split's experiment, and its trial from 0."""
        return [(experiment, trial) for experiment in self.experiments for trial in range(experiment.trials)]

    @property
    def has_trials(self) -> bool:
        """Whether some experiment has more than one trial."""
        return len(self.splits) > len(self.experiments)

    @cached_property
    def test_sizes(self) -> list[int]:
        """The length of each split's test list."""
        return [len(experiment.test[trial]) for experiment, trial in self.splits]

    @cached_property
    def starts(self) -> Ints:
        """Each split's first slot, and last the number of slots."""
        return np.cumsum([0, *self.test_sizes])

    @cached_property
    def slots(self) -> Ints:
        """(splits, items): an item's slot in a split, or NO_SLOT."""
        slots = np.full((len(self.splits), len(self.item_ids)), NO_SLOT, dtype=np.int32)
        for split, (experiment, trial) in enumerate(self.splits):
            slots[split, experiment.test[trial]] = np.arange(self.starts[split], self.starts[split + 1])
        return slots

    @cached_property
    def row_counts(self) -> set[int]:
        """How many rows a file with no ids may have: those of a split, an experiment or the labels' file."""
        experiment_sizes = [len(experiment.items) for experiment in self.experiments]
        return {*self.test_sizes, *experiment_sizes, self._rows_of_labels}

    @property
    def _rows_of_labels(self) -> int:
        """The number of items, with those that were left out for having no label."""
        return len(self.item_ids) + len(self._unlabelled)

    def scored_rows(self, height: int, ids: pl.Series | None) -> Ints | None:
        """The rows to keep, if some may answer items that were left out for having no label."""
        if not self._unlabelled:
            return None
        if ids is not None:
            is_unlabelled = IdMatcher(pl.Series(list(self._unlabelled))).code(ids) >= 0
            is_item = self.ids.code(ids) >= 0
            return np.flatnonzero(is_item | ~is_unlabelled)
        follows_items = len(self.splits) == 1 or self.conventions.rows_follow_items
        if follows_items and height == self._rows_of_labels:
            return np.setdiff1d(range(height), list(self._unlabelled.values()))
        return None

    def experiment(self, n_train: int | None) -> Experiment:
        """The experiment of that N_train; given none, the only one."""
        if n_train is None and len(self.experiments) == 1:
            return self.experiments[0]
        for experiment in self.experiments:
            if experiment.n_train == n_train:
                return experiment

        listed = ", ".join(str(experiment.n_train) for experiment in self.experiments)
        if n_train is None:
            raise TaxoboardError(
                f"it does not say its N_train ({listed}). Add a column n_train, or put the number in the "
                f"file's name (n{self.experiments[0].n_train})."
            )
        if self.experiments[0].n_train is None:
            raise TaxoboardError(f"it is for N_train {n_train}, but this board has no N_train.")
        raise TaxoboardError(f"it is for N_train {n_train}, but this board has {listed}.")

    def first_split(self, experiment: Experiment) -> int:
        return self.splits.index((experiment, 0))

    def split(self, experiment: Experiment, trial: int) -> int:
        """The split of a trial that counts from 1, as in a user's files."""
        if not 1 <= trial <= experiment.trials:
            raise no_such_trial(experiment, trial)
        return self.first_split(experiment) + trial - 1

    def split_of_slot(self, slot: int) -> int:
        return int(np.searchsorted(self.starts, slot, side="right")) - 1

    def id_of_slot(self, slot: int) -> str:
        split = self.split_of_slot(slot)
        experiment, trial = self.splits[split]
        item = experiment.test[trial][slot - self.starts[split]]
        return str(self.item_ids[int(item)])

    def name_of(self, split: int) -> str:
        """What messages call a split."""
        experiment, trial = self.splits[split]
        return split_name(experiment.n_train, trial + 1, experiment.trials)

    def in_id_order(self, items: Ints) -> Ints:
        """Positions in `items`, sorted by id: as numbers if all are, else as text."""
        if self.benchmark.dataset.numbered:
            return np.argsort(items, kind="stable")
        numbers = self._ids_as_numbers.gather(items)
        if numbers.has_nulls():
            return np.argsort(self._ranks_as_text[items])
        return np.argsort(numbers.to_numpy(), kind="stable")

    @cached_property
    def _ids_as_numbers(self) -> pl.Series:
        return self.item_ids.cast(pl.Int64, strict=False)

    @cached_property
    def _ranks_as_text(self) -> Ints:
        return self.item_ids.rank("ordinal").to_numpy()


def no_such_trial(experiment: Experiment, trial: int) -> TaxoboardError:
    return TaxoboardError(f"it is for trial {trial}, but trials run from 1 to {experiment.trials}.")


class Context:
    """One submission being read: against what, how, and what the entrant should hear."""

    def __init__(self, target: Target, options: ReadOptions, interface: Interface, base: int = 0) -> None:
        """Positions count from `base`, unless the options say."""
        self.target = target
        self.options = options
        self.interface = interface
        self.option = interface.option
        """Spells an option for a message."""
        self.labels = LabelMatcher(
            target.categories,
            options,
            interface=interface,
            default_base=base,
            numbers_are_ids=target.conventions.numbers_are_ids,
        )
        named = target.conventions.positive if options.positive is None else options.positive
        self.positive = (
            int(self.labels.order[1]) if named is None else positive_category(target.categories, named)
        )
        """Of two categories, the one that a lone probability is for."""
        self.codings: set[Coding] = set()
        """How the parts that were read name their categories."""
        self.tied_rows = 0
        """How many rows had no single highest score."""
        self.notes: list[str] = []
        """How the files were understood."""
        self.assumptions: list[str] = []
        """The part of that which the files did not say, and which their owner should check."""
        self.warnings: list[str] = []

    @property
    def chosen_headings(self) -> list[str]:
        """The names of columns that the options give."""
        return [choice for choice in (self.options.id_column, self.options.label_column) if choice]

    def is_answer(self, cell: str) -> bool:
        """Whether a cell names a category, or another node of the tree that is not called like a column."""
        return self.labels.knows(cell) or (self.target.nodes.knows(cell) and not is_column_name(cell))

    def could_be_answer(self, cell: str) -> bool:
        """Whether a cell is an answer, or a position under some options."""
        return self.labels.could_be(cell) or self.is_answer(cell)

    def knows(self, cell: str) -> bool:
        """Whether a cell names an answer or an item."""
        return self.is_answer(cell) or self.target.ids.knows(cell)
