"""Reads lists of training and test items: columns n_train,trial,role,id."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from taxoboard.core.arrays import Ints
from taxoboard.core.splits import Experiment, split_name
from taxoboard.errors import TaxoboardError, count, few, quote
from taxoboard.readers import column_names
from taxoboard.readers.formats.table import Table
from taxoboard.readers.matching import columns
from taxoboard.readers.matching.id_matcher import IdMatcher

NO_N_TRAIN = 0
"""In a column of numbers, the N_train of an experiment that has none."""

_LIST_COLUMNS = ("n_train", "trial", "role")

ListKey = tuple[int, int, str]
"""The N_train, trial and role of one list of items."""


class SplitColumns(NamedTuple):
    """Which column of a table holds what."""

    n_train: int | None
    trials: Sequence[int]
    """Those that tell the trials apart, such as a repeat and a fold."""
    role: int
    item: int


def read_splits(table: Table, matcher: IdMatcher, item_count: int) -> list[Experiment]:
    """The experiments that a table lists. The matcher's ids after the first `item_count` are left out."""
    layout = _find_columns(table)
    rows = pl.DataFrame(
        {
            "role": _roles(table, layout.role),
            "item": items_in(table, layout.item, matcher),
            "n_train": _positive_numbers(table, layout.n_train, "N_train", default=NO_N_TRAIN),
            "trial": _trials(table, layout),
        }
    )
    distinct = rows.unique(keep="first", maintain_order=True)
    if distinct.height < rows.height:
        _check_no_lists_merged(rows, distinct.height, table, layout)
    kept = distinct.filter(pl.col("item") < item_count).sort(_LIST_COLUMNS, maintain_order=True)
    experiments = group_rows(kept.select(_LIST_COLUMNS), kept["item"].to_numpy())
    check_disjoint(experiments, matcher.ids)
    return experiments


def _find_columns(table: Table) -> SplitColumns:
    if table.header is None:
        if table.width == 2:
            return SplitColumns(n_train=None, trials=[], role=0, item=1)
        if table.width == 3:
            return SplitColumns(n_train=None, trials=[0], role=1, item=2)
        if table.width == 4:
            return SplitColumns(n_train=0, trials=[1], role=2, item=3)
    role = columns.find(table, column_names.ROLE, "the role")
    item = columns.find(table, column_names.ITEM, "the ids")
    if role is None or item is None:
        raise TaxoboardError("it needs the columns n_train, trial, role and id, or else id and fold.")
    n_train = columns.find(table, column_names.N_TRAIN, "N_train")
    if n_train is not None and not table.sample(n_train):
        n_train = None
    trials = column_names.matching(table.header, column_names.REPEAT)
    # The roles too may be headed `split`.
    return SplitColumns(
        n_train, [index for index in trials if index != role and table.sample(index)], role, item
    )


def _trials(table: Table, layout: SplitColumns) -> Ints:
    """Each row's trial, from 1. Seeds, and pairs such as a repeat and a fold, are numbered in their order."""
    if not layout.trials:
        return np.ones(table.height, dtype=np.int32)
    marks = pl.DataFrame({str(index): table.whole_numbers(index, "trial") for index in layout.trials})
    for index in column_names.matching(table.header, column_names.TRIAL) if table.header else layout.trials:
        if index in layout.trials and marks[str(index)].n_unique() == marks.n_unique():
            numbers = marks[str(index)].to_numpy()
            return numbers + 1 if numbers.min() == 0 else _positive_numbers(table, index, "trial", default=1)
    n_trains = _positive_numbers(table, layout.n_train, "N_train", default=NO_N_TRAIN)
    numbered = marks.with_columns(n_train=n_trains).select(
        pl.struct(marks.columns).rank("dense").over("n_train")
    )
    return numbered.to_series().to_numpy().astype(np.int32)


