"""What all parts of `Board` share."""

from pathlib import Path
from typing import TYPE_CHECKING

from taxoboard.board.opening import FolderCache, open_settings

if TYPE_CHECKING:
    from taxoboard.board.folder import BoardFolder

Pathish = str | Path


class Folder:
    def __init__(self, path: Pathish = ".") -> None:
        self.path, self._cache, self._understood = Path(path), FolderCache(), list[str]()
        open_settings(self.path)  # refuses what is no board

    def __repr__(self) -> str:
        return f"{type(self).__name__}({str(self.path)!r})"

    @property
    def _folder(self) -> "BoardFolder":
        return self._cache.open(self.path)
