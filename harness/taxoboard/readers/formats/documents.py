"""Nested data, from JSON, YAML or Python, and the shapes in which it holds a table."""

import json
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from typing import Any

import numpy as np

from taxoboard.errors import TaxoboardError
from taxoboard.readers import column_names, limits
from taxoboard.readers.formats.table import NO_NAME, Cell, Table

Record = Sequence[tuple[str, Any]]
"""The fields of one row, each with its name."""


class Pairs(list[tuple[str, Any]]):
    """A mapping that keeps its repeated keys, so that one id with two answers is noticed."""


@dataclass(frozen=True)
class Document:
    """Nested data, which may hold a table or a tree."""

    data: Any
    """Pairs, lists and single values."""


def with_pairs(value: Any) -> Any:
    """Python's nested data as a document holds it."""
    if isinstance(value, Mapping):
        return Pairs((str(with_pairs(key)), with_pairs(inner)) for key, inner in value.items())
    if isinstance(value, set):
        return with_pairs(sorted(value))
    if isinstance(value, list | tuple):
        return [with_pairs(inner) for inner in value]
    if hasattr(value, "tolist"):
        return with_pairs(value.tolist())
    return None if is_missing(value) else _cell(value)


def is_missing(value: Any) -> bool:
    """Whether a value is None, NaN, or one of pandas' marks for a missing value."""
    if isinstance(value, float | np.floating):
        return bool(np.isnan(value))
    return value is None or type(value).__name__ in ("NAType", "NaTType")


def fields_of(value: Any) -> dict[str, Any]:
    """A mapping's values by key. Anything else has none."""
    return dict(value) if isinstance(value, Pairs) else {}


def is_plain_list(value: Any) -> bool:
    """Whether a value is a list, and not the Pairs of a mapping."""
    return isinstance(value, list) and not isinstance(value, Pairs)


def are_records(value: Any) -> bool:
    """Whether a value is a list of one or more mappings."""
    return is_plain_list(value) and bool(value) and all(isinstance(member, Pairs) for member in value)


def is_by_role(document: Any) -> bool:
    """Whether a document holds a list of items under each of train, val and test."""
    if not isinstance(document, Pairs) or not document:
        return False
    return all(key.lower() in column_names.ROLES and isinstance(items, list) for key, items in document)


def document_table(document: Any) -> Table:
    """The table that a document holds, in any of the usual shapes."""
    if isinstance(document, Pairs):
        return _from_mapping(document)
    if not isinstance(document, list):
        raise TaxoboardError("it holds a single value, not a table.")
    if are_records(document):
        return _from_records(document)
    if document and all(map(are_records, document)):  # for each item, its best labels with their scores
        return _from_records([[("", ranked)] for ranked in document])
    has_missing_values = None in document
    return Table.from_rows([_cells(row) for row in document], header=NO_NAME if has_missing_values else None)


def _from_mapping(document: Pairs) -> Table:
    if is_by_role(document):
        return _from_roles(document)
    fields = dict(document)
    if {"columns", "data"} <= fields.keys():
        return _from_pandas_split(fields)

    nested = [value for value in fields.values() if isinstance(value, list)]
    has_column_names = any(map(column_names.is_column_name, fields))
    if len(nested) == 1 and (len(fields) == 1 or (has_column_names and _could_be_table(nested[0]))):
        return document_table(nested[0])
    if has_column_names and len(nested) == len(fields):
        if all(isinstance(column, Pairs) for column in nested):
            return _from_pandas_columns(document)
        return _from_columns(fields)

    # What remains has an entry for each item.
    if nested and all(isinstance(value, Pairs) for value in fields.values()):
        return _from_records([[("", key), *record] for key, record in document])
    if nested and all(map(are_records, fields.values())):
        return _from_records([[("id", key), ("", ranked)] for key, ranked in document])
    return Table.from_rows([[key, *_cells(value)] for key, value in document])


def _could_be_table(value: list[Any]) -> bool:
    """Whether the one list or mapping among single values is a table that they describe."""
    return isinstance(value, Pairs) or all(isinstance(row, list) for row in value)


