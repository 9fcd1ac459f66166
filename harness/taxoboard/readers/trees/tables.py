"""A tree from a table: rows of parent and child, of a category and its path, or a column for each rank."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise, permutations

import polars as pl

from taxoboard.errors import TaxoboardError, few, quote
from taxoboard.readers import column_names, limits
from taxoboard.readers.formats.numbers import is_number
from taxoboard.readers.formats.table import SAMPLE_ROWS, Table
from taxoboard.readers.matching import columns
from taxoboard.readers.matching.labels import LabelMatcher
from taxoboard.taxonomy.tree import NodePath

_STEP = r"[/\\|;]|=?>|::"


FORMS = "Give nested YAML or JSON, an indented outline, or rows of category,path or parent,child."


def from_table(table: Table, labels: LabelMatcher) -> list[NodePath]:
    # A column of numbers with a blank in it comes from pandas as 1.0, 2.0.
    floats = [i for i in range(table.width) if table.column(i).str.contains(r"^\d+\.0$").all()]
    whole = [
        table.column(index).str.strip_suffix(".0") for index in floats if table.column(index).has_nulls()
    ]
    table = replace(table, cells=table.cells.with_columns(whole))
    known = categories_by_column(table, labels)
    if (link := linked_columns(table, known)) is not None:
        paths, (_, child) = from_edges(table, *link), link
        # The nodes may go by numbers, with the categories' names in another column.
        own = max(range(table.width), key=lambda index: (known[index] * (index != link[0]), index == child))
        names = dict(zip(table.column(child), table.column(own), strict=True))
        return paths if own == child else [(*path[:-1], names[path[-1]] or path[-1]) for path in paths]

    above = columns.find(table, column_names.ANCESTORS, "paths")
    own = max(range(table.width), key=lambda index: known[index] * (index != above))
    table = _filled_down(table, range(own))
    levels = [index for index in range(table.width) if index != own and _is_level(table, index)]
    if above is None and table.width == 2:
        above = 1 - own
    says_path = bool(column_names.matching(table.header, column_names.ANCESTORS[:1]))
    if above is not None and (
        says_path or set(levels) <= {above} or table.column(above).str.contains(_STEP).any()
    ):
        return _from_paths(table, own, above)
    if not levels:
        raise TaxoboardError(f"it is not a tree: no column groups the categories. {FORMS}")
    return _from_ranks(table, own, levels)


def categories_by_column(table: Table, labels: LabelMatcher) -> list[int]:
    return [sum(map(labels.knows, table.column(index).drop_nulls().unique())) for index in range(table.width)]


def linked_columns(table: Table, known: Sequence[int]) -> tuple[int, int] | None:
    """The columns of parents and children: by name, or because one's values come again in the other."""
    cells = [set(table.column(index).drop_nulls()) for index in range(min(table.width, SAMPLE_ROWS))]
    if (parent := columns.find(table, column_names.PARENT, "parents")) is not None:
        others = column_names.matching(table.header, column_names.CHILD) or range(len(cells))
        parents = set(table.column(parent).drop_nulls())
        fits = {i: (len(parents & cells[i]), known[i]) for i in others if i != parent and i < len(cells)}
        child = max(fits, key=fits.__getitem__, default=None)
        # Parents that are nobody's children, beside another level, are a rank like it.
        levels = [i for i in fits if i != child and _is_level(table, i) and not table.mostly(i, is_number)]
        is_rank = levels and not any(linked for linked, _ in fits.values())
        return None if child is None or is_rank else (parent, child)
    if column_names.matching(table.header, column_names.ANCESTORS):
        return None
    for parent, child in sorted(permutations(range(len(cells)), 2), key=lambda pair: -known[pair[1]]):
        above, own = table.column(parent), table.column(child)
        inner = set(above.filter(above != own)) & cells[child]
        is_path = any(re.search(_STEP, cell) for cell in cells[parent] - cells[child])
        # The children's side has the leaves, and in a wide table a chance overlap is no link.
        has_leaves = (known[child], len(cells[child])) >= (known[parent], len(cells[parent]))
        is_key = table.width == 2 or (own.is_unique().all() and 2 * len(inner) >= len(cells[parent]))
        if inner and has_leaves and is_key and not is_path:
            return parent, child
    return None


def _filled_down(table: Table, columns: Iterable[int]) -> Table:
    """A merged cell has its text in its first row alone."""

    def is_merged(column: pl.Series) -> bool:
        return column.has_nulls() and column[0] is not None and not (column == column.shift()).any()

    filled = [table.column(index).forward_fill() for index in columns if is_merged(table.column(index))]
    return replace(table, cells=table.cells.with_columns(filled))


def _is_level(table: Table, index: int) -> bool:
    column = table.column(index)
    groups = column.drop_nulls().n_unique() < column.count() or _rank(table, index) is not None
    return groups and 2 * column.null_count() <= table.height


def _rank(table: Table, index: int) -> int | None:
    name = column_names.simplify(table.name(index))
    return column_names.RANKS.index(name) if name in column_names.RANKS else None


def _from_ranks(table: Table, own: int, levels: Sequence[int]) -> list[NodePath]:
    """The levels go from the fewest groups to the most, and each must divide the one before."""
    ranks = {index: rank for index in levels if (rank := _rank(table, index)) is not None}
    if len(ranks) > 2:  # beside a full classification, other columns are no levels
        levels = sorted(ranks, key=ranks.__getitem__)
    else:
        levels = [index for index in levels if not table.mostly(index, is_number)] or levels
        levels = sorted(levels, key=lambda index: (table.column(index).n_unique(), -abs(index - own)))
        stems, numbers = zip(*(column_names.split_rank(table.name(index)) for index in levels), strict=True)
        are_numbered = len(set(stems)) == 1 and None not in numbers  # as level1, level2
        for coarse, fine in pairwise(() if are_numbered else levels):
            pairs = table.cells[:, [fine, coarse]].drop_nulls().unique()
            if pairs.to_series(0).is_duplicated().any():
                raise TaxoboardError(
                    f"{table.title(fine)} looks like another level of the tree, but it does not nest with "
                    f"{table.title(coarse)}. Join the levels with / in a column path, or remove it."
                )
    # A category that lies higher than the others leaves the last columns empty.
    return [tuple(filter(None, row)) for row in table.keeping([*levels, own]).top(table.height)]


def _from_paths(table: Table, category: int, ancestors: int) -> list[NodePath]:
    cells = table.filled(category, "category"), table.column(ancestors).fill_null("")
    rows = list(dict.fromkeys(zip(*cells, strict=True)))
    dotted = not any(re.search(_STEP, above) for _, above in rows) and 2 * sum(map(_is_dotted, rows)) > len(
        rows
    )
    separator = r"\." if dotted else _STEP
    if all(above.startswith("[") for _, above in rows):  # as pandas writes a list
        separator = r"""^\[['"]?|['"]?, *['"]?|['"]?\]$"""
    paths = [
        (*filter(None, (step.strip() for step in re.split(separator, above))), name) for name, above in rows
    ]
    if all(path[-2:-1] == path[-1:] for path in paths):  # each path ends in its own category
        paths = [path[:-1] for path in paths]
    return paths


def _is_dotted(row: tuple[str, str]) -> bool:
    return re.search(r"\S\.\S", row[1]) is not None


def from_edges(table: Table, parent: int, child: int) -> list[NodePath]:
    parents: dict[str, str | None] = {}
    for row, (above, name) in enumerate(zip(table.column(parent), table.filled(child, "child"), strict=True)):
        if above == name:  # a root may be its own parent
            continue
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
    return paths
