"""Reads one table of facts for all methods."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import Any

from taxoboard.core.facts import fact_value, tidy_facts
from taxoboard.core.names import normal_form
from taxoboard.errors import TaxoboardError, did_you_mean, few, naming, quote, warn
from taxoboard.readers.formats.file import knows_nothing
from taxoboard.readers.formats.loaders import as_table, load_one, name_of
from taxoboard.readers.formats.table import Table
from taxoboard.readers.matching import columns
from taxoboard.readers.matching.headers import without_titles

FactsByMethod = dict[str, dict[str, str]]

NAMES = (frozenset({"method", "methods"}), frozenset({"name", "model", "entry"}))
"""What the column of methods may be called."""

_NO_NUMBER = ("n/a", "na", "#n/a", "#div/0!", "#value!", "nan", "null", "none", "unknown", "?", "-", "–", "—")
"""What stands for a missing fact, in a column of numbers."""
_WITH_DECIMAL_COMMA = re.compile(
    r"[+-]?(?:\d+|[1-9]\d{0,2}(?:[.\s]\d{3})+)(?:,\d+)?(?:[eE][+-]?\d+)? ?[kKMBGT]?"
)


def read_facts(source: Any) -> FactsByMethod:
    """The facts of each method, from a mapping of mappings or from a table.

    A table has a row for each method, named in the column `method` or else the first, and a column for
    each fact.
    """
    with naming(name_of(source, "the facts")):
        if isinstance(source, Mapping) and all(isinstance(facts, Mapping) for facts in source.values()):
            return _without_missing_numbers(_facts_in_mapping(source))
        facts = _facts_in_table(_load_table(source))
        return _without_missing_numbers(_with_decimal_points(facts))


def warn_of_strays(facts: Iterable[str], methods: Collection[str]) -> None:
    """Warn of the names that have facts, but are not among the methods."""
    strays = [name for name in facts if name not in methods]
    if strays:
        warn(f"there are facts for {few(strays)}, but no such entry.{did_you_mean(strays[0], methods)}")


def _facts_in_mapping(source: Mapping[Any, Mapping[Any, Any]]) -> FactsByMethod:
    return {normal_form(str(name)): _tidy(facts, where=quote(str(name))) for name, facts in source.items()}


def _load_table(source: Any) -> Table:
    """The table, whose first row is its header whatever that says."""
    table = as_table(load_one(source, knows_nothing, separators="\t;,"))
    table = without_titles(table, knows_nothing)
    if table.header is not None:
        return table
    header = tuple(cell or "" for cell in table.top(1)[0])
    return replace(table.from_row(1), header=header)


def _facts_in_table(table: Table) -> FactsByMethod:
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


def _with_decimal_points(facts: FactsByMethod) -> FactsByMethod:
    """The facts with `2,5` as 2.5 and `1.200` as 1200, if a number shows a decimal comma and none a point."""
    texts = [text for own in facts.values() for text in own.values()]
    has_commas = any(
        _WITH_DECIMAL_COMMA.fullmatch(text) and "," in text and not _is_number(text) for text in texts
    )
    has_points = any(_is_number(text) and not _WITH_DECIMAL_COMMA.fullmatch(text) for text in texts)
    if has_points or not has_commas:
        return facts

    def respelt(text: str) -> str:
        return re.sub(r"[.\s]", "", text).replace(",", ".") if _WITH_DECIMAL_COMMA.fullmatch(text) else text

    return {method: {key: respelt(text) for key, text in own.items()} for method, own in facts.items()}


def _without_missing_numbers(facts: FactsByMethod) -> FactsByMethod:
    """The facts, less any such as `n/a` where all others of that name are numbers."""
    pairs = [
        (key, text)
        for own in facts.values()
        for key, text in own.items()
        if text.casefold() not in _NO_NUMBER
    ]
    of_numbers = {key for key, _ in pairs} - {key for key, text in pairs if not _is_number(text)}
    return {
        method: {key: text for key, text in own.items() if key not in of_numbers or _is_number(text)}
        for method, own in facts.items()
    }


def _is_number(text: str) -> bool:
    return not isinstance(fact_value(text), str)
