"""Removes an entry. Nothing is loaded where its name tells its folder."""

from collections.abc import Sequence
from pathlib import Path

from taxoboard.board.submissions.folders import entry_folders, owned_folder
from taxoboard.board.writing import exclusively
from taxoboard.core.names import folder_name, normal_form
from taxoboard.errors import TaxoboardError, did_you_mean, quote
from taxoboard.files import remove_folder


def withdraw(boards: Sequence[Path], name: str, team: str) -> None:
    """From each of the boards that has it."""
    found = {board: _find(board, normal_form(name), normal_form(team)) for board in boards}
    if not any(found.values()):
        known = [each for board in boards for each in _by_shown_name(board)]
        whose = f" of the team {quote(team)}" * bool(team)
        raise TaxoboardError(f"no method{whose} is called {quote(name)}.{did_you_mean(name, known)}")
    for board, folder in found.items():
        if folder:
            with exclusively(board):
                remove_folder(folder)


def _find(board: Path, name: str, team: str) -> Path | None:
    folders = {each.name: each for each in entry_folders(board)}
    if team:
        return folders.get(owned_folder(team, name))
    return folders.get(folder_name(name)) or folders.get(name) or _by_shown_name(board).get(name)


def _by_shown_name(board: Path) -> dict[str, Path]:
    from taxoboard.board.entries import folders_by_name
    from taxoboard.board.folder import BoardFolder

    return folders_by_name(BoardFolder(board))
