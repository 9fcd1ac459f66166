"""Reads a list of categories: an id a line, columns id,name, or names with their positions."""

from collections import Counter
from typing import Any

import numpy as np

from taxoboard.core.categories import Categories
from taxoboard.errors import TaxoboardError, few, naming
from taxoboard.readers import column_names
from taxoboard.readers.formats.file import knows_nothing
from taxoboard.readers.formats.loaders import as_table, load_one, name_of
from taxoboard.readers.formats.numbers import is_number, whole_number
from taxoboard.readers.formats.table import Table
from taxoboard.readers.matching import columns
from taxoboard.readers.matching.headers import with_named_header

# `leaf` or `image` may be a list's first category, so that few words count as its header.
HEADERS = {"id", "class", "classes", "classname", "category", "categories", "label", "labels"}
HEADERS |= {"wnid", "synset"}


def read_classes(source: Any) -> Categories:
    with naming(name_of(source, "the categories")):
        table = as_table(load_one(source, knows_nothing, separators="\t;,"))
        table = _one_column(table) if table.width == 1 else with_named_header(table, knows_nothing)
        if table.header is None and table.width > 1 and (table.width > 2 or table.column(1).has_nulls()):
            raise TaxoboardError(
                "its lines are not all an id and a name. Write one id a line, in quotes if it has a comma, "
                "or columns id,name."
            )
        ids = columns.find(table, column_names.CATEGORY, "the ids")
        names = (
            columns.find(table, column_names.CATEGORY_NAME, "the names") if table.header else table.width - 1
        )
        position, first = _position_column(table)
        if position is not None:
            table = table.in_order(np.argsort(table.whole_numbers(position, "position")))
            other = next(index for index in (ids, names, 0, 1) if index is not None and index != position)
            names = other if names in (None, position) else names
            # Numbers from 1 are no positions, so they serve as the ids.
            ids = position if first and other == names else other
        ids = ids or 0
        listed = table.names(ids, "id").to_list()
        if twice := [category for category, uses in Counter(listed).items() if uses > 1]:
            raise TaxoboardError(
                f"it lists {few(twice)} more than once. Each category needs an id of its own."
            )
        return Categories(
            tuple(listed), tuple(table.column(ids if names is None else names).fill_null(table.column(ids)))
        )


def _one_column(table: Table) -> Table:
    while table.header is None and table.height > 1 and table.column(0)[0].startswith("# "):
        table = table.from_row(1)
    first, *rest = table.sample(0)
    from_pandas = first == "0" and bool(rest) and not any(map(is_number, rest))
    is_header = table.header is None and rest and (column_names.simplify(first) in HEADERS or from_pandas)
    return table.from_row(1) if is_header else table


def _position_column(table: Table) -> tuple[int | None, int]:
    """The column that numbers the categories, as in torchvision's class_to_idx, and its first number."""
    named = columns.find(table, column_names.POSITION, "the positions")
    index = named if table.header else 1 if table.width == 2 and not table.mostly(0, is_number) else None
    if index is None or table.width == 1:
        return None, 0
    numbers = {whole_number(cell or "") for cell in table.column(index)}
    first = int(0 not in numbers)
    if numbers == set(range(first, first + table.height)):
        return index, first
    return named, 1
