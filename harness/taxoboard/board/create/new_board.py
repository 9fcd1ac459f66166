"""Makes a new board. Everything is read and checked before anything is written."""

import hashlib
from collections.abc import Collection, Mapping
from pathlib import Path

from taxoboard.board import protocol
from taxoboard.board.challenge import encryption
from taxoboard.board.challenge.workflow import workflow_files
from taxoboard.board.create.hidden_items import hide
from taxoboard.board.create.presets import demo_folder, with_preset
from taxoboard.board.create.sources import make_splits, read_items
from taxoboard.board.create.trees import tree_files
from taxoboard.board.schema import FORMAT
from taxoboard.board.settings import HIDDEN_FILE, SETTINGS_FILE, SUITE_FILE, Settings
from taxoboard.core.slices import values_of
from taxoboard.errors import TaxoboardError, few, quote, warn
from taxoboard.files import PARTIAL, new_folder, write_all, write_atomically
from taxoboard.options import PUBLIC_SHARE, InitOptions
from taxoboard.publishing import stays_inside
from taxoboard.readers.benchmark.labelled_items import Items

UNFINISHED = f"{PARTIAL}init"
GIT_RULES = {
    ".gitignore": ["/.taxoboard/", "/private/", "/reports/site/", "/reports/figures/", f"{PARTIAL}*"],
    ".gitattributes": ["*.npz binary", "*.parquet binary", "*.enc binary", "*.whl binary"],
}


def create_board(path: Path, options: InitOptions) -> list[str]:
    """Returns how the input was understood."""
    check_vacant(path, ())
    options, preset = with_preset(options)
    items = read_items(options, preset["ignore"])
    if len((dataset := items.dataset).categories) < 2:
        raise TaxoboardError("a board needs two categories or more.")
    stated, experiments = make_splits(options, items)
    stated = stated.model_copy(update={"index_base": items.index_base})

    key = encryption.new_key() if options.hidden else None
    files = tree_files(path, options.taxonomies, dataset.categories, options.group_names)
    if options.rank_by == "hierarchical_similarity" and not files:
        raise TaxoboardError("hierarchical similarity needs a tree. Add --taxonomy.")
    about = {"title": path.resolve().name, **preset["settings"]}
    about["title"] = options.title or about["title"]
    about |= {"challenge": "open" if options.hidden else None, "rank_by": options.rank_by}
    about |= {"contact": options.contact, "repository": options.repository}
    new = {name: data for name, data in files.items() if data is not None}
    if key:
        is_stated = "public" in items.marks.columns and options.public_share == PUBLIC_SHARE
        is_public = items.marks["public"].to_numpy() if is_stated else None
        dataset, experiments, secrets = hide(dataset, experiments, options.public_share, is_public)
        new[HIDDEN_FILE] = encryption.seal(secrets, key)
    new[protocol.CATEGORIES_FILE] = protocol.categories_csv(dataset.categories)
    if experiments:
        new[protocol.LABELS_FILE] = protocol.labels_csv(dataset)
        new[protocol.SPLITS_FILE] = protocol.splits_parquet(experiments, dataset.ids)
        stated = stated.model_copy(
            update={"splits_sha256": hashlib.sha256(new[protocol.SPLITS_FILE]).hexdigest()}
        )
    if dataset.slices:
        new[protocol.SLICES_FILE] = protocol.slices_csv(dataset)
    if dataset.texts is not None:
        new[protocol.TEXTS_FILE] = protocol.texts_csv(dataset)
    if dataset.unlabelled:
        new[protocol.UNLABELLED_FILE] = protocol.unlabelled_csv(dataset)
    if options.workflow:
        new |= workflow_files()
    new[SETTINGS_FILE] = (
        Settings.of(format=FORMAT, protocol=stated, taxonomies=[*files], **about).to_yaml().encode()
    )

    check_vacant(path, [*new, encryption.KEY_FILE] if key else new)
    if path.exists():
        _write(path, new, key)
    else:
        with new_folder(path) as staging:
            _write(staging, new, key)
    if options.has_items and (empty := items.dataset.categories_without_items()):
        warn(f"no item is labelled {few(empty)}. It keeps its position, and is not tested.")
    return _understood(items)


def _understood(items: Items) -> list[str]:
    dataset, lines = items.dataset, list(items.understood)
    if items.index_base is not None:
        lines.append(f"the labels are positions in the class list, from {items.index_base}")
    if dataset.unlabelled:
        lines.append(f"left out: {few([*dataset.unlabelled])}")
    for name, values in dataset.slices.items():
        lines.append(f"slices by {quote(name)}: {few(values_of(values))}")
    pairs = zip(dataset.categories.ids, dataset.categories.names, strict=True)
    lines.append(f"categories: {few([each if each == name else f'{each} ({name})' for each, name in pairs])}")
    firsts = zip(dataset.ids.head(3), dataset.labels, strict=False)
    labelled = [f"{quote(item)} is {quote(dataset.categories.labels[label])}" for item, label in firsts]
    return [*lines, f"items: {', '.join(labelled)} …"] if labelled else lines


def copy_demo(path: Path) -> None:
    source = demo_folder()
    if not source.is_dir():
        raise TaxoboardError("this copy of Taxoboard came with a challenge, and has no demo board.")
    patterns = ("protocol/*", "taxonomies/*", "submissions/*/*", SETTINGS_FILE)
    found = [each for pattern in patterns for each in sorted(source.glob(pattern))]
    files = {each.relative_to(source).as_posix(): each.read_bytes() for each in found}
    check_vacant(path, files)
    _write(path, files, None)


def check_vacant(path: Path, names: Collection[str]) -> None:
    if path.is_file():
        raise TaxoboardError(f"{path} is a file. Name a folder.")
    if (path / SETTINGS_FILE).exists() or (path / SUITE_FILE).exists():
        raise TaxoboardError(f"{path} is already a board or a suite. Name another folder.")
    if taken := [name for name in names if (path / name).exists() and name not in _unfinished(path)]:
        raise TaxoboardError(
            f"{path} already holds {few(taken)}, which would be overwritten. Move it, or name another folder."
        )


def _write(folder: Path, files: Mapping[str, bytes], key: bytes | None) -> None:
    # Git's rules come first, so that the key is never there to be committed.
    for name, rules in GIT_RULES.items():
        kept = (folder / name).read_bytes() if (folder / name).exists() else b""
        added = b"".join(rule + b"\n" for rule in map(str.encode, rules) if rule not in kept.splitlines())
        write_atomically(folder / name, (kept.removesuffix(b"\n") + b"\n" if kept else b"") + added)
    for name in _unfinished(folder):
        (folder / name).unlink(missing_ok=True)
    write_atomically(folder / UNFINISHED, "\n".join([*files, *[encryption.KEY_FILE] * bool(key)]).encode())
    if key:
        write_atomically(folder / encryption.KEY_FILE, key + b"\n", mode=0o600)
    write_all(folder, files)
    (folder / UNFINISHED).unlink()


def _unfinished(folder: Path) -> list[str]:
    """The files that a killed `init` meant to write, and that the next may replace."""
    names = (
        (folder / UNFINISHED).read_text(encoding="utf-8").splitlines()
        if (folder / UNFINISHED).exists()
        else []
    )
    return [name for name in names if stays_inside(name)]
