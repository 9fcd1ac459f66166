"""A tree from nested data: groups under their names, or records that name a parent or children."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from taxoboard.errors import TaxoboardError, quote
from taxoboard.readers import column_names, limits
from taxoboard.readers.formats.documents import Pairs, are_records, document_table
from taxoboard.readers.formats.numbers import is_number
from taxoboard.readers.formats.table import Table
from taxoboard.readers.matching.labels import LabelMatcher
from taxoboard.readers.trees.tables import categories_by_column, from_edges, from_table, linked_columns
from taxoboard.taxonomy.tree import NodePath

NAME_KEYS = ("name", "id")


def from_document(document: Any, labels: LabelMatcher, *, is_ours: bool = False) -> list[NodePath]:
    """It `is_ours` if it stood under `tree`, as in a board's own files, where every key is a group."""
    about = dict(document) if isinstance(document, Pairs) else {}
    nodes = list(_nodes(document))
    if tables := [each for each in (document, *about.values()) if _are_flat_records(each)]:
        rows = list(map(_table, tables))
        edges = (each for each in rows if linked_columns(each, categories_by_column(each, labels)))
        if table := next(edges, None) or _only_table(document, rows, labels):
            return from_table(table, labels)
    if about and all(isinstance(value, str) for value in about.values()):  # each category with its group
        return from_table(Table.from_rows(list(about.items())), labels)
    if _are_flat_records(list(about.values())) and 2 * sum(map(labels.knows, about)) > len(labels.categories):
        return from_table(document_table(document), labels)  # a record under each category
    if about and all(_are_ancestors(name, value, labels) for name, value in about.items()):
        return [(*above, name) for name, above in about.items()]
    if edges_listed := _edges(document, labels, is_ours=is_ours):
        return from_edges(Table.from_rows(edges_listed), 0, 1)
    if is_ours:
        return list(_Walk(labels, NAME_KEYS, ()).paths(document, ()))
    members = [each for node in nodes if type(node) is list for each in node if isinstance(each, Pairs)]
    keys = _name_keys([about, *map(dict, members)], labels)
    return list(_Walk(labels, keys, _wrappers(nodes)).paths(document, ()))


def _are_ancestors(name: str, value: Any, labels: LabelMatcher) -> bool:
    are_texts = type(value) is list and all(isinstance(each, str) for each in value)
    return labels.knows(name) and are_texts and not any(map(labels.knows, value))


def _wrappers(nodes: Sequence[Any]) -> set[str]:
    """Words such as `children` that recur, and never stand beside another group."""
    groups = [[key for key, x in node if isinstance(x, list)] for node in nodes if isinstance(node, Pairs)]
    alone = Counter(keys[0] for keys in groups if len(keys) == 1 and _means_children(keys[0]))
    return {key for key, uses in alone.items() if uses > 1} - {key for x in groups if len(x) > 1 for key in x}


def _nodes(node: Any, depth: int = 0) -> Iterator[Any]:
    limits.check_count(depth, 2 * limits.NESTING, "levels of nesting")
    yield node
    if isinstance(node, list):
        for inner in (value for _, value in node) if isinstance(node, Pairs) else node:
            yield from _nodes(inner, depth + 1)


def _means_children(key: str) -> bool:
    return column_names.simplify(key) in column_names.CHILDREN[0]


def _means_above(key: str) -> bool:
    return key.startswith("parent") or key in column_names.ANCESTORS[0]


def _are_flat_records(node: Any) -> bool:
    """Records of two fields or more, of which none holds other records or is a list of children."""

    def is_flat(record: Pairs) -> bool:
        texts = sum(not isinstance(value, list) or _means_above(key) for key, value in record)
        return texts > 1 and not any(are_records(value) or _means_children(key) for key, value in record)

    return are_records(node) and all(map(is_flat, node))


def _table(records: Sequence[Pairs]) -> Table:
    """Their single values. A list of ancestors is a path, and a list of one parent is that parent."""

    def single(key: str, value: Any) -> Any:
        is_texts = type(value) is list and all(isinstance(each, str) for each in value)
        return "/".join(value) if is_texts and (len(value) == 1 or _means_above(key)) else value

    fields = ([(key, single(key, value)) for key, value in each] for each in records)
    return document_table([Pairs(pair for pair in each if not isinstance(pair[1], list)) for each in fields])


