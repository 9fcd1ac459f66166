"""Reads the option `splits`: a splitter, pairs of positions, a fold for each item, a column or a table."""

from collections.abc import Mapping, Sequence, Sized
from dataclasses import replace
from numbers import Integral
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from taxoboard.core.arrays import NONE, Array, Ints
from taxoboard.core.dataset import Groups
from taxoboard.core.slices import are_numbers
from taxoboard.core.splits import Experiment, split_name
from taxoboard.errors import TaxoboardError, count, few, naming
from taxoboard.readers import column_names
from taxoboard.readers.benchmark.fold_columns import experiment_of_rows, fold_columns, trials_of_rows
from taxoboard.readers.benchmark.labelled_items import Items
from taxoboard.readers.benchmark.slice_columns import in_order_of
from taxoboard.readers.benchmark.split_tables import check_disjoint, items_in, read_splits
from taxoboard.readers.formats.loaders import DATA_LOADERS, as_table, is_path, load_one, name_of
from taxoboard.readers.formats.objects import as_array, is_pandas, lasting
from taxoboard.readers.formats.table import Table
from taxoboard.readers.matching import columns
from taxoboard.readers.matching.headers import with_named_header
from taxoboard.readers.matching.id_matcher import IdMatcher

Pair = tuple[Any, Any]
"""The positions, or the masks, of one split's training and test items."""


class GivenSplits(NamedTuple):
    experiments: list[Experiment]
    are_listed: bool = False
    """Whether they came as a table of ids and roles, whose lists have an order of their own."""


def prepared_splits(splits: Any, labels: Any) -> Any:
    """Splits that can be read twice. A series of folds is matched to the labels by its index."""
    if is_pandas(splits) and splits.ndim == 1:
        return in_order_of(labels, splits).reset_index(drop=True)
    return lasting(splits)


def column_named(splits: Any) -> str | None:
    """The column of the labels that `splits` names, if it is text and no file."""
    if not isinstance(splits, str) or Path(splits).is_file():
        return None
    return None if Path(splits).suffix.lower() in (*DATA_LOADERS, ".gz") else splits


def is_splitter(splits: Any) -> bool:
    return hasattr(splits, "get_n_splits") and hasattr(splits, "split")


def read_given_splits(splits: Any, items: Items) -> GivenSplits:
    """The experiments that `splits` makes of some items. Positions count all rows of the labels."""
    if isinstance(splits, Integral):
        raise TaxoboardError(
            f"splits is {splits}, which does not say which items each split tests. Give a splitter, such as "
            f"StratifiedKFold({splits}), or a fold for each item."
        )
    if is_splitter(splits):
        rows = np.arange(len(items.dataset.ids))
        return GivenSplits([experiment_of_pairs(pairs_of(splits, items), rows, items)])
    if _are_pairs(splits):
        return GivenSplits([experiment_of_pairs(splits, items.item_of_row, items)])
    if (column := column_named(splits)) is not None:
        if items.table is None:
            raise TaxoboardError(
                "--splits names no file, and there is no table of labels to have such a column."
            )
        return GivenSplits([_of_folds(items.table, columns.chosen(items.table, column), items)])
    return _of_table(splits, items)


def pairs_of(splitter: Any, items: Items) -> list[Pair]:
    """What a splitter of scikit-learn's makes of the items."""
    dataset = items.dataset
    labels = dataset.spelled(dataset.labels)
    groups = {}
    if dataset.groups is not None and splitter_takes_groups(splitter):
        groups["groups"] = groups_as_given(dataset.groups)
    try:
        return list(splitter.split(np.zeros((len(labels), 1)), labels, **groups))
    except (ValueError, TypeError) as error:
        raise TaxoboardError(f"{type(splitter).__name__} cannot split the items: {error}") from error


def splitter_takes_groups(splitter: Any) -> bool:
    """scikit-learn's others warn if they are given some. A user's own may want them."""
    kind = type(splitter)
    return "Group" in kind.__name__ or not kind.__module__.startswith("sklearn.")


def groups_as_given(groups: Groups) -> Array:
    """Each item's group, as numbers that sort as the user's did, since that decides a splitter's folds."""
    values = groups.values
    if not values.has_nulls() and are_numbers(values.unique()):
        return np.array(values.to_list(), dtype=float)
    return groups.numbers(np.arange(len(values)))


def _are_pairs(splits: Any) -> bool:
    if isinstance(splits, str) or not isinstance(splits, Sequence) or not splits:
        return False
    first = splits[0]
    if isinstance(first, str) or not isinstance(first, Sequence) or len(first) != 2:
        return False
    return all(isinstance(side, Sized) and not isinstance(side, str) for side in first)


