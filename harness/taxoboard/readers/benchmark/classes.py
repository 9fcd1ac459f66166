"""Reads a list of categories: an id a line, columns id,name, or names with their positions."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from taxoboard.core.categories import Categories
from taxoboard.errors import TaxoboardError, few, naming
from taxoboard.readers import column_names
from taxoboard.readers.formats.documents import Document, Pairs, document_table
from taxoboard.readers.formats.file import knows_nothing
from taxoboard.readers.formats.loaders import as_table, load_one, name_of
from taxoboard.readers.formats.numbers import is_number, whole_number
from taxoboard.readers.formats.table import Table
from taxoboard.readers.matching import columns
from taxoboard.readers.matching.headers import with_named_header
from taxoboard.readers.matching.labels import LabelMatcher

# `leaf` or `image` may be a list's first category, so that few words count as its header.
HEADERS = {"id", "class", "classes", "classname", "category", "categories", "label", "labels"}
HEADERS |= {"wnid", "synset", "name", "names", "classnames", "var1"}
LISTS = ("id2label", "categories", "classes", "names", "labels")
"""Where a larger document, such as a model's configuration, keeps its classes."""

_ID_THEN_NAME = re.compile(r"(\S+?)[:.)]?\s+(.+)")
_NAME_THEN_ID = re.compile(r"(.+?):?\s+(\S+)")


def read_classes(source: Any) -> list[Categories]:
    """Each way to read it, the likeliest first. A line such as `1 Ash` may be one id, or an id and a name."""
    with naming(name_of(source, "the categories")):
        first, *others = _tables(source)
        readings = [categories_in(first)]
        for table in others:
            with suppress(TaxoboardError):
                readings.append(categories_in(table))
        return readings


def reading_for(labels: Collection[str], readings: Sequence[Categories]) -> Categories:
    """The first reading in which all the labels are ids or names, if there is one."""
    exact = (each for each in readings if set(labels) <= {*each.ids, *each.names})
    loose = (each for each in readings if all(map(LabelMatcher(each).knows, labels)))
    return next(chain(exact, loose, readings))


def _tables(source: Any) -> list[Table]:
    content = load_one(source, knows_nothing, separators="\t;,")
    if isinstance(content, Document):
        inner = dict(content.data) if isinstance(content.data, Pairs) else {}
        listed = next((inner[key] for key in LISTS if isinstance(inner.get(key), list)), content.data)
        return [_in_number_order(document_table(listed))]
    table = as_table(content)
    table = _without_heading(table) if table.width == 1 else _with_header(table)
    if table.unit != "line" or table.header or (table.width > 1 and Path(source).suffix.lower() != ".txt"):
        return [table]

    lines = _without_heading(every_line := as_table(load_one(source, knows_nothing, separators="")))
    is_even = table.width > 1 and not any(column.has_nulls() for column in table.cells)
    plain = [table, lines] if is_even else [lines]
    likely, unlikely = list[Table](), list[Table]()
    for pattern in (_ID_THEN_NAME, _NAME_THEN_ID):
        matches = [match.groups() for line in lines.column(0) if (match := pattern.fullmatch(line))]
        if len(matches) == lines.height:
            pairs = matches if (lead := pattern is _ID_THEN_NAME) else [each[::-1] for each in matches]
            if len({name for _, name in pairs}) < 0.9 * len(pairs):  # as in `Type 1`, `Type 2`
                continue
            if _are_ids([each[0] for each in pairs], lead=lead):
                likely.append(_in_number_order(Table.from_rows(matches, lines.lines, unit="line")))
            else:
                unlikely.append(Table.from_rows(pairs, lines.lines, unit="line"))
    return [*likely, *plain, *unlikely, every_line]


def _are_ids(ids: Sequence[str], *, lead: bool) -> bool:
    """Whether words beside names number them, or lead them with codes of one shape, such as n01440764."""
    shapes = {re.sub(r"\d", "0", each) for each in ids}
    are_codes = lead and len(shapes) == 1 and re.fullmatch(r"[a-zA-Z_]+00+", shapes.pop()) is not None
    return len(set(ids)) == len(ids) and (are_codes or _first_number(ids) is not None)


def _first_number(cells: Iterable[str | None]) -> int | None:
    """0 or 1, if the cells count from there in some order."""
    numbers = [whole_number(cell or "") for cell in cells]
    first = int(0 not in numbers)
    return first if set(numbers) == set(range(first, first + len(numbers))) else None


def _in_number_order(table: Table) -> Table:
    """JSON's keys are often sorted as text, with 10 before 2."""
    is_numbered = table.header is None and table.width > 1 and _first_number(table.column(0)) is not None
    return table.in_order(np.argsort(table.whole_numbers(0, "number"))) if is_numbered else table


def _without_heading(table: Table) -> Table:
    while table.header is None and table.height > 1 and table.column(0)[0].startswith("# "):
        table = table.from_row(1)
    first, *rest = table.sample(0)
    from_pandas = first == "0" and not any(map(is_number, rest))
    is_header = table.header is None and rest and (column_names.simplify(first) in HEADERS or from_pandas)
    return table.from_row(1) if is_header else table


def _with_header(table: Table) -> Table:
    """A blank corner heads a data frame's index, which holds ids unless it counts the rows."""
    table = with_named_header(table, knows_nothing)
    if table.header is None and table.height > 1 and table.top(1)[0][0] is None:
        table = replace(table.from_row(1), header=tuple(cell or "" for cell in table.top(1)[0]))
    if not table.header or table.header[0] or column_names.matching(table.header, column_names.CATEGORY[:2]):
        return table
    corner = "id" if _first_number(table.column(0)) is None else "index"
    return replace(table, header=(corner, *table.header[1:]))


def categories_in(table: Table) -> Categories:
    if table.header is None and table.width == 3 and _first_number(table.column(0)) is not None:
        table = replace(table, header=("index", "id", "name"))
    if table.header is None and table.width > 1 and (table.width > 2 or table.column(1).has_nulls()):
        raise TaxoboardError(
            "its lines are not all an id and a name. Write one id a line, in quotes if it has a comma, "
            "or columns id,name."
        )
    ids = columns.find(table, column_names.CATEGORY, "the ids")
    names = columns.find(table, column_names.CATEGORY_NAME, "the names") if table.header else table.width - 1
    if names is None and ids is not None and table.width == 2 and not table.mostly(1 - ids, is_number):
        names = 1 - ids
    position, first = _position_column(table)
    if position is not None:
        table = table.in_order(np.argsort(table.whole_numbers(position, "position")))
        other = next(index for index in (ids, names, 0, 1) if index is not None and index != position)
        names = other if names in (None, position) else names
        # Numbers from 1 are no positions, and names that repeat are no ids.
        serve_as_ids = first or table.column(other).is_duplicated().any()
        ids = position if serve_as_ids and other == names else other
    ids = ids or 0
    listed = table.names(ids, "id").to_list()
    if twice := [category for category, uses in Counter(listed).items() if uses > 1]:
        raise TaxoboardError(f"it lists {few(twice)} more than once. Each category needs an id of its own.")
    shown = table.column(ids if names is None else names).fill_null(table.column(ids))
    return Categories(tuple(listed), tuple(shown))


def _position_column(table: Table) -> tuple[int | None, int]:
    """The column that numbers the categories, as in torchvision's class_to_idx, and its first number."""
    named = columns.find(table, column_names.POSITION, "the positions")
    index = named if table.header else 1 if table.width == 2 and not table.mostly(0, is_number) else None
    if index is None or table.width == 1:
        return None, 0
    first = _first_number(table.column(index))
    return (named, 1) if first is None else (index, first)
