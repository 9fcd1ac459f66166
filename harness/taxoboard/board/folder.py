"""One board, read from its folder as its parts are needed."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from taxoboard.benchmark import Benchmark, Share
from taxoboard.board import corrections, protocol
from taxoboard.board.challenge import encryption
from taxoboard.board.opening import open_settings
from taxoboard.board.settings import HIDDEN_FILE, SCRATCH
from taxoboard.core.arrays import Ints
from taxoboard.core.dataset import Dataset
from taxoboard.core.splits import Experiment
from taxoboard.errors import TaxoboardError, few
from taxoboard.readers.benchmark.classes import read_classes
from taxoboard.readers.matching.ids import IdMatcher
from taxoboard.readers.matching.target import Target
from taxoboard.readers.trees.placing import read_trees
from taxoboard.taxonomy.costs import Hierarchy


class Labelling(NamedTuple):
    """Every item's label, and the items that are not scored."""

    labels: Ints
    dropped: Ints


class BoardFolder:
    def __init__(self, path: Path) -> None:
        self.path, self.scratch, self.settings = path, path / SCRATCH, open_settings(path)
        self.has_items = self.settings.protocol.splits != "none"
        self.hidden = self.settings.challenge is not None
        self.key = encryption.find_key(path) if self.hidden else None
        files = sorted(path.glob("protocol/[!.]*.*"))
        self.state = path.resolve(), self.settings, self.key, [hash(file.read_bytes()) for file in files]
        """All that the cached parts follow from."""

    @cached_property
    def visible(self) -> Benchmark:
        """The items and splits, with the labels that anyone may see."""
        categories, stated = read_classes(self.path / protocol.CATEGORIES_FILE)[0], self.settings.protocol
        if self.has_items:
            lists = protocol.read_lists(self.path, categories, stated.splits_sha256, hidden=self.hidden)
            return Benchmark(*lists, hidden=self.hidden)
        empty = (np.arange(0),) * (stated.trials or 1)
        experiments = [Experiment(n_train, empty, empty) for n_train in stated.n_train or (None,)]
        return Benchmark(Dataset.without_items(categories), experiments, n_test=stated.n_test)

    @cached_property
    def fingerprint(self) -> str:
        return protocol.fingerprint(self.visible.dataset, self.visible.experiments)

    def has_fingerprint(self, given: str) -> bool:
        lists = self.visible.dataset, self.visible.experiments
        return given == self.fingerprint or given == protocol.first_release_fingerprint(*lists)

    @cached_property
    def target(self) -> Target:
        """What a submission is read against. An entrant has no key, and nobody needs the trees for it."""
        if self.hidden and not self.key:
            return self.entrants_target
        return self._target(self._labelled(self.share, *self.labelling))

    @cached_property
    def entrants_target(self) -> Target:
        """The same with no hidden label."""
        return self._target(self.visible)

    def _target(self, benchmark: Benchmark) -> Target:
        return Target(
            benchmark, keeps_probabilities=self.settings.keeps_probabilities(len(benchmark.categories))
        )

    @property
    def share(self) -> Share | None:
        """The test items that scores come from; None for all."""
        return None if not self.hidden else "final" if self.settings.challenge == "closed" else "public"

    def hierarchy(self) -> Hierarchy | None:
        trees = read_trees([self.path / name for name in self.settings.taxonomies], self.visible.categories)
        costs = self.settings.costs
        return Hierarchy(trees, costs.by_distance, costs.half_steps) if trees else None

    def benchmark(self, share: Share | None = None, labelling: Labelling | None = None) -> Benchmark:
        """With its trees and texts, and the labels of one share: by default the current one."""
        benchmark = self._labelled(share or self.share, *(labelling or self.labelling))
        table = self.secrets if self.hidden else protocol.read_table(self.path / protocol.TEXTS_FILE)
        dataset = replace(benchmark.dataset, texts=protocol.texts_by_id(table, benchmark.dataset.ids))
        return replace(benchmark, dataset=dataset, hierarchy=self.hierarchy())

    def _labelled(self, share: Share | None, labels: Ints, dropped: Ints) -> Benchmark:
        dataset, scored = replace(self.visible.dataset, labels=labels), np.ones(len(labels), dtype=bool)
        if share is not None:
            scored[self.hidden_items] = self.secrets["public"].to_numpy() == (share == "public")
            dataset = replace(dataset, slices=protocol.slices_by_id(self.secrets, dataset.ids))
        return replace(self.visible, dataset=dataset, dropped=dropped).select(scored)

    @cached_property
    def record(self) -> pl.DataFrame:
        return corrections.read_record(self.path, hidden=self.hidden)

    @cached_property
    def labelling(self) -> Labelling:
        """The labels as they stand, hidden ones too."""
        ids, labels = self.visible.dataset.ids, self.visible.dataset.labels
        dropped = corrections.net_changes(self.record).filter(pl.col("new").is_null())["id"]
        return Labelling(
            self._with_hidden(labels) if self.hidden else labels, np.flatnonzero(ids.is_in(dropped.implode()))
        )

    @cached_property
    def secrets(self) -> pl.DataFrame:
        if not self.hidden:
            raise TaxoboardError(f"this board hides nothing: its labels are in {protocol.LABELS_FILE}.")
        return encryption.unseal(self.path, HIDDEN_FILE).with_columns(pl.col("public") == "true")

    @cached_property
    def hidden_items(self) -> Ints:
        """The item of each row of `secrets`."""
        return IdMatcher(self.visible.dataset.ids).code(self.secrets["id"])

    def _with_hidden(self, visible: Ints) -> Ints:
        categories, labels = self.visible.categories, visible.copy()
        if strays := sorted(set(self.secrets["label"]) - set(categories.ids)):
            raise TaxoboardError(
                f"{self.path / protocol.CATEGORIES_FILE} lacks {few(strays)}, which hidden items have. "
                "Put it back."
            )
        labels[self.hidden_items] = [categories.positions[label] for label in self.secrets["label"]]
        return labels

    def image_paths(self, folder: Path, ids: Sequence[str]) -> list[Path]:
        """Where items' images are, in a kit's image folder or, given the key, in the organiser's own."""
        if not folder.is_dir():
            raise TaxoboardError(f"{folder}: no such folder.")
        tested = self.visible.dataset.ids[self.visible.experiments[0].items[:1]]
        is_kit = not self.hidden or (folder / tested[0]).exists()
        originals = {} if is_kit else dict(self.secrets.select("id", "original").iter_rows())
        return [folder / originals.get(item, item) for item in ids]
