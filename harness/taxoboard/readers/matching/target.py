"""What a submission is read against."""

from dataclasses import replace
from functools import cached_property

import numpy as np
import polars as pl

from taxoboard.benchmark import Benchmark
from taxoboard.core.arrays import Ints
from taxoboard.core.splits import Experiment, NTrain, split_name
from taxoboard.errors import TaxoboardError
from taxoboard.options import ReadOptions
from taxoboard.readers.matching.ids import IdMatcher
from taxoboard.readers.matching.labels import LabelMatcher


class Target:
    """A benchmark, indexed for finding where a row belongs.

    Splits are numbered from 0 across all experiments, and a *slot* is a place in all their test lists
    end to end.
    """

    def __init__(self, benchmark: Benchmark, *, keeps_probabilities: bool = True) -> None:
        self.benchmark = benchmark
        self.keeps_probabilities = keeps_probabilities
        """Whether all are wanted, or only those of the best answers."""
        self.categories, self.experiments = benchmark.categories, benchmark.experiments
        self.item_ids = benchmark.dataset.ids
        self.ids = IdMatcher(self.item_ids)
        self._unlabelled = benchmark.dataset.unlabelled

    @cached_property
    def test_counts(self) -> dict[NTrain, Ints]:
        """(J, K) for each experiment whose test counts an entrant can know."""
        # An entrant's own matrix counts the dropped items too.
        keys = {} if self.benchmark.hidden else replace(self.benchmark, dropped=np.arange(0)).keys
        return {n_train: key.counts for n_train, key in keys.items() if key.counts is not None}

    @cached_property
    def splits(self) -> list[tuple[Experiment, int]]:
        return [(experiment, trial) for experiment in self.experiments for trial in range(experiment.trials)]

    @cached_property
    def starts(self) -> Ints:
        """Each split's first slot, and the number of slots."""
        return np.cumsum([0, *(len(experiment.test[trial]) for experiment, trial in self.splits)])

    @cached_property
    def slots(self) -> Ints:
        """(splits, items): an item's slot in a split, or −1."""
        table = np.full((len(self.splits), len(self.item_ids)), -1, dtype=np.int32)
        for split, (experiment, trial) in enumerate(self.splits):
            table[split, experiment.test[trial]] = np.arange(self.starts[split], self.starts[split + 1])
        return table

    @cached_property
    def row_counts(self) -> set[int]:
        """How many rows a file with no ids may have: those of a split, or of an experiment."""
        whole = [len(experiment.items) for experiment in self.experiments]
        return {*np.diff(self.starts).tolist(), *whole, len(self.item_ids) + len(self._unlabelled)}

    def scored_rows(self, height: int, ids: pl.Series | None) -> Ints | None:
        """If some rows answer items that were left out for having no label, the other rows."""
        if not self._unlabelled:
            return None
        if ids is not None:
            is_unlabelled = IdMatcher(pl.Series(list(self._unlabelled))).code(ids) >= 0
            return np.flatnonzero(~is_unlabelled | (self.ids.code(ids) >= 0))
        is_whole_file = len(self.splits) == 1 and height == len(self.item_ids) + len(self._unlabelled)
        return np.setdiff1d(range(height), list(self._unlabelled.values())) if is_whole_file else None

    def first_split(self, experiment: Experiment) -> int:
        return self.splits.index((experiment, 0))

    def name_of(self, split: int) -> str:
        experiment, trial = self.splits[split]
        return split_name(experiment.n_train, trial + 1, experiment.trials)

    def experiment(self, n_train: int | None) -> Experiment:
        """The experiment of that N_train; given none, the only one."""
        for experiment in self.experiments:
            if experiment.n_train == n_train or (n_train is None and len(self.experiments) == 1):
                return experiment
        listed = ", ".join(str(experiment.n_train) for experiment in self.experiments)
        if n_train is None:
            raise TaxoboardError(
                f"it does not say its N_train ({listed}). Add a column n_train, put the number in the file's "
                f"name (n{self.experiments[0].n_train}), or give --n-train."
            )
        if self.experiments[0].n_train is None:
            raise TaxoboardError(f"it is for N_train {n_train}, but this board has no N_train.")
        raise TaxoboardError(f"it is for N_train {n_train}, but this board has {listed}.")

    def split(self, experiment: Experiment, trial: int) -> int:
        if not 1 <= trial <= experiment.trials:
            raise TaxoboardError(f"it is for trial {trial}, but trials run from 1 to {experiment.trials}.")
        return self.first_split(experiment) + trial - 1

    def in_id_order(self, items: Ints) -> Ints:
        """Positions in `items`, sorted by id: as numbers if all are, else as text."""
        ids = self.item_ids.gather(items)
        numbers = ids.cast(pl.Int64, strict=False)
        return (ids if numbers.has_nulls() else numbers).arg_sort().to_numpy().astype(np.intp)


class Context:
    """One submission being read: against what, how, and what the entrant should hear."""

    def __init__(self, target: Target, options: ReadOptions) -> None:
        self.target = target
        self.options = options
        self.labels = LabelMatcher(target.categories, options, advises=True)
        self.notes: list[str] = []
        """How the files were understood."""
        self.warnings: list[str] = []

    def knows(self, cell: str) -> bool:
        return self.labels.knows(cell) or self.target.ids.knows(cell)
