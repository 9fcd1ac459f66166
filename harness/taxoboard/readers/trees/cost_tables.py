"""Reads a table of what each answer costs, with the truth in rows."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from taxoboard.core.arrays import NONE, Floats, Ints
from taxoboard.core.categories import Categories
from taxoboard.errors import TaxoboardError, few, naming, quote
from taxoboard.readers import column_names
from taxoboard.readers.formats.documents import Document, Pairs
from taxoboard.readers.formats.loaders import as_table, load_one, name_of
from taxoboard.readers.formats.numbers import is_number
from taxoboard.readers.formats.table import Table
from taxoboard.readers.matching.headers import without_titles
from taxoboard.readers.matching.label_matcher import LabelMatcher

_FORMS = "Give a row for each true category and a column for each answer, or rows of truth,answer,cost."


def read_costs(source: Any, categories: Categories) -> Floats:
    """(K, K): the costs in the categories' order. Those of other names are passed over."""
    labels = LabelMatcher(categories)
    with naming(name_of(source, "the costs")):
        content = load_one(source, labels.knows)
        if isinstance(content, Document) and isinstance(content.data, Pairs):
            costs = _from_triples(Table.from_rows(list(_triples_in(content.data))), labels)
        else:
            costs = _from_table(without_titles(as_table(content), labels.knows), labels)
        _check_whole(costs, categories)
    return costs


def _triples_in(document: Pairs) -> Iterator[tuple[str, str, str]]:
    for truth, row in document:
        if not isinstance(row, Pairs):
            raise TaxoboardError(f"{quote(truth)} has no mapping of answers to costs. {_FORMS}")
        yield from ((truth, answer, str(cost)) for answer, cost in row)


def _from_table(table: Table, labels: LabelMatcher) -> Floats:
    size = len(labels.categories)
    is_bare = table.header is None and all(cell is not None and is_number(cell) for cell in table.top(1)[0])
    if is_bare and table.height == table.width == size:
        return table.numbers(range(size))
    headings = table.header
    if headings is None:
        headings = tuple(cell or "" for cell in table.top(1)[0])
        table = table.from_row(1)

    is_listed = table.width in (3, 4) and column_names.simplify(headings[-1]) in ("cost", "costs")
    if is_listed and not labels.knows(headings[-1]):
        return _from_triples(table.keeping(range(table.width)[-3:]), labels)  # a frame's index may come first
    others = [index for index, heading in enumerate(headings) if not labels.knows(heading)]
    names_column = max(others, key=lambda index: sum(map(labels.knows, table.sample(index))), default=None)
    columns = [index for index in range(table.width) if index != names_column]
    column_names_given = [headings[index] for index in columns]
    row_names = (
        column_names_given if names_column is None else table.filled(names_column, "category").to_list()
    )
    if len(row_names) != table.height:
        raise TaxoboardError(
            f"it has {table.height:,} rows of costs, for {len(row_names):,} columns. {_FORMS}"
        )

    answers = _places(column_names_given, labels, "column")
    truths = _places(row_names, labels, "row")
    wanted = [index for index, answer in zip(columns, answers, strict=True) if answer != NONE]
    numbers = table.in_order(np.flatnonzero(truths != NONE)).numbers(wanted)
    costs = np.full((size, size), np.nan)
    costs[np.ix_(truths[truths != NONE], answers[answers != NONE])] = numbers
    return costs


def _places(names: Sequence[str], labels: LabelMatcher, what: str) -> Ints:
    """The category that each name stands for, or NONE. Every category must have one."""
    found = [labels.only(name) for name in names]
    ids = labels.categories.ids
    uses = np.bincount([category for category in found if category is not None], minlength=len(ids))
    if (uses == 0).any():
        raise TaxoboardError(
            f"it has no {what} for {few([ids[each] for each in np.flatnonzero(uses == 0)])}. {_FORMS}"
        )
    if (uses > 1).any():
        raise TaxoboardError(f"it has several {what}s for {quote(ids[uses.argmax()])}. Keep one.")
    return np.array([NONE if category is None else category for category in found])


def _from_triples(table: Table, labels: LabelMatcher) -> Floats:
    """The costs in rows of truth, answer and cost. A right answer that is not listed costs nothing."""
    size = len(labels.categories)
    given: dict[tuple[int, int], float] = {}
    rows = zip(
        table.filled(0, "truth"), table.filled(1, "answer"), table.numbers([2])[:, 0].tolist(), strict=True
    )
    for truth, answer, cost in rows:
        row = labels.only(truth)
        column = labels.only(answer)
        if row is not None and column is not None and given.setdefault((row, column), cost) != cost:
            raise TaxoboardError(f"it has no single cost for taking {quote(truth)} for {quote(answer)}.")
    costs = np.where(np.eye(size, dtype=bool), 0.0, np.nan)
    for cell, cost in given.items():
        costs[cell] = cost
    return costs


def _check_whole(costs: Floats, categories: Categories) -> None:
    lacking = np.argwhere(~np.isfinite(costs))
    if len(lacking):
        truth, answer = (quote(categories.ids[category]) for category in lacking[0])
        raise TaxoboardError(
            f"it has no cost for taking {truth} for {answer}. Give each pair a finite number."
        )
    if costs.min() == costs.max():
        raise TaxoboardError("all its costs are the same, so it would tell no two methods apart.")
