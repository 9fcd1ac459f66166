"""Fewer categories made of the present ones: a level of a tree, or a merge."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from taxoboard.core.arrays import NONE, Ints
from taxoboard.core.categories import Categories
from taxoboard.core.names import shared_start
from taxoboard.errors import TaxoboardError, few, quote
from taxoboard.taxonomy.tree import NodePath, Tree


@dataclass(frozen=True, eq=False)
class Regrouping:
    """What each category becomes, and the trees over the new ones."""

    categories: Categories
    new_category: Ints
    """(K,): for each old category."""
    trees: Sequence[Tree]
    new_branch: Mapping[NodePath, int | NodePath]
    """What each branch of the old first tree becomes: a category, which may be NONE, or a branch."""
    title: str
    details: Mapping[str, Any]
    """What the JSON says of it."""


def tree_named(trees: Sequence[Tree], title: str | None) -> Tree:
    """The tree with that title; by default the first."""
    if not trees:
        raise TaxoboardError("levels need a tree. Give one with taxonomies= (--taxonomy).")
    named = [tree for tree in trees if title is None or tree.title.casefold() == title.casefold()]
    if not named:
        raise TaxoboardError(
            f"there is no tree {quote(str(title))}. There is {few([tree.title for tree in trees])}."
        )
    return named[0]


def level_named(tree: Tree, level: int | str) -> int:
    """The depth that a number, or the name of a rank, stands for."""
    depths = range(1, tree.levels + 1)
    ranks = {depth: rank for depth in depths if (rank := tree.rank_of(depth))}
    for depth in depths:
        if str(level).casefold() in (str(depth), ranks.get(depth, str(depth)).casefold()):
            return depth
    names = f", or {few(list(ranks.values()), shown=12)}" if ranks else ""
    raise TaxoboardError(
        f"the tree {quote(tree.title)} has no level {level!r}. Give 1 to {tree.levels}{names}."
    )


def level_title(tree: Tree, depth: int) -> str:
    rank = tree.rank_of(depth)
    return f"level {depth} ({rank})" if rank else f"level {depth}"


def at_level(
    categories: Categories, trees: Sequence[Tree], tree: Tree, depth: int, *, keeps_order: bool
) -> Regrouping:
    """Each category becomes its ancestor at a `depth` of one tree. One that lies higher stays itself."""
    end = tree.trunk + depth
    members: dict[NodePath, list[int]] = {}
    for category, path in enumerate(tree.paths):
        members.setdefault(path[:end], []).append(category)
    nodes = list(members)
    names = _names_of(nodes, categories, tree)
    new_categories, new_category = _numbered(
        list(members.values()), names, len(categories), keeps_order=keeps_order
    )
    paths = {int(new_category[own[0]]): node for node, own in members.items()}
    cut = _with_paths(tree, [paths[category] for category in range(len(nodes))], new_category)

    new_branch: dict[NodePath, int | NodePath] = {}
    for branch, own in trees[0].members.items():
        if tree is not trees[0]:
            new_branch[branch] = _common(new_category[own])
        else:
            new_branch[branch] = branch if len(branch) < end else int(new_category[own[0]])
    title = level_title(tree, depth) + (f" of {tree.title}" if len(trees) > 1 else "")
    # Another tree's branches would cut across the new categories, so it is left behind.
    return Regrouping(
        new_categories, new_category, [cut], new_branch, title, {"level": depth, "tree": tree.title}
    )


def _names_of(nodes: Sequence[NodePath], categories: Categories, tree: Tree) -> list[tuple[str, str]]:
    """An id and a name for each node. A category keeps its own, and namesakes get their parents'."""
    own = [tree.category_of(node) for node in nodes]
    ids = [
        node[-1] if category == NONE else categories.ids[category]
        for node, category in zip(nodes, own, strict=True)
    ]
    for length in (2, None):
        uses = Counter(ids)
        for place, node in enumerate(nodes):
            if uses[ids[place]] > 1 and own[place] == NONE:
                ids[place] = "/".join(node[-length:] if length else node)
    return [
        (new_id, new_id if category == NONE else categories.names[category])
        for new_id, category in zip(ids, own, strict=True)
    ]


