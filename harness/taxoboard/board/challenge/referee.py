"""Holds entries to the rules, however they came, and keeps the record of attempts."""

from datetime import datetime
from functools import cached_property
from pathlib import Path

from taxoboard.board.challenge.attempt_record import ATTEMPTS_FILE, archive_file, attempts_csv, read_attempts
from taxoboard.board.challenge.git import committed_since_closing
from taxoboard.board.challenge.rules import breach_of, is_late
from taxoboard.board.challenge.teams import read_teams
from taxoboard.board.folder import BoardFolder
from taxoboard.board.settings import SUBMISSIONS, Rules
from taxoboard.board.submissions import store
from taxoboard.board.submissions.manifest import About, Manifest, data_file
from taxoboard.board.writing import write_together
from taxoboard.core.attempts import Attempt, now
from taxoboard.core.names import folder_name


class Referee:
    """The board's teams and attempts at one moment. To act on them, make it under the lock."""

    def __init__(self, board: BoardFolder, time: datetime | None = None) -> None:
        self.board = board
        self.rules = board.settings.rules
        self.time = time or now()
        self.teams = read_teams(board.path)
        self.recorded = read_attempts(board.path)
        self.is_closed = board.settings.challenge == "closed"

    @property
    def is_challenge(self) -> bool:
        """Whether attempts are recorded: the board has hidden labels, teams or rules."""
        return bool(self.board.hidden or self.teams or self.rules != Rules())

    @property
    def is_too_late(self) -> bool:
        """Whether the challenge is closed, or its deadline has passed."""
        return is_late(self.rules, self.time, closed=self.is_closed)

    @property
    def final_entries(self) -> int | None:
        """How many entries a team counts with in the final standings; None for all."""
        return self.rules.final_entries or (1 if self.teams else None)

    def folder_of(self, about: About) -> Path:
        """The folder that an entry belongs in."""
        is_owned = about.team in self.teams
        name = store.owned_folder(about.team, about.name) if is_owned else folder_name(about.name)
        return self.board.path / SUBMISSIONS / name

    @cached_property
    def attempts(self) -> list[Attempt]:
        """The attempts on record, then one for each valid entry that is not: it was merged, or copied in."""
        last_hashes = {attempt.folder: attempt.predictions_sha256 for attempt in self.recorded}
        # Told by the files' names, since loading every entry would slow each upload.
        changed_folders = [
            folder
            for folder in store.entry_folders(self.board.path)
            if not _holds_only(folder, last_hashes.get(folder.name))
        ]
        entries, _ = store.load_folders(self.board, changed_folders)

        attempts = list(self.recorded)
        for entry in entries:
            if entry.manifest.predictions_sha256 != last_hashes.get(entry.folder.name):
                closed = self.is_closed and self._came_after_closing(entry)
                attempt = self.judge(
                    entry.manifest, entry.folder.name, attempts, closed=closed, trusted=False
                )
                attempts.append(attempt)
        return attempts

    def entries_of(self, team: str) -> dict[str, Attempt]:
        """The attempt behind each of a team's entries that stands, by the method's name."""
        stored_folders = {folder.name for folder in store.entry_folders(self.board.path)}
        return {
            attempt.method: attempt
            for attempt in self.attempts
            if attempt.team == team and not attempt.breach and attempt.folder in stored_folders
        }

    def judge(
        self, manifest: Manifest, folder: str, earlier: list[Attempt], *, closed: bool, trusted: bool
    ) -> Attempt:
        """The attempt that an entry is after the `earlier` ones, with any rule that it breaks.

        It is `trusted`, and needs no signature, if the keeper has seen who sent it.
        """
        breach = breach_of(self.rules, earlier, manifest.team, self.time, closed=closed)
        if self.teams and not trusted and not self._is_signed(manifest, folder):
            breach = "unsigned"
        return Attempt(
            time=self.time,
            team=manifest.team,
            method=manifest.name,
            folder=folder,
            predictions_sha256=manifest.predictions_sha256,
            breach=breach,
            is_recorded=False,
        )

    def _is_signed(self, manifest: Manifest, folder: str) -> bool:
        """Whether a registered team has signed the entry, and it lies in that team's folder."""
        team = self.teams.get(manifest.team)
        if team is None or folder != store.owned_folder(manifest.team, manifest.name):
            return False
        return team.has_signed(manifest)

    def _came_after_closing(self, entry: store.StoredEntry) -> bool:
        if entry.manifest.late:
            return True
        if self._committed_since_closing is None:
            return bool(self.recorded)  # all else that came in time is on record
        path = f"{SUBMISSIONS}/{entry.folder.name}/{entry.manifest.data_file}"
        return path in self._committed_since_closing

    @cached_property
    def _committed_since_closing(self) -> set[str] | None:
        return committed_since_closing(self.board.path)

    @property
    def _unrecorded(self) -> list[Attempt]:
        return self.attempts[len(self.recorded) :]

    def record_files(self, new_attempt: Attempt | None = None, new_data: bytes = b"") -> dict[str, bytes]:
        """The files that put every attempt on record, with a new one whose predictions are not stored yet."""
        files = {}
        for attempt in self._unrecorded:
            if attempt.is_scored:
                path = self.board.path / SUBMISSIONS / attempt.folder / data_file(attempt.predictions_sha256)
                files[archive_file(attempt)] = path.read_bytes()

        attempts = list(self.attempts)
        if new_attempt:
            attempts.append(new_attempt)
            files[archive_file(new_attempt)] = new_data
        if len(attempts) > len(self.recorded):
            files[ATTEMPTS_FILE] = attempts_csv(attempts)
        return files

    def accept(self) -> list[Attempt]:
        """Put on record the entries that are not, and return their attempts."""
        if files := self.record_files():
            write_together(self.board.path, files)
        return self._unrecorded


def _holds_only(folder: Path, predictions_sha256: str | None) -> bool:
    """Whether the folder's one file of predictions is named for this hash."""
    if predictions_sha256 is None or folder.is_symlink():
        return False
    return list(folder.glob("predictions-*")) == [folder / data_file(predictions_sha256)]
