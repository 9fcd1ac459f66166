"""Reads a taxonomy: nested YAML or JSON, `category,path` rows, an edge list, or Newick."""

from collections.abc import Mapping
from pathlib import Path, PurePath
from typing import Any

from taxoboard.core.categories import Categories
from taxoboard.errors import Problems, count, did_you_mean, few, naming, quote
from taxoboard.readers import limits
from taxoboard.readers.benchmark.tree_forms import TreePaths, from_document, from_table
from taxoboard.readers.formats.documents import Document
from taxoboard.readers.formats.file import File
from taxoboard.readers.formats.loaders import as_table, is_path, load, load_one, name_of
from taxoboard.readers.formats.text import read_bytes
from taxoboard.readers.matching.headers import with_named_header
from taxoboard.readers.matching.labels import LabelMatcher
from taxoboard.taxonomy.tree import NodePath, Tree


def read_trees(sources: Any, categories: Categories) -> list[Tree]:
    """`sources` is one tree or several, each a file or an object."""
    problems, trees = Problems(), []
    for number, source in enumerate(listed_trees(sources), 1):
        with problems.collecting(), naming(name_of(source, f"tree {number}")):
            labels, stem = LabelMatcher(categories), Path(name_of(source, f"tree-{number}")).stem
            trees.append(_place_categories(_tree_paths(source, labels), stem, labels))
    problems.raise_any()
    return trees


def listed_trees(sources: Any) -> list[Any]:
    is_one = is_path(sources) or isinstance(sources, Mapping | Tree) or hasattr(sources, "columns")
    return [sources] if is_one else list(sources or ())


def _tree_paths(source: Any, labels: LabelMatcher) -> TreePaths:
    if isinstance(source, Tree):
        return TreePaths([source.paths[category] for category in source.order], source.title, source.source)
    data = read_bytes(Path(source), limits.TREE_BYTES).strip() if is_path(source) else b""
    if data.startswith(b"(") and data.endswith(b";"):  # Newick, under any ending
        content = load(File("", PurePath("tree.nwk"), Path(source)))[0].content
    else:
        content = load_one(source, labels.knows)
    if isinstance(content, Document):
        return from_document(content.data, labels)
    return from_table(with_named_header(as_table(content), labels.knows, least=2), labels)


def _place_categories(given: TreePaths, stem: str, labels: LabelMatcher) -> Tree:
    """Find each category's node: by its id before its name, and a leaf before a group."""
    ids = labels.categories.ids
    groups = {path[:depth] for path in given.paths for depth in range(1, len(path))}
    found: dict[int, list[tuple[tuple[bool, bool], NodePath]]] = {}
    for path in dict.fromkeys(given.paths):
        if (category := labels.only(path[-1])) is not None:
            found.setdefault(category, []).append(((path in groups, path[-1] != ids[category]), path))

    problems, paths = Problems(), {}
    for category, candidates in found.items():
        best = min(fit for fit, _ in candidates)
        paths[category], *others = [path for fit, path in candidates if fit == best]
        if others:
            places = " and ".join(quote("/".join(path[:-1])) for path in (paths[category], others[0]))
            problems.add(f"{quote(ids[category])} has two parents, {places}. Keep one.")
    if lacking := [category for position, category in enumerate(ids) if position not in paths]:
        spare = (path[-1] for path in given.paths if path not in groups and not labels.knows(path[-1]))
        nearest = did_you_mean(lacking[0], spare).replace("Did you mean", "Is it misspelt as")
        problems.add(
            f"the tree lacks {count(len(lacking), 'category', 'categories')}: "
            f"{few(lacking)}.{nearest or ' Add each to a group.'}"
        )
    problems.raise_any()
    by_category = [paths[category] for category in range(len(ids))]
    return Tree(given.title or stem, given.source, by_category, _walk_order(paths))


def _walk_order(paths: dict[int, NodePath]) -> list[int]:
    """Categories with each group's together, and groups in the order of their first mention."""
    rank: dict[NodePath, int] = {}
    keys = {
        c: [rank.setdefault(path[: depth + 1], len(rank)) for depth in range(len(path))]
        for c, path in paths.items()
    }
    return sorted(keys, key=keys.__getitem__)
