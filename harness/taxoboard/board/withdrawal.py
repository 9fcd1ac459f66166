"""Removes an entry, even a damaged one."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from taxoboard.board.challenge.attempt_record import ATTEMPTS_FILE, attempts_csv
from taxoboard.board.challenge.referee import Referee
from taxoboard.board.challenge.teams import read_teams
from taxoboard.board.folder import BoardFolder
from taxoboard.board.stored_entries import folders_by_name
from taxoboard.board.submissions import store
from taxoboard.board.writing import exclusively
from taxoboard.core.names import folder_name, normal_form
from taxoboard.errors import TaxoboardError, did_you_mean, quote
from taxoboard.files import remove_folder, write_atomically


def withdraw(boards: Sequence[BoardFolder], name: str, team: str) -> None:
    """Remove the entry called `name` from each of the boards that has it. A `team` must be the entry's."""
    name = normal_form(name)
    team = normal_form(team)
    folders = {}
    for board in boards:
        folder = _find_for_team(board, name, team) if team else _find(board, name)
        if folder is not None:
            folders[board] = folder
    if not folders:
        raise TaxoboardError(_why_not_found(boards, name, team))

    teams = sorted({_team_of(board, folder) for board, folder in folders.items()} - {""})
    if len(teams) > 1:
        raise TaxoboardError(
            f"{quote(name)} is a method of {' and of '.join(map(quote, teams))}. Name the team."
        )

    for board, folder in folders.items():
        with exclusively(board.path):
            _mark_as_withdrawn(Referee(board), folder.name)
            remove_folder(folder)


def _mark_as_withdrawn(referee: Referee, folder: str) -> None:
    """Put on record that a team's entry was withdrawn, so that the team cannot bring it back."""
    accepted = [attempt for attempt in referee.recorded if attempt.folder == folder and not attempt.breach]
    if accepted and accepted[-1].team in referee.teams:
        record = [
            replace(each, is_withdrawn=True) if each is accepted[-1] else each for each in referee.recorded
        ]
        write_atomically(referee.board.path / ATTEMPTS_FILE, attempts_csv(record))


def _team_of(board: BoardFolder, folder: Path) -> str:
    """What the team of an entry is called now. A damaged entry names none."""
    try:
        filed_as = normal_form(store.read_manifest(folder).team)
    except (TaxoboardError, OSError):
        return ""
    return next(
        (team.name for team in read_teams(board.path).values() if team.filed_as == filed_as), filed_as
    )


def _find(board: BoardFolder, name: str) -> Path | None:
    """The folder of the entry called `name`. No entry is read where the name tells the folder."""
    folders = {folder.name: folder for folder in store.entry_folders(board.path)}
    return folders.get(folder_name(name)) or folders.get(name) or folders_by_name(board).get(name)


def _find_for_team(board: BoardFolder, name: str, team: str) -> Path | None:
    """The folder of a team's entry: the one that it owns, or else one that only names the team."""
    folders = {folder.name: folder for folder in store.entry_folders(board.path)}
    registered = read_teams(board.path).get(team)
    filed_as = registered.filed_as if registered else team
    return folders.get(store.owned_folder(filed_as, name)) or _folders_by_team(board, name).get(team)


def _folders_by_team(board: BoardFolder, name: str) -> dict[str, Path]:
    """The folders of the entries that go by `name`, by the team that each names, which may be empty."""
    shown_folder = folders_by_name(board).get(name)
    folders = {}
    for folder in store.entry_folders(board.path):
        with suppress(TaxoboardError, OSError):  # a damaged entry names no team
            manifest = store.read_manifest(folder)
            if manifest.name == name or folder == shown_folder:
                folders[_team_of(board, folder)] = folder
    return folders


def _why_not_found(boards: Sequence[BoardFolder], name: str, team: str) -> str:
    known_names = [known for board in boards for known in folders_by_name(board)]
    if not team:
        return f"no method is called {quote(name)}.{did_you_mean(name, known_names)}"

    owners = {owner for board in boards for owner in _folders_by_team(board, name)}
    if named_owners := sorted(owners - {""}):
        listed = " and of ".join(map(quote, named_owners))
        return f"{quote(name)} is a method of {listed}, not of {quote(team)}. Name its own team."
    if name in known_names:
        return f"{quote(name)} is a method of no team. Withdraw it without naming one."
    return f"no method of the team {quote(team)} is called {quote(name)}.{did_you_mean(name, known_names)}"
