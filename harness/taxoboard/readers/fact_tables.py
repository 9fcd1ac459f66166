"""Reads one table of facts for all methods."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import Any

from taxoboard.core.facts import tidy_facts
from taxoboard.core.names import normal_form
from taxoboard.errors import TaxoboardError, did_you_mean, few, naming, quote, warn
from taxoboard.readers.formats.file import knows_nothing
from taxoboard.readers.formats.loaders import as_table, load_one, name_of
from taxoboard.readers.formats.table import Table
from taxoboard.readers.matching import columns
from taxoboard.readers.matching.headers import without_titles

NAMES = (frozenset({"method", "methods"}), frozenset({"name", "model", "entry"}))
"""What the column of methods may be called."""


def read_facts(source: Any) -> dict[str, dict[str, str]]:
    """The facts of each method, from a mapping of mappings or from a table.

    A table has a row for each method, named in the column `method` or else the first, and a column for
    each fact.
    """
    with naming(name_of(source, "the facts")):
        if isinstance(source, Mapping) and all(isinstance(facts, Mapping) for facts in source.values()):
            return _facts_in_mapping(source)
        return _facts_in_table(_load_table(source))


def warn_of_strays(facts: Iterable[str], methods: Collection[str]) -> None:
    """Warn of the names that have facts, but are not among the methods."""
    strays = [name for name in facts if name not in methods]
    if strays:
        warn(f"there are facts for {few(strays)}, but no such entry.{did_you_mean(strays[0], methods)}")


def _facts_in_mapping(source: Mapping[Any, Mapping[Any, Any]]) -> dict[str, dict[str, str]]:
    return {normal_form(str(name)): _tidy(facts, where=quote(str(name))) for name, facts in source.items()}


def _load_table(source: Any) -> Table:
    """The table, whose first row is its header whatever that says."""
    table = as_table(load_one(source, knows_nothing, separators="\t;,"))
    table = without_titles(table, knows_nothing)
    if table.header is not None:
        return table
    header = tuple(cell or "" for cell in table.top(1)[0])
    return replace(table.from_row(1), header=header)


def _facts_in_table(table: Table) -> dict[str, dict[str, str]]:
    method_column = columns.find(table, NAMES, "the methods") or 0
    fact_columns = [index for index in range(table.width) if index != method_column and table.name(index)]
    keys = {table.name(index) for index in fact_columns}
    if not keys or len(keys) < len(fact_columns) or table.height == 0:
        raise TaxoboardError("it needs a header of method and each fact once, and a row a method.")
    methods = table.names(method_column, "method")
    if methods.is_duplicated().any():
        raise TaxoboardError(f"{table.first(~methods.is_first_distinct())} repeats a method. Keep one row.")

    facts_by_method = {}
    for row, cells in enumerate(table.top(table.height)):
        facts = {table.name(index): cells[index] for index in fact_columns}
        facts_by_method[normal_form(methods[row])] = _tidy(facts, where=table.where(row))
    return facts_by_method


def _tidy(facts: Mapping[Any, Any], where: str) -> dict[str, str]:
    try:
        return tidy_facts(facts)
    except ValueError as error:
        raise TaxoboardError(f"{where}: {error}.") from None
