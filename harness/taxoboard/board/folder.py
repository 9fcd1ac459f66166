"""One board, read from its folder as its parts are needed."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from taxoboard.benchmark import Benchmark, Share
from taxoboard.board import correction_record, encryption, old_formats, protocol_files
from taxoboard.board.settings import HIDDEN_FILE, SCRATCH, SETTINGS_FILE, SUITE_FILE, Settings
from taxoboard.board.stored_acceptable import ACCEPTABLE_FILE, acceptable_in
from taxoboard.board.stored_groups import GROUPS_FILE, groups_in, load_groups
from taxoboard.board.writing import settle
from taxoboard.core.arrays import Floats, Ints
from taxoboard.core.dataset import Dataset, Groups
from taxoboard.core.splits import Experiment
from taxoboard.errors import TaxoboardError, few, naming
from taxoboard.readers.benchmark.classes import read_classes
from taxoboard.readers.matching.id_matcher import IdMatcher
from taxoboard.readers.matching.node_matcher import NodeMatcher
from taxoboard.readers.matching.target import Conventions, Target
from taxoboard.readers.matching.tasks import read_task
from taxoboard.readers.trees.cost_tables import read_costs
from taxoboard.readers.trees.placing import read_trees
from taxoboard.taxonomy.costs import Hierarchy


class Labelling(NamedTuple):
    """Every item's label, and the items that are not scored."""

    labels: Ints
    dropped: Ints


