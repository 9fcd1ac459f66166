"""Takes a submission: reads it, says what it understood, and stores it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from taxoboard.benchmark import AnswerKey
from taxoboard.board.folder import BoardFolder
from taxoboard.board.submissions.store import About, check_free, folder_of, store
from taxoboard.core.predictions import Answers, Confusions
from taxoboard.core.splits import NTrain
from taxoboard.errors import Problems, count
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
) -> Receipt:
    target, problems = board.target, Problems()
    if not replace:
        with problems.collecting():
            check_free(board, about.name)
    with problems.collecting():
        read = read_submission(given, target, options)
    problems.raise_any()

    keys = target.benchmark.keys
    scores = {n_train: _accuracy(keys[n_train], each) for n_train, each in read.predictions.items()}
    extents = [_extent(keys[n_train], each) for n_train, each in read.predictions.items()]
    if any(key.is_uneven for key in keys.values()):
        extents.append("the categories differ in size, and accuracy is the balanced one: their mean")
    lacking = (getattr(each, "probabilities", None) is None for each in read.predictions.values())
    if board.settings.rank_by in NEED_ALL_PROBABILITIES and any(lacking):
        read.warnings.append(
            f"{about.name} will not be ranked: {board.settings.rank_by} needs the probabilities of all "
            "categories. If its scores are logits, add --logits."
        )
    if not dry_run:
        store(board, about, read.predictions, read.hashes, replace=replace)
    accuracy = {n_train: score for n_train, score in scores.items() if score is not None}
    folder = None if dry_run else folder_of(board, about.name)
    return Receipt(about.name, folder, (*read.understood, *extents), accuracy, tuple(read.warnings))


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