def merged(
    categories: Categories, trees: Sequence[Tree], groups: Mapping[str, Sequence[int]], *, keeps_order: bool
) -> Regrouping:
    """Each group becomes one category of that name, which hangs where its members meet in each tree."""
    taken = {category for own in groups.values() for category in own}
    others = [category for category in range(len(categories)) if category not in taken]
    if len(groups) + len(others) < 2:
        raise TaxoboardError("the merge would leave only one category.")
    if clashing := [categories.ids[category] for category in others if categories.ids[category] in groups]:
        raise TaxoboardError(
            f"{few(clashing)} is a category already. Add it to its group, or rename the group."
        )
    members = [*groups.values(), *([category] for category in others)]
    names = [(name, name) for name in groups]
    names += [(categories.ids[category], categories.names[category]) for category in others]
    by_first = sorted(range(len(members)), key=lambda place: min(members[place]))
    new_categories, new_category = _numbered(
        [members[place] for place in by_first],
        [names[place] for place in by_first],
        len(categories),
        keeps_order=keeps_order,
    )

    new_trees = [_merged_tree(tree, groups, new_category) for tree in trees]
    new_branch: dict[NodePath, int | NodePath] = {}
    for branch, own in trees[0].members.items() if trees else ():
        category = _common(new_category[own]) if own[0] in taken else NONE
        new_branch[branch] = _surviving(branch, new_trees[0]) if category == NONE else category
    details = {
        "merged": {name: [categories.ids[category] for category in own] for name, own in groups.items()}
    }
    return Regrouping(new_categories, new_category, new_trees, new_branch, "merged", details)


def _merged_tree(tree: Tree, groups: Mapping[str, Sequence[int]], new_category: Ints) -> Tree:
    paths = dict(zip(new_category.tolist(), tree.paths, strict=True))
    for name, own in groups.items():
        parents = [tree.paths[category][:-1] for category in own]
        paths[int(new_category[own[0]])] = (*parents[0][: shared_start(parents)], name)
    return _with_paths(tree, [paths[category] for category in range(len(paths))], new_category)


def _surviving(branch: NodePath, tree: Tree) -> NodePath:
    """The branch or, if it has lost all its categories, the nearest above it that has some."""
    while branch not in tree.members:
        branch = branch[:-1]
    return branch


def _common(categories: Ints) -> int:
    """The category that all of them are, or else NONE."""
    return int(categories[0]) if (categories == categories[0]).all() else NONE


def _numbered(
    members: Sequence[Sequence[int]], names: Sequence[tuple[str, str]], old_count: int, *, keeps_order: bool
) -> tuple[Categories, Ints]:
    """The new categories, in the order given or else sorted as labels are, and what each old one becomes."""
    order = list(range(len(members)))
    if not keeps_order:
        order.sort(key=lambda place: names[place][0])
    new_category = np.empty(old_count, dtype=np.intp)
    for category, place in enumerate(order):
        new_category[list(members[place])] = category
    ids, display_names = zip(*(names[place] for place in order), strict=True)
    return Categories(ids, display_names), new_category


def _with_paths(tree: Tree, paths: Sequence[NodePath], new_category: Ints) -> Tree:
    """The tree over the new categories, with each branch's together and in the old order."""
    places: dict[NodePath, int] = {}
    for category in new_category[list(tree.order)].tolist():
        for depth in range(len(paths[category])):
            places.setdefault(paths[category][: depth + 1], len(places))

    def lineage(category: int) -> list[int]:
        return [places[paths[category][: depth + 1]] for depth in range(len(paths[category]))]

    return replace(tree, paths=paths, order=sorted(range(len(paths)), key=lineage), finer=())
