"""The submissions/ folder: a folder for each entry, and no shared index."""

from pathlib import Path

from taxoboard.board.settings import SUBMISSIONS
from taxoboard.core.names import folder_name


def entry_folders(board: Path) -> list[Path]:
    """Links too, to be listed as invalid."""
    return sorted(each for each in (board / SUBMISSIONS).glob("[!.]*") if each.is_symlink() or each.is_dir())


def owned_folder(team: str, name: str) -> str:
    """Where a team keeps an entry, so that two may use one name. No name holds a line break."""
    return folder_name(f"{team}\n{name}")
