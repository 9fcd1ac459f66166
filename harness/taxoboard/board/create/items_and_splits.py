"""The items and splits that the options of `init` ask for."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import polars as pl

from taxoboard.board.create.grouped_splits import (
    GroupedItems,
    draw_by_group,
    draw_by_group_with_one_test_list,
)
from taxoboard.board.create.hidden_items import draw_with_one_test_list
from taxoboard.board.create.random_splits import check_enough, draw, members_by_category
from taxoboard.board.settings import Protocol
from taxoboard.core.dataset import Dataset
from taxoboard.core.splits import Experiment
from taxoboard.errors import TaxoboardError, naming
from taxoboard.options import InitOptions
from taxoboard.readers.benchmark.classes import read_classes
from taxoboard.readers.benchmark.given_splits import (
    column_named,
    is_splitter,
    prepared_splits,
    read_given_splits,
)
from taxoboard.readers.benchmark.group_columns import are_declared
from taxoboard.readers.benchmark.image_folders import read_image_folder
from taxoboard.readers.benchmark.labelled_items import Items, LabelOptions, items_of
from taxoboard.readers.benchmark.labels import read_labels
from taxoboard.readers.formats.loaders import name_of

N_TRAIN_OF_2007 = (5, 10, 20, 50)
N_TEST_OF_2007 = 25
TRIALS_OF_2007 = 10


def read_items(options: InitOptions, ignore: Sequence[str]) -> Items:
    """The items of a folder of images or a table, or none where there is only a list of categories."""
    label_options = LabelOptions(
        command="init",
        classes=() if options.classes is None else read_classes(options.classes),
        exclude=options.exclude,
        ignore=ignore,
        id_column=options.id_column,
        label_column=options.label_column,
        index_base=options.index_base,
        slices=options.slices,
        texts=options.texts,
        groups=options.groups,
        acceptable=options.acceptable,
        fold_column=column_named(options.splits),
        test_only=options.fixed,
    )
    table = options.splits if options.labels is None else options.labels
    if options.labels is None and not options.images and (is_splitter(table) or column_named(table)):
        raise TaxoboardError("these splits name no items. Give those with --labels.")
    if table is None and options.slices is not None and len(options.slices):
        raise TaxoboardError("--slice names a column of the labels. Give them with --labels.")
    if table is None and options.texts is not None:
        raise TaxoboardError("texts are a column of the labels, and there is no table of labels.")
    has_columns = table is not None and not options.images
    if not has_columns and are_declared(options.groups):
        raise TaxoboardError("--groups names a column of the labels. Give them with --labels.")
    if not has_columns and options.acceptable is not None:
        raise TaxoboardError("--acceptable names a column of the labels. Give them with --labels.")

    if options.images:
        return read_image_folder(Path(options.images), label_options)
    if options.has_items:
        items = read_labels(table, label_options)
        if items.doubts:
            with naming(name_of(table, "the labels")):
                raise TaxoboardError(*items.doubts.values())
        return items
    if not label_options.classes:
        raise TaxoboardError(
            "say what the board is made of: --images FOLDER, --labels FILE or --classes FILE."
        )
    return items_of(pl.DataFrame(schema={"id": pl.String, "label": pl.String}), label_options, str)


def make_splits(options: InitOptions, items: Items) -> tuple[Protocol, list[Experiment]]:
    """How the splits are made, and the splits. A board with no items has none."""
    dataset = items.dataset
    if options.splits is not None:
        given = read_given_splits(prepared_splits(options.splits, options.labels), items)
        are_folds = not given.are_listed and given.experiments[0].tests_items_once
        # The order of a challenge's items may give their labels away.
        keeps_order = are_folds and not options.hidden
        return Protocol(splits="folds" if keeps_order else "supplied"), given.experiments

    n_trains = options.n_train or N_TRAIN_OF_2007
    trials = TRIALS_OF_2007 if options.trials is None else options.trials
    if not options.has_items:
        if options.fixed:
            return Protocol.of(splits="none", n_test=options.n_test), []
        return Protocol.of(splits="none", n_test=options.n_test, n_train=n_trains, trials=trials), []

    if dataset.ids.is_empty():
        raise TaxoboardError("no item is left once those categories are excluded.")
    if options.fixed:
        return Protocol(splits="fixed"), [Experiment.fixed(len(dataset.ids))]
    drawing_options = (options.n_train, options.n_test, options.trials, options.seed)
    if "role" in items.marks.columns and all(option is None for option in drawing_options):
        marked = read_given_splits(items.marks.select("role", "id"), items)
        return Protocol(splits="supplied"), marked.experiments

    n_test = N_TEST_OF_2007 if options.n_test is None else options.n_test
    seed = options.seed or 0
    protocol = Protocol.of(splits="drawn", n_train=n_trains, trials=trials, n_test=n_test, seed=seed)
    check_enough(dataset, max(protocol.n_train), n_test, allow_fewer=options.allow_fewer)
    return protocol, _draw(dataset, protocol.n_train, n_test, trials, seed, hidden=options.hidden)


def _draw(
    dataset: Dataset, n_trains: Sequence[int], n_test: int, trials: int, seed: int, *, hidden: bool
) -> list[Experiment]:
    """Random splits, which keep groups together. Groups that were only found give way if none can."""
    members = members_by_category(dataset)
    groups = dataset.groups
    if groups is not None and groups.join_some_items:
        grouped = GroupedItems(dataset, groups, np.concatenate(members))
        draw_groups = draw_by_group_with_one_test_list if hidden else draw_by_group
        experiments = draw_groups(grouped, n_trains, n_test, trials, seed)
        if all(len(items) for experiment in experiments for items in experiment.test):
            return experiments
        if groups.is_declared:
            raise TaxoboardError(
                "there are too few groups to train on some and test on others: no category has two. Give "
                "finer groups, or take the items as independent with groups=False (--groups none)."
            )
    draw_items = draw_with_one_test_list if hidden else draw
    return draw_items(members, n_trains, n_test, trials, seed)
