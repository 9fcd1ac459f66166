"""A board's entries as they are to be ranked, and withdrawing one."""

from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

from taxoboard.board.challenge.referee import Referee
from taxoboard.board.challenge.rules import explain
from taxoboard.board.folder import BoardFolder
from taxoboard.board.settings import ATTEMPTS, SUBMISSIONS
from taxoboard.board.submissions import store
from taxoboard.board.submissions.store import as_invalid, owned_folder
from taxoboard.board.writing import exclusively
from taxoboard.core.attempts import Attempt
from taxoboard.core.names import folder_name, normal_form
from taxoboard.core.predictions import Invalid, Predictions, Submission
from taxoboard.errors import TaxoboardError, did_you_mean, quote
from taxoboard.files import remove_folder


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
    for folder in store.folders(board):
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


def find_folder(board: BoardFolder, name: str, team: str = "") -> Path | None:
    """By an entry's name as the standings show it, or else its folder's, for one that cannot be read."""
    name, team = normal_form(name), normal_form(team)
    by_name = {each.name: each for each in store.folders(board)}
    if team:
        return by_name.get(owned_folder(team, name))
    if direct := by_name.get(folder_name(name)) or by_name.get(name):
        return direct
    shown = {each.name: folder for folder, each in load_entries(Referee(board)).submissions.items()}
    return shown.get(name) or {as_invalid(each, "").folder: each for each in by_name.values()}.get(name)


def withdraw(board: BoardFolder, name: str, team: str = "") -> None:
    if (folder := find_folder(board, name, team)) is None:
        known = [*(each.name for each in store.folders(board)), *method_names(board)]
        whose = f" of the team {quote(team)}" * bool(team)
        raise TaxoboardError(f"no method{whose} is called {quote(name)}.{did_you_mean(name, known)}")
    with exclusively(board.path):
        remove_folder(folder)


def method_names(board: BoardFolder) -> list[str]:
    return [each.name for each in load_entries(Referee(board)).submissions.values()]
