"""Reads lists of training and test items: columns n_train,trial,role,id."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any

import numpy as np
import polars as pl

from taxoboard.core.arrays import Ints
from taxoboard.core.splits import Experiment, split_name
from taxoboard.errors import TaxoboardError, count, few, naming, quote
from taxoboard.readers import column_names
from taxoboard.readers.formats.loaders import as_table, load_one, name_of
from taxoboard.readers.formats.table import Table
from taxoboard.readers.matching import columns
from taxoboard.readers.matching.headers import with_named_header
from taxoboard.readers.matching.ids import IdMatcher

NO_N_TRAIN = 0
_PLACE = ("n_train", "trial", "role")


def read_splits(source: Any, item_ids: pl.Series, dropped: Collection[str] = ()) -> list[Experiment]:
    """Rows for the `dropped` items, whose categories are excluded, are left out."""
    with naming(name_of(source, "the splits")):
        matcher = IdMatcher(pl.concat([item_ids, pl.Series(list(dropped), dtype=pl.String)]))
        table = with_named_header(as_table(load_one(source, matcher.knows)), matcher.knows)
        n_train, trial, role, item = _columns(table)

        roles = table.filled(role, "role").str.to_lowercase()
        if (odd := ~roles.is_in(list(column_names.ROLES))).any():
            raise TaxoboardError(
                f"{table.first(odd)}: the role is {quote(roles.filter(odd)[0])}, not train, val or test."
            )
        ids = table.filled(item, "id")
        items = matcher.code(ids)
        if (strays := pl.Series(items < 0)).any():
            raise TaxoboardError(
                f"{table.first(strays)}: {count(int(strays.sum()), 'id')} matching no single item: "
                f"{few(ids.filter(strays).to_list())}."
            )
        numbers = []
        for index, what, default in ((n_train, "N_train", NO_N_TRAIN), (trial, "trial", 1)):
            numbers.append(
                np.full(table.height, default) if index is None else table.whole_numbers(index, what)
            )
            if index is not None and numbers[-1].min() < 1:
                raise TaxoboardError(
                    f"{table.where(int(numbers[-1].argmin()))}: the {what} must be 1 or more."
                )
        rows = pl.DataFrame(
            [*numbers, roles.replace(column_names.ROLES), items], [*_PLACE, "item"], orient="col"
        )
        rows = rows.filter(items < len(item_ids)).unique(keep="first", maintain_order=True)
        rows = rows.sort(_PLACE, maintain_order=True)
        experiments = group_rows(rows.select(_PLACE), rows["item"].to_numpy())
        _check_disjoint(experiments, item_ids)
        return experiments


def group_rows(places: pl.DataFrame, items: Ints) -> list[Experiment]:
    """From the n_train, trial and role of each item. It is quick where each list's rows stand together."""
    runs = places.to_struct().rle().struct.unnest()
    pieces, ends = defaultdict(list), runs["len"].cum_sum().to_numpy()
    for place, piece in zip(runs["value"].struct.unnest().rows(), np.split(items, ends), strict=False):
        pieces[place].append(piece)
    lists = {place: np.concatenate(each, dtype=np.int32) for place, each in pieces.items()}
    if not lists:
        raise TaxoboardError("it lists no items.")
    experiments = []
    for n_train in sorted({key[0] for key in lists}):
        numbers = range(1, max(key[1] for key in lists if key[0] == n_train) + 1)
        for trial in numbers:
            if (n_train, trial, "test") not in lists:
                name = split_name(n_train or None, trial, len(numbers))
                raise TaxoboardError(f"{name} has no test items. Trials count from 1, with no gaps.")
        train, test, val = (
            tuple(lists.get((n_train, trial, role), np.arange(0)) for trial in numbers)
            for role in ("train", "test", "val")
        )
        experiments.append(Experiment(n_train or None, train, test, val))
    return experiments


def _columns(table: Table) -> tuple[int | None, int | None, int, int]:
    if table.header is None and 2 <= table.width <= 4:
        last = table.width - 1
        return 0 if last == 3 else None, last - 2 if last >= 2 else None, last - 1, last
    role, item = (
        columns.find(table, column_names.ROLE, "the role"),
        columns.find(table, column_names.ITEM, "the ids"),
    )
    if role is None or item is None:
        raise TaxoboardError("it needs the columns n_train, trial, role and id.")
    n_train = columns.find(table, column_names.N_TRAIN, "N_train")
    trial = columns.find(table, column_names.TRIAL, "the trial")
    is_filled = n_train is not None and table.sample(n_train)
    return n_train if is_filled else None, None if trial == role else trial, role, item


def _check_disjoint(experiments: list[Experiment], item_ids: pl.Series) -> None:
    for experiment in experiments:
        for trial, test in enumerate(experiment.test, 1):
            if len(both := np.intersect1d(experiment.seen(trial - 1), test)):
                raise TaxoboardError(
                    f"{split_name(experiment.n_train, trial, experiment.trials)} both trains and tests on "
                    f"{few(item_ids.gather(both).to_list())}. Keep each item in one list."
                )
