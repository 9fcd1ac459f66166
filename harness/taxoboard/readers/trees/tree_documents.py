"""A tree from JSON, YAML or Python's data: tells the flat forms from the nested ones, and reads the flat."""

from collections.abc import Sequence
from typing import Any

from taxoboard.readers import column_names
from taxoboard.readers.formats.documents import Pairs, are_records, document_table, fields_of, is_plain_list
from taxoboard.readers.formats.numbers import is_number
from taxoboard.readers.formats.table import Table
from taxoboard.readers.matching.label_matcher import LabelMatcher
from taxoboard.readers.trees.edges import from_edges
from taxoboard.readers.trees.nested import NAME_KEYS, from_nested, means_children, record_name
from taxoboard.readers.trees.tables import from_table, has_categories, has_edges
from taxoboard.taxonomy.tree import NodePath


def from_document(document: Any, labels: LabelMatcher, *, is_ours: bool = False) -> list[NodePath]:
    """The path of each node in a document.

    It `is_ours` if it stood under `tree`, as in a board's own files, where every key is a group.
    """
    table = _table_of_records(document, labels) or _table_by_category(document, labels)
    if table is not None:
        return from_table(table, labels)[0]
    fields = fields_of(document)
    lists_ancestors = all(_lists_ancestors(name, value, labels) for name, value in fields.items())
    if fields and lists_ancestors and not _lists_finer_names(list(fields.values())):
        return [(*ancestors, name) for name, ancestors in fields.items()]
    edges = _edges_of_groups(document, labels)
    if _link_groups(edges, labels, is_ours=is_ours):
        return from_edges(Table.from_rows(edges), parent_column=0, child_column=1)
    return from_nested(document, labels, is_ours=is_ours)


def _table_of_records(document: Any, labels: LabelMatcher) -> Table | None:
    """The list of flat records, at the top or under a key, that has the edges or else the categories."""
    fields = fields_of(document)
    tables = [_record_table(value) for value in (document, *fields.values()) if _are_flat_records(value)]
    if not tables:
        return None
    for table in tables:
        if has_edges(table, labels):
            return table
    if are_records(document):
        return tables[0]
    if _are_flat_records(fields.get("categories")):  # as in COCO
        return _record_table(fields["categories"])
    # Several lists of categories would be groups.
    with_categories = [table for table in tables if has_categories(table, labels)]
    return with_categories[0] if len(with_categories) == 1 else None


def _table_by_category(document: Any, labels: LabelMatcher) -> Table | None:
    """The table of a mapping from each category to its group, or to a flat record."""
    fields = fields_of(document)
    if fields and all(isinstance(value, str) for value in fields.values()):
        return Table.from_rows(list(fields.items()))
    if _are_flat_records(list(fields.values())) and 2 * sum(map(labels.knows, fields)) > len(
        labels.categories
    ):
        return document_table(document)
    return None


def _are_flat_records(value: Any) -> bool:
    return are_records(value) and all(map(_is_flat, value))


def _is_flat(record: Pairs) -> bool:
    """Whether a record has two cells or more, and no field that holds records or is a list of children."""
    cell_count = sum(not isinstance(value, list) or _means_ancestors(key) for key, value in record)
    return cell_count > 1 and not any(are_records(value) or means_children(key) for key, value in record)


def _record_table(records: Sequence[Pairs]) -> Table:
    """The records' single values. A list of ancestors is a path, and a list of one parent is that parent."""
    rows = []
    for record in records:
        row = Pairs()
        for key, value in record:
            if not isinstance(value, list):
                row.append((key, value))
            elif _are_texts(value) and (len(value) == 1 or _means_ancestors(key)):
                row.append((key, "/".join(value)))
        rows.append(row)
    return document_table(rows)


def _means_ancestors(key: str) -> bool:
    return key.startswith("parent") or key in column_names.ANCESTORS[0]


def _are_texts(value: Any) -> bool:
    return is_plain_list(value) and all(isinstance(member, str) for member in value)


def _lists_ancestors(name: str, value: Any, labels: LabelMatcher) -> bool:
    """Whether a key is a category, and its value a list of names that are none."""
    return labels.knows(name) and _are_texts(value) and not any(map(labels.knows, value))


def _lists_finer_names(lists: Sequence[Sequence[str]]) -> bool:
    """Whether the categories' lists are of what lies below them. Ancestors are shared, or one each."""
    names = [name for own in lists for name in own]
    return len(names) == len(set(names)) and any(len(own) != 1 for own in lists)


def _edges_of_groups(document: Any, labels: LabelMatcher) -> list[tuple[str, str]]:
    """Each group with each member, if the document is a flat list of groups that name their members."""
    groups: list[tuple[str | None, Any]] = []
    if isinstance(document, Pairs):
        groups += document
    elif are_records(document):
        groups += [(record_name(dict(record), NAME_KEYS, labels), record) for record in document]
    edges = []
    for group, value in groups:
        members = _children_of(value) if isinstance(value, Pairs) else value
        if group is None or not _are_texts(members):
            return []
        edges += [(group, member) for member in members]
    return edges


def _children_of(record: Pairs) -> Any:
    """A record's list of children, which a leaf has empty. None if it holds lists under other keys alone."""
    nested = [(key, value) for key, value in record if isinstance(value, list)]
    for key, value in nested:
        if means_children(key):
            return value
    return None if nested else []


def _link_groups(edges: Sequence[tuple[str, str]], labels: LabelMatcher, *, is_ours: bool) -> bool:
    """Whether any member is a group again, so that the edges make more than one level."""
    groups = {group for group, _ in edges}
    for group, member in edges:
        if member not in groups or member == group:
            continue
        # Groups that are numbered as the categories are, or named after one, are not those categories.
        is_namesake = labels.knows(member) and (is_ours or is_number(member))
        if not is_namesake:
            return True
    return False
