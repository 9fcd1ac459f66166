"""A tree from a table: rows of parent and child, of a category and its path, or a column for each rank."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise, permutations
from typing import NamedTuple

import polars as pl

from taxoboard.errors import TaxoboardError
from taxoboard.readers import column_names
from taxoboard.readers.formats.numbers import is_number
from taxoboard.readers.formats.table import Table
from taxoboard.readers.matching import columns
from taxoboard.readers.matching.label_matcher import LabelMatcher
from taxoboard.readers.trees.edges import from_edges
from taxoboard.taxonomy.tree import NodePath

FORMS = "Give nested YAML or JSON, an indented outline, or rows of category,path or parent,child."
"""The remedy for a file that is no tree."""

SEARCHED_COLUMNS = 50
"""How many of the first columns are tried as parents and children."""

_PATH_SEPARATOR = r"[/\\|;]|=?>|::"
_LIST_PUNCTUATION = r"""^\[['"]?|['"]?, *['"]?|['"]?\]$"""


class EdgeColumns(NamedTuple):
    """The columns of parents and of their children."""

    parent: int
    child: int


def from_table(table: Table, labels: LabelMatcher) -> tuple[list[NodePath], list[str]]:
    """The path of each node that a table lists, and the names of the ranks if it has a column for each."""
    table = _with_whole_numbers(table)
    categories_in = _category_counts(table, labels)
    edges = _find_edge_columns(table, categories_in)
    if edges is not None:
        return _from_edge_columns(table, edges, categories_in), []

    path_column = columns.find(table, column_names.ANCESTORS, "paths")
    indices = range(table.width)
    category_column = max(indices, key=lambda index: 0 if index == path_column else categories_in[index])
    table = _filled_down(table, range(category_column))
    levels = [index for index in indices if index != category_column and _is_level(table, index)]
    if path_column is None and table.width == 2:
        path_column = 1 - category_column
    if path_column is not None and _holds_whole_paths(table, path_column, levels):
        ranks = _lone_rank(table.keeping([path_column, category_column]), labels)
        return _from_paths(table, category_column, path_column), ranks
    if not levels:
        raise TaxoboardError(f"it is not a tree: no column groups the categories. {FORMS}")
    # A category that lies higher than the others leaves the last columns empty.
    table = table.keeping([*_coarsest_first(table, levels, category_column), category_column])
    return [tuple(filter(None, row)) for row in table.top(table.height)], _ranks(table, labels)


def _ranks(table: Table, labels: LabelMatcher) -> list[str]:
    """The headings of columns of ranks, up to one that some category skips on its way down."""
    ranks = _headings(table, labels)
    for index in range(table.width - 1):
        below = [table.column(lower).is_not_null() for lower in range(index + 1, table.width - 1)]
        if any((table.column(index).is_null() & is_filled).any() for is_filled in below):
            return ranks[:index]
    return ranks


def _lone_rank(table: Table, labels: LabelMatcher) -> list[str]:
    """The headings of a column of paths and one of categories, if each path is one step."""
    is_one_step = not table.column(0).str.contains(rf"{_PATH_SEPARATOR}|[.\[]").any()
    return _headings(table, labels) if is_one_step else []


def _headings(table: Table, labels: LabelMatcher) -> list[str]:
    """The header, or else a first row of words that are no category and never come again."""
    if table.header is not None:
        return list(table.header)
    words = [cell for cell in table.top(1)[0] if cell and not labels.knows(cell) and not is_number(cell)]
    stand_alone = all(table.column(index).is_unique()[0] for index in range(table.width))
    return words if len(words) == table.width and stand_alone else []


def has_edges(table: Table, labels: LabelMatcher) -> bool:
    """Whether a table's rows link parents and children."""
    return _find_edge_columns(table, _category_counts(table, labels)) is not None


def has_categories(table: Table, labels: LabelMatcher) -> bool:
    """Whether any cell of a table names a category."""
    return any(_category_counts(table, labels))


def _category_counts(table: Table, labels: LabelMatcher) -> list[int]:
    """For each column, how many of its distinct cells name a category."""
    return [sum(map(labels.knows, table.column(index).drop_nulls().unique())) for index in range(table.width)]


def _with_whole_numbers(table: Table) -> Table:
    """The table with 1 and 2 for the 1.0 and 2.0 that pandas writes in a column that has a blank."""
    mended = []
    for index in range(table.width):
        column = table.column(index)
        if column.has_nulls() and column.str.contains(r"^\d+\.0$").all():
            mended.append(column.str.strip_suffix(".0"))
    return table.with_columns(mended)


def _find_edge_columns(table: Table, categories_in: Sequence[int]) -> EdgeColumns | None:
    """The columns of parents and children: by name, or because one's values come again in the other."""
    values_in = [set(table.column(index).drop_nulls()) for index in range(min(table.width, SEARCHED_COLUMNS))]
    parent = columns.find(table, column_names.PARENT, "parents")
    if parent is not None:
        child = _child_column(table, parent, values_in, categories_in)
        return None if child is None else EdgeColumns(parent, child)
    if column_names.matching(table.header, column_names.ANCESTORS):
        return None
    pairs = [EdgeColumns(parent, child) for parent, child in permutations(range(len(values_in)), 2)]
    pairs.sort(key=lambda pair: categories_in[pair.child], reverse=True)
    return next((pair for pair in pairs if _are_linked(table, pair, values_in, categories_in)), None)


def _child_column(
    table: Table, parent: int, values_in: Sequence[set[str]], categories_in: Sequence[int]
) -> int | None:
    """The column of children beside one that is headed as parents: that in which most parents come again."""
    headed = column_names.matching(table.header, column_names.CHILD)
    candidates = [
        index for index in headed or range(table.width) if index != parent and index < len(values_in)
    ]
    if not candidates:
        return None
    parents = set(table.column(parent).drop_nulls())
    parents_in = {index: len(parents & values_in[index]) for index in candidates}
    child = max(candidates, key=lambda index: (parents_in[index], categories_in[index]))
    if parents_in[child]:
        return child
    # Parents that are nobody's children, beside another level, are a rank like it.
    for index in candidates:
        if index != child and _is_level(table, index) and not table.mostly(index, is_number):
            return None
    return child


def _are_linked(
    table: Table, pair: EdgeColumns, values_in: Sequence[set[str]], categories_in: Sequence[int]
) -> bool:
    """Whether two columns hold parents and children, going by their values alone."""
    parents = values_in[pair.parent]
    children = values_in[pair.child]
    parent_cells = table.column(pair.parent)
    child_cells = table.column(pair.child)
    inner_nodes = set(parent_cells.filter(parent_cells != child_cells)) & children
    if not inner_nodes:
        return False
    are_paths = any(re.search(_PATH_SEPARATOR, root) for root in parents - children)
    # The children's side has the leaves, and in a wide table a chance overlap is no link.
    has_leaves = (categories_in[pair.child], len(children)) >= (categories_in[pair.parent], len(parents))
    is_key = table.width == 2 or (child_cells.is_unique().all() and 2 * len(inner_nodes) >= len(parents))
    return has_leaves and is_key and not are_paths


def _from_edge_columns(table: Table, edges: EdgeColumns, categories_in: Sequence[int]) -> list[NodePath]:
    """The children's paths. The nodes may go by numbers, with the categories' names in another column."""
    paths = from_edges(table, edges.parent, edges.child)
    others = [index for index in range(table.width) if index != edges.parent]
    name_column = max(others, key=lambda index: (categories_in[index], index == edges.child))
    if name_column == edges.child:
        return paths
    names = dict(zip(table.column(edges.child), table.column(name_column), strict=True))
    return [(*ancestors, names[node] or node) for *ancestors, node in paths]


def _filled_down(table: Table, indices: Iterable[int]) -> Table:
    """The table with the text of each merged cell, which only its first row has, in all of its rows."""
    cells = map(table.column, indices)
    return table.with_columns([column.forward_fill() for column in cells if _has_merged_cells(column)])


def _has_merged_cells(column: pl.Series) -> bool:
    repeats_a_neighbour = (column == column.shift()).any()
    return column.has_nulls() and column[0] is not None and not repeats_a_neighbour


def _is_level(table: Table, index: int) -> bool:
    """Whether a column could be a level: it is mostly filled, and repeats or is named as a rank."""
    column = table.column(index)
    has_repeats = column.drop_nulls().n_unique() < column.count()
    return (
        has_repeats or _heading(table, index) in column_names.RANKS
    ) and 2 * column.null_count() <= table.height


def _heading(table: Table, index: int) -> str:
    return column_names.simplify(table.name(index))


def _coarsest_first(table: Table, levels: Sequence[int], category_column: int) -> list[int]:
    """The columns of the levels, by their ranks or else from the fewest groups to the most."""
    ranked = [index for index in levels if _heading(table, index) in column_names.RANKS]
    if len(ranked) > 2:  # beside a full classification, other columns are no levels
        return sorted(ranked, key=lambda index: column_names.RANKS.index(_heading(table, index)))

    in_words = [index for index in levels if not table.mostly(index, is_number)]
    # Of two with as many groups, the one further from the categories is the higher.
    ordered = sorted(
        in_words or levels, key=lambda index: (table.column(index).n_unique(), -abs(index - category_column))
    )
    if not _are_numbered([table.name(index) for index in ordered]):
        for coarse, fine in pairwise(ordered):
            _check_nested(table, coarse, fine)
    return ordered


def _are_numbered(headings: Sequence[str]) -> bool:
    """Whether headings are one word with a number, as level1 and level2 are."""
    parts = [column_names.split_rank(heading) for heading in headings]
    return len({stem for stem, _ in parts}) == 1 and all(number is not None for _, number in parts)


def _check_nested(table: Table, coarse: int, fine: int) -> None:
    """Refuse a finer level with a group that lies in two of the coarser level's."""
    pairs = table.cells[:, [fine, coarse]].drop_nulls().unique()
    if pairs.to_series(0).is_duplicated().any():
        raise TaxoboardError(
            f"{table.title(fine)} looks like another level of the tree, but it does not nest with "
            f"{table.title(coarse)}. Join the levels with / in a column path, or remove it."
        )


def _holds_whole_paths(table: Table, path_column: int, levels: Sequence[int]) -> bool:
    """Whether one column has all of a category's ancestors, rather than being one level among several."""
    is_headed_as_paths = bool(column_names.matching(table.header, column_names.ANCESTORS[:1]))
    is_only_level = set(levels) <= {path_column}
    return (
        is_headed_as_paths or is_only_level or table.column(path_column).str.contains(_PATH_SEPARATOR).any()
    )


def _from_paths(table: Table, category_column: int, path_column: int) -> list[NodePath]:
    categories = table.filled(category_column, "category")
    written_paths = table.column(path_column).fill_null("")
    rows = list(dict.fromkeys(zip(categories, written_paths, strict=True)))
    separator = _separator_of([written for _, written in rows])
    paths = []
    for category, written in rows:
        steps = [step.strip() for step in re.split(separator, written)]
        paths.append((*filter(None, steps), category))
    if all(len(path) > 1 and path[-2] == path[-1] for path in paths):  # each ended in its own category
        return [path[:-1] for path in paths]
    return paths


def _separator_of(written_paths: Sequence[str]) -> str:
    """The pattern of what stands between the steps of paths."""
    if all(path.startswith("[") for path in written_paths):  # as pandas writes a list
        return _LIST_PUNCTUATION
    if any(re.search(_PATH_SEPARATOR, path) for path in written_paths):
        return _PATH_SEPARATOR
    dotted = [path for path in written_paths if re.search(r"\S\.\S", path)]
    return r"\." if 2 * len(dotted) > len(written_paths) else _PATH_SEPARATOR
