"""Reads the items of a folder of images for each category."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import compress
from pathlib import Path, PurePath

import polars as pl

from taxoboard.core.categories import Categories
from taxoboard.core.names import is_one_line
from taxoboard.errors import TaxoboardError, count, few, naming, warn
from taxoboard.readers import column_names
from taxoboard.readers.benchmark.labelled_items import Items, LabelOptions, items_of
from taxoboard.readers.formats.archives import is_litter
from taxoboard.readers.matching.ids import IMAGE_ENDINGS


def read_image_folder(folder: Path, options: LabelOptions) -> Items:
    """An item's id is its path: `category/file`, or `test/category/file` where they come divided."""
    with naming(folder):
        if not folder.is_dir():
            raise TaxoboardError("no such folder.")
        files = sorted(parts for parts in _walk(folder, ()) if len(parts) > 1)
        is_image = [Path(parts[-1]).suffix[1:].lower() in IMAGE_ENDINGS for parts in files]
        found = list(compress(files, is_image))
        if others := ["/".join(parts) for parts, known in zip(files, is_image, strict=True) if not known]:
            endings = few(sorted({Path(name).suffix or name for name in others}), shown=6)
            warn(f"{folder}: left out {count(len(others), 'file')} ending in {endings}: {few(others)}.")
        level = int(_is_divided(folder, found, options))
        names = sorted({parts[level] for parts in found})
        if len(names) < 2:
            inside = f" Did you mean {folder / names[0]}?" if names and len(found[0]) > 2 else ""
            raise TaxoboardError(
                f"it needs a folder of images for each category, and has {len(names)}.{inside}"
            )
        ids = ["/".join(parts) for parts in found]
        if odd := [each for each in (*ids, *names) if not is_one_line(each) or each != each.strip()]:
            raise TaxoboardError(f"{few(odd)} cannot be written as an id. Rename it.")

        rows = pl.DataFrame({"id": ids, "label": [parts[level] for parts in found]})
        if level:
            rows = rows.with_columns(role=pl.Series(column_names.ROLES[parts[0].lower()] for parts in found))
        classes = options.classes or [Categories.of(names)]
        return items_of(rows, replace(options, classes=classes), lambda _: "a folder to --exclude or rename")


def _walk(folder: Path, above: tuple[Path, ...]) -> Iterator[tuple[str, ...]]:
    """Each file's path, through links too, unless one leads back to a folder `above`."""
    above = (*above, folder.resolve())
    for entry in folder.iterdir():
        if is_litter(PurePath(entry.name)):
            continue
        if not entry.is_dir():
            yield (entry.name,)
        elif entry.resolve() not in above:
            yield from ((entry.name, *parts) for parts in _walk(entry, above))


def _is_divided(folder: Path, found: Sequence[tuple[str, ...]], options: LabelOptions) -> bool:
    """Whether its folders are train, val and test. One alone may be a category, as of vehicles."""
    top = {parts[0] for parts in found if not options.knows(parts[0])}
    roles = {name: column_names.ROLES[name.lower()] for name in top if name.lower() in column_names.ROLES}
    if len(roles) < 2:
        return False
    labelled = sorted(roles.keys() - {parts[0] for parts in found if len(parts) == 2}, key=roles.__getitem__)
    if set(labelled) != top or "test" not in roles.values():
        best = max(labelled, key=lambda name: roles[name] != "train", default=None)
        raise TaxoboardError(
            f"it holds {few(sorted(top), shown=6)}, which look like splits, but not a folder for each "
            "category in each, with test among them. "
            + (f"Name one, as in --images {folder / best}." if best else "Give the labels as a table.")
        )
    return True
