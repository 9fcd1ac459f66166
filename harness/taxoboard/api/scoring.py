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
from taxoboard.board.stored_entries import Entries, load_entries, named_apart, predictions_of
from taxoboard.board.suite_entries import entries_of_suite
from taxoboard.board.suite_folder import SuiteSettings, relatedness_of
from taxoboard.board.writing import wait_for_arrivals
from taxoboard.core.attempts import Attempt
from taxoboard.core.predictions import Predictions
from taxoboard.errors import naming, warn
from taxoboard.leaderboard.combination import Combination
from taxoboard.leaderboard.evaluation import Evaluation
from taxoboard.leaderboard.finalists import Finals
from taxoboard.leaderboard.origin import Origin
from taxoboard.options import RankBy


def score_board(folder: BoardFolder, rank_by: RankBy | None) -> Leaderboard:
    """The leaderboard of a board as it is now."""
    _wait_if_closed(folder)
    return Leaderboard(evaluation_of(folder, rank_by), folder.path)


def score_suite(
    path: Path, settings: SuiteSettings, folders: Mapping[str, BoardFolder], rank_by: RankBy | None
) -> Leaderboard:
    """The leaderboard of a suite as it is now."""
    for folder in folders.values():
        _wait_if_closed(folder)
    facts = load_facts(path)
    referees = {name: Referee(folder) for name, folder in folders.items()}
    boards = {}
    for name, entries in entries_of_suite(path, referees).items():
        with naming(name):
            # A suite ranks methods, and a team's best need not be the same on every board.
            evaluation = replace(_evaluation(referees[name], entries, rank_by), ranks_teams=False)
            boards[name] = evaluation.with_facts(facts)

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


def _wait_if_closed(folder: BoardFolder) -> None:
    """Final standings must hold the uploads that came in time, but are not stored yet."""
    if folder.share == "final":
        wait_for_arrivals(folder.path)


def evaluation_of(
    folder: BoardFolder, rank_by: RankBy | None = None, labelling: Labelling | None = None
) -> Evaluation:
    """A board's entries on its current share. By default, the measure and the labels are the board's own."""
    folder.load_lists()
    referee = Referee(folder)
    entries = load_entries(referee)
    return _evaluation(
        referee, replace(entries, submissions=named_apart(entries.submissions)), rank_by, labelling
    )


def _evaluation(
    referee: Referee, entries: Entries, rank_by: RankBy | None, labelling: Labelling | None = None
) -> Evaluation:
    folder = referee.board
    settings = folder.settings
    files = _Files(folder)
    attempts = referee.attempts if referee.is_challenge else []
    origin = Origin(
        path=folder.path,
        settings=settings,
        teams={filed_as: team.name for filed_as, team in referee.teams.items()},
        final_entries=referee.final_entries,
        attempts=attempts,
        entry_names={folder: submission.name for folder, submission in entries.submissions.items()},
        corrected=correction_record.tally(folder.record),
        corrections=files.corrections,
        has_tool=any(folder.path.glob(WHEELS)),
        predictions_of=files.predictions_of,
        image_paths=files.image_paths,
    )
    finals = None
    if folder.share == "final":
        finals = Finals(folder.benchmark("public", labelling), settings.rank_by, referee.final_entries)
    evaluation = Evaluation(
        folder.benchmark(labelling=labelling),
        list(entries.submissions.values()),
        title=settings.title,
        description=settings.description,
        rank_by=rank_by or settings.rank_by,
        invalid=tuple(entries.invalid),
        share=folder.share,
        finals=finals,
        ranks_teams=bool(referee.teams),
        origin=origin,
    )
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

    def corrections(self) -> list[tuple[str, str | None, str | None]]:
        return self._opened().record.select("id", "old", "new").rows()

    def image_paths(self, images: Path, ids: Sequence[str]) -> list[Path]:
        return self._opened().image_paths(images, ids)
