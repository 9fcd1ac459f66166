"""Item columns beside the labels: slices that divide a test set, such as by hospital, and texts to show."""

from collections.abc import Mapping
from typing import Any

import polars as pl

from taxoboard.errors import TaxoboardError, count, quote
from taxoboard.readers.formats.loaders import as_table
from taxoboard.readers.formats.objects import has_default_index, is_pandas, load_object
from taxoboard.readers.formats.table import Table
from taxoboard.readers.matching import columns

MOST_VALUES = 100
SLICE = "slice:"
"""Before a slice's name, where it stands beside other columns."""


def read_slices(wanted: Any, table: Table) -> tuple[dict[str, pl.Series], list[int]]:
    """`wanted` names columns of the labels, or maps names to a value for each row. Also the columns used."""
    if isinstance(wanted, Mapping) or hasattr(wanted, "columns"):
        used, slices = (
            [],
            {
                str(name): _values(f"the slice {quote(str(name))}", wanted[name], table.height)
                for name in _names(wanted)
            },
        )
    else:
        names = [wanted] if isinstance(wanted, str) else list(wanted or ())
        used = [columns.chosen(table, name) for name in names]
        slices = {table.name(i) or name: table.column(i) for name, i in zip(names, used, strict=True)}
    for name, values in slices.items():
        if not 0 < (size := values.drop_nulls().n_unique()) <= MOST_VALUES:
            raise TaxoboardError(
                f"the slice {quote(name)} has {count(size, 'value')}, and needs 1 to {MOST_VALUES}. "
                "Group a fine measurement into ranges first."
            )
    return slices, used


def read_texts(wanted: Any, table: Table) -> tuple[list[pl.Series], list[int]]:
    """`wanted` names a column of the labels, or is a text for each row. Also the columns used."""
    if isinstance(wanted, str):
        return [table.column(index := columns.chosen(table, wanted)).alias("text")], [index]
    return [] if wanted is None else [_values("`texts`", wanted, table.height).alias("text")], []


def in_order_of(labels: Any, slices: Any) -> Any:
    """Two pandas objects are matched by their indexes, unless one is the default 0, 1, 2 …"""
    if isinstance(slices, Mapping):
        return {name: in_order_of(labels, values) for name, values in slices.items()}
    if not all(is_pandas(each) and not has_default_index(each) for each in (labels, slices)):
        return slices
    if slices.index.equals(labels.index):
        return slices
    if not (slices.index.is_unique and labels.index.isin(slices.index).all()):
        raise TaxoboardError("the index of the slices or texts must have each of the labels' once.")
    return slices.loc[labels.index]


def _names(wanted: Any) -> list[Any]:
    return list(wanted if isinstance(wanted, Mapping) else wanted.columns)


def _values(what: str, given: Any, rows: int) -> pl.Series:
    table = as_table(load_object(given.reset_index(drop=True) if is_pandas(given) else given))
    if (table.height, table.width) != (rows, 1):
        raise TaxoboardError(f"{what} needs one value for each of the {rows:,} labels.")
    return table.column(0)


def slices_in(frame: pl.DataFrame) -> dict[str, pl.Series]:
    return {each.name.removeprefix(SLICE): each for each in frame if each.name.startswith(SLICE)}


def slice_columns(slices: Mapping[str, pl.Series]) -> list[pl.Series]:
    return [values.alias(SLICE + name) for name, values in slices.items()]
