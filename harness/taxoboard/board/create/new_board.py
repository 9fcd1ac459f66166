"""Makes a new board. Everything is read and checked before anything is written."""

from collections.abc import Collection, Mapping
from pathlib import Path

from taxoboard.board import protocol
from taxoboard.board.challenge import encryption
from taxoboard.board.create.hidden_items import draw_with_one_test_list, hide
from taxoboard.board.create.presets import WORKFLOW, WORKFLOW_FILE, demo_folder, with_preset
from taxoboard.board.create.random_splits import check_enough, draw, members_by_category
from taxoboard.board.create.trees import tree_files
from taxoboard.board.schema import FORMAT
from taxoboard.board.settings import SETTINGS_FILE, Protocol, Settings
from taxoboard.core.dataset import Dataset
from taxoboard.core.splits import Experiment
from taxoboard.errors import TaxoboardError, few, warn
from taxoboard.files import PARTIAL, new_folder, write_all, write_atomically
from taxoboard.options import InitOptions
from taxoboard.readers.benchmark.classes import read_classes
from taxoboard.readers.benchmark.images import read_image_folder
from taxoboard.readers.benchmark.labels import read_labels
from taxoboard.readers.benchmark.splits import read_splits

N_TRAIN_OF_2007, N_TEST_OF_2007, TRIALS_OF_2007 = (5, 10, 20, 50), 25, 10

GIT_RULES = {
    ".gitignore": ["/.taxoboard/", "/private/", "/reports/site/", "/reports/figures/", f"{PARTIAL}*"],
    ".gitattributes": ["*.npz binary", "*.parquet binary", "*.enc binary"],
}


def create_board(path: Path, options: InitOptions) -> None:
    _check_vacant(path, ())
    options, preset = with_preset(options)
    whole = _read_dataset(options, [*dict.fromkeys([*options.exclude, *preset["ignore"]])])
    dataset = whole.excluding([*options.exclude, *set(preset["ignore"]) & set(whole.categories.ids)])
    if len(dataset.categories) < 2:
        raise TaxoboardError("a board needs two categories or more.")
    dropped = whole.ids.filter(~whole.ids.is_in(dataset.ids.implode())).to_list()
    stated, experiments = _make_splits(options, dataset, dropped)

    key = encryption.new_key() if options.hidden else None
    files = tree_files(path, options.taxonomies, dataset.categories)
    about = {"title": path.resolve().name, **preset["settings"]}
    about["title"] = options.title or about["title"]
    challenge = "open" if options.hidden else None
    settings = Settings.of(format=FORMAT, protocol=stated, taxonomies=[*files], challenge=challenge, **about)
    new = {name: data for name, data in files.items() if data is not None}
    if key:
        dataset, experiments, secrets = hide(dataset, experiments, options.public_share)
        new[encryption.HIDDEN_FILE] = encryption.seal(secrets, key)
    new[protocol.CATEGORIES_FILE] = protocol.categories_csv(dataset.categories)
    if experiments:
        new[protocol.LABELS_FILE] = protocol.labels_csv(dataset)
        new[protocol.SPLITS_FILE] = protocol.splits_parquet(experiments, dataset.ids)
    if options.workflow:
        new[WORKFLOW_FILE] = WORKFLOW.read_bytes()
    new[SETTINGS_FILE] = settings.to_yaml().encode()

    _check_vacant(path, [*new, encryption.KEY_FILE] if key else new)
    if path.exists():
        _write(path, new, key)
    else:
        with new_folder(path) as staging:
            _write(staging, new, key)
    if options.has_items and (empty := dataset.categories_without_items()) and not options.hidden:
        warn(f"no item is labelled {few(empty)}. It keeps its position, and is not tested.")


def copy_demo(path: Path) -> None:
    source = demo_folder()
    patterns = ("protocol/*", "taxonomies/*", "submissions/*/*", SETTINGS_FILE)
    found = [each for pattern in patterns for each in sorted(source.glob(pattern))]
    files = {each.relative_to(source).as_posix(): each.read_bytes() for each in found}
    _check_vacant(path, files)
    _write(path, files, None)


def _check_vacant(path: Path, names: Collection[str]) -> None:
    if path.is_file():
        raise TaxoboardError(f"{path} is a file. Name a folder.")
    if (path / SETTINGS_FILE).exists():
        raise TaxoboardError(f"{path} is already a board. Name another folder.")
    if taken := [name for name in names if (path / name).exists()]:
        raise TaxoboardError(
            f"{path} already holds {few(taken)}, which would be overwritten. Move it, or name another folder."
        )


def _write(folder: Path, files: Mapping[str, bytes], key: bytes | None) -> None:
    # Git's rules come first, so that the key is never there to be committed.
    for name, rules in GIT_RULES.items():
        kept = (folder / name).read_bytes() if (folder / name).exists() else b""
        added = b"".join(rule + b"\n" for rule in map(str.encode, rules) if rule not in kept.splitlines())
        write_atomically(folder / name, (kept.removesuffix(b"\n") + b"\n" if kept else b"") + added)
    if key:
        write_atomically(folder / encryption.KEY_FILE, key + b"\n", mode=0o600)
    write_all(folder, files)


def _read_dataset(options: InitOptions, unwanted: Collection[str]) -> Dataset:
    categories = None if options.classes is None else read_classes(options.classes)
    if options.images:
        return read_image_folder(Path(options.images), categories, unwanted)
    if options.has_items:
        return read_labels(options.splits if options.labels is None else options.labels, categories, unwanted)
    if categories is None:
        raise TaxoboardError(
            "say what the board is made of: --images FOLDER, --labels FILE or --classes FILE."
        )
    return Dataset.without_items(categories)


def _make_splits(
    options: InitOptions, dataset: Dataset, dropped: Collection[str]
) -> tuple[Protocol, list[Experiment]]:
    if options.splits is not None:
        return Protocol(splits="supplied"), read_splits(options.splits, dataset.ids, dropped)
    n_trains = options.n_train or N_TRAIN_OF_2007
    trials = TRIALS_OF_2007 if options.trials is None else options.trials
    if not options.has_items:
        repeated = {} if options.fixed else {"n_train": n_trains, "trials": trials}
        return Protocol.of(splits="none", n_test=options.n_test, **repeated), []
    if dataset.ids.is_empty():
        raise TaxoboardError("no item is left once those categories are excluded.")
    if options.fixed:
        return Protocol(splits="fixed"), [Experiment.fixed(len(dataset.ids))]

    n_test, seed = N_TEST_OF_2007 if options.n_test is None else options.n_test, options.seed or 0
    drawn = Protocol.of(splits="drawn", n_train=n_trains, trials=trials, n_test=n_test, seed=seed)
    check_enough(dataset, max(drawn.n_train), n_test, allow_fewer=options.allow_fewer)
    members, draw_splits = members_by_category(dataset), draw_with_one_test_list if options.hidden else draw
    return drawn, draw_splits(members, drawn.n_train, n_test, trials, seed)
