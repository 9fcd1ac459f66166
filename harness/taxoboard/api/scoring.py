"""From a board's or a suite's folder to its leaderboard."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from taxoboard.api.leaderboard import Leaderboard
from taxoboard.board import correction_record
from taxoboard.board.challenge.referee import Referee
from taxoboard.board.challenge.workflow import WHEELS
from taxoboard.board.facts_file import load_facts
from taxoboard.board.folder import BoardFolder, Labelling
from taxoboard.board.schema import FORMAT
from taxoboard.board.settings import SUITE_FILE
from taxoboard.board.stored_entries import load_entries, predictions_of
from taxoboard.board.suite_folder import SuiteSettings, relatedness_of
from taxoboard.core.attempts import Attempt
from taxoboard.core.predictions import Predictions
from taxoboard.errors import naming, warn
from taxoboard.leaderboard.combination import Combination
from taxoboard.leaderboard.evaluation import Evaluation, passed_over
from taxoboard.leaderboard.origin import Origin
from taxoboard.options import RankBy


def score_board(folder: BoardFolder, rank_by: RankBy | None) -> Leaderboard:
    """The leaderboard of a board as it is now."""
    return Leaderboard(evaluation_of(folder, rank_by), folder.path)


def score_suite(
    path: Path, settings: SuiteSettings, folders: Mapping[str, BoardFolder], rank_by: RankBy | None
) -> Leaderboard:
    """The leaderboard of a suite as it is now."""
    facts = load_facts(path)
    boards = {}
    for name, folder in folders.items():
        with naming(name):
            boards[name] = evaluation_of(folder, rank_by).with_facts(facts)

    relatedness = relatedness_of(settings, folders)
    if relatedness.related and settings.related is False:
        warn(
            f"{path / SUITE_FILE}: `related: false` decides nothing in format {settings.format}. "
            f"{relatedness.note} Write `format: {FORMAT}` to keep them independent, or else `related: true`."
        )
    combination = Combination(
        boards,
        title=settings.title,
        description=settings.description,
        related=relatedness.related,
        relatedness_note=relatedness.note,
    )
    return Leaderboard(combination, path)


def evaluation_of(
    folder: BoardFolder, rank_by: RankBy | None = None, labelling: Labelling | None = None
) -> Evaluation:
    """A board's entries on its current share. By default, the measure and the labels are the board's own."""
    settings = folder.settings
    benchmark = folder.benchmark(labelling=labelling)
    referee = Referee(folder)
    entries = load_entries(referee)
    files = _Files(folder)
    origin = Origin(
        path=folder.path,
        settings=settings,
        teams=list(referee.teams),
        final_entries=referee.final_entries,
        attempts=referee.attempts if referee.is_challenge else [],
        entry_folders={path.name for path in entries.submissions},
        corrected=correction_record.tally(folder.record),
        has_tool=any(folder.path.glob(WHEELS)),
        predictions_of=files.predictions_of,
        image_paths=files.image_paths,
    )
    evaluation = Evaluation(
        benchmark,
        list(entries.submissions.values()),
        title=settings.title,
        description=settings.description,
        rank_by=settings.rank_by,
        invalid=tuple(entries.invalid),
        share=folder.share,
        benchmark_before_closing=folder.benchmark("public", labelling) if folder.share == "final" else None,
        origin=origin,
    )
    # The finalists are chosen by the board's own measure, whichever ranks them now.
    if evaluation.public and referee.final_entries:
        evaluation = replace(evaluation, passed_over=passed_over(evaluation.public, referee.final_entries))
    evaluation = replace(evaluation, rank_by=rank_by or settings.rank_by)
    return evaluation.with_facts(load_facts(folder.path))


class _Files:
    """The files of a board that a leaderboard reads only when they are asked for."""

    def __init__(self, folder: BoardFolder) -> None:
        self._path = folder.path.absolute()
        self._folder: BoardFolder | None = folder

    def __getstate__(self) -> dict[str, Any]:
        # An open folder holds the key and every hidden label, which must not travel in a pickle.
        return vars(self) | {"_folder": None}

    def _opened(self) -> BoardFolder:
        if self._folder is None:
            self._folder = BoardFolder(self._path)
        return self._folder

    def predictions_of(self, attempt: Attempt) -> Predictions:
        return predictions_of(self._opened(), attempt)

    def image_paths(self, images: Path, ids: Sequence[str]) -> list[Path]:
        return self._opened().image_paths(images, ids)
