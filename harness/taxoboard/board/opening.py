"""Opens a board's folder. NumPy and polars are imported only once its lists are wanted."""

from pathlib import Path
from typing import TYPE_CHECKING

from taxoboard.board.settings import HIDDEN_FILE, SETTINGS_FILE, SUITE_FILE, Settings
from taxoboard.board.writing import settle
from taxoboard.errors import TaxoboardError

if TYPE_CHECKING:
    from taxoboard.board.folder import BoardFolder


def open_settings(path: Path) -> Settings:
    if (path / SUITE_FILE).is_file():
        raise TaxoboardError(f"{path} is a suite, and this is for one board. Name one of its boards.")
    if not (path / SETTINGS_FILE).is_file():
        raise TaxoboardError(
            f"{path.absolute()} is not a board: it has no {SETTINGS_FILE}. "
            "Name one with --board, or make one with `taxoboard init`."
        )
    settle(path)
    settings = Settings.read(path / SETTINGS_FILE)
    if (path / HIDDEN_FILE).exists() != (settings.challenge is not None):
        raise TaxoboardError(
            f"{path / SETTINGS_FILE}: the line `challenge: open` or `challenge: closed` belongs with "
            f"{HIDDEN_FILE}, and one of the two is missing. Put it back."
        )
    return settings


class FolderCache:
    """A board's folder as it is now, whose lists are parsed again only if they have changed."""

    def __init__(self) -> None:
        self._last: BoardFolder | None = None

    def open(self, path: Path) -> "BoardFolder":
        from taxoboard.board.folder import BoardFolder

        folder = BoardFolder(path)
        if self._last is None or self._last.state != folder.state:
            self._last = folder
        return self._last
