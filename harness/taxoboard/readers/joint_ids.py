"""Tells which item each row of a table of truth and answers is, so that no repeat counts as a new one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import polars as pl

from taxoboard.errors import TaxoboardError
from taxoboard.readers import column_names
from taxoboard.readers.benchmark.group_columns import are_declined, columns_of_people
from taxoboard.readers.benchmark.labelled_items import LabelOptions
from taxoboard.readers.formats.numbers import is_fraction
from taxoboard.readers.formats.table import Table
from taxoboard.readers.matching import columns

_MOST = 0.9
"""A share that leaves room for the duplicates and gaps that real data have."""
_SMALLEST_TELLING_FOLD = 5
"""In a smaller fold, the values of any column may all differ by chance."""


class Identity(NamedTuple):
    """The columns that say which item a row is. With neither, each row of a block is another."""

    ids: int | None = None
    repeats: int | None = None
    """One whose values each stand for an item in several rows, though no folds tell those rows apart."""


@dataclass(frozen=True, eq=False)
class JointRows:
    """A table's rows, with the columns that are known to arrange them."""

    table: Table
    truth: int
    folds: Sequence[int]
    blocks: Sequence[int]
    """The columns of methods and of runs, each of whose values has all the items."""
    index: int | None
    """The column that was a frame's index."""

    def identity(self, choice: str | None, options: LabelOptions) -> Identity:
        """A column that merely counts rows gives way to any that shows the same items coming again."""
        if choice is not None:
            return Identity(ids=columns.chosen(self.table, choice))
        surest = self._headed(*column_names.ITEM[:1], *column_names.ROW_NUMBER)
        for column in surest:
            if not any(self._counts_within(column, marks) for marks in ([], self.blocks, self._splits)):
                return Identity(ids=column)

        likely = [*surest, *self._headed(column_names.ITEM[1])]
        if self.index is not None and self.index not in (self.truth, *self._splits):
            likely.append(self.index)
        repeats = next(filter(self._repeats_items, likely), None)
        if repeats is not None:
            is_by_fold = self._largest_fold > 1 and self._is_once_within(repeats, self._splits)
            return Identity(ids=repeats) if is_by_fold else Identity(repeats=repeats)

        if not are_declined(options.groups) and (sign := next(self._signs_of_repeats(), None)):
            raise TaxoboardError(
                f"{sign}, but no column says which item a row is. Add a column id, or name one with "
                f"{options.option('id_column')}. If every row is another item, give "
                "groups=False (--groups none)."
            )
        likely += self._headed(column_names.ITEM[2])
        return Identity(ids=next(filter(self._lists_items, likely), None))

    def numbers_as_ids(self) -> pl.Series:
        """Each row's number in its block. Blocks whose labels show that their orders differ are refused."""
        numbers = self._numbers_within(self.blocks).cast(pl.String)
        if self.blocks and self._labelled_values(numbers) > self._block_size:
            raise TaxoboardError(
                f"the values of {self.table.title(self.blocks[0])} have their items in different orders, and "
                "no column says which item a row is. Add a column id."
            )
        return numbers

    # What a column is

    def _headed(self, *tiers: frozenset[str]) -> list[int]:
        """The columns with any of some names, the surest first."""
        found = [column for tier in tiers for column in column_names.matching(self.table.header, (tier,))]
        return [column for column in found if column not in (self.truth, *self._splits)]

    def _lists_items(self, column: int) -> bool:
        """Whether every block has the same values, each once and with one label."""
        values = self.table.column(column)
        if values.has_nulls() or not self._is_once_within(column, self.blocks):
            return False
        return self._labelled_values(values) == values.n_unique() == self._block_size

    def _repeats_items(self, column: int) -> bool:
        """Whether its values come again within a block, each with one label, and are more than the labels."""
        values = self.table.column(column)
        distinct = values.n_unique()
        if values.has_nulls() or not self._categories < distinct < self._block_size:
            return False
        if self.folds and self._counts_within(column, self._splits):
            return self._is_one_test_set(values.cast(pl.Int64))
        return self._labelled_values(values) == distinct

    def _counts_within(self, column: int, marks: Sequence[int]) -> bool:
        """Whether it numbers the rows that agree in some columns, though they may have been shuffled."""
        numbers = self.table.column(column).cast(pl.Int64, strict=False)
        if numbers.has_nulls() or not self._is_once_within(column, marks):
            return False
        places = self._numbers_within(marks).unique().sort()
        distinct = numbers.unique().sort()
        return places.equals(distinct - distinct[0])

    # Repeats that nothing names

    def _signs_of_repeats(self) -> Iterator[str]:
        title = self.table.title
        if not self.folds:
            for column in self._headed(column_names.RUN[0]):
                if self.table.column(column).n_unique() > 1:
                    yield f"the values of {title(column)} have different labels, as repeated splits would"
            return
        if self._is_one_test_set(self._numbers_within(self._splits)):
            yield "every fold has the same labels in the same order, as if all tested the same items"
        if self._largest_fold < _SMALLEST_TELLING_FOLD:
            return
        known = (*self._splits, *columns_of_people(self.table))
        others = [column for column in range(self.table.width) if column not in known]
        for column in filter(self._recurs_in_folds, others):
            yield f"the values of {title(column)} recur in several folds, as repeated items would"

    def _is_one_test_set(self, places: pl.Series) -> bool:
        """Whether each place has one label in all folds, in an order too irregular for different items."""
        if self._labelled_values(places) > places.n_unique():
            return False
        pairs = pl.DataFrame({"place": places, "label": self.table.column(self.truth)})
        labels = pairs.unique().sort("place")["label"]
        steps = pl.DataFrame({"from": labels.head(-1), "to": labels.tail(-1)})
        # Labels that are sorted, or that take turns, have fewer kinds of step.
        return steps.n_unique() >= 2 * self._categories

    def _recurs_in_folds(self, column: int) -> bool:
        """Whether a column of any name, such as a text, mostly behaves as the ids of repeated items do."""
        table = self.table
        values = table.column(column)
        distinct = values.n_unique()
        # Rounded scores often meet by chance, so those must recur more.
        share = 0.5 if any(map(is_fraction, table.sample(column))) else _MOST
        if not max(self._categories, self._largest_fold) < distinct <= share * self._block_size:
            return False
        is_once_in_a_fold = table.cells[:, [column, *self._splits]].n_unique() >= _MOST * table.height
        return is_once_in_a_fold and distinct >= _MOST * self._labelled_values(values)

    # Counts

    @property
    def _splits(self) -> list[int]:
        """The columns that tell apart each method's folds."""
        return list(dict.fromkeys([*self.blocks, *self.folds]))

    @cached_property
    def _categories(self) -> int:
        return self.table.column(self.truth).n_unique()

    @cached_property
    def _block_size(self) -> int:
        return self._numbers_within(self.blocks).n_unique()

    @cached_property
    def _largest_fold(self) -> int:
        return self._numbers_within(self._splits).n_unique() if self.folds else 0

    def _labelled_values(self, values: pl.Series) -> int:
        """How many distinct pairs of a value and a label there are."""
        return pl.DataFrame({"value": values, "label": self.table.column(self.truth)}).n_unique()

    def _is_once_within(self, column: int, marks: Sequence[int]) -> bool:
        return self.table.cells[:, [column, *marks]].n_unique() == self.table.height

    def _numbers_within(self, marks: Sequence[int]) -> pl.Series:
        """Each row's number from 0, among the rows that agree with it in some columns."""
        if not marks:
            return pl.int_range(self.table.height, eager=True)
        cells = self.table.cells[:, list(marks)]
        return cells.select(pl.int_range(pl.len()).over(cells.columns)).to_series()
