"""Reads one table of facts for all methods."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import Any

from taxoboard.core.facts import tidy_facts
from taxoboard.core.names import normal_form
from taxoboard.errors import TaxoboardError, did_you_mean, few, naming, quote, warn
from taxoboard.readers.formats.file import knows_nothing
from taxoboard.readers.formats.loaders import as_table, load_one, name_of
from taxoboard.readers.matching import columns
from taxoboard.readers.matching.headers import without_titles

NAMES = (frozenset({"method", "methods"}), frozenset({"name", "model", "entry"}))


def read_facts(source: Any) -> dict[str, dict[str, str]]:
    """A row for each method, named in the column `method` or else the first, and a column for each fact."""
    with naming(name_of(source, "the facts")):
        if isinstance(source, Mapping) and all(isinstance(each, Mapping) for each in source.values()):
            return {normal_form(str(name)): _tidy(own, quote(str(name))) for name, own in source.items()}
        table = without_titles(as_table(load_one(source, knows_nothing, separators="\t;,")), knows_nothing)
        if table.header is None:
            table = replace(table.from_row(1), header=tuple(cell or "" for cell in table.top(1)[0]))
        own = columns.find(table, NAMES, "the methods") or 0
        keys = {
            index: table.name(index) for index in range(table.width) if index != own and table.name(index)
        }
        if not keys or not table.height or len(set(keys.values())) < len(keys):
            raise TaxoboardError("it needs a header of method and each fact once, and a row a method.")
        names, facts = table.names(own, "method"), {}
        if names.is_duplicated().any():
            raise TaxoboardError(f"{table.first(~names.is_first_distinct())} repeats a method. Keep one row.")
        for row, cells in enumerate(table.top(table.height)):
            facts[normal_form(names[row])] = _tidy({x: cells[i] for i, x in keys.items()}, table.where(row))
        return facts


def _tidy(facts: Mapping[Any, Any], where: str) -> dict[str, str]:
    try:
        return tidy_facts(facts)
    except ValueError as error:
        raise TaxoboardError(f"{where}: {error}.") from None


def warn_of_strays(facts: Iterable[str], methods: Collection[str]) -> None:
    if strays := [name for name in facts if name not in methods]:
        warn(f"there are facts for {few(strays)}, but no such entry.{did_you_mean(strays[0], methods)}")
