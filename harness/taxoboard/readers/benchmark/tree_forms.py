"""The forms of a tree file, each turned into the paths of its nodes."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from taxoboard.errors import TaxoboardError, few, quote
from taxoboard.readers import column_names, limits
from taxoboard.readers.formats.documents import Pairs, document_table
from taxoboard.readers.formats.numbers import is_number
from taxoboard.readers.formats.table import Table
from taxoboard.readers.matching import columns
from taxoboard.readers.matching.labels import LabelMatcher
from taxoboard.taxonomy.tree import NodePath

_STEP = r"[/\\|]|=?>"


@dataclass(frozen=True)
class TreePaths:
    """A tree before it meets the board: the path of every node that could be a category."""

    paths: Sequence[NodePath]
    title: str = ""
    source: str = ""


def from_document(document: Any, labels: LabelMatcher) -> TreePaths:
    """From YAML or JSON: nested groups, or one of the flat forms in which programs write a tree."""
    about = dict(document) if isinstance(document, Pairs) else {}
    if "tree" in about and about.keys() <= {"title", "source", "tree"}:
        paths = from_document(about["tree"], labels)
        return replace(paths, title=str(about.get("title") or ""), source=str(about.get("source") or ""))

    listed = about.get("categories", document)  # as in COCO
    if type(listed) is list and listed and all(map(_is_record, listed)):
        return from_table(document_table(listed), labels)
    if about and all(isinstance(value, str) for value in about.values()):  # each category with its group
        return from_table(Table.from_rows(list(about.items())), labels)
    if all(type(value) is list and all(isinstance(each, str) for each in value) for value in about.values()):
        edges = [(group, member) for group, members in about.items() for member in members]
        if any(
            member in about and member != group for group, member in edges
        ):  # each group with its children
            return _from_edges(Table.from_rows(edges), 0, 1)
    return TreePaths(list(_walk(document, ())))


def _is_record(node: Any) -> bool:
    fields = dict(node) if isinstance(node, Pairs) else {}
    return len(fields) > 1 and all(value is None or isinstance(value, str) for value in fields.values())


def _walk(node: Any, above: NodePath) -> Iterator[NodePath]:
    limits.check_count(len(above), limits.NESTING, "levels of nesting")
    if isinstance(node, Pairs):
        pairs = list(node)
        fields = dict(pairs)
        if isinstance(name := fields.get("name", fields.get("id")), str):  # as anytree and d3 write it
            if any(isinstance(value, list) and value for key, value in pairs if key != "children"):
                raise TaxoboardError(f"{quote(name)} has a list that is not called `children`. Rename it.")
            pairs = [(name, fields.get("children"))]
        for name, below in pairs:
            yield (*above, name)
            yield from _walk(below, (*above, name))
    elif isinstance(node, list):
        for each in node:
            if type(each) is list:
                raise TaxoboardError(
                    f"a list in {quote('/'.join(above))} has no name. Write `name: [members]`."
                )
            yield from _walk(each, above)
    elif node is not None:
        yield (*above, str(node).strip())


def from_table(table: Table, labels: LabelMatcher) -> TreePaths:
    if table.width < 2:
        raise TaxoboardError(
            "it is not a tree. Give nested YAML, rows of category,path, or rows of parent and child."
        )
    parent = columns.find(table, column_names.PARENT, "parents")
    above = columns.find(table, column_names.ANCESTORS, "paths") if parent is None else parent
    if above is not None:
        others = [index for index in range(table.width) if index != above]
        named = column_names.matching(table.header, column_names.CHILD) or others
        own = max(named, key=lambda index: sum(map(labels.knows, table.column(index).drop_nulls())))
        for index in set(others) - {own}:
            if _is_another_level(table, index, above):
                raise TaxoboardError(
                    f"{table.title(index)} looks like another level of the tree. Join the levels with / in a "
                    "column path, or remove it."
                )
        return _from_paths(table, own, above) if parent is None else _from_edges(table, parent, own)
    if sum(table.column(index).null_count() < table.height / 2 for index in range(table.width)) > 2:
        raise TaxoboardError(
            "it has more than two columns. Head the right two category,path or parent,child."
        )

    # The categories are mostly leaves, so their side is the children's.
    sides = [set(table.column(index).drop_nulls()) for index in (0, 1)]
    leaves = [sum(map(labels.knows, side - other)) for side, other in (sides, sides[::-1])]
    child = int(leaves[1] > leaves[0])
    if not sides[0] & sides[1] or any(
        re.search(_STEP, cell) and cell not in sides[child] for cell in table.sample(1 - child)
    ):
        return _from_paths(table, child, 1 - child)
    return _from_edges(table, 1 - child, child)


def _is_another_level(table: Table, index: int, above: int) -> bool:
    column = table.column(index)
    is_whole_path = table.column(above).str.contains(_STEP).any()
    groups_some = not column.has_nulls() and 1 < column.n_unique() < table.height
    return groups_some and not is_whole_path and not table.mostly(index, is_number)


def _from_paths(table: Table, category: int, ancestors: int) -> TreePaths:
    cells = table.filled(category, "category"), table.column(ancestors).fill_null("")
    rows = list(dict.fromkeys(zip(*cells, strict=True)))
    dotted = not any(re.search(_STEP, above) for _, above in rows) and all("." in above for _, above in rows)
    separator = r"\." if dotted else _STEP
    paths = [
        (*filter(None, (step.strip() for step in re.split(separator, above))), name) for name, above in rows
    ]
    if all(path[-2:-1] == path[-1:] for path in paths):  # each path ends in its own category
        paths = [path[:-1] for path in paths]
    return TreePaths(paths)


def _from_edges(table: Table, parent: int, child: int) -> TreePaths:
    parents: dict[str, str | None] = {}
    for row, (above, name) in enumerate(zip(table.column(parent), table.filled(child, "child"), strict=True)):
        if parents.setdefault(name, above) != above:
            raise TaxoboardError(
                f"{table.where(row)}: {quote(name)} has two parents, {quote(parents[name] or '')} and "
                f"{quote(above or '')}. Keep one."
            )
    paths = []
    for name in parents:
        path = [name]
        while (above := parents.get(path[-1])) is not None:
            if above in path:
                raise TaxoboardError(
                    f"{quote(above)} is its own ancestor: {few(path[path.index(above) :], shown=6)} form a "
                    "cycle."
                )
            path.append(above)
            limits.check_count(len(path), limits.NESTING, "levels of nesting")
        paths.append(tuple(reversed(path)))
    return TreePaths(paths)
