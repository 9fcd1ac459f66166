"""A tree from rows of parent and child."""

from collections.abc import Mapping
from graphlib import CycleError, TopologicalSorter

from taxoboard.errors import TaxoboardError, few, quote
from taxoboard.readers import limits
from taxoboard.readers.formats.table import Table
from taxoboard.taxonomy.tree import NodePath


def from_edges(table: Table, parent_column: int, child_column: int) -> list[NodePath]:
    """The path of each child, in the order of the rows."""
    parent_of = _parent_of_each(table, parent_column, child_column)
    paths: dict[str, NodePath] = {}
    for name in _parents_first(parent_of):
        parent = parent_of.get(name)
        paths[name] = (name,) if parent is None else (*paths[parent], name)
        limits.check_nesting(len(paths[name]))
    return [paths[name] for name in parent_of]


def _parent_of_each(table: Table, parent_column: int, child_column: int) -> dict[str, str | None]:
    """Each child's one parent, or None for a root."""
    parent_of: dict[str, str | None] = {}
    edges = zip(table.column(parent_column), table.filled(child_column, "child"), strict=True)
    for row, (parent, child) in enumerate(edges):
        if parent == child:  # a root may be its own parent
            continue
        first_parent = parent_of.setdefault(child, parent)
        if first_parent != parent:
            raise TaxoboardError(
                f"{table.where(row)}: {quote(child)} has two parents, {quote(first_parent or '')} and "
                f"{quote(parent or '')}. Keep one."
            )
    return parent_of


def _parents_first(parent_of: Mapping[str, str | None]) -> list[str]:
    """All nodes, each after its parent. A cycle is refused."""
    graph = {child: [] if parent is None else [parent] for child, parent in parent_of.items()}
    try:
        return list(TopologicalSorter(graph).static_order())
    except CycleError as error:
        # graphlib gives the cycle from parent to child, with its first node again at the end.
        upwards = list(reversed(error.args[1][1:]))
        raise TaxoboardError(
            f"{quote(upwards[0])} is its own ancestor: {few(upwards, shown=6)} form a cycle."
        ) from None
