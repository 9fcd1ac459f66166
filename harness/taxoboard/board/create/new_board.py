"""Makes a new board. Everything is read and checked before anything is written."""

import hashlib
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

from taxoboard.benchmark import Benchmark
from taxoboard.board import encryption, protocol_files
from taxoboard.board.challenge.workflow import workflow_files
from taxoboard.board.create import group_checks
from taxoboard.board.create.hidden_items import hide
from taxoboard.board.create.items_and_splits import make_splits, read_items
from taxoboard.board.create.presets import demo_folder, with_preset
from taxoboard.board.create.tree_files import tree_files
from taxoboard.board.schema import FORMAT
from taxoboard.board.settings import HIDDEN_FILE, SETTINGS_FILE, SUITE_FILE, GroupsSetting, Protocol, Settings
from taxoboard.board.stored_acceptable import ACCEPTABLE_FILE, acceptable_csv
from taxoboard.board.stored_groups import GROUPS_FILE, groups_csv
from taxoboard.core.dataset import Dataset, Groups
from taxoboard.core.slices import values_of
from taxoboard.core.splits import Experiment
from taxoboard.core.task import Task
from taxoboard.errors import TaxoboardError, count, few, quote, warn
from taxoboard.files import PARTIAL, new_folder, write_all, write_atomically
from taxoboard.generated_files import stays_inside
from taxoboard.options import (
    NEED_A_TREE,
    NEED_ALL_PROBABILITIES,
    NEED_ALL_SCORES,
    NEED_TWO_CATEGORIES,
    PUBLIC_SHARE,
    InitOptions,
    RankBy,
)
from taxoboard.readers.benchmark import divided_groups
from taxoboard.readers.benchmark.group_columns import are_declined
from taxoboard.readers.benchmark.labelled_items import Items
from taxoboard.readers.matching.tasks import read_task
from taxoboard.readers.trees.cost_tables import read_costs

UNFINISHED = f"{PARTIAL}init"
"""A file that lists what `init` is writing, and is removed once all is written."""
GIT_RULES = {
    ".gitignore": ["/.taxoboard/", "/private/", "/reports/site/", "/reports/figures/", f"{PARTIAL}*"],
    ".gitattributes": ["*.npz binary", "*.parquet binary", "*.enc binary", "*.whl binary"],
}


def create_board(path: Path, options: InitOptions) -> list[str]:
    """Make the board, and return lines that say how its input was understood."""
    check_vacant(path)
    is_ordered = options.classes is not None  # a preset's list is no scale
    options, preset = with_preset(options)
    items = read_items(options, preset.ignored_folders)
    dataset = items.dataset
    if len(dataset.categories) < 2:
        raise TaxoboardError("a board needs two categories or more.")
    protocol, experiments = make_splits(options, items)
    understood = _understood(items, protocol, experiments)
    warnings = _category_warnings(dataset, protocol, options)
    if dataset.groups is not None:
        warnings += divided_groups.check_splits(dataset.groups, experiments, hidden=options.hidden)
    trees = tree_files(path, options.taxonomies, dataset.categories, options.group_names)
    task = read_task(dataset.categories, options.positive, options.threshold, is_ordered=is_ordered)
    costs = None if options.costs is None else read_costs(options.costs, dataset.categories)
    benchmark = Benchmark(dataset, experiments, task=task, cost_table=costs)
    _check_can_rank(options.rank_by, benchmark, has_trees=bool(trees))

    files = {name: data for name, data in trees.items() if data is not None}
    if costs is not None:
        files[protocol_files.COSTS_FILE] = protocol_files.costs_csv(costs, dataset.categories)
    key = None
    if options.hidden:
        key = encryption.new_key()
        is_marked = "public" in items.marks.columns and options.public_share == PUBLIC_SHARE
        marked_public = items.marks["public"].to_numpy() if is_marked else None
        dataset, experiments, secrets = hide(dataset, experiments, options.public_share, marked_public)
        if items.dataset.groups is not None:
            warnings += divided_groups.check_shares(items.dataset, items.dataset.groups, secrets)
        files[HIDDEN_FILE] = encryption.seal(secrets, key)
    files |= _protocol_folder(dataset, experiments, protocol)
    if options.workflow:
        files |= workflow_files()

    splits_sha256 = hashlib.sha256(files[protocol_files.SPLITS_FILE]).hexdigest() if experiments else None
    protocol = protocol.model_copy(update={"index_base": items.index_base, "splits_sha256": splits_sha256})
    settings = _settings(path, options, preset.settings, protocol, list(trees), items.dataset, task)
    files[SETTINGS_FILE] = settings.to_yaml().encode()  # last, since it makes the folder a board

    check_vacant(path, _names_with_key(files, key))
    if path.exists():
        _write(path, files, key)
    else:
        with new_folder(path) as staging:
            _write(staging, files, key)

    for warning in warnings:
        warn(warning)
    return understood


