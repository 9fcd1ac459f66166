"""Reads the columns that say in which fold of cross-validation a row was tested."""

import re
from collections.abc import Sequence

import numpy as np
import polars as pl

from taxoboard.core.arrays import NONE, Ints, members_of
from taxoboard.core.categories import natural_key
from taxoboard.core.splits import Experiment
from taxoboard.errors import TaxoboardError
from taxoboard.readers import column_names
from taxoboard.readers.formats.numbers import is_number
from taxoboard.readers.formats.table import Table

_FOLD_IN_R = re.compile(r"(?:Fold|Repeat|Resample|Bootstrap|Slice)[0-9]+")
"""What tidymodels writes in its columns `id` and `id2`."""
_REPEAT_IN_CARET = r"^(Fold[0-9]+)\.(Rep[0-9]+)$"
_ALWAYS_TRAINED_ON = "-1"
"""As in scikit-learn's PredefinedSplit."""


def fold_columns(table: Table, chosen: int | None = None) -> list[int]:
    """The columns that tell a table's trials apart: any of repeats, then the `chosen` or that of folds."""
    candidates = column_names.matching(table.header, column_names.FOLD) if chosen is None else [chosen]
    folds = [index for index in candidates if index == chosen or _holds_folds(table, index)]
    if not folds:
        return [index for index in range(table.width) if _is_from_tidymodels(table, index)]
    repeats = column_names.matching(table.header, column_names.RUN)
    repeats += [
        index
        for index in column_names.matching(table.header, column_names.MAYBE_REPEAT)
        if _repeats_folds(table, index, folds[0])
    ]
    return [*(index for index in repeats if index != folds[0]), folds[0]]


def _repeats_folds(table: Table, index: int, fold: int) -> bool:
    """Whether each of a column's values has as many rows as the others, and all the folds."""
    marks = pl.DataFrame({"repeat": table.column(index), "fold": table.column(fold)})
    has_all_folds = marks.n_unique() == marks["repeat"].n_unique() * marks["fold"].n_unique()
    return has_all_folds and marks["repeat"].unique_counts().n_unique() == 1


def _holds_folds(table: Table, index: int) -> bool:
    """Whether a column has several values that number something. A `split` may as well say test or val."""
    values = table.column(index).drop_nulls().unique()
    is_numbered = column_names.simplify(table.name(index)) != "split" or values.str.contains("[0-9]").all()
    return len(values) > 1 and is_numbered


def _is_from_tidymodels(table: Table, index: int) -> bool:
    return table.name(index) in ("id", "id2") and table.mostly(
        index, lambda cell: bool(_FOLD_IN_R.fullmatch(cell))
    )


def trials_of_rows(table: Table, columns: Sequence[int]) -> Ints:
    """Each row's trial from 0, in the natural order of the columns' values, or NONE if it is not tested."""
    marks = [_marks(table, index) for index in columns]
    names = pl.select(pl.concat_str(marks, separator=" ")).to_series()
    roles = names.str.to_lowercase().replace(column_names.ROLES)
    if roles.is_in(list(column_names.ROLES)).all():
        return np.where(roles == "test", 0, NONE)
    tested = [name for name in names.unique() if name != _ALWAYS_TRAINED_ON]
    trial_of_name = {name: trial for trial, name in enumerate(sorted(tested, key=natural_key))}
    return names.replace_strict(trial_of_name, default=NONE, return_dtype=pl.Int64).to_numpy()


def _marks(table: Table, index: int) -> pl.Series:
    """A column's values, spelt so as to sort by repeat and then fold. Among numbers, a word is refused."""
    if table.mostly(index, is_number):
        return pl.Series(table.whole_numbers(index, "fold")).cast(pl.String)
    return table.filled(index, "fold").str.replace(_REPEAT_IN_CARET, "$2.$1")


def should_repeat_items(table: Table, columns: Sequence[int], *, has_ids: bool) -> bool:
    """Whether the columns tell of repeats, or of resamples that only ids could show not to overlap."""
    *repeats, fold = (table.column(index) for index in columns)
    repeats.append(fold.str.extract(_REPEAT_IN_CARET, 2))
    is_resampled = fold.str.contains(r"^(Resample|Bootstrap)[0-9]+$").any()
    return (is_resampled and not has_ids) or any(repeat.n_unique() > 1 for repeat in repeats)


def experiment_of_rows(trials: Ints, items: Ints, item_count: int) -> Experiment:
    """The experiment that tests each row's item in its trial. A row with NONE for either is passed over."""
    is_tested = (trials != NONE) & (items >= 0)
    if not is_tested.any():
        raise TaxoboardError("no item is in any fold that is tested.")
    numbers, trials = np.unique(trials[is_tested], return_inverse=True)
    if len(numbers) == 1 and is_tested.all():
        raise TaxoboardError("all items are in one fold, so none is left to train on.")
    tested = items[is_tested].astype(np.int32)
    tests = [np.unique(tested[rows]) for rows in members_of(trials, len(numbers))]
    return Experiment.of_test_lists(tests, item_count)
