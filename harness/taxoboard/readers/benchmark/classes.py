"""Reads a list of categories: an id a line, columns id,name, or names with their positions."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from taxoboard.core.categories import Categories
from taxoboard.errors import TaxoboardError, few, naming
from taxoboard.readers import column_names
from taxoboard.readers.formats.documents import Document, document_table, fields_of
from taxoboard.readers.formats.file import knows_nothing
from taxoboard.readers.formats.loaders import as_table, load_one, name_of
from taxoboard.readers.formats.numbers import is_number, whole_number
from taxoboard.readers.formats.table import Table
from taxoboard.readers.matching import columns
from taxoboard.readers.matching.headers import with_named_header
from taxoboard.readers.matching.label_matcher import LabelMatcher

HEADINGS = (
    *("id", "wnid", "synset", "var1"),
    *("class", "classes", "category", "categories", "label", "labels"),
    *("name", "names", "classname", "classnames"),
)
"""The few words that count as the heading of a plain list. `leaf` or `image` may be its first category."""
CLASS_LIST_KEYS = ("id2label", "categories", "classes", "names", "labels")
"""Where a larger document, such as a model's configuration, keeps its classes."""

_ID_THEN_NAME = re.compile(r"(?P<id>\S+?)[:.)]?\s+(?P<name>.+)")
_NAME_THEN_ID = re.compile(r"(?P<name>.+?):?\s+(?P<id>\S+)")


def read_classes(source: Any) -> list[Categories]:
    """Each way to read a class list, the likeliest first. `1 Ash` may be one id, or an id and a name."""
    with naming(name_of(source, "the categories")):
        likeliest, *others = _possible_tables(source)
        readings = [categories_in(likeliest)]
        for table in others:
            with suppress(TaxoboardError):
                readings.append(categories_in(table))
        return readings


def reading_for(labels: Collection[str], readings: Sequence[Categories]) -> Categories:
    """The first reading that has all the labels exactly, else loosely, else the first of all."""
    for reading in readings:
        if set(labels) <= {*reading.ids, *reading.names}:
            return reading
    for reading in readings:
        if all(map(LabelMatcher(reading).knows, labels)):
            return reading
    return readings[0]


def _possible_tables(source: Any) -> list[Table]:
    """Each table that a class list could be, the likeliest first."""
    content = load_one(source, knows_nothing, separators="\t;,")
    if isinstance(content, Document):
        return [_in_number_order(document_table(_class_list_in(content.data)))]
    table = as_table(content)
    table = _without_heading(table) if table.width == 1 else _with_header(table)
    if not table.is_from_text or table.header:
        return [table]
    if table.width > 1 and Path(source).suffix.lower() != ".txt":
        return [table]

    every_line = as_table(load_one(source, knows_nothing, separators=""))
    lines = _without_heading(every_line)
    is_even = table.width > 1 and not any(column.has_nulls() for column in table.cells)
    as_written = [table, lines] if is_even else [lines]
    likely, unlikely = _cut_into_ids_and_names(lines)
    return [*likely, *as_written, *unlikely, every_line]


def _class_list_in(document: Any) -> Any:
    """The part of a document that lists the classes, which may be all of it."""
    fields = fields_of(document)
    for key in CLASS_LIST_KEYS:
        if isinstance(fields.get(key), list):
            return fields[key]
    return document


def _cut_into_ids_and_names(lines: Table) -> tuple[list[Table], list[Table]]:
    """The tables in which each line's first or last word is an id: the likely ones, and the unlikely."""
    likely = []
    unlikely = []
    for pattern in (_ID_THEN_NAME, _NAME_THEN_ID):
        matches = list(filter(None, map(pattern.fullmatch, lines.column(0))))
        if len(matches) < lines.height:
            continue
        ids = [match["id"] for match in matches]
        names = [match["name"] for match in matches]
        is_numbered = pattern is _ID_THEN_NAME and ids == [str(number) for number in range(len(ids))]
        if len(set(names)) < 0.9 * len(names) and not is_numbered:  # as in `Type 1`, `Type 2`
            continue
        lead_with_codes = pattern is _ID_THEN_NAME and _are_codes(ids)
        if len(set(ids)) == len(ids) and (lead_with_codes or _first_number(ids) is not None):
            table = Table.from_rows([match.groups() for match in matches], lines.origins)
            likely.append(_in_number_order(table))
        else:
            unlikely.append(Table.from_rows(list(zip(ids, names, strict=True)), lines.origins))
    return likely, unlikely


