"""Nested data, from JSON, YAML or Python, and the shapes in which it holds a table."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from taxoboard.errors import TaxoboardError
from taxoboard.readers import column_names, limits
from taxoboard.readers.formats.table import Cell, Table


class Pairs(list[tuple[str, Any]]):
    """A mapping that keeps its repeated keys, so that one id with two answers is noticed."""


@dataclass(frozen=True)
class Document:
    data: Any
    """Pairs, lists and single values."""


def with_pairs(value: Any) -> Any:
    """Python's nested data as a document holds it."""
    if isinstance(value, Mapping):
        return Pairs((str(with_pairs(key)), with_pairs(inner)) for key, inner in value.items())
    if isinstance(value, list | tuple | set):
        return [with_pairs(inner) for inner in (sorted(value) if isinstance(value, set) else value)]
    if hasattr(value, "tolist"):
        return with_pairs(value.tolist())
    return value if value is None or isinstance(value, float) else str(value)


def document_table(document: Any) -> Table:
    if not isinstance(document, list):
        raise TaxoboardError("it holds a single value, not a table.")
    if not isinstance(document, Pairs):
        if document and all(isinstance(record, Pairs) for record in document):
            return _from_records(document)
        if document and all(map(are_records, document)):  # for each item, its best labels with their scores
            return _from_records([[("", ranked)] for ranked in document])
        return Table.from_rows([_cells(row) for row in document])

    named = dict(document)
    if is_by_role(document):
        return _from_records([[("role", role), *row] for role, rows in document for row in _listed(rows)])
    if {"columns", "data"} <= named.keys():  # pandas, orient="split"
        table = [list(zip(map(str, named["columns"]), row, strict=True)) for row in named["data"]]
        indices = zip(named.get("index", ()), table, strict=False)
        return _from_records([[("", index), *record] for index, record in indices] or table)
    wrapped = [value for value in named.values() if isinstance(value, list)]
    has_columns = any(map(column_names.is_column_name, named))
    if len(wrapped) == 1 and (len(named) == 1 or has_columns) and _is_table(wrapped[0], named):
        return document_table(wrapped[0])
    if has_columns and len(wrapped) == len(named):
        if all(isinstance(column, Pairs) for column in wrapped):  # pandas, orient="columns"
            by_index: dict[str, list[tuple[str, Any]]] = {}
            for name, column in document:
                for index, value in column:
                    by_index.setdefault(index, [("", index)]).append((name, value))
            return _from_records(list(by_index.values()))
        if len(set(map(len, wrapped))) > 1:
            raise TaxoboardError("its columns differ in length.")
        return _from_records([list(zip(named, row, strict=True)) for row in zip(*wrapped, strict=True)])
    if wrapped and all(isinstance(value, Pairs) for value in named.values()):
        return _from_records([[("", key), *record] for key, record in document])
    if wrapped and all(map(are_records, named.values())):
        return _from_records([[("id", key), ("", ranked)] for key, ranked in document])
    return Table.from_rows([[key, *_cells(value)] for key, value in document])


def are_records(value: Any) -> bool:
    return type(value) is list and bool(value) and all(isinstance(each, Pairs) for each in value)


def is_by_role(document: Any) -> bool:
    """Whether it holds a list of items under each of train, val and test."""
    if not isinstance(document, Pairs) or not document:
        return False
    return all(key.lower() in column_names.ROLES and isinstance(rows, list) for key, rows in document)


def _listed(items: list[Any]) -> Iterator[Iterable[tuple[str, Any]]]:
    """Each is a record, an id, or an id with its label and perhaps that label's name."""
    for item in items:
        values = item if isinstance(item, list | tuple) else [item]
        yield item if isinstance(item, Pairs) else zip(("id", "label", "label name"), values, strict=False)


def _is_table(value: list[Any], beside: Mapping[str, Any]) -> bool:
    """Whether `value`, the one list or object among `beside`, is the table that they wrap."""
    return len(beside) == 1 or isinstance(value, Pairs) or all(isinstance(row, list) for row in value)


def _from_records(records: Sequence[Sequence[tuple[str, Any]]]) -> Table:
    rows = []
    for record in records:
        row: dict[str, Cell] = {}
        for name, value in record:
            if isinstance(value, Pairs):
                row.update((key, _cell(inner)) for key, inner in value)
            elif are_records(value):
                row.update(
                    (f"{key}_{i}", _cell(inner)) for i, each in enumerate(value) for key, inner in each
                )
            elif isinstance(value, list):
                row.update((f"{name}_{index}", _cell(inner)) for index, inner in enumerate(value))
            else:
                row[name] = _cell(value)
        rows.append(row)
    header = list(dict.fromkeys(name for row in rows for name in row))
    limits.check_count(len(header) * len(rows), limits.CELLS, "cells")
    return Table.from_rows([[row.get(name) for name in header] for row in rows], header=header)


def _cells(value: Any) -> list[Cell]:
    return [_cell(inner) for inner in value] if isinstance(value, list) else [_cell(value)]


def _cell(value: Any) -> Cell:
    if isinstance(value, list | tuple):
        raise TaxoboardError("it nests too deeply to be a table. Write a list of objects, one for each item.")
    return value if value is None or isinstance(value, float) else str(value)
