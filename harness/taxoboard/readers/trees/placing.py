"""Reads taxonomies, and finds each category among their nodes."""

import difflib
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from taxoboard.core.categories import Categories
from taxoboard.errors import Problems, TaxoboardError, count, few, naming, quote, warn
from taxoboard.options import COSTS_OF_2007
from taxoboard.readers import limits
from taxoboard.readers.benchmark.classes import read_classes
from taxoboard.readers.formats.documents import Document, fields_of, is_plain_list
from taxoboard.readers.formats.loaders import as_table, is_path, load_one, name_of
from taxoboard.readers.formats.newick import is_newick, parse_newick
from taxoboard.readers.formats.text import decode, read_bytes
from taxoboard.readers.matching.headers import with_named_header
from taxoboard.readers.matching.label_matcher import LabelMatcher
from taxoboard.readers.trees.outlines import from_lines, from_table_outline
from taxoboard.readers.trees.tables import FORMS, from_table
from taxoboard.readers.trees.tree_documents import from_document
from taxoboard.taxonomy.costs import Hierarchy
from taxoboard.taxonomy.tree import NodePath, Tree


def read_trees(sources: Sequence[Any], categories: Categories) -> list[Tree]:
    """The tree in each source, which is a file or an object. The faults of all are reported together."""
    labels = LabelMatcher(categories)
    problems = Problems()
    trees = []
    for number, source in enumerate(sources, 1):
        with problems.collecting(), naming(name_of(source, f"tree {number}")):
            nodes, details = _read_nodes(source, labels)
            path_of_category = _place_categories(nodes, labels)
            paths = [path_of_category[category] for category in range(len(categories))]
            title = str(details.get("title") or Path(name_of(source, f"tree-{number}")).stem)
            origin = str(details.get("source") or "")
            ranks = [str(rank) for rank in _as_list(details.get("ranks"))]
            trees.append(
                Tree(title, origin, paths, _walk_order(path_of_category), _finer(nodes, paths), ranks)
            )
    problems.raise_any()
    return trees


def read_hierarchy(sources: Sequence[Any], categories: Categories) -> Hierarchy | None:
    """Any trees of a benchmark that has no board, with the usual costs."""
    trees = read_trees(sources, categories)
    return Hierarchy(trees, COSTS_OF_2007) if trees else None


def _as_list(ranks: Any) -> Sequence[Any]:
    if ranks is not None and not is_plain_list(ranks):
        raise TaxoboardError("ranks must be a list of the levels' names, such as [family, genus, species].")
    return ranks or ()


def _finer(nodes: Sequence[NodePath], paths: Sequence[NodePath]) -> list[NodePath]:
    """The nodes that lie below a category, and lead to no other."""
    categories = set(paths)
    placed = categories | _groups_above(paths)
    finer: dict[NodePath, None] = {}
    for node in nodes:
        lineage = [node[:depth] for depth in range(1, len(node) + 1)]
        known = [step for step in lineage if step in placed]
        if known and known[-1] in categories:
            finer |= dict.fromkeys(lineage[len(known) :])
    return list(finer)


def warn_if_flat(trees: Iterable[Tree]) -> None:
    """Warn of each tree in which all categories are siblings."""
    for tree in trees:
        if tree.levels == 1 and not tree.finer:
            warn(f"the tree {quote(tree.title)} has no groups that tell the categories apart.")


def with_group_names(trees: Sequence[Tree], source: Any) -> list[Tree]:
    """The trees with readable names for their groups, which `source` lists as a class list does."""
    group_ids = {group[-1] for tree in trees for group in _groups_above(tree.paths)}
    listed = max(read_classes(source), key=lambda reading: len(group_ids & set(reading.ids)))
    names = {group: name for group, name in zip(listed.ids, listed.names, strict=True) if group != name}
    if not group_ids & names.keys():
        raise TaxoboardError(
            f"{name_of(source, 'the group names')}: it names none of the groups, "
            f"such as {few(sorted(group_ids))}. Give columns id,name."
        )
    return [_renamed(tree, names) for tree in trees]


def _renamed(tree: Tree, names: Mapping[str, str]) -> Tree:
    """A tree with new names for its groups. Siblings of one name would merge, so they keep their ids too."""
    wanted = {group: names.get(group[-1], group[-1]) for group in _groups_above(tree.paths)}
    uses = Counter(tree.paths)
    uses.update((*group[:-1], name) for group, name in wanted.items())
    categories = set(tree.paths)
    new_names = {}
    for group, name in wanted.items():
        if group not in categories:
            is_unique = uses[(*group[:-1], name)] == 1
            new_names[group] = name if is_unique else f"{name} ({group[-1]})"
    return tree.renamed(new_names)