def _check_can_rank(rank_by: RankBy, benchmark: Benchmark, *, has_trees: bool) -> None:
    """Refuse a ranking measure that no entry could have."""
    if rank_by in NEED_A_TREE and not has_trees:
        raise TaxoboardError(f"{rank_by.replace('_', ' ')} needs a tree. Add --taxonomy.")
    if rank_by == "mean_cost" and benchmark.cost_table is None:
        raise TaxoboardError("the mean cost needs a table of costs. Add --costs.")
    if rank_by in (*NEED_ALL_PROBABILITIES, *NEED_ALL_SCORES) and benchmark.dataset.acceptable is not None:
        raise TaxoboardError(f"{rank_by} needs one true category for each item, and so no acceptable labels.")
    if rank_by in NEED_TWO_CATEGORIES and benchmark.positive is None:
        raise TaxoboardError(f"{rank_by} needs two categories, and there are {len(benchmark.categories):,}.")
    if rank_by == "weighted_kappa" and benchmark.grades is None:
        raise TaxoboardError("weighted kappa needs the categories' order. List them in it, with --classes.")


def _category_warnings(dataset: Dataset, protocol: Protocol, options: InitOptions) -> list[str]:
    """Warnings of categories that have no item, or too few groups."""
    warnings = []
    empty_categories = dataset.categories_without_items()
    if options.has_items and empty_categories:
        warnings.append(
            f"no item is labelled {few(empty_categories)}. It keeps its position, and is not tested."
        )
    if dataset.groups is not None:
        warnings += group_checks.too_few_groups(dataset, dataset.groups, protocol, hidden=options.hidden)
    return warnings


def _protocol_folder(
    dataset: Dataset, experiments: Sequence[Experiment], protocol: Protocol
) -> dict[str, bytes]:
    """The files of protocol/ that anyone may read."""
    files = {protocol_files.CATEGORIES_FILE: protocol_files.categories_csv(dataset.categories)}
    if experiments:
        files[protocol_files.LABELS_FILE] = protocol_files.labels_csv(dataset)
        files[protocol_files.SPLITS_FILE] = protocol_files.splits_parquet(
            experiments, dataset.ids, keeps_order=protocol.splits == "folds"
        )
    if dataset.slices:
        files[protocol_files.SLICES_FILE] = protocol_files.slices_csv(dataset)
    if dataset.groups is not None:
        files[GROUPS_FILE] = groups_csv(dataset, dataset.groups)
    if dataset.acceptable is not None:
        files[ACCEPTABLE_FILE] = acceptable_csv(dataset)
    if dataset.texts is not None:
        files[protocol_files.TEXTS_FILE] = protocol_files.texts_csv(dataset)
    if dataset.unlabelled:
        files[protocol_files.UNLABELLED_FILE] = protocol_files.unlabelled_csv(dataset)
    return files


def _settings(
    path: Path,
    options: InitOptions,
    preset_settings: Mapping[str, Any],
    protocol: Protocol,
    taxonomies: list[str],
    dataset: Dataset,
    task: Task,
) -> Settings:
    """The new board's settings: its preset's, overridden by the options."""
    chosen = {
        "format": FORMAT,
        "title": options.title or preset_settings.get("title", path.resolve().name),
        "challenge": "open" if options.hidden else None,
        "rank_by": options.rank_by,
        "positive": None if options.positive is None else dataset.categories.ids[task.positive],
        "threshold": task.threshold,
        "ordered": task.is_ordered,
        "acceptable": dataset.acceptable is not None,
        "groups": _groups_setting(dataset.groups, options),
        "contact": options.contact,
        "repository": options.repository,
        "protocol": protocol,
        "taxonomies": taxonomies,
    }
    return Settings.of(**{**preset_settings, **chosen})


