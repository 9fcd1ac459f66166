"""Removes an entry, even a damaged one."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from taxoboard.board.folder import BoardFolder
from taxoboard.board.stored_entries import folders_by_name
from taxoboard.board.submissions import store
from taxoboard.board.writing import exclusively
from taxoboard.core.names import folder_name, normal_form
from taxoboard.errors import TaxoboardError, did_you_mean, quote
from taxoboard.files import remove_folder


def withdraw(boards: Sequence[BoardFolder], name: str, team: str) -> None:
    """Remove the entry called `name` from each of the boards that has it. A `team` must be the entry's."""
    name = normal_form(name)
    team = normal_form(team)
    folders = {}
    for board in boards:
        folder = _find_for_team(board, name, team) if team else _find(board, name)
        if folder is not None:
            folders[board.path] = folder
    if not folders:
        raise TaxoboardError(_why_not_found(boards, name, team))

    for board_path, folder in folders.items():
        with exclusively(board_path):
            remove_folder(folder)


def _find(board: BoardFolder, name: str) -> Path | None:
    """The folder of the entry called `name`. No entry is read where the name tells the folder."""
    folders = {folder.name: folder for folder in store.entry_folders(board.path)}
    return folders.get(folder_name(name)) or folders.get(name) or folders_by_name(board).get(name)


def _find_for_team(board: BoardFolder, name: str, team: str) -> Path | None:
    """The folder of a team's entry: the one that it owns, or else one that only names the team."""
    folders = {folder.name: folder for folder in store.entry_folders(board.path)}
    return folders.get(store.owned_folder(team, name)) or _folders_by_team(board, name).get(team)


def _folders_by_team(board: BoardFolder, name: str) -> dict[str, Path]:
    """The folders of the entries that go by `name`, by the team that each names, which may be empty."""
    shown_folder = folders_by_name(board).get(name)
    folders = {}
    for folder in store.entry_folders(board.path):
        with suppress(TaxoboardError, OSError):  # a damaged entry names no team
            manifest = store.read_manifest(folder)
            if manifest.name == name or folder == shown_folder:
                folders[normal_form(manifest.team)] = folder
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
