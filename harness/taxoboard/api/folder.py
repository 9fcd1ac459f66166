"""What all parts of `Board` share."""

from pathlib import Path

from taxoboard.board.folder import BoardFolder

Pathish = str | Path


class Folder:
    def __init__(self, path: Pathish = ".") -> None:
        self.path, self._last = Path(path), BoardFolder(Path(path))
        self._understood: list[str] = []

    def __repr__(self) -> str:
        return f"{type(self).__name__}({str(self.path)!r})"

    @property
    def _folder(self) -> BoardFolder:
        """The lists are parsed again only if they have changed."""
        if (folder := BoardFolder(self.path)).state != self._last.state:
            self._last = folder
        return self._last
