"""Reads which categories are to be merged: names with their members, or rows of category and group."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from taxoboard.core.categories import Categories
from taxoboard.errors import TaxoboardError, count, did_you_mean, naming, quote
from taxoboard.readers import column_names
from taxoboard.readers.formats.documents import Document, Pairs, is_plain_list
from taxoboard.readers.formats.loaders import as_table, load_one, name_of
from taxoboard.readers.formats.table import Table
from taxoboard.readers.matching.headers import with_named_header
from taxoboard.readers.matching.label_matcher import LabelMatcher
from taxoboard.readers.matching.spellings import respellings

_FORMS = "Give each new category with its members, as in `light: [N1, N2]`, or rows of category,group."


def read_merge(source: Any, categories: Categories) -> Mapping[str, Sequence[int]]:
    """The members of each new category, by its name."""
    labels = LabelMatcher(categories)
    group_of: dict[int, str] = {}
    with naming(name_of(source, "the merge")):
        if isinstance(source, list | tuple):
            raise TaxoboardError(f"its groups have no names. {_FORMS}")
        content = load_one(source, labels.knows)
        if isinstance(content, Document) and isinstance(content.data, Pairs):
            pairs = list(_from_mapping(content.data))
        else:
            pairs = _from_table(as_table(content), labels)
        for group, member in pairs:
            category = labels.only(member)
            if category is None:
                raise TaxoboardError(
                    f"{quote(member)} is no single category.{did_you_mean(member, categories.ids)}"
                )
            if group_of.setdefault(category, group) != group:
                raise TaxoboardError(
                    f"it takes {quote(member)} twice, into {quote(group_of[category])} and "
                    f"{quote(group)}. Keep one."
                )
        _check_none_alike(group_of.values())
        if not group_of:
            raise TaxoboardError(f"it merges nothing. {_FORMS}")
    groups: dict[str, list[int]] = {}
    for category, group in group_of.items():
        groups.setdefault(group, []).append(category)
    return groups


def _check_none_alike(groups: Iterable[str]) -> None:
    for first, group in respellings(groups):
        raise TaxoboardError(f"the groups {quote(first)} and {quote(group)} look like one. Spell them alike.")


def _from_mapping(document: Pairs) -> Iterator[tuple[str, str]]:
    """Each group with each member. A single value is the group of its key, as in {"N1": "light"}."""
    for key, value in document:
        if is_plain_list(value) and not any(isinstance(member, list) for member in value):
            yield from ((key, str(member)) for member in value)
        elif value is not None and not isinstance(value, list):
            yield str(value), key
        else:
            raise TaxoboardError(f"{quote(key)} has no list of categories. {_FORMS}")


def _from_table(table: Table, labels: LabelMatcher) -> list[tuple[str, str]]:
    table = with_named_header(table, labels.knows, least=1)
    named = [
        column_names.matching(table.header, names)
        for names in (column_names.CATEGORY, column_names.ANCESTORS)
    ]
    if table.width > 2 and all(named):
        table = table.keeping([indices[0] for indices in named])
    if table.width != 2:
        raise TaxoboardError(f"it has {count(table.width, 'column')}. {_FORMS}")
    headed = column_names.matching(table.header, column_names.CATEGORY)
    known = [len(set(filter(labels.knows, table.column(index).drop_nulls()))) for index in (0, 1)]
    members = headed[0] if len(headed) == 1 and known[0] == known[1] else known.index(max(known))
    rows = zip(table.column(1 - members), table.filled(members, "category"), strict=True)
    return [(group, member) for group, member in rows if group is not None]
