"""Reads the lists of all the labels that are right for each item."""

import json
import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import polars as pl

from taxoboard.errors import TaxoboardError
from taxoboard.readers.formats.lists import SEPARATOR, tokens_of
from taxoboard.readers.formats.table import Table
from taxoboard.readers.matching import columns

LISTS = pl.List(pl.String)


def acceptable_columns(wanted: Any, table: Table) -> list[int]:
    """The column that the argument `acceptable` names, or those that its lists have been spread over."""
    if not isinstance(wanted, str):
        return []
    spread = re.compile(rf"{re.escape(wanted)}_[0-9]+")
    several = [index for index in range(table.width) if spread.fullmatch(table.name(index))]
    return several if several and wanted not in (table.header or ()) else [columns.chosen(table, wanted)]


def read_acceptable(wanted: Any, table: Table, is_one_label: Callable[[str], bool]) -> pl.Series:
    """A list of labels for each row. `wanted` names a column, or has a list or a text for each row."""
    indices = acceptable_columns(wanted, table)
    if len(indices) > 1:
        return pl.select(pl.concat_list(list(map(table.column, indices))).list.drop_nulls()).to_series()
    if isinstance(wanted, Mapping):
        raise TaxoboardError("`acceptable` takes a list for each label, in their order, and no mapping.")
    if hasattr(wanted, "columns"):  # a frame with a column for each rater
        wanted = wanted.to_numpy()
    cells = table.column(indices[0]) if indices else pl.Series(list(map(_as_cell, wanted)), dtype=pl.String)
    if len(cells) != table.height:
        raise TaxoboardError(
            f"`acceptable` needs one list for each of the {table.height:,} labels, and has {len(cells):,}."
        )

    distinct = cells.drop_nulls().unique().to_list()
    spaces_separate = not any(SEPARATOR.search(cell) and not is_one_label(cell) for cell in distinct)

    def labels_in(cell: str) -> list[str]:
        is_list = cell.startswith("[") or SEPARATOR.search(cell) or spaces_separate
        return tokens_of(cell) if is_list and not is_one_label(cell) else [cell]

    lists = {cell: labels_in(cell) for cell in distinct}
    _check_not_marks(list(lists.values()))
    return pl.Series([lists.get(cell, []) for cell in cells], dtype=LISTS)


def _check_not_marks(lists: Sequence[Sequence[str]]) -> None:
    """Refuse rows of 0 and 1 that mark the categories, and would be read as the labels 0 and 1."""
    lengths = set(map(len, lists))
    marks = {"0", "1", "0.0", "1.0", "False", "True"}
    if len(lists) > 1 and len(lengths) == 1 and max(lengths) > 1 and all(set(own) <= marks for own in lists):
        raise TaxoboardError(
            "`acceptable` has a 0 or a 1 for each category. Give each item's labels themselves, as "
            "MultiLabelBinarizer's inverse_transform does."
        )


def _is_missing(value: Any) -> bool:
    return value is None or (isinstance(value, float) and math.isnan(value))


def _as_cell(value: Any) -> str | None:
    """A user's list, or single label, as a file would hold it."""
    if isinstance(value, str):
        return value
    if isinstance(value, Iterable):
        return json.dumps([str(label) for label in value if not _is_missing(label)], ensure_ascii=False)
    return None if _is_missing(value) else str(value)