def _groups_above(paths: Iterable[NodePath]) -> set[NodePath]:
    """The path of every ancestor of some nodes."""
    return {path[:depth] for path in paths for depth in range(1, len(path))}


def _read_nodes(source: Any, labels: LabelMatcher) -> tuple[list[NodePath], Mapping[str, Any]]:
    """The path of every node that could be a category, and any title, source and ranks of the tree."""
    if isinstance(source, Tree):
        paths = [source.paths[category] for category in source.order]
        details = {"title": source.title, "source": source.source, "ranks": list(source.ranks)}
        return [*paths, *source.finer], details
    data = read_bytes(Path(source), limits.TREE_BYTES) if is_path(source) else b""
    content = parse_newick(decode(data)) if is_newick(data) else load_one(source, labels.knows)

    if isinstance(content, Document):
        fields = fields_of(content.data)
        if "tree" in fields and fields.keys() <= {"title", "source", "ranks", "tree"}:
            return from_document(fields["tree"], labels, is_ours=True), fields
        return from_document(content.data, labels), {}

    table = as_table(content)
    outline = None
    if table.is_from_text and not str(source).endswith(".gz"):
        outline = from_lines(decode(data), labels)
    outline = outline or from_table_outline(table, labels)
    if outline:
        return outline, {}
    table = with_named_header(table, labels.knows, least=1 if table.width > 2 else 2)
    nodes, ranks = from_table(table, labels)
    return nodes, {"ranks": ranks}


def _place_categories(nodes: Sequence[NodePath], labels: LabelMatcher) -> dict[int, NodePath]:
    """The one node of each category, in the order of their first mention."""
    ids = labels.categories.ids
    groups = _groups_above(nodes)
    candidates = defaultdict(list)
    for path in dict.fromkeys(nodes):
        category = labels.only(path[-1])
        if category is not None:
            candidates[category].append(path)
    if not candidates:
        raise TaxoboardError(f"it names none of the categories, such as {few(ids)}. {FORMS}")

    problems = Problems()
    paths = {}
    for category, matches in candidates.items():
        best = _best_nodes(matches, ids[category], groups)
        paths[category] = best[0]
        if len(best) > 1:
            parents = " and ".join(quote("/".join(path[:-1])) for path in best[:2])
            problems.add(f"{quote(ids[category])} has two parents, {parents}. Keep one.")
    lacking = [category for position, category in enumerate(ids) if position not in paths]
    if lacking:
        spare_leaves = [path[-1] for path in nodes if path not in groups and not labels.knows(path[-1])]
        problems.add(
            f"the tree lacks {count(len(lacking), 'category', 'categories')}: {few(lacking)}. "
            f"{_advice_for_lacking(lacking[0], spare_leaves)}"
        )
    problems.raise_any()
    return paths


def _best_nodes(nodes: Sequence[NodePath], category_id: str, groups: Collection[NodePath]) -> list[NodePath]:
    """Of the nodes that match a category: leaves rather than groups, and then its id rather than its name."""
    leaves = [path for path in nodes if path not in groups] or list(nodes)
    return [path for path in leaves if path[-1] == category_id] or leaves


def _advice_for_lacking(category: str, spare_leaves: Iterable[str]) -> str:
    """A question about the leaf that is spelt most like a category, if any is near."""
    leaves = {leaf.casefold(): leaf for leaf in spare_leaves}
    nearest = difflib.get_close_matches(category[:200].casefold(), leaves, n=1, cutoff=0.5)
    return f"Is it misspelt as {quote(leaves[nearest[0]])}?" if nearest else "Add each to a group."


def _walk_order(paths: Mapping[int, NodePath]) -> list[int]:
    """The categories with each group's together, and groups in the order of their first mention."""
    first_mention: dict[NodePath, int] = {}
    sort_keys = {}
    for category, path in paths.items():
        lineage = [path[:depth] for depth in range(1, len(path) + 1)]
        for node in lineage:
            first_mention.setdefault(node, len(first_mention))
        sort_keys[category] = [first_mention[node] for node in lineage]
    return sorted(paths, key=lambda category: sort_keys[category])
