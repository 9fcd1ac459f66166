"""Takes a submission: reads it, says what it understood, and stores it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from taxoboard.benchmark import AnswerKey
from taxoboard.board.challenge.admission import Admitted, Sender, admit, check_free, with_team
from taxoboard.board.challenge.referee import Referee
from taxoboard.board.challenge.teams import TeamStatus
from taxoboard.board.folder import BoardFolder
from taxoboard.board.submissions.manifest import About, Manifest
from taxoboard.board.submissions.store import pack
from taxoboard.core.formatting import percent, rounded
from taxoboard.core.predictions import Answers, Confusions, Predictions
from taxoboard.core.splits import NTrain
from taxoboard.errors import Problems, count, quote
from taxoboard.options import NEED_ALL_PROBABILITIES, NEED_ALL_SCORES, ReadOptions
from taxoboard.readers.interface import Interface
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
    team_status: TeamStatus | None = None
    """After a registered team's upload: how many more it may make, and this entry's scores."""

    def __str__(self) -> str:
        """What `submit` prints."""
        outcome = f"stored in {self.folder}" if self.folder else "valid; nothing stored"
        lines = [f"{self.name}: {outcome}", *self.understood]
        scores = [
            f"{percent(score)} at N_train {n_train}" if n_train else percent(score)
            for n_train, score in self.accuracy.items()
        ]
        if scores:
            lines.append(f"accuracy {', '.join(scores)}")
        return "\n  ".join(lines)


@dataclass(frozen=True, eq=False)
class PreparedEntry:
    """A submission that has been read, checked and packed, but not held to the rules or stored."""

    board: BoardFolder
    manifest: Manifest
    data: bytes
    sender: Sender
    replace: bool
    understood: list[str]
    accuracy: dict[NTrain, float]
    warnings: list[str]

    def store(self, *, dry_run: bool) -> Receipt:
        """`admit` it, and return the receipt."""
        return self.receipt(self.admit(dry_run=dry_run))

    def admit(self, *, dry_run: bool) -> Admitted:
        """Hold it to the rules and, unless it is a dry run, write it."""
        return admit(self.board, self.manifest, self.data, self.sender, replace=self.replace, dry_run=dry_run)

    def receipt(self, admitted: Admitted) -> Receipt:
        """What its sender hears once it is admitted."""
        return Receipt(
            name=admitted.name,
            folder=admitted.folder,
            understood=tuple(self.understood),
            accuracy=self.accuracy,
            warnings=(*self.warnings, *admitted.warnings),
        )


def submit_as_keeper(
    board: BoardFolder, source: Any, about: About, options: ReadOptions, *, replace: bool
) -> Receipt:
    """Enter the predictions in `source`, which is files or objects, as whoever keeps the board."""
    return prepare(board, source, about, options, Sender(), replace=replace).store(dry_run=False)


def prepare(
    board: BoardFolder, source: Any, about: About, options: ReadOptions, sender: Sender, *, replace: bool
) -> PreparedEntry:
    """Read and check a submission, and raise with every fault found."""
    # An upload that waited while the challenge was closed still hears its public score.
    has_waited = sender.sent is not None and board.share == "final"
    answer_keys = (board.public_benchmark if has_waited else board.target.benchmark).keys
    about = with_team(board, about, sender)
    # Hints that compare answers with hidden labels would tell an entrant about those.
    target = board.entrants_target if sender.sent else board.target

    problems = Problems()
    if not replace and not sender.sent:
        with problems.collecting():
            check_free(Referee(board), about)
    with problems.collecting():
        reading = read_submission(source, target, options, interface=Interface.FORM if sender.sent else None)
    problems.raise_any()

    understood = list(reading.understood)
    accuracy = {}
    for n_train, entered in reading.predictions.items():
        understood.append(_describe_extent(answer_keys[n_train], entered))
        score = _accuracy(answer_keys[n_train], entered)
        if score is not None:
            accuracy[n_train] = rounded(score) if sender.sent else score
    if not sender.sent and any(key.is_uneven for key in answer_keys.values()):
        understood.append("the categories differ in size, and accuracy is the balanced one: their mean")

    warnings = list(reading.warnings)
    rank_by = board.settings.rank_by
    if rank_by in NEED_ALL_PROBABILITIES and not _all_have(reading.predictions, probabilities=True):
        warnings.append(
            f"{about.name} will not be ranked: {rank_by} needs the probabilities of all categories. "
            f"If its scores are logits, add {reading.interface.option('logits', True)}."
        )
    if rank_by in NEED_ALL_SCORES and not _all_have(reading.predictions, probabilities=False):
        warnings.append(f"{about.name} will not be ranked: {rank_by} needs a score for every category.")
    threshold = board.settings.threshold
    if threshold is not None and _all_have(reading.predictions, probabilities=True):
        understood.append(
            f"{quote(board.visible.positive_name or '')} is answered from a probability of {threshold:g}"
        )
    elif threshold is not None:
        understood.append(
            "it has no probabilities for the board's threshold, so its answers stand as they are"
        )

    manifest, data = pack(board, about, reading.predictions, reading.hashes)
    return PreparedEntry(
        board=board,
        manifest=manifest,
        data=data,
        sender=sender,
        replace=replace,
        understood=understood,
        accuracy=accuracy,
        warnings=warnings,
    )


def _all_have(predictions: Predictions, *, probabilities: bool) -> bool:
    """Whether every experiment has a score for every category and, if asked, these are `probabilities`."""
    return all(
        isinstance(entered, Answers)
        and (entered.has_probabilities if probabilities else entered.ranking_scores is not None)
        for entered in predictions.values()
    )


def _describe_extent(key: AnswerKey, entered: Answers | Confusions) -> str:
    """How much was entered for one experiment, as in "N_train 5: 10 trials, 2,500 answers"."""
    experiment = key.experiment
    runs = key.runs_of(entered)
    extent = count(runs, "run") if runs > 1 else count(experiment.trials, "trial")
    if isinstance(entered, Answers):
        extent = f"{extent}, {count(len(entered.ranked), 'answer')}"
    elif entered.trials < experiment.trials:
        extent = f"the average of {extent}"
    return extent if len(key.benchmark.experiments) == 1 else f"N_train {experiment.n_train}: {extent}"


def _accuracy(key: AnswerKey, entered: Answers | Confusions) -> float | None:
    """The accuracy in one experiment, or None where no label is at hand."""
    entered = key.pool(entered)
    key = key.as_scored
    if isinstance(entered, Confusions):
        return recalls(entered, tested_rows(entered)).overall
    key = key.repeated(key.runs_of(entered))
    if key.truth is None:
        return None
    return recalls(key.truth.confusions(key.select(entered).first), key.tested).overall