class BoardFolder:
    """A board's settings, lists and labels. Each part is parsed once; `reopen` notices a change."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.scratch = path / SCRATCH
        self.settings = open_settings(path)
        self.has_items = self.settings.protocol.splits != "none"
        self.hidden = self.settings.challenge is not None
        self.key = encryption.find_key(path) if self.hidden else None

        files = sorted(path.glob("protocol/[!.]*.*")) + self._tree_files
        contents = [hash(file.read_bytes()) for file in files if file.is_file()]
        self.state = (path.resolve(), self.settings, self.key, contents)
        """All that the cached parts follow from."""

    @cached_property
    def visible(self) -> Benchmark:
        """The items and splits, with the labels that anyone may see."""
        categories = read_classes(self.path / protocol_files.CATEGORIES_FILE)[0]
        protocol = self.settings.protocol
        with naming(SETTINGS_FILE):
            task = read_task(
                categories, self.settings.positive, self.settings.threshold, is_ordered=self.settings.ordered
            )
        if self.has_items:
            dataset, experiments = protocol_files.read_lists(
                self.path, categories, protocol.splits_sha256, hidden=self.hidden
            )
            return Benchmark(dataset, experiments, hidden=self.hidden, task=task)

        empty_lists = (np.arange(0),) * (protocol.trials or 1)
        n_trains = protocol.n_train or (None,)
        experiments = [Experiment(n_train, empty_lists, empty_lists) for n_train in n_trains]
        return Benchmark(Dataset.without_items(categories), experiments, n_test=protocol.n_test, task=task)

    def load_lists(self) -> Benchmark:
        """Read the lists now, so that a fault of the board's own is not taken for an entry's."""
        return self.visible

    @cached_property
    def fingerprint(self) -> str:
        """The hash that ties an entry to these splits and this order of categories."""
        return protocol_files.fingerprint(self.visible.dataset, self.visible.experiments)

    def has_fingerprint(self, fingerprint: str) -> bool:
        """Whether an entry with this fingerprint was made for this board, by any release."""
        if fingerprint == self.fingerprint:
            return True
        return fingerprint == old_formats.first_release_fingerprint(self.visible)

    @cached_property
    def target(self) -> Target:
        """What a submission is read against. It has the hidden labels if the key is at hand."""
        if self.hidden and not self.key:
            return self.entrants_target
        benchmark = self._labelled(self.share, self.labelling)
        dataset = replace(benchmark.dataset, groups=self._groups(benchmark))
        return self._target(replace(benchmark, dataset=dataset))

    @cached_property
    def entrants_target(self) -> Target:
        """What a submission is read against where no hint may come from a hidden label."""
        return self._target(self.visible)

    def _target(self, benchmark: Benchmark) -> Target:
        keeps_probabilities = self.settings.keeps_probabilities(len(benchmark.categories))
        conventions = Conventions(
            index_base=self.settings.protocol.index_base or 0,
            positive=self.settings.positive,
            rows_follow_items=self.settings.protocol.splits == "folds",
        )
        return Target(
            replace(benchmark, hierarchy=self.hierarchy), conventions, keeps_probabilities=keeps_probabilities
        )

    @property
    def share(self) -> Share | None:
        """The test items that scores come from; None for all."""
        if not self.hidden:
            return None
        return "final" if self.settings.challenge == "closed" else "public"

    @cached_property
    def hierarchy(self) -> Hierarchy | None:
        """The trees with their costs, or None where there is no tree."""
        trees = read_trees(self._tree_files, self.visible.categories)
        costs = self.settings.costs
        return Hierarchy(trees, costs.by_distance, costs.half_steps) if trees else None

    def load_trees(self) -> Hierarchy | None:
        """Read the trees and any table of costs now, and raise if one has a fault. It needs no key."""
        _ = self._cost_table
        return self.hierarchy

    @cached_property
    def nodes(self) -> NodeMatcher:
        """What stored answers that name no category are held against."""
        return NodeMatcher(self.hierarchy.trees[0] if self.hierarchy else None)

    @property
    def _tree_files(self) -> list[Path]:
        return [self.path / name for name in self.settings.taxonomies]

    def benchmark(self, share: Share | None = None, labelling: Labelling | None = None) -> Benchmark:
        """The benchmark with its trees, texts and groups, and one share's labels: by default the current."""
        benchmark = self._labelled(share or self.share, labelling or self.labelling)
        if self.hidden:
            table = self.secrets
        else:
            table = protocol_files.read_table(self.path / protocol_files.TEXTS_FILE)
        texts = protocol_files.texts_by_id(table, benchmark.dataset.ids)
        dataset = replace(benchmark.dataset, texts=texts, groups=self._groups(benchmark))
        return replace(benchmark, dataset=dataset, hierarchy=self.hierarchy, cost_table=self._cost_table)

    @cached_property
    def _cost_table(self) -> Floats | None:
        path = self.path / protocol_files.COSTS_FILE
        return read_costs(path, self.visible.categories) if path.exists() else None

    @cached_property
    def _acceptable(self) -> Ints | None:
        if not self.settings.acceptable:
            return None
        path = self.path / (HIDDEN_FILE if self.hidden else ACCEPTABLE_FILE)
        table = self.secrets if self.hidden else protocol_files.read_table(path)
        with naming(path):
            return acceptable_in(table, self.visible.dataset)

    def _groups(self, benchmark: Benchmark) -> Groups | None:
        """The groups of a benchmark's items. A challenge keeps those of its hidden items alone."""
        if self.hidden:
            return groups_in(self.secrets, benchmark, self.settings.groups)
        return load_groups(self.path / GROUPS_FILE, benchmark, self.settings.groups)

    @cached_property
    def public_benchmark(self) -> Benchmark:
        """The benchmark whose scores a team may know, even once the challenge is closed."""
        return self.benchmark("public" if self.hidden else None)

    def load_labels(self) -> Benchmark:
        """Read the lists, all labels and the trees now, and raise if one has a fault."""
        return self.public_benchmark

    def _labelled(self, share: Share | None, labelling: Labelling) -> Benchmark:
        """The visible benchmark with these labels, scored on one share."""
        dataset = replace(self.visible.dataset, labels=labelling.labels, acceptable=self._acceptable)
        is_scored = np.ones(len(labelling.labels), dtype=bool)
        if share is not None:
            is_public = self.secrets["public"].to_numpy()
            is_scored[self.hidden_items] = is_public if share == "public" else ~is_public
            dataset = replace(dataset, slices=protocol_files.slices_by_id(self.secrets, dataset.ids))
        return replace(self.visible, dataset=dataset, dropped=labelling.dropped).select(is_scored)

    @cached_property
    def record(self) -> pl.DataFrame:
        """The record of corrections."""
        return correction_record.read_record(self.path, hidden=self.hidden)

    @cached_property
    def labelling(self) -> Labelling:
        """The labels as they stand, hidden ones too."""
        dataset = self.visible.dataset
        dropped_ids = correction_record.net_changes(self.record).filter(pl.col("new").is_null())["id"]
        labels = self._labels_with_hidden() if self.hidden else dataset.labels
        return Labelling(labels, dropped=np.flatnonzero(dataset.ids.is_in(dropped_ids.implode())))

    @cached_property
    def secrets(self) -> pl.DataFrame:
        """A row for each hidden item, with its id, original name, label and share. It needs the key."""
        if not self.hidden:
            raise TaxoboardError(f"this board hides nothing: its labels are in {protocol_files.LABELS_FILE}.")
        return encryption.unseal(self.path, HIDDEN_FILE).with_columns(pl.col("public") == "true")

    @cached_property
    def hidden_items(self) -> Ints:
        """The item of each row of `secrets`."""
        return IdMatcher(self.visible.dataset.ids).code(self.secrets["id"])

    def _labels_with_hidden(self) -> Ints:
        categories = self.visible.categories
        strays = sorted(set(self.secrets["label"]) - set(categories.ids))
        if strays:
            raise TaxoboardError(
                f"{self.path / protocol_files.CATEGORIES_FILE} lacks {few(strays)}, which hidden items have. "
                "Put it back."
            )
        labels = self.visible.dataset.labels.copy()
        labels[self.hidden_items] = [categories.positions[label] for label in self.secrets["label"]]
        return labels

    def image_paths(self, folder: Path, ids: Sequence[str]) -> list[Path]:
        """Where items' images are, in a kit's image folder or, given the key, in the organiser's own."""
        if not folder.is_dir():
            raise TaxoboardError(f"{folder}: no such folder.")
        if not self.hidden or self._holds_opaque_names(folder):
            return [folder / item for item in ids]
        originals = dict(self.secrets.select("id", "original").iter_rows())
        return [folder / originals.get(item, item) for item in ids]

    def _holds_opaque_names(self, images: Path) -> bool:
        """Whether the hidden items' images go by their ids, as in a kit."""
        first_tested = int(self.visible.experiments[0].items[0])
        first_id: str = self.visible.dataset.ids[first_tested]
        return (images / first_id).exists()


def reopen(path: Path, previous: BoardFolder | None) -> BoardFolder:
    """The folder as it is now. If nothing has changed, that is `previous`, with all that it has parsed."""
    folder = BoardFolder(path)
    if previous is not None and previous.state == folder.state:
        return previous
    return folder


def open_settings(path: Path) -> Settings:
    """A board's settings, once any change that was cut short is completed. It refuses what is no board."""
    if (path / SUITE_FILE).is_file():
        raise TaxoboardError(
            f"{path} is a suite, and this is for one board. Name one of its boards. "
            "In Python, `Suite` opens a suite, and `open_folder` either kind."
        )
    if not (path / SETTINGS_FILE).is_file():
        raise TaxoboardError(
            f"{path.absolute()} is not a board: it has no {SETTINGS_FILE}. "
            "Name one with --board, or make one with `taxoboard init`."
        )
    settle(path)
    settings = Settings.read(path / SETTINGS_FILE)
    if (path / HIDDEN_FILE).exists() != (settings.challenge is not None):
        raise TaxoboardError(
            f"{path / SETTINGS_FILE}: the line `challenge: open` or `challenge: closed` belongs with "
            f"{HIDDEN_FILE}, and one of the two is missing. Put it back."
        )
    return settings
