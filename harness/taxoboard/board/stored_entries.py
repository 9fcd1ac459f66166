"""A board's entries as they are to be ranked."""

from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

from taxoboard.board.challenge.referee import Referee
from taxoboard.board.challenge.rules import explain
from taxoboard.board.folder import BoardFolder
from taxoboard.board.settings import ATTEMPTS, SUBMISSIONS
from taxoboard.board.submissions import store
from taxoboard.core.attempts import Attempt
from taxoboard.core.predictions import Invalid, Predictions, Submission


@dataclass(frozen=True, eq=False)
class Entries:
    """All that is in submissions/: what can be scored, and what cannot."""

    submissions: dict[Path, Submission]
    """By folder, in the order of their names, which all differ."""
    invalid: list[Invalid]


def load_entries(referee: Referee) -> Entries:
    """The entries of the referee's board, held to its rules if it is a challenge."""
    stored, damaged = store.load_all(referee.board)
    if not referee.is_challenge:
        return Entries(_named_apart({entry.folder: entry.submission for entry in stored}), damaged)

    submissions, refused = _hold_to_rules(referee, stored)
    picks = {(team.name, method) for team in referee.teams.values() for method in team.picks}
    for folder, submission in submissions.items():
        submissions[folder] = replace(submission, picked=(submission.team, submission.name) in picks)
    return Entries(_named_apart(submissions), damaged + refused)


def _hold_to_rules(
    referee: Referee, stored: list[store.StoredEntry]
) -> tuple[dict[Path, Submission], list[Invalid]]:
    """The entries that stand, by folder, and those that a rule refuses."""
    last_attempts = {attempt.folder: attempt for attempt in referee.attempts}
    last_accepted = {attempt.folder: attempt for attempt in referee.recorded if not attempt.breach}
    submissions = {}
    refused = []
    for entry in stored:
        attempt = last_attempts.get(entry.folder.name)
        if attempt is None:
            continue  # it came while the others were being read
        if attempt.breach is None or (attempt.is_scored and attempt.folder not in last_accepted):
            submissions[entry.folder] = replace(
                entry.submission,
                team=attempt.team if referee.teams else entry.submission.team,
                barred="late" if attempt.breach else None,
            )
        else:
            problem = f"{entry.folder}: {explain(attempt.breach, referee.rules)}"
            refused.append(store.as_invalid(entry.folder, problem))

    # Whatever was merged over an entry on record, that entry stands.
    for folder in store.entry_folders(referee.board.path):
        if folder not in submissions and folder.name in last_accepted:
            attempt = last_accepted[folder.name]
            predictions = predictions_of(referee.board, attempt)
            submissions[folder] = Submission(attempt.method, predictions, attempt.team)
    return submissions, refused


def predictions_of(board: BoardFolder, attempt: Attempt) -> Predictions:
    """An attempt's predictions: from the record, or from its own folder until it is on record."""
    folder = Path(ATTEMPTS) if attempt.is_recorded else Path(SUBMISSIONS, attempt.folder)
    return store.load_predictions(board.path / folder, attempt.predictions_sha256, board)


def _named_apart(submissions: dict[Path, Submission]) -> dict[Path, Submission]:
    """The submissions in the order of their names, which are made to differ.

    A name that several use is followed by the team's, and if that is not enough, by the folder's.
    """
    names = {folder: submission.name for folder, submission in submissions.items()}
    while clashing := _folders_sharing_a_name(names):
        lacking_team = [
            folder
            for folder in clashing
            if submissions[folder].team and names[folder] == submissions[folder].name
        ]
        if lacking_team:
            for folder in lacking_team:
                names[folder] += f" ({submissions[folder].team})"
        else:
            for folder in clashing:
                names[folder] += f" ({folder.name})"
    in_order = sorted(submissions, key=lambda folder: names[folder])
    return {folder: replace(submissions[folder], name=names[folder]) for folder in in_order}


def _folders_sharing_a_name(names: dict[Path, str]) -> list[Path]:
    uses = Counter(names.values())
    return [folder for folder, name in names.items() if uses[name] > 1]


def folders_by_name(board: BoardFolder) -> dict[str, Path]:
    """Each entry's folder, by its name as the standings show it, and by the folder's own name."""
    folders = {store.printable(folder.name): folder for folder in store.entry_folders(board.path)}
    for folder, submission in load_entries(Referee(board)).submissions.items():
        folders[submission.name] = folder
    return folders


def method_names(board: BoardFolder) -> list[str]:
    """The names of the valid entries, as the standings show them."""
    return [submission.name for submission in load_entries(Referee(board)).submissions.values()]
