"""Takes a submission to a suite: finds each board's part, checks them all, and then stores them."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from pathlib import Path, PurePath
from statistics import fmean
from typing import Any

from taxoboard.board.challenge.admission import Sender
from taxoboard.board.challenge.referee import Referee
from taxoboard.board.folder import BoardFolder
from taxoboard.board.submissions.manifest import About
from taxoboard.board.submit import Receipt, prepare
from taxoboard.board.suite_entries import replacing
from taxoboard.core.names import normal_form
from taxoboard.core.predictions import Runs
from taxoboard.core.splits import NTrain
from taxoboard.errors import Problems, TaxoboardError, did_you_mean, few, naming, quote
from taxoboard.options import ReadOptions
from taxoboard.readers.formats.archives import is_litter, is_notice
from taxoboard.readers.formats.loaders import is_path


def submit_to_suite(
    path: Path,
    boards: Mapping[str, BoardFolder],
    source: Any,
    about: About,
    options: ReadOptions,
    *,
    replace: bool,
    dry_run: bool,
) -> Receipt:
    """Enter a method on each board that `source` has a part for. All are checked before any is stored."""
    parts = _parts_by_board(source, boards)
    problems = Problems()
    prepared = {}
    receipts = {}
    for name, board in boards.items():
        if name in parts:
            with problems.collecting(), naming(name):
                prepared[name] = prepare(board, parts[name], about, options, Sender(), replace=replace)
                receipts[name] = prepared[name].store(dry_run=True)  # asks the rules
    problems.raise_any()
    if not dry_run:
        new_parts = {
            name: (Referee(entry.board).folder_of(entry.manifest).name, entry.manifest.predictions_sha256)
            for name, entry in prepared.items()
        }
        with replacing(path, about, new_parts):
            receipts = {name: entry.store(dry_run=False) for name, entry in prepared.items()}

    warnings = [warning for receipt in receipts.values() for warning in receipt.warnings]
    left_out = [name for name in boards if name not in parts]
    lacking = [name for name in left_out if not Referee(boards[name]).folder_of(about).exists()]
    if lacking:
        warnings.append(f"{about.name} lacks {few(lacking, shown=10)}, and is not ranked until it has all.")
    return Receipt(
        name=about.name,
        folder=None if dry_run else path,
        understood=tuple(f"{name}: {'; '.join(receipt.understood)}" for name, receipt in receipts.items()),
        accuracy={} if left_out else _mean_accuracy(list(receipts.values())),
        warnings=tuple(warnings),
    )


def _mean_accuracy(receipts: list[Receipt]) -> dict[NTrain, float]:
    """The mean over the boards, at each N_train where all have a score."""
    means = {}
    for n_train in receipts[0].accuracy:
        if all(n_train in receipt.accuracy for receipt in receipts):
            means[n_train] = fmean(receipt.accuracy[n_train] for receipt in receipts)
    return means


def _parts_by_board(source: Any, boards: Collection[str]) -> dict[str, Any]:
    """Each board's predictions, from a mapping, or from folders with a file or folder named after each."""
    parts: dict[str, Any]
    if isinstance(source, Mapping):
        parts = {str(name): part for name, part in source.items()}
    elif isinstance(source, Runs):
        parts = _runs_by_board(source, boards)
    else:
        parts = _paths_by_board(source, boards)

    strays = [name for name in parts if name not in boards]
    if strays:
        advice = did_you_mean(strays[0], boards) or f" The boards are {few(list(boards), shown=12)}."
        raise TaxoboardError(f"{few(strays)}: no board of the suite is so called.{advice}")
    if not parts:
        raise TaxoboardError(f"it has no part for any board, such as {quote(next(iter(boards)))}.")
    return parts


def _runs_by_board(runs: Runs, boards: Collection[str]) -> dict[str, Runs]:
    parts = defaultdict(list)
    for run in runs.answers:
        for name, part in _parts_by_board(run, boards).items():
            parts[name].append(part)
    return {name: Runs(answers) for name, answers in parts.items()}


def _paths_by_board(source: Any, boards: Collection[str]) -> dict[str, list[Path]]:
    paths = source if isinstance(source, list | tuple) else [source]
    if not all(map(is_path, paths)):
        raise TaxoboardError("a suite takes a folder with a part for each board, or a mapping of them.")
    parts = defaultdict(list)
    for path in paths:
        for part in _parts_in(Path(path), boards):
            parts[_board_name(part)].append(part)
    return dict(parts)


def _parts_in(path: Path, boards: Collection[str]) -> list[Path]:
    """The path itself if it is one board's part, and otherwise what the folder holds."""
    if not path.exists():
        raise TaxoboardError(f"{path}: no such file or folder.")
    if _board_name(path) in boards or not path.is_dir():
        return [path]
    children = sorted(path.iterdir())
    return [child for child in children if not (is_litter(PurePath(child.name)) or is_notice(child.name))]


def _board_name(path: Path) -> str:
    """The name of the board that a file or folder is named after."""
    return normal_form(path.name if path.is_dir() else Path(path.name.removesuffix(".gz")).stem)