def _are_codes(words: Sequence[str]) -> bool:
    """Whether words are letters and then digits, all of one shape, such as n01440764."""
    shapes = {re.sub(r"\d", "0", word) for word in words}
    return len(shapes) == 1 and re.fullmatch(r"[a-zA-Z_]+00+", shapes.pop()) is not None


def _first_number(cells: Iterable[str | None]) -> int | None:
    """0 or 1, if the cells count from there in some order."""
    numbers = [whole_number(cell or "") for cell in cells]
    first = 0 if 0 in numbers else 1
    return first if set(numbers) == set(range(first, first + len(numbers))) else None


def _in_number_order(table: Table) -> Table:
    """The table sorted by a first column that numbers it. JSON's keys often come with 10 before 2."""
    if table.header is None and table.width > 1 and _first_number(table.column(0)) is not None:
        return table.in_order(np.argsort(table.whole_numbers(0, "number")))
    return table


def _without_heading(table: Table) -> Table:
    """A table of one column, without the comments and the heading that it starts with."""
    if table.header is not None:
        return table
    while table.height > 1 and table.column(0)[0].startswith("# "):
        table = table.from_row(1)
    first, *rest = table.sample(0)
    is_from_pandas = first == "0" and not any(map(is_number, rest))
    if rest and (column_names.simplify(first) in HEADINGS or is_from_pandas):
        return table.from_row(1)
    return table


def _with_header(table: Table) -> Table:
    """The table with its header. A blank corner heads a frame's index: ids, unless it counts the rows."""
    table = with_named_header(table, knows_nothing)
    if table.header is None and table.height > 1:
        top_row = table.top(1)[0]
        if top_row[0] is None:
            table = replace(table.from_row(1), header=tuple(cell or "" for cell in top_row))
    if not table.header or table.header[0] or column_names.matching(table.header, column_names.CATEGORY[:2]):
        return table
    corner = "id" if _first_number(table.column(0)) is None else "index"
    return replace(table, header=(corner, *table.header[1:]))


def categories_in(table: Table) -> Categories:
    """The categories that a table lists, in the order of its positions if it has those."""
    if table.header is None and table.width == 3 and _first_number(table.column(0)) is not None:
        table = replace(table, header=("index", "id", "name"))
    if table.header is None and table.width > 1 and (table.width > 2 or table.column(1).has_nulls()):
        raise TaxoboardError(
            "its lines are not all an id and a name. Write one id a line, in quotes if it has a comma, "
            "or columns id,name."
        )
    id_column, name_column = _id_and_name_columns(table)
    position_column = _position_column(table)
    if position_column is not None:
        table = table.in_order(np.argsort(table.whole_numbers(position_column, "position")))
        id_column, name_column = _beside_positions(table, position_column, id_column, name_column)
    if id_column is None:
        id_column = 0
    if name_column is None:
        name_column = id_column

    ids = table.names(id_column, "id").to_list()
    repeated = [category for category, uses in Counter(ids).items() if uses > 1]
    if repeated:
        raise TaxoboardError(
            f"it lists {few(repeated)} more than once. Each category needs an id of its own."
        )
    names = table.column(name_column).fill_null(table.column(id_column))
    return Categories(tuple(ids), tuple(names))


def _id_and_name_columns(table: Table) -> tuple[int | None, int | None]:
    id_column = columns.find(table, column_names.CATEGORY, "the ids")
    if not table.header:
        return id_column, table.width - 1
    name_column = columns.find(table, column_names.CATEGORY_NAME, "the names")
    if name_column is None and id_column is not None and table.width == 2:
        other_column = 1 - id_column
        if not table.mostly(other_column, is_number):
            name_column = other_column
    return id_column, name_column


def _position_column(table: Table) -> int | None:
    """The column that numbers the categories, as in torchvision's class_to_idx."""
    if table.header:
        column = columns.find(table, column_names.POSITION, "the positions")
        return column if table.width > 1 else None
    if table.width == 2 and not table.mostly(0, is_number) and _first_number(table.column(1)) is not None:
        return 1
    return None


def _beside_positions(
    table: Table, position_column: int, id_column: int | None, name_column: int | None
) -> tuple[int, int]:
    """The columns of ids and of names, in a table where another column numbers the categories."""
    candidates = (id_column, name_column, 0, 1)
    text_column = next(index for index in candidates if index is not None and index != position_column)
    if name_column is not None and name_column not in (position_column, text_column):
        return text_column, name_column
    # Numbers that do not count from 0 are no positions, and names that repeat are no ids.
    are_positions = _first_number(table.column(position_column)) == 0
    if not are_positions or table.column(text_column).is_duplicated().any():
        return position_column, text_column
    return text_column, text_column
