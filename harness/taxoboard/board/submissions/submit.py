"""Takes a submission: reads it, says what it understood, and stores it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

from taxoboard.benchmark import AnswerKey
from taxoboard.board.challenge.admission import Sender, admit, check_free, with_team
from taxoboard.board.challenge.referee import Referee
from taxoboard.board.folder import BoardFolder
from taxoboard.board.submissions.manifest import About
from taxoboard.board.submissions.parts import parts_by_board
from taxoboard.board.submissions.store import pack
from taxoboard.core.predictions import Answers, Confusions
from taxoboard.core.splits import NTrain
from taxoboard.errors import Problems, count, few, naming
from taxoboard.options import NEED_ALL_PROBABILITIES, ReadOptions
from taxoboard.readers.submission import read_submission
from taxoboard.scoring.performance import recalls, tested_rows


@dataclass(frozen=True)
class Receipt:
    """What became of a submission."""

    name: str
    folder: Path | None
    """Where it is stored; None after a dry run."""
    understood: tuple[str, ...]
    """How the files were read: their kind, columns, splits and items."""
    accuracy: dict[NTrain, float]
    """By N_train, where the labels are at hand."""
    warnings: tuple[str, ...]


def submit(
    board: BoardFolder,
    given: Any,
    about: About,
    options: ReadOptions,
    *,
    replace: bool,
    dry_run: bool = False,
    sender: Sender = Sender(),
) -> Receipt:
    return prepare(board, given, about, options, sender, replace=replace)(dry_run)


def prepare(
    board: BoardFolder, given: Any, about: About, options: ReadOptions, sender: Sender, *, replace: bool
) -> Callable[[bool], Receipt]:
    """Reads and checks a submission. The function that it returns stores it, unless told it is a dry run."""
    target, problems, about = board.target, Problems(), with_team(board, about, sender)
    if not replace:
        with problems.collecting():
            check_free(Referee(board), about)
    with problems.collecting():
        # Hints that compare answers with hidden labels would tell an entrant about those.
        read = read_submission(given, board.entrants_target if sender.uploaded else target, options)
    problems.raise_any()

    keys = target.benchmark.keys
    scores = {n_train: _accuracy(keys[n_train], each) for n_train, each in read.predictions.items()}
    extents = [_extent(keys[n_train], each) for n_train, each in read.predictions.items()]
    if not sender.uploaded and any(key.is_uneven for key in keys.values()):
        extents.append("the categories differ in size, and accuracy is the balanced one: their mean")
    lacking = (getattr(each, "probabilities", None) is None for each in read.predictions.values())
    if board.settings.rank_by in NEED_ALL_PROBABILITIES and any(lacking):
        read.warnings.append(
            f"{about.name} will not be ranked: {board.settings.rank_by} needs the probabilities of all "
            "categories. If its scores are logits, add --logits."
        )
    accuracy = {n_train: score for n_train, score in scores.items() if score is not None}
    manifest, data = pack(board, about, read.predictions, read.hashes)

    def keep(dry_run: bool) -> Receipt:
        folder, warnings = admit(board, manifest, data, sender, replace=replace, dry_run=dry_run)
        told = (*read.understood, *extents), accuracy, (*read.warnings, *warnings)
        return Receipt(about.name, None if dry_run else folder, *told)

    return keep


def submit_to_suite(
    path: Path,
    boards: Mapping[str, BoardFolder],
    given: Any,
    about: About,
    options: ReadOptions,
    *,
    replace: bool,
    dry_run: bool,
) -> Receipt:
    """Every part is checked before any is stored."""
    parts, problems, prepared = parts_by_board(given, boards), Problems(), {}
    for name in filter(parts.__contains__, boards):
        with problems.collecting(), naming(name):
            prepared[name] = prepare(boards[name], parts[name], about, options, Sender(), replace=replace)
            prepared[name](True)
    problems.raise_any()
    receipts = {name: keep(dry_run) for name, keep in prepared.items()}

    understood = [f"{name}: {'; '.join(each.understood)}" for name, each in receipts.items()]
    warnings = [warning for each in receipts.values() for warning in each.warnings]
    if lacking := [x for x in boards if x not in parts and not Referee(boards[x]).folder_of(about).exists()]:
        warnings.append(f"{about.name} lacks {few(lacking, shown=10)}, and is not ranked until it has all.")
    scores = [each.accuracy for each in receipts.values()]
    shared = [n for n in scores[0] if len(scores) == len(boards) and all(n in each for each in scores)]
    accuracy = {n_train: fmean(each[n_train] for each in scores) for n_train in shared}
    return Receipt(about.name, None if dry_run else path, tuple(understood), accuracy, tuple(warnings))


def _extent(key: AnswerKey, predictions: Answers | Confusions) -> str:
    experiment, runs = key.experiment, key.runs_of(predictions)
    trials = count(runs, "run") if runs > 1 else count(experiment.trials, "trial")
    if isinstance(predictions, Answers):
        extent = f"{trials}, {count(len(predictions.ranked), 'answer')}"
    else:
        extent = trials if predictions.trials >= experiment.trials else f"the average of {trials}"
    return extent if experiment.n_train is None else f"N_train {experiment.n_train}: {extent}"


def _accuracy(key: AnswerKey, predictions: Answers | Confusions) -> float | None:
    if isinstance(predictions, Confusions):
        return recalls(predictions, tested_rows(predictions)).overall
    key = key.repeated(key.runs_of(predictions))
    if key.truth is None:
        return None
    return recalls(key.truth.confusions(key.select(predictions).first), key.tested).overall
