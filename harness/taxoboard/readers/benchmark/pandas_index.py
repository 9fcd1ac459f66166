"""What the index of labels from pandas says: the items' ids, their groups, or that items are repeated."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import polars as pl

from taxoboard.core.arrays import Array
from taxoboard.core.dataset import Groups
from taxoboard.errors import TaxoboardError
from taxoboard.readers import column_names
from taxoboard.readers.formats.objects import is_pandas, with_explicit_index
from taxoboard.readers.formats.table import Table


@dataclass(frozen=True, eq=False)
class RepeatedIndex:
    """An index in which some value occurs more than once."""

    values: pl.Series
    """Each row's value, as text."""
    is_column: bool
    """Whether it is also the first column of the labels' table."""
    is_counters: bool
    """Whether it only counts from 0 again and again, as after joining frames."""
    heading: str | None = None
    """What a table calls it."""

    @classmethod
    def of_column(cls, table: Table, column: int) -> Self:
        values = table.column(column)
        is_counters = _is_counters(values.cast(pl.Int64, strict=False).to_numpy())
        return cls(values, is_column=column == 0, is_counters=is_counters, heading=table.name(column) or None)

    def names_items(self, labels: pl.Series) -> bool:
        """Whether each value always has the same label, as a repeated item would."""
        if len(labels) != len(self.values):  # empty rows were passed over
            return False
        pairs = pl.DataFrame({"value": self.values, "label": labels}).drop_nulls("value")
        return pairs.n_unique() == pairs["value"].n_unique()

    def groups(self, rows: pl.Series) -> Groups | None:
        """A group for each item that these rows repeat, given that the index names items."""
        if self.is_counters:
            raise TaxoboardError(
                "its index counts from 0 more than once, with the same label at each number, so the rows "
                "could be repeats of the same items. If they are, give groups=labels.index (--groups 1). If "
                "they are different items, give labels.reset_index(drop=True), or groups=False "
                "(--groups none)."
            )
        groups = Groups(self.values.gather(rows), self.heading, is_declared=False)
        return groups if groups.join_some_items else None


def repeated_index(labels: Any) -> RepeatedIndex | None:
    """The labels' index, if they come from pandas and its values repeat."""
    if not is_pandas(labels) or labels.index.is_unique:
        return None
    index = labels.index
    codes, distinct = index.factorize()
    texts = pl.Series([*map(str, distinct), None])  # a missing value's code is -1, and so finds the last
    is_counters = _is_counters(index.to_numpy())
    return RepeatedIndex(texts.gather(codes), is_column=_may_hold_ids(index), is_counters=is_counters)


def saved_repeated_index(table: Table) -> RepeatedIndex | None:
    """The same of labels that pandas has saved with their index."""
    if index_column(table) is None or table.width == 1 or table.column(0).is_unique().all():
        return None
    return RepeatedIndex.of_column(table, 0)


def index_column(table: Table, source: Any = None) -> int | None:
    """The column of a table that is its source's index, or that was one when the frame was saved."""
    if is_pandas(source) and (source.index.nlevels > 1 or not source.index.is_unique):
        return int(source.index.nlevels) - 1
    return 0 if table.header and table.name(0) in ("", "Unnamed: 0") else None


def _is_counters(numbers: Array) -> bool:
    if numbers.dtype.kind not in "iu":
        return False
    follows_previous = np.diff(numbers) == 1
    return bool(numbers[0] == 0 and (follows_previous | (numbers[1:] == 0)).all())


def _may_hold_ids(index: Any) -> bool:
    """Whether an index could hold ids: not if it has levels, or repeats under no name, as joined folds do."""
    return bool(index.nlevels == 1 and (index.is_unique or index.name is not None))


def with_ids_as_index(labels: Any) -> Any:
    """A pandas object, less an index that holds no ids."""
    return with_explicit_index(labels) if _may_hold_ids(labels.index) else labels.reset_index(drop=True)


def with_index_as_columns(frame: Any) -> Any:
    """A frame of truth and answers, each level of whose index is to be read as a column."""
    *outer, inner = frame.index.names
    if None in outer:
        raise TaxoboardError(
            "its index has a level with no name, which could tell methods, folds or runs apart. Name it, as "
            "with concat(..., names=['model']), or give it .reset_index(drop=True)."
        )
    return frame.rename_axis([*outer, inner or ""]) if outer else with_explicit_index(frame)


def with_groups_as_columns(labels: Any, wanted: Any) -> Any:
    """A pandas object, with a column for each level of its index that is named as groups are.

    That is a name such as `patient`, or the one that the argument `groups` has, as `wanted`.
    """
    index = labels.index
    if index.nlevels == 1 and index.is_unique:
        return labels
    names = [str(name) for name in index.names]
    levels = set(column_names.matching(names, column_names.GROUP))
    if isinstance(wanted, str) and wanted in index.names:
        levels.add(names.index(wanted))
    if not levels:
        return labels
    frame = labels.to_frame("label") if labels.ndim == 1 else labels
    level_columns = {names[level]: index.get_level_values(level) for level in sorted(levels)}
    return frame.assign(**level_columns).reset_index(drop=True)


def answers_for_repeats(answers: Any, index: Any) -> Any:
    """Answers from pandas in the order of an index that repeats items, if their own names the same items.

    They may answer each item once, or once for each repeat. Any others stay as they are.
    """
    if set(answers.index) != set(index):
        return answers
    if answers.index.is_unique:
        return answers.iloc[answers.index.get_indexer(index)]

    items, distinct = index.factorize()
    answered_items = distinct.get_indexer(answers.index)
    if not np.array_equal(np.sort(items), np.sort(answered_items)):
        return answers
    # An item's first answer goes to its first row, its second to its second, and so on.
    answer_of_row = np.empty(len(index), dtype=np.intp)
    answer_of_row[np.argsort(items, kind="stable")] = np.argsort(answered_items, kind="stable")
    return answers.iloc[answer_of_row]
