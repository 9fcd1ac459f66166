"""Trees as the YAML files of taxonomies/."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from taxoboard.core.categories import Categories
from taxoboard.core.names import folder_name
from taxoboard.readers.formats.loaders import name_of
from taxoboard.readers.trees.placing import read_trees, warn_if_flat, with_group_names


def tree_files(
    board: Path, sources: Sequence[Any], categories: Categories, group_names: Any
) -> dict[str, bytes | None]:
    """Each tree's file by its name in the board, or None for one that is there already."""
    trees_as_read = read_trees(sources, categories)
    warn_if_flat(trees_as_read)
    trees = trees_as_read if group_names is None else with_group_names(trees_as_read, group_names)

    files: dict[str, bytes | None] = {}
    for source, tree_as_read, tree in zip(sources, trees_as_read, trees, strict=True):
        path = Path(name_of(source, "tree"))
        # Such a file is taken as it is, so that it keeps its comments.
        is_ready = path.suffix.lower() in (".yaml", ".yml") and tree.paths == tree_as_read.paths
        if is_ready and path.resolve().parent == (board / "taxonomies").resolve():
            files[f"taxonomies/{path.name}"] = None
            continue

        name = f"taxonomies/{folder_name(path.stem.lower())}.yaml"
        while name in files:
            name = name.replace(".yaml", "-2.yaml")
        if is_ready:
            files[name] = path.read_bytes()
        else:
            with_ids_as_leaves = tree.renamed(dict(zip(tree.paths, categories.ids, strict=True)))
            files[name] = with_ids_as_leaves.to_yaml().encode()
    return files
