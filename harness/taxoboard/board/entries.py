"""A board's entries as they are to be ranked."""

from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

from taxoboard.board.challenge.referee import Referee
from taxoboard.board.challenge.rules import explain
from taxoboard.board.folder import BoardFolder
from taxoboard.board.settings import ATTEMPTS, SUBMISSIONS
from taxoboard.board.submissions import store
from taxoboard.board.submissions.folders import entry_folders
from taxoboard.board.submissions.store import as_invalid
from taxoboard.core.attempts import Attempt
from taxoboard.core.predictions import Invalid, Predictions, Submission


@dataclass(frozen=True, eq=False)
class Entries:
    submissions: dict[Path, Submission]
    """By folder, in the order of their names, which all differ."""
    invalid: list[Invalid]


def load_entries(referee: Referee) -> Entries:
    board = referee.board
    stored, invalid = store.load_all(board)
    if not referee.is_contest:
        return Entries(_named_apart({each.folder: each.submission for each in stored}), invalid)
    last = {each.folder: each for each in referee.attempts}
    good = {each.folder: each for each in referee.recorded if not each.breach}
    found = {}
    for entry in stored:
        if (attempt := last.get(entry.folder.name)) is None:
            continue  # it came while the others were being read
        if attempt.breach is None or (attempt.is_scored and attempt.folder not in good):
            team = attempt.team if referee.teams else entry.submission.team
            found[entry.folder] = replace(
                entry.submission, team=team, barred="late" if attempt.breach else None
            )
        else:
            invalid.append(
                as_invalid(entry.folder, f"{entry.folder}: {explain(attempt.breach, referee.rules)}")
            )
    # Whatever was merged over an entry on record, that entry stands.
    for folder in entry_folders(board.path):
        if folder not in found and (attempt := good.get(folder.name)):
            found[folder] = Submission(attempt.method, predictions_of(board, attempt), attempt.team)
    picks = {(team.name, method) for team in referee.teams.values() for method in team.picks}
    found = {folder: replace(x, picked=(x.team, x.name) in picks) for folder, x in found.items()}
    return Entries(_named_apart(found), invalid)


def predictions_of(board: BoardFolder, attempt: Attempt) -> Predictions:
    folder = Path(ATTEMPTS) if attempt.is_recorded else Path(SUBMISSIONS, attempt.folder)
    return store.load_predictions(board.path / folder, attempt.predictions_sha256, board)


def _named_apart(found: dict[Path, Submission]) -> dict[Path, Submission]:
    """A name that several teams use is followed by the team's."""
    names = {folder: each.name for folder, each in found.items()}
    while shared := {name for name, uses in Counter(names.values()).items() if uses > 1}:
        clashing = [folder for folder, name in names.items() if name in shared]
        if plain := [
            folder for folder in clashing if names[folder] == found[folder].name and found[folder].team
        ]:
            names |= {folder: f"{names[folder]} ({found[folder].team})" for folder in plain}
        else:
            names |= {folder: f"{names[folder]} ({folder.name})" for folder in clashing}
    return {
        folder: replace(found[folder], name=names[folder]) for folder in sorted(found, key=names.__getitem__)
    }


def folders_by_name(board: BoardFolder) -> dict[str, Path]:
    """By each entry's name as the standings show it, or else its folder's, for one that cannot be read."""
    shown = {each.name: folder for folder, each in load_entries(Referee(board)).submissions.items()}
    return {as_invalid(each, "").folder: each for each in entry_folders(board.path)} | shown


def method_names(board: BoardFolder) -> list[str]:
    return [each.name for each in load_entries(Referee(board)).submissions.values()]