def _groups_setting(groups: Groups | None, options: InitOptions) -> GroupsSetting | None:
    if groups is not None:
        return "declared" if groups.is_declared else "found"
    return "none" if are_declined(options.groups) else None


def _understood(items: Items, protocol: Protocol, experiments: Sequence[Experiment]) -> list[str]:
    """Lines that show how the items were read, so that a misreading is seen at once."""
    dataset = items.dataset
    categories = dataset.categories
    lines = list(items.understood)
    if items.index_base is not None:
        lines.append(f"the labels are positions in the class list, from {items.index_base}")
    if dataset.unlabelled:
        lines.append(f"left out: {few(list(dataset.unlabelled))}")
    for name, values in dataset.slices.items():
        lines.append(f"slices by {quote(name)}: {few(values_of(values))}")
    if dataset.groups is not None:
        lines.append(group_checks.describe_groups(dataset.groups))
        if protocol.splits == "drawn":
            lines += group_checks.describe_short_lists(dataset, experiments, protocol.n_test or 0)

    if dataset.acceptable is not None:
        several = int((dataset.acceptable_ids().list.len() > 0).sum())
        lines.append(f"{count(several, 'item has', 'items have')} more than one acceptable label")

    named_categories = [
        category if category == name else f"{category} ({name})"
        for category, name in zip(categories.ids, categories.names, strict=True)
    ]
    lines.append(f"categories: {few(named_categories)}")
    examples = [
        f"{quote(item)} is {quote(categories.labels[label])}"
        for item, label in zip(dataset.ids.head(3), dataset.labels[:3], strict=True)
    ]
    if examples:
        lines.append(f"items: {', '.join(examples)} …")
    return lines


def copy_demo(path: Path) -> None:
    """Copy the board that ships with the package."""
    source = demo_folder()
    if not source.is_dir():
        raise TaxoboardError("this copy of Taxoboard came with a challenge, and has no demo board.")
    files = {}
    for pattern in ("protocol/*", "taxonomies/*", "submissions/*/*", SETTINGS_FILE):
        for file in sorted(source.glob(pattern)):
            files[file.relative_to(source).as_posix()] = file.read_bytes()
    check_vacant(path, files)
    _write(path, files, key=None)


def check_vacant(path: Path, names: Collection[str] = ()) -> None:
    """Raise unless a board or suite with files of these names can be made in `path`, with nothing lost."""
    if path.is_file():
        raise TaxoboardError(f"{path} is a file. Name a folder.")
    if (path / SETTINGS_FILE).exists() or (path / SUITE_FILE).exists():
        raise TaxoboardError(f"{path} is already a board or a suite. Name another folder.")
    replaceable = _unfinished(path)
    taken = [name for name in names if (path / name).exists() and name not in replaceable]
    if taken:
        raise TaxoboardError(
            f"{path} already holds {few(taken)}, which would be overwritten. Move it, or name another folder."
        )


def _write(folder: Path, files: Mapping[str, bytes], key: bytes | None) -> None:
    # Git's rules come first, so that the key is never there to be committed.
    for name, rules in GIT_RULES.items():
        _add_lines(folder / name, rules)
    for name in _unfinished(folder):
        (folder / name).unlink(missing_ok=True)
    write_atomically(folder / UNFINISHED, "\n".join(_names_with_key(files, key)).encode())
    if key:
        write_atomically(folder / encryption.KEY_FILE, key + b"\n", mode=0o600)
    write_all(folder, files)
    (folder / UNFINISHED).unlink()


def _names_with_key(files: Mapping[str, bytes], key: bytes | None) -> list[str]:
    return [*files, encryption.KEY_FILE] if key else list(files)


def _add_lines(path: Path, lines: Sequence[str]) -> None:
    """Append to a file those of the lines that it lacks."""
    content = path.read_bytes() if path.exists() else b""
    if content and not content.endswith(b"\n"):
        content += b"\n"
    for line in map(str.encode, lines):
        if line not in content.splitlines():
            content += line + b"\n"
    write_atomically(path, content)


def _unfinished(folder: Path) -> list[str]:
    """The files that a killed `init` meant to write, and that the next may replace."""
    if not (folder / UNFINISHED).exists():
        return []
    names = (folder / UNFINISHED).read_text(encoding="utf-8").splitlines()
    return [name for name in names if stays_inside(name)]
