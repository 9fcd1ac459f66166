"""Holds entries to the rules, however they came, and keeps the record of attempts."""

from datetime import datetime
from functools import cached_property
from pathlib import Path

from taxoboard.board.challenge.attempts import archived, attempts_file, read_attempts
from taxoboard.board.challenge.git import committed_since_closing
from taxoboard.board.challenge.rules import breach_of
from taxoboard.board.challenge.teams import read_teams
from taxoboard.board.folder import BoardFolder
from taxoboard.board.settings import SUBMISSIONS, Rules
from taxoboard.board.submissions import store
from taxoboard.board.submissions.folders import entry_folders, owned_folder
from taxoboard.board.submissions.manifest import About, Manifest, data_file
from taxoboard.board.submissions.store import Stored
from taxoboard.board.writing import write_together
from taxoboard.core.attempts import Attempt, now
from taxoboard.core.names import folder_name


class Referee:
    """The board's teams and attempts at one moment. To act on them, make it under the lock."""

    def __init__(self, board: BoardFolder, time: datetime | None = None) -> None:
        self.board, self.rules, self.time = board, board.settings.rules, time or now()
        self.teams, self.recorded = read_teams(board.path), read_attempts(board.path)
        self.is_closed = board.settings.challenge == "closed"
        self.is_contest = bool(board.hidden or self.teams or self.rules != Rules())

    def folder_of(self, about: About) -> Path:
        name = owned_folder(about.team, about.name) if about.team in self.teams else folder_name(about.name)
        return self.board.path / SUBMISSIONS / name

    @cached_property
    def attempts(self) -> list[Attempt]:
        """Those on record, and then one for each valid entry that is not: it was merged, or copied in."""
        attempts, last = list(self.recorded), {each.folder: each for each in self.recorded}

        def is_recorded(folder: Path) -> bool:
            """Told by the file's name, since parsing every manifest would slow each upload."""
            if folder.name not in last or folder.is_symlink():
                return False
            return [*folder.glob("predictions-*")] == [
                folder / data_file(last[folder.name].predictions_sha256)
            ]

        unrecorded = [folder for folder in entry_folders(self.board.path) if not is_recorded(folder)]
        for entry in store.load_all(self.board, unrecorded)[0]:
            manifest, name = entry.manifest, entry.folder.name
            if name not in last or last[name].predictions_sha256 != manifest.predictions_sha256:
                closed = self.is_closed and self._came_after_closing(entry)
                attempts.append(self.judge(manifest, name, attempts, closed=closed, trusted=False))
        return attempts

    def judge(
        self, manifest: Manifest, folder: str, earlier: list[Attempt], *, closed: bool, trusted: bool
    ) -> Attempt:
        """It is `trusted` if the keeper, who needs no token, has seen who sent it."""
        breach = breach_of(self.rules, earlier, manifest.team, self.time, closed=closed)
        if self.teams and not trusted:
            team, is_own = self.teams.get(manifest.team), folder == owned_folder(manifest.team, manifest.name)
            breach = breach if team and is_own and team.has_signed(manifest) else "unsigned"
        said = manifest.team, manifest.name, folder, manifest.predictions_sha256
        return Attempt(self.time, *said, breach, is_recorded=False)

    def _came_after_closing(self, entry: Stored) -> bool:
        if entry.manifest.late:
            return True
        if self._committed_since_closing is None:
            return bool(self.recorded)  # all else that came in time is on record
        return (
            f"{SUBMISSIONS}/{entry.folder.name}/{entry.manifest.data_file}" in self._committed_since_closing
        )

    @cached_property
    def _committed_since_closing(self) -> set[str] | None:
        return committed_since_closing(self.board.path)

    def record(self, attempts: list[Attempt], data: bytes = b"") -> dict[str, bytes]:
        """The files that put all of `attempts` on record. `data` is the last one's, if not yet stored."""
        files: dict[str, bytes] = {}
        for attempt in attempts[len(self.recorded) :]:
            path = self.board.path / SUBMISSIONS / attempt.folder / data_file(attempt.predictions_sha256)
            files |= archived(attempt, data if data and attempt is attempts[-1] else path.read_bytes())
        return files | attempts_file(attempts) if len(attempts) > len(self.recorded) else {}

    def accept(self) -> list[Attempt]:
        """Put on record the entries that are not."""
        if files := self.record(self.attempts):
            write_together(self.board.path, files)
        return self.attempts[len(self.recorded) :]

    @property
    def final_entries(self) -> int | None:
        return self.rules.final_entries or (1 if self.teams else None)