def experiment_of_pairs(pairs: Sequence[Pair], item_of_row: Ints, items: Items) -> Experiment:
    """The experiment of pairs of rows, which count from 1 if only that reaches the last row."""
    names = [_name(trial, len(pairs)) for trial in range(len(pairs))]
    row_count = len(item_of_row)
    sides = [_sides(pair, name, row_count) for pair, name in zip(pairs, names, strict=True)]
    all_rows = np.concatenate([rows for pair in sides for rows in pair])
    base = int(all_rows.min() == 1 and all_rows.max() == row_count)

    def items_at(rows: Ints, name: str) -> Ints:
        outside = rows[(rows < base) | (rows >= base + row_count)]
        if len(outside):
            raise TaxoboardError(
                f"{name} has the position {outside[0]}, but there are {count(row_count, 'label')}. Count all "
                "splits' positions from 0, or all from 1."
            )
        listed = item_of_row[rows - base]
        return np.asarray(listed[listed != NONE], dtype=np.int32)

    trains = []
    tests = []
    for (train, test), name in zip(sides, names, strict=True):
        trains.append(np.unique(items_at(train, name)))  # a bootstrap draws some twice
        tests.append(items_at(test, name))
        _check_test_list(tests[-1], name, items.dataset.ids)
    experiment = Experiment(None, tuple(trains), tuple(tests))
    check_disjoint([experiment], items.dataset.ids)
    return experiment


def _name(trial: int, trials: int) -> str:
    return split_name(None, trial + 1, trials) if trials > 1 else "the split"


def _sides(pair: Pair, name: str, row_count: int) -> list[Ints]:
    """A pair's training and test positions."""
    if len(pair) != 2:
        raise TaxoboardError(f"{name} is no pair of training and test positions.")
    sides: list[Ints] = []
    for side in map(as_array, pair):
        if side.dtype == bool and side.shape == (row_count,):
            sides.append(np.flatnonzero(side))
        elif side.ndim == 1 and side.dtype.kind in "iuf" and np.array_equal(side, side.round()):
            sides.append(side.astype(np.intp))
        else:
            raise TaxoboardError(f"{name} needs lists of positions, or a truth value for each of the labels.")
    if not len(sides[1]):
        raise TaxoboardError(f"{name} has no test items.")
    return sides


def _check_test_list(test: Ints, name: str, ids: pl.Series) -> None:
    if not len(test):
        raise TaxoboardError(f"{name} tests only items that are left out.")
    distinct, times = np.unique(test, return_counts=True)
    if times.max() > 1:
        raise TaxoboardError(f"{name} tests {few(ids.gather(distinct[times > 1]).to_list())} more than once.")


def _of_folds(table: Table, column: int, items: Items) -> Experiment:
    """The experiment of a column that has a fold for each row of the labels."""
    item_of_row = items.item_of_row
    if table.height != len(item_of_row):
        raise TaxoboardError(
            f"it has {count(table.height, 'fold number')} for {count(len(item_of_row), 'label')}."
        )
    return experiment_of_rows(trials_of_rows(table, [column]), item_of_row, len(items.dataset.ids))


def _of_table(source: Any, items: Items) -> GivenSplits:
    """The splits in a file or an object that has a fold for each row, or ids with their folds or roles."""
    ids = items.dataset.ids
    matcher = IdMatcher(pl.concat([ids, pl.Series(list(items.dropped), dtype=pl.String)]))
    with naming(name_of(source, "the splits")):
        table = as_table(load_one(source, matcher.knows))
        if table.width == 1:
            has_heading = is_path(source) and table.height == len(items.item_of_row) + 1
            return GivenSplits([_of_folds(table.from_row(1) if has_heading else table, 0, items)])

        table = with_named_header(table, matcher.knows)
        if isinstance(source, Mapping) and table.width == 2 and table.mostly(1, str.isdecimal):
            table = replace(table, header=("id", "fold"))
        folds = fold_columns(table)
        roles = [
            index for index in column_names.matching(table.header, column_names.ROLE) if index not in folds
        ]
        if folds and not roles:
            return GivenSplits([_of_ids_and_folds(table, folds, matcher, items)])
        return GivenSplits(read_splits(table, matcher, len(ids)), are_listed=True)


def _of_ids_and_folds(table: Table, folds: Sequence[int], matcher: IdMatcher, items: Items) -> Experiment:
    id_column = columns.find(table, column_names.ITEM, "the ids")
    if id_column is None:
        return _of_folds(table, folds[-1], items)
    item_count = len(items.dataset.ids)
    listed = items_in(table, id_column, matcher)
    unlisted = np.setdiff1d(np.arange(item_count), listed)
    if len(unlisted):
        examples = few(items.dataset.ids.gather(unlisted[:3]).to_list(), total=len(unlisted))
        raise TaxoboardError(
            f"it has no fold for {examples}. An item that is only trained on has the fold -1."
        )
    return experiment_of_rows(
        trials_of_rows(table, folds), np.where(listed < item_count, listed, NONE), item_count
    )
