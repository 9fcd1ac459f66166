"""Item columns beside the labels: slices that divide a test set, such as by hospital, and texts to show."""

from collections.abc import Mapping
from typing import Any

import polars as pl

from taxoboard.errors import TaxoboardError, count, naming, quote
from taxoboard.readers.formats.loaders import as_table
from taxoboard.readers.formats.objects import has_default_index, have_same_rows, is_pandas, load_object
from taxoboard.readers.formats.table import Table
from taxoboard.readers.matching import columns

MOST_VALUES = 100
"""How many values a slice may have."""
SLICE_PREFIX = "slice:"
"""What stands before a slice's name, where it is a column beside others."""


def read_slices(wanted: Any, table: Table) -> tuple[dict[str, pl.Series], list[int]]:
    """Each slice's values by its name, and the table's columns that they came from.

    `wanted` names columns of the table, or is a mapping or data frame with a value for each row.
    """
    slices = {}
    used_columns = []
    if isinstance(wanted, Mapping) or hasattr(wanted, "columns"):
        keys = wanted.keys() if isinstance(wanted, Mapping) else wanted.columns
        for key in keys:
            slices[str(key)] = value_for_each_row(wanted[key], table, f"the slice {quote(str(key))}")
    else:
        names = [wanted] if isinstance(wanted, str) else list(wanted or ())
        for name in names:
            if not isinstance(name, str):
                raise TaxoboardError("slices are names of columns, or a mapping such as {'site': sites}.")
            index = columns.chosen(table, name)
            slices[table.name(index) or name] = table.column(index)
            used_columns.append(index)

    for name, values in slices.items():
        value_count = values.drop_nulls().n_unique()
        if not 0 < value_count <= MOST_VALUES:
            raise TaxoboardError(
                f"the slice {quote(name)} has {count(value_count, 'value')}, and needs 1 to {MOST_VALUES}. "
                "Group a fine measurement into ranges first."
            )
    return slices, used_columns


def read_texts(wanted: Any, table: Table) -> tuple[list[pl.Series], list[int]]:
    """A column `text` if one is wanted, and the table's column that it came from, each as a list.

    `wanted` names a column of the table, or is a text for each row.
    """
    if wanted is None:
        return [], []
    if isinstance(wanted, str):
        index = columns.chosen(table, wanted)
        return [table.column(index).alias("text")], [index]
    return [value_for_each_row(wanted, table, "`texts`").alias("text")], []


def value_for_each_row(values: Any, labels: Table, what: str) -> pl.Series:
    """An object's values as text. Anything but one for each row of the labels is refused."""
    if is_pandas(values):
        values = values.reset_index(drop=True)
    with naming(what):
        table = as_table(load_object(values))
    if table.height != labels.height or table.width != 1:
        size = f"{table.height:,}" if table.width == 1 else f"{table.height:,} × {table.width:,}"
        raise TaxoboardError(
            f"{what} needs one value for each of the {labels.height:,} labels, and has {size}."
        )
    return table.column(0)


def in_order_of(labels: Any, values: Any) -> Any:
    """Items' values in the labels' order. pandas objects are matched by index, unless it is 0, 1, 2 …"""
    if isinstance(values, Mapping):
        return {name: in_order_of(labels, column) for name, column in values.items()}
    is_one_numbered = is_pandas(labels) and is_pandas(values) and _is_indexed(labels) != _is_indexed(values)
    if is_one_numbered and have_same_rows(labels, values):
        raise TaxoboardError(
            "either the labels are shuffled, or their slices, groups, folds, texts or acceptable labels are, "
            "while the other's index is still 0, 1, 2 … To match them by it, give .loc[labels.index]; to "
            "keep their order, .to_numpy()."
        )
    if not _is_indexed(labels) or not _is_indexed(values) or values.index.equals(labels.index):
        return values
    if not values.index.is_unique or not labels.index.isin(values.index).all():
        raise TaxoboardError(
            "the index of the slices, groups, folds or texts must have each of the labels' once."
        )
    return values.loc[labels.index]


def _is_indexed(value: Any) -> bool:
    return is_pandas(value) and not has_default_index(value)


def slice_columns(slices: Mapping[str, pl.Series]) -> list[pl.Series]:
    """Slices as columns, named so that they can stand in a frame beside any others."""
    return [values.alias(SLICE_PREFIX + name) for name, values in slices.items()]


def slices_in(frame: pl.DataFrame) -> dict[str, pl.Series]:
    """The slices that `slice_columns` put in a frame, by name."""
    names = [name for name in frame.columns if name.startswith(SLICE_PREFIX)]
    return {name.removeprefix(SLICE_PREFIX): frame[name] for name in names}
