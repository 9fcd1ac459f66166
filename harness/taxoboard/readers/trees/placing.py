"""Reads taxonomies, and finds each category among their nodes."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path, PurePath
from typing import Any

from taxoboard.core.categories import Categories
from taxoboard.errors import Problems, TaxoboardError, count, did_you_mean, few, naming, quote, warn
from taxoboard.readers import limits
from taxoboard.readers.benchmark.classes import read_classes
from taxoboard.readers.formats.documents import Document, Pairs
from taxoboard.readers.formats.file import File
from taxoboard.readers.formats.loaders import as_table, is_path, load, load_one, name_of
from taxoboard.readers.formats.text import decode, read_bytes
from taxoboard.readers.matching.headers import with_named_header
from taxoboard.readers.matching.labels import LabelMatcher
from taxoboard.readers.trees.documents import from_document
from taxoboard.readers.trees.outlines import from_lines, from_table_outline
from taxoboard.readers.trees.tables import FORMS, from_table
from taxoboard.taxonomy.tree import NodePath, Tree


def read_trees(sources: Sequence[Any], categories: Categories) -> list[Tree]:
    """Each source is a file or an object."""
    problems, trees, labels = Problems(), [], LabelMatcher(categories)
    for number, source in enumerate(sources, 1):
        with problems.collecting(), naming(name_of(source, f"tree {number}")):
            paths, about = _node_paths(source, labels)
            placed, title = _place_categories(paths, labels), Path(name_of(source, f"tree-{number}")).stem
            by_category = [placed[category] for category in range(len(categories))]
            title, origin = str(about.get("title") or title), str(about.get("source") or "")
            trees.append(Tree(title, origin, by_category, _walk_order(placed)))
    problems.raise_any()
    return trees


def warn_if_flat(trees: Iterable[Tree]) -> None:
    for tree in trees:
        if all(len(path) == tree.trunk + 1 for path in tree.paths):
            warn(f"the tree {quote(tree.title)} has no groups that tell the categories apart.")


def with_group_names(trees: Sequence[Tree], source: Any) -> list[Tree]:
    """`source` lists groups' ids with their names, as a class list does those of categories."""
    groups = [{path[:depth] for path in tree.paths for depth in range(1, len(path))} for tree in trees]
    ids = {path[-1] for each in groups for path in each}
    listed = max(read_classes(source), key=lambda reading: len(ids & set(reading.ids)))
    names = {group: name for group, name in zip(listed.ids, listed.names, strict=True) if group != name}
    if not ids & names.keys():
        raise TaxoboardError(
            f"{name_of(source, 'the group names')}: it names none of the groups, such as {few(sorted(ids))}. "
            "Give columns id,name."
        )
    renamed = []
    for tree, paths in zip(trees, groups, strict=True):
        new = {path: names.get(path[-1], path[-1]) for path in paths}
        # Siblings of one name would become one group.
        uses = Counter((path[:-1], name) for path, name in [*new.items(), *((x, x[-1]) for x in tree.paths)])
        own = {x: name if uses[x[:-1], name] == 1 else f"{name} ({x[-1]})" for x, name in new.items()}
        renamed.append(tree.renamed({path: own[path] for path in paths - set(tree.paths)}))
    return renamed


def _node_paths(source: Any, labels: LabelMatcher) -> tuple[list[NodePath], Mapping[str, Any]]:
    """The path of every node that could be a category, and the tree's title and source if it has them."""
    if isinstance(source, Tree):
        return [source.paths[category] for category in source.order], vars(source)
    data = read_bytes(Path(source), limits.TREE_BYTES) if is_path(source) else b""
    if data.lstrip().startswith(b"(") and data.rstrip().endswith(b";"):  # Newick, under any ending
        content = load(File("", PurePath("tree.nwk"), Path(source)))[0].content
    else:
        content = load_one(source, labels.knows)
    if isinstance(content, Document):
        about = dict(content.data) if isinstance(content.data, Pairs) else {}
        if "tree" in about and about.keys() <= {"title", "source", "tree"}:
            return from_document(about["tree"], labels, is_ours=True), about
        return from_document(content.data, labels), {}
    table = as_table(content)
    is_text = table.unit == "line" and not str(source).endswith(".gz")
    paths = (is_text and from_lines(decode(data), labels)) or from_table_outline(table, labels)
    return paths or from_table(
        with_named_header(table, labels.knows, least=1 if table.width > 2 else 2), labels
    ), {}


def _place_categories(nodes: Sequence[NodePath], labels: LabelMatcher) -> dict[int, NodePath]:
    """Find each category's node: by its id before its name, and a leaf before a group."""
    ids = labels.categories.ids
    groups = {path[:depth] for path in nodes for depth in range(1, len(path))}
    found: dict[int, list[tuple[tuple[bool, bool], NodePath]]] = {}
    for path in dict.fromkeys(nodes):
        if (category := labels.only(path[-1])) is not None:
            found.setdefault(category, []).append(((path in groups, path[-1] != ids[category]), path))

    problems, paths = Problems(), {}
    for category, candidates in found.items():
        best = min(fit for fit, _ in candidates)
        paths[category], *others = [path for fit, path in candidates if fit == best]
        if others:
            places = " and ".join(quote("/".join(path[:-1])) for path in (paths[category], others[0]))
            problems.add(f"{quote(ids[category])} has two parents, {places}. Keep one.")
    if not paths:
        raise TaxoboardError(f"it names none of the categories, such as {few(ids)}. {FORMS}")
    if lacking := [category for position, category in enumerate(ids) if position not in paths]:
        spare = (path[-1] for path in nodes if path not in groups and not labels.knows(path[-1]))
        nearest = did_you_mean(lacking[0], spare).replace("Did you mean", "Is it misspelt as")
        problems.add(
            f"the tree lacks {count(len(lacking), 'category', 'categories')}: "
            f"{few(lacking)}.{nearest or ' Add each to a group.'}"
        )
    problems.raise_any()
    return paths


def _walk_order(paths: dict[int, NodePath]) -> list[int]:
    """Categories with each group's together, and groups in the order of their first mention."""
    rank: dict[NodePath, int] = {}
    keys = {
        c: [rank.setdefault(path[: depth + 1], len(rank)) for depth in range(len(path))]
        for c, path in paths.items()
    }
    return sorted(keys, key=keys.__getitem__)
