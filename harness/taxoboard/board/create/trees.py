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
    """Each tree's file, or None for one that is there already. YAML keeps its comments."""
    files: dict[str, bytes | None] = {}
    warn_if_flat(trees := read_trees(sources, categories))
    named = trees if group_names is None else with_group_names(trees, group_names)
    for source, given, tree in zip(sources, trees, named, strict=True):
        path = Path(name_of(source, "tree"))
        is_yaml = path.suffix.lower() in (".yaml", ".yml") and tree.paths == given.paths
        if is_yaml and path.resolve().parent == (board / "taxonomies").resolve():
            files[f"taxonomies/{path.name}"] = None
            continue
        name = f"taxonomies/{folder_name(path.stem.lower())}.yaml"
        while name in files:
            name = name.replace(".yaml", "-2.yaml")
        by_id = tree.renamed(dict(zip(tree.paths, categories.ids, strict=True)))
        files[name] = path.read_bytes() if is_yaml else by_id.to_yaml().encode()
    return files
