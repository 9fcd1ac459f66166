"""A board's entries as they are to be ranked."""

from collections import Counter
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from taxoboard.board.challenge.referee import Referee
from taxoboard.board.challenge.rules import explain
from taxoboard.board.folder import BoardFolder
from taxoboard.board.settings import ATTEMPTS, SUBMISSIONS
from taxoboard.board.submissions import store
from taxoboard.core.attempts import Attempt
from taxoboard.core.predictions import Invalid, Predictions, Submission
from taxoboard.errors import TaxoboardError


@dataclass(frozen=True, eq=False)
class Entries:
    """All that is in submissions/: what can be scored, and what cannot."""

    submissions: dict[str, Submission]
    """By the name of their folders. Two teams' entries may have one name."""
    invalid: list[Invalid]


def load_entries(referee: Referee) -> Entries:
    """The entries of the referee's board, held to its rules if it is a challenge."""
    stored, damaged = store.load_all(referee.board, referee.folders)
    if not referee.is_challenge:
        return Entries({entry.folder.name: entry.submission for entry in stored}, damaged)

    referee.check_record_exists()
    referee.check_times_are_known()
    submissions, refused = _hold_to_rules(referee, stored)
    picks = {(filed_as, method) for filed_as, team in referee.teams.items() for method in team.picks}
    for folder, submission in submissions.items():
        is_picked = (submission.team, submission.name) in picks
        submissions[folder] = replace(submission, team=referee.team_name(submission.team), picked=is_picked)
    return Entries(submissions, damaged + refused)


def _hold_to_rules(
    referee: Referee, stored: list[store.StoredEntry]
) -> tuple[dict[str, Submission], list[Invalid]]:
    """The entries that stand, by folder, and those that a rule refuses."""
    last_attempts = {attempt.folder: attempt for attempt in referee.attempts}
    last_accepted = {attempt.folder: attempt for attempt in referee.recorded if not attempt.breach}
    submissions = {}
    refused = []
    for entry in stored:
        attempt = last_attempts.get(entry.folder.name)
        if attempt is None:
            continue  # it was mended while the others were being read
        breach = "withdrawn" if attempt.is_withdrawn else attempt.breach
        if breach is None or (breach == "late" and attempt.folder not in last_accepted):
            team = attempt.team if referee.teams else entry.submission.team
            submissions[attempt.folder] = replace(entry.submission, team=team, barred=breach)
        else:
            refused.append(
                store.as_invalid(entry.folder, f"{entry.folder}: {explain(breach, referee.rules)}")
            )

    # Whatever was merged over an entry on record, that entry stands, unless its archive is lost too.
    for folder in (referee.folders - submissions.keys()) & last_accepted.keys():
        attempt = last_accepted[folder]
        if not attempt.is_withdrawn:
            with suppress(TaxoboardError):
                submissions[folder] = Submission(
                    attempt.method, predictions_of(referee.board, attempt), attempt.team
                )
    return submissions, refused


def predictions_of(board: BoardFolder, attempt: Attempt) -> Predictions:
    """An attempt's predictions: from its own folder while that has them, and otherwise from the record."""
    with suppress(TaxoboardError):
        return store.load_predictions(
            board.path / SUBMISSIONS / attempt.folder, attempt.predictions_sha256, board
        )
    return store.load_predictions(board.path / ATTEMPTS, attempt.predictions_sha256, board)


def named_apart(submissions: Mapping[str, Submission], shared: Collection[str] = ()) -> dict[str, Submission]:
    """Some folders' submissions in the order of their names, which are made to differ.

    A name that several use, or that is `shared` with another team's entry elsewhere, is followed by the
    team's. If that is not enough, it is followed by the folder's.
    """
    names = {folder: submission.name for folder, submission in submissions.items()}
    for folder, submission in submissions.items():
        if submission.name in shared and submission.team:
            names[folder] += f" ({submission.team})"
    while clashing := _folders_sharing_a_name(names):
        lacking_team = [
            folder
            for folder in clashing
            if submissions[folder].team and names[folder] == submissions[folder].name
        ]
        for folder in lacking_team or clashing:
            names[folder] += f" ({submissions[folder].team if lacking_team else folder})"
    in_order = sorted(submissions, key=lambda folder: names[folder])
    return {folder: replace(submissions[folder], name=names[folder]) for folder in in_order}


def _folders_sharing_a_name(names: Mapping[str, str]) -> list[str]:
    uses = Counter(names.values())
    return [folder for folder, name in names.items() if uses[name] > 1]


def folders_by_name(board: BoardFolder) -> dict[str, Path]:
    """Each entry's folder: by its name as any standings show it, and by the folder's own name."""
    referee = Referee(board)
    submissions = load_entries(referee).submissions
    folders = {store.printable(folder): folder for folder in referee.folders}
    for folder, submission in submissions.items():
        if submission.team:
            folders[f"{submission.name} ({submission.team})"] = folder
    for folder, submission in named_apart(submissions).items():
        folders[submission.name] = folder
    return {name: board.path / SUBMISSIONS / folder for name, folder in folders.items()}


def method_names(board: BoardFolder) -> list[str]:
    """The names of the valid entries, as the standings show them."""
    submissions = named_apart(load_entries(Referee(board)).submissions)
    return [submission.name for submission in submissions.values()]
