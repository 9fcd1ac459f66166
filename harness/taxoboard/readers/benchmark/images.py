"""Reads the items of a folder of images for each category."""

from collections.abc import Collection
from pathlib import Path

import polars as pl

from taxoboard.core.categories import Categories
from taxoboard.core.dataset import Dataset
from taxoboard.errors import TaxoboardError, few, naming
from taxoboard.options import ReadOptions
from taxoboard.readers.benchmark.labels import with_unwanted
from taxoboard.readers.matching.ids import IMAGE_ENDINGS
from taxoboard.readers.matching.labels import LabelMatcher


def read_image_folder(folder: Path, categories: Categories | None, unwanted: Collection[str] = ()) -> Dataset:
    """A folder for each category; an item's id is `category/file`."""
    with naming(folder):
        if not folder.is_dir():
            raise TaxoboardError("no such folder.")
        files = (path for branch in folder.iterdir() if branch.is_dir() for path in branch.rglob("*"))
        images = (path for path in files if path.suffix[1:].lower() in IMAGE_ENDINGS)
        found = sorted(path.relative_to(folder).parts for path in images)
        found = [parts for parts in found if not any(part.startswith((".", "__MACOSX")) for part in parts)]
        names = sorted({parts[0] for parts in found})
        if len(names) < 2:
            inside = f" Did you mean {folder / names[0]}?" if names and len(found[0]) > 2 else ""
            raise TaxoboardError(
                f"it needs a folder of images for each category, and has {len(names)}.{inside}"
            )
        if odd := [
            item
            for parts in found
            if not (item := "/".join(parts)).isprintable() or parts[0] != parts[0].strip()
        ]:
            raise TaxoboardError(f"{few(odd)} cannot be written as an id. Rename it.")
        categories = with_unwanted(categories, names, unwanted) if categories else Categories.of(names)
        matcher = LabelMatcher(categories, ReadOptions(labels_are="ids"))
        labels = matcher.code(
            pl.Series([parts[0] for parts in found]), lambda _: "a folder to --exclude or rename"
        )
        return Dataset(categories, pl.Series(["/".join(parts) for parts in found]), labels)
