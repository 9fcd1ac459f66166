"""Tells which item each row of a table of truth and answers is, so that no repeat counts as a new one."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from taxoboard.core.arrays import is_ascending
from taxoboard.errors import TaxoboardError
from taxoboard.readers import column_names
from taxoboard.readers.formats.numbers import is_fraction
from taxoboard.readers.formats.table import Table
from taxoboard.readers.matching import columns

_UNNAMED = frozenset({""})
_MOST_DISTINCT = 0.9
"""Above this share of the rows, a column's values may be those of a few duplicates, and not of repeats."""


@dataclass(frozen=True, eq=False)
class JointRows:
    """A table's rows, with the columns that are known to arrange them."""

    table: Table
    truth: int
    folds: Sequence[int]
    blocks: Sequence[int]
    """The columns of methods and of runs, each of whose values has all the items."""

    def id_column(self, choice: str | None) -> int | None:
        """The column that surely holds ids, or else one that could and behaves so. None is needed."""
        if choice is not None:
            return columns.chosen(self.table, choice)
        header = [
            "?" if index in self.folds or self._runs_through_blocks(index) else name
            for index, name in enumerate(self.table.header or ())
        ]
        for index in column_names.matching(header, column_names.ITEM[:1] + column_names.ROW_NUMBER):
            if not self._restarts(index) or self._are_folds_alike:
                return index
        for tier in (*column_names.ITEM[1:], _UNNAMED):
            for index in column_names.matching(header, (tier,)):
                if self._names_items(index, self.blocks) or self._recurs_in_folds(index):
                    return index
        return None

    def numbers_as_ids(self, id_option: str) -> pl.Series:
        """Each row's number in its block, unless the table shows that this is not which item it is."""
        table = self.table
        numbers = self._numbers_within(self.blocks)
        if not self._has_one_label_each(numbers):
            raise TaxoboardError(
                f"the values of {table.title(self.blocks[0])} have their items in different orders, and no "
                "column says which item a row is. Add a column id."
            )
        if self._are_folds_alike:
            raise TaxoboardError(
                "every fold has the same labels in the same order, as if all tested the same items, and no "
                "column says which item a row is. Add a column id."
            )
        for index in range(table.width) if self.folds else ():
            if self._may_hold_ids(index, items=numbers.n_unique()):
                raise TaxoboardError(
                    f"the values of {table.title(index)} recur in several folds with the same labels, as in "
                    f"repeated cross-validation. If they are the items' ids, name it with {id_option}. If "
                    "every row is another item, add a column id."
                )
        return numbers

    def _may_hold_ids(self, index: int, items: int) -> bool:
        """Whether a column of any name tells that the folds repeat many of so many supposed items."""
        table = self.table
        if index in (*self.folds, *column_names.matching(table.header, column_names.GROUP)):
            return False
        if any(map(is_fraction, table.sample(index))):
            return False
        return table.column(index).n_unique() <= _MOST_DISTINCT * items and self._recurs_in_folds(index)

    def _recurs_in_folds(self, index: int) -> bool:
        """Whether a column names each fold's items, and is neither a count of its rows nor the labels."""
        if not self.folds:
            return False
        values = self.table.column(index).n_unique()
        largest_fold = self._place_in_fold.n_unique()
        is_varied = 1 < largest_fold < values and values > self.table.column(self.truth).n_unique()
        return is_varied and self._names_items(index, [*self.blocks, *self.folds])

    def _names_items(self, index: int, within: Sequence[int]) -> bool:
        """Whether each value has one label, and stands once among the rows that agree in some columns."""
        values = self.table.column(index)
        if index in within or values.has_nulls():
            return False
        return self.table.cells[:, [index, *within]].is_unique().all() and self._has_one_label_each(values)

    def _has_one_label_each(self, values: pl.Series) -> bool:
        pairs = pl.DataFrame({"value": values, "label": self.table.column(self.truth)})
        return pairs.n_unique() == values.n_unique()

    @cached_property
    def _are_folds_alike(self) -> bool:
        """Whether all folds list the same labels, in an order too irregular to be that of different items."""
        if not self.folds or not self._has_one_label_each(self._place_in_fold):
            return False
        labels = self.table.column(self.truth).filter(self._place_in_fold.is_first_distinct())
        steps = pl.DataFrame({"from": labels.head(-1), "to": labels.tail(-1)})
        # Labels that are sorted, or that take turns, have fewer kinds of step.
        return steps.n_unique() >= 2 * labels.n_unique()

    def _runs_through_blocks(self, index: int) -> bool:
        """Whether a column numbers the whole table's rows, in which each method or run repeats the items."""
        if not self.blocks:
            return False
        numbers = self.table.cells.to_series(index).cast(pl.Int64, strict=False)
        return not numbers.has_nulls() and is_ascending(numbers.to_numpy())

    def _restarts(self, index: int) -> bool:
        """Whether a column merely numbers the rows of each fold, from 0 or from 1."""
        if not self.folds:
            return False
        column = self.table.column(index)
        from_one = (self._place_in_fold.cast(pl.Int64) + 1).cast(pl.String)
        return column.equals(self._place_in_fold) or column.equals(from_one)

    @cached_property
    def _place_in_fold(self) -> pl.Series:
        return self._numbers_within([*self.blocks, *self.folds])

    def _numbers_within(self, marks: Sequence[int]) -> pl.Series:
        """Each row's number from 0, among the rows that agree with it in some columns."""
        if not marks:
            return pl.int_range(self.table.height, eager=True).cast(pl.String)
        cells = self.table.cells[:, list(marks)]
        return cells.select(pl.int_range(pl.len()).over(cells.columns)).to_series().cast(pl.String)