def _only_table(document: Any, tables: Sequence[Table], labels: LabelMatcher) -> Table | None:
    """The one list of records that has the categories, as in COCO. Several would be groups."""
    holding = [table for table in tables if any(categories_by_column(table, labels))]
    if are_records(document):
        return tables[0]
    listed = dict(document).get("categories", [])
    return _table(listed) if _are_flat_records(listed) else holding[0] if len(holding) == 1 else None


def _edges(document: Any, labels: LabelMatcher, *, is_ours: bool) -> list[tuple[str, str]]:
    """Of a flat list in which each group names its members, of which some are groups again."""
    groups: list[tuple[str | None, Any]] = list(document) if isinstance(document, Pairs) else []
    if are_records(document):
        groups = [(_name(dict(each), NAME_KEYS, labels), each) for each in document]
    edges = []
    for group, members in groups:
        if isinstance(members, Pairs):
            lists = [value for key, value in members if isinstance(value, list) and _means_children(key)]
            is_record = bool(lists) or not any(isinstance(value, list) for _, value in members)
            members = next(iter(lists), []) if is_record else None
        if group is None or type(members) is not list or not all(isinstance(each, str) for each in members):
            return []
        edges += [(group, member) for member in members]
    parents = {group for group, _ in edges}
    links = {member for group, member in edges if member in parents and member != group}
    # Groups that are numbered as the categories are, or named after one, are not those categories.
    is_linked = any(not (labels.knows(link) and (is_ours or is_number(link))) for link in links)
    return edges if is_linked else []


def _name_keys(mappings: Sequence[Mapping[str, Any]], labels: LabelMatcher) -> list[str]:
    """The keys under which records have their names. A group's name, unlike a field's, does not recur so."""
    texts = Counter(key for each in mappings for key, value in each.items() if isinstance(value, str))
    of_groups = {
        key
        for each in mappings
        if any(isinstance(value, list) for value in each.values())
        for key, value in each.items()
        if isinstance(value, str) and not labels.knows(value)
    }
    pairs = (pair for each in mappings for pair in each.items())
    of_leaves = Counter(key for key, value in pairs if isinstance(value, str) and labels.knows(value))
    common = [key for key, uses in of_leaves.items() if uses > 2 and 2 * uses > len(labels.categories)]
    return [*NAME_KEYS, *common, *(key for key, uses in texts.most_common() if uses > 1 and key in of_groups)]


def _name(record: Mapping[str, Any], keys: Sequence[str], labels: LabelMatcher) -> str | None:
    """A category's id, else its name, else the first that the record has."""
    names: list[str] = [record[key] for key in keys if isinstance(record.get(key), str)]
    by_fit = sorted(names, key=lambda name: (is_number(name), name not in labels.categories.positions))
    return next(filter(labels.knows, by_fit), next(iter(names), None))


@dataclass(frozen=True)
class _Walk:
    labels: LabelMatcher
    name_keys: Sequence[str]
    wrappers: Collection[str]
    """Keys such as `children`, which hold a group's members and are no group."""

    def paths(self, node: Any, above: NodePath) -> Iterator[NodePath]:
        limits.check_count(len(above), limits.NESTING, "levels of nesting")
        if isinstance(node, Pairs):
            yield from self._mapping(node, above)
        elif isinstance(node, list):
            for each in node:
                if type(each) is list:
                    raise TaxoboardError(
                        f"a list in {quote('/'.join(above))} has no name. Write `name: [members]`."
                    )
                yield from self.paths(each, above)
        elif node is not None:
            yield (*above, str(node).strip())

    def _mapping(self, node: Pairs, above: NodePath) -> Iterator[NodePath]:
        lists = [(key, value) for key, value in node if isinstance(value, list)]
        if (name := _name(dict(node), self.name_keys, self.labels)) is not None:
            yield (*above, name)
            for key, value in lists:
                # A category's own list of words is of synonyms.
                if not self.labels.knows(name) or _means_children(key) or are_records(value):
                    yield from self.paths(value, (*above, name))
        elif len(lists) == 1 and lists[0][0] in self.wrappers:
            yield from self.paths(lists[0][1], above)
        else:
            for key, value in node:
                yield (*above, key)
                yield from self.paths(value, (*above, key))