def _check_no_lists_merged(
    rows: pl.DataFrame, distinct_rows: int, table: Table, layout: SplitColumns
) -> None:
    """Refuse rows that list an item twice, but differ in a column that would be passed over."""
    used = {layout.n_train, layout.role, layout.item, *layout.trials}
    for index in range(table.width):
        column = table.column(index)
        is_list_mark = index not in used and 2 * column.n_unique() <= table.height
        if is_list_mark and rows.with_columns(column).n_unique() > distinct_rows:
            raise TaxoboardError(
                f"{table.title(index)} tells apart lists that are otherwise the same. If it numbers the "
                "trials, head it trial. If not, keep the rows of one of its values."
            )


def _roles(table: Table, index: int) -> pl.Series:
    """Each row's role, as train, val or test."""
    roles = table.filled(index, "role").str.to_lowercase()
    is_unknown = ~roles.is_in(list(column_names.ROLES))
    if is_unknown.any():
        role = roles.filter(is_unknown)[0]
        raise TaxoboardError(f"{table.first(is_unknown)}: the role is {quote(role)}, not train, val or test.")
    return roles.replace(column_names.ROLES)


def items_in(table: Table, index: int, matcher: IdMatcher) -> Ints:
    """The position of each row's item."""
    ids = table.filled(index, "id")
    items = matcher.code(ids)
    is_unmatched = pl.Series(items < 0)
    if is_unmatched.any():
        unmatched = ids.filter(is_unmatched).to_list()
        raise TaxoboardError(
            f"{table.first(is_unmatched)}: {count(len(unmatched), 'id')} matching no single item: "
            f"{few(unmatched)}."
        )
    return items


def _positive_numbers(table: Table, index: int | None, what: str, default: int) -> Ints:
    """A column of numbers from 1, or the default in every row where the table has no such column."""
    if index is None:
        return np.full(table.height, default)
    numbers = table.whole_numbers(index, what)
    if numbers.min() < 1:
        raise TaxoboardError(f"{table.where(int(numbers.argmin()))}: the {what} must be 1 or more.")
    return numbers


def group_rows(places: pl.DataFrame, items: Ints) -> list[Experiment]:
    """The experiments, from the n_train, trial and role of each item in `places`.

    It is quick where each list's rows stand together.
    """
    stretches = places.to_struct().rle().struct.unnest()
    keys = stretches["value"].struct.unnest().rows()
    ends = stretches["len"].cum_sum().to_numpy()
    pieces = defaultdict(list)
    for key, piece in zip(keys, np.split(items, ends), strict=False):
        pieces[key].append(piece)
    if not pieces:
        raise TaxoboardError("it lists no items.")
    lists = {key: np.concatenate(pieces[key], dtype=np.int32) for key in pieces}
    return [_experiment(n_train, lists) for n_train in sorted({n_train for n_train, _, _ in lists})]


def _experiment(n_train: int, lists: Mapping[ListKey, Ints]) -> Experiment:
    """The experiment of one N_train, among the lists of all."""
    last_trial = max(trial for size, trial, _ in lists if size == n_train)
    trials = range(1, last_trial + 1)
    stated_n_train = None if n_train == NO_N_TRAIN else n_train
    for trial in trials:
        if (n_train, trial, "test") not in lists:
            name = split_name(stated_n_train, trial, len(trials))
            raise TaxoboardError(f"{name} has no test items. Number the trials with no gaps.")

    def lists_of(role: str) -> tuple[Ints, ...]:
        return tuple(lists.get((n_train, trial, role), np.arange(0)) for trial in trials)

    return Experiment(stated_n_train, lists_of("train"), lists_of("test"), lists_of("val"))


def check_disjoint(experiments: Sequence[Experiment], item_ids: pl.Series) -> None:
    """Refuse a split that tests on an item that it trains or validates on."""
    for experiment in experiments:
        for trial, test in enumerate(experiment.test, 1):
            leaked = test[np.isin(test, experiment.seen(trial - 1))]
            if len(leaked):
                raise TaxoboardError(
                    f"{split_name(experiment.n_train, trial, experiment.trials)} both trains and tests on "
                    f"{few(item_ids.gather(leaked).to_list())}. Keep each item in one list."
                )