def _from_roles(document: Pairs) -> Table:
    """Under each role, an item is a record, an id, or an id with its label and perhaps that label's name."""
    records: list[Record] = []
    for role, items in document:
        for item in items:
            if isinstance(item, Pairs):
                records.append([("role", role), *item])
            else:
                values = item if isinstance(item, list | tuple) else [item]
                records.append([("role", role), *zip(("id", "label", "label name"), values, strict=False)])
    return _from_records(records)


def _from_pandas_split(fields: Mapping[str, Any]) -> Table:
    """What pandas writes with orient="split": `columns`, `data` and perhaps `index`."""
    records = [list(zip(map(str, fields["columns"]), row, strict=True)) for row in fields["data"]]
    indexed = [[("", key), *record] for key, record in zip(fields.get("index", ()), records, strict=False)]
    return _from_records(indexed or records)


def _from_pandas_columns(document: Pairs) -> Table:
    """What pandas writes with orient="columns": under each column's name, its values by index."""
    records: dict[str, list[tuple[str, Any]]] = {}
    for name, column in document:
        for key, value in column:
            records.setdefault(key, [("", key)]).append((name, value))
    return _from_records(list(records.values()))


def _from_columns(columns: Mapping[str, list[Any]]) -> Table:
    if len(set(map(len, columns.values()))) > 1:
        raise TaxoboardError("its columns differ in length.")
    rows = zip(*columns.values(), strict=True)
    return _from_records([list(zip(columns, row, strict=True)) for row in rows])


def _from_records(records: Sequence[Record]) -> Table:
    fields = [field for record in records for field in record]
    deep_names = {name for name, value in fields if _is_deep(value)}
    plain_names = {name for name, value in fields if value is not None and not isinstance(value, list)}
    rows = [_flattened(record, plain_names, deep_names) for record in records]
    header = list(dict.fromkeys(name for row in rows for name in row))
    limits.check_count(len(header) * len(rows), limits.CELLS, "cells")
    return Table.from_rows([[row.get(name) for name in header] for row in rows], header=header)


def _is_deep(value: Any) -> bool:
    """Whether a value is more than a list of cells, a mapping of cells, or a list of such mappings."""
    if not isinstance(value, list):
        return False
    if are_records(value):
        return any(map(_is_deep, value))
    members = dict(value).values() if isinstance(value, Pairs) else value
    return any(isinstance(member, list) for member in members)


def _flattened(record: Record, plain_names: Set[str], deep_names: Set[str]) -> dict[str, Cell]:
    """A record's cells by column. A mapping or a list fills several columns, and a deep field one, as JSON.

    An inner key that a plain field has too, or an earlier key, is named after both: `meta.label`.
    """
    row: dict[str, Cell] = {}
    for name, value in record:
        if not isinstance(value, list):
            row[name] = _cell(value)
        elif name in deep_names:
            row[name] = json.dumps(_without_pairs(value), ensure_ascii=False)
        else:
            for key, inner in _inner_fields(name, value):
                is_taken = key in plain_names or key in row
                row[f"{name}.{key}" if is_taken else key] = _cell(inner)
    return row


def _inner_fields(name: str, value: list[Any]) -> Record:
    """The cells of a mapping or a list, each with the name of its column."""
    if isinstance(value, Pairs):
        return value
    if are_records(value):
        return [(f"{key}_{index}", inner) for index, member in enumerate(value) for key, inner in member]
    return [(f"{name}_{index}", inner) for index, inner in enumerate(value)]


def _without_pairs(value: Any, depth: int = 0) -> Any:
    """A document's data as Python's own mappings and lists."""
    limits.check_nesting(depth)
    if isinstance(value, Pairs):
        return {key: _without_pairs(inner, depth + 1) for key, inner in value}
    if isinstance(value, list):
        return [_without_pairs(inner, depth + 1) for inner in value]
    return value


def _cells(value: Any) -> list[Cell]:
    return [_cell(inner) for inner in value] if isinstance(value, list) else [_cell(value)]


def _cell(value: Any) -> Cell:
    if isinstance(value, list | tuple):
        raise TaxoboardError("it nests too deeply to be a table. Write a list of objects, one for each item.")
    return value if value is None or isinstance(value, float) else str(value)
