"""Reads the items of a folder of images for each category."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path, PurePath

import polars as pl

from taxoboard.core.categories import Categories
from taxoboard.core.names import is_one_line
from taxoboard.errors import TaxoboardError, count, few, naming, warn
from taxoboard.readers import column_names
from taxoboard.readers.benchmark.labelled_items import Items, LabelOptions, items_of
from taxoboard.readers.formats.archives import is_litter
from taxoboard.readers.matching.id_matcher import IMAGE_ENDINGS

PathParts = tuple[str, ...]
"""The folders on the way to a file, and then its name."""


def read_image_folder(folder: Path, options: LabelOptions) -> Items:
    """A folder's images as items. An id is `category/file`, or `test/category/file` if they come divided."""
    with naming(folder):
        if not folder.is_dir():
            raise TaxoboardError("no such folder.")
        images = _list_images(folder)
        is_divided = _is_divided(folder, images, options)
        ids = ["/".join(parts) for parts in images]
        labels = [parts[1] if is_divided else parts[0] for parts in images]

        categories = sorted(set(labels))
        if len(categories) < 2:
            has_subfolders = bool(images) and len(images[0]) > 2
            advice = f" Did you mean {folder / categories[0]}?" if has_subfolders else ""
            raise TaxoboardError(
                f"it needs a folder of images for each category, and has {len(categories)}.{advice}"
            )
        unfit = [name for name in ids + categories if not is_one_line(name) or name != name.strip()]
        if unfit:
            raise TaxoboardError(f"{few(unfit)} cannot be written as an id. Rename it.")

        rows = pl.DataFrame({"id": ids, "label": labels})
        if is_divided:
            roles = [column_names.ROLES[parts[0].lower()] for parts in images]
            rows = rows.with_columns(role=pl.Series(roles))
        options = replace(options, classes=options.classes or [Categories.of(categories)])
        return items_of(rows, options, where=lambda _label: "a folder to --exclude or rename")


def _list_images(folder: Path) -> list[PathParts]:
    """The images in a folder's subfolders, in order. A warning names the other files there."""
    images = []
    others = []
    for parts in sorted(_walk(folder, ancestors=())):
        if len(parts) == 1:
            continue
        if Path(parts[-1]).suffix[1:].lower() in IMAGE_ENDINGS:
            images.append(parts)
        else:
            others.append("/".join(parts))
    if others:
        endings = few(sorted({Path(name).suffix or name for name in others}), shown=6)
        warn(f"{folder}: left out {count(len(others), 'file')} ending in {endings}: {few(others)}.")
    return images


def _walk(folder: Path, ancestors: tuple[Path, ...]) -> Iterator[PathParts]:
    """Each file's path, through links too, unless one leads back to an ancestor."""
    ancestors = (*ancestors, folder.resolve())
    for entry in folder.iterdir():
        if is_litter(PurePath(entry.name)):
            continue
        if not entry.is_dir():
            yield (entry.name,)
        elif entry.resolve() not in ancestors:
            for parts in _walk(entry, ancestors):
                yield (entry.name, *parts)


def _is_divided(folder: Path, images: Sequence[PathParts], options: LabelOptions) -> bool:
    """Whether the top folders are train, val and test. One alone may be a category, as of vehicles."""
    top_folders = {parts[0] for parts in images if not options.knows(parts[0])}
    roles = {
        name: column_names.ROLES[name.lower()] for name in top_folders if name.lower() in column_names.ROLES
    }
    if len(roles) < 2:
        return False
    with_loose_images = {parts[0] for parts in images if len(parts) == 2}
    labelled = sorted(roles.keys() - with_loose_images, key=lambda name: roles[name])
    if set(labelled) == top_folders and "test" in roles.values():
        return True

    if labelled:
        best = max(labelled, key=lambda name: roles[name] != "train")
        remedy = f"Name one, as in --images {folder / best}."
    else:
        remedy = "Give the labels as a table."
    raise TaxoboardError(
        f"it holds {few(sorted(top_folders), shown=6)}, which look like splits, but not a folder for each "
        f"category in each, with test among them. {remedy}"
    )
