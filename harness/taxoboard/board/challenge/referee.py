"""Holds entries to the rules, however they came, and keeps the record of attempts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Literal

from taxoboard.board.challenge import git
from taxoboard.board.challenge.attempt_record import (
    ATTEMPTS_FILE,
    RESTORE,
    archive_file,
    attempts_csv,
    read_attempts,
    stray_archives,
)
from taxoboard.board.challenge.rules import breach_of, is_late
from taxoboard.board.challenge.teams import TEAMS_FILE, Team, read_teams
from taxoboard.board.challenge.workflow import WORKFLOW_FILE
from taxoboard.board.folder import BoardFolder
from taxoboard.board.settings import ATTEMPTS, SETTINGS_FILE, SUBMISSIONS, Rules
from taxoboard.board.submissions import store
from taxoboard.board.submissions.manifest import About, Manifest, data_file
from taxoboard.board.writing import settle, write_together
from taxoboard.core.attempts import Attempt, now
from taxoboard.core.names import folder_name
from taxoboard.errors import TaxoboardError, count, few, quote

Way = Literal["keeper", "upload", "merge"]
"""How an entry comes. Only of a merged one has the keeper not seen who sent it."""


@dataclass(frozen=True)
class Terms:
    """What an entry is held to: the rules and the teams at one moment."""

    time: datetime
    rules: Rules
    teams: Mapping[str, Team]
    """By the names that their entries are filed under."""
    is_closed: bool

    def judge(self, manifest: Manifest, folder: str, earlier: Sequence[Attempt], way: Way) -> Attempt:
        """The attempt that an entry is after the `earlier` ones, with any rule that it breaks."""
        own = [attempt for attempt in earlier if attempt.team == manifest.team]
        breach = breach_of(self.rules, own, manifest.team, self.time, closed=self.is_closed)
        withdrawn = {attempt.predictions_sha256 for attempt in own if attempt.is_withdrawn}
        if self.teams and way != "keeper" and manifest.predictions_sha256 in withdrawn:
            breach = "withdrawn"
        if self.teams and way == "merge" and not self._is_signed(manifest, folder):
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


class Referee:
    """The board's teams and attempts at one moment. To act on them, make it under the lock."""

    def __init__(self, board: BoardFolder, time: datetime | None = None, *, team: str | None = None) -> None:
        """Given the `team` that an upload is filed under, it looks for no change to the others' entries."""
        self.board = board
        self._only_team = team
        # An entry is written after its attempt. So in this order, all that are listed are on record.
        self.folders = store.entry_names(board.path)
        settle(board.path)
        self.teams = {each.filed_as: each for each in read_teams(board.path).values()}
        self.recorded = read_attempts(board.path)
        self.rules = board.settings.rules
        self.now = now()
        self.time = (time or self.now).replace(microsecond=0)
        self.terms = Terms(self.time, self.rules, self.teams, _was_closed(board, time))
        self._new_archives: dict[str, bytes] = {}
        self._is_changed = False

    @property
    def is_challenge(self) -> bool:
        """Whether attempts are recorded: the board has hidden labels, teams or rules."""
        return bool(self.board.hidden or self.teams or self.rules != Rules())

    @property
    def is_too_late(self) -> bool:
        """Whether the challenge is closed, or its deadline has passed."""
        return is_late(self.rules, self.time, closed=self.terms.is_closed)

    @property
    def is_over(self) -> bool:
        """Whether it is too late now, whatever the time that it judges by."""
        return is_late(self.rules, self.now, closed=_was_closed(self.board, None))

    @property
    def final_entries(self) -> int | None:
        """How many entries a team counts with in the final standings; None for all."""
        return self.rules.final_entries or (1 if self.teams else None)

    def team_name(self, filed_as: str) -> str:
        """What the team of some entry is called now."""
        return self.teams[filed_as].name if filed_as in self.teams else filed_as

    def folder_of(self, about: About) -> Path:
        """The folder that an entry belongs in."""
        is_owned = about.team in self.teams
        name = store.owned_folder(about.team, about.name) if is_owned else folder_name(about.name)
        return self.board.path / SUBMISSIONS / name

    @cached_property
    def attempts(self) -> list[Attempt]:
        """The attempts on record, then one for each valid entry that is not: it was merged, or copied in."""
        attempts = list(self.recorded)
        for entry in self.unrecorded_entries:
            is_closed = self.terms.is_closed and self._came_after_closing(entry)
            terms = replace(self.terms, is_closed=is_closed)
            attempts.append(terms.judge(entry.manifest, entry.folder.name, attempts, "merge"))
        return attempts

    def attempts_of(self, team: str) -> list[Attempt]:
        """The attempts of the team that is filed so. The last in a folder that is gone is withdrawn."""
        attempts = [attempt for attempt in self.attempts if attempt.team == team]
        accepted = {attempt.folder: place for place, attempt in enumerate(attempts) if not attempt.breach}
        for folder in accepted.keys() - self.folders:
            attempts[accepted[folder]] = replace(attempts[accepted[folder]], is_withdrawn=True)
        return attempts

    @cached_property
    def unrecorded_entries(self) -> list[store.StoredEntry]:
        """The valid entries whose predictions are not the last that the record has for their folders."""
        last = {attempt.folder: attempt for attempt in self.recorded}
        # Told by the files' names, since loading every entry would slow each upload.
        changed = self.folders - last.keys()
        for name, attempt in last.items():
            is_looked_at = self._only_team in (None, attempt.team) and name in self.folders
            if is_looked_at and not store.holds_only(self.board.path, name, attempt.predictions_sha256):
                changed.add(name)
        folders = [self.board.path / SUBMISSIONS / name for name in sorted(changed)]
        entries, _ = store.load_folders(self.board, folders)
        return [
            entry
            for entry in entries
            if entry.folder.name not in last
            or entry.manifest.predictions_sha256 != last[entry.folder.name].predictions_sha256
        ]

    def entries_of(self, team: str) -> dict[str, Attempt]:
        """The attempt behind each entry that stands, by the method's name, of the team that is filed so."""
        accepted = {attempt.method: attempt for attempt in self.attempts_of(team) if not attempt.breach}
        return {method: attempt for method, attempt in accepted.items() if not attempt.is_withdrawn}

    def _came_after_closing(self, entry: store.StoredEntry) -> bool:
        if entry.manifest.late:
            return True
        if self._committed_since_closing is None:
            return bool(self.recorded)  # all else that came in time is on record
        path = f"{SUBMISSIONS}/{entry.folder.name}/{entry.manifest.data_file}"
        return path in self._committed_since_closing

    @cached_property
    def _committed_since_closing(self) -> set[str] | None:
        return git.committed_since_closing(self.board.path)

    # Whether the record can be trusted

    def check_record_exists(self) -> None:
        """Raise if the record is gone, though teams have entries that only the keeper could have stored."""
        if self.recorded or not self.teams:
            return
        for entry in self.unrecorded_entries:
            if entry.folder.name != folder_name(entry.manifest.name) and not entry.manifest.signature:
                raise TaxoboardError(
                    f"{self.board.path / ATTEMPTS_FILE} is missing or empty, though {entry.folder} was "
                    f"entered here. {RESTORE} If that entry was copied in, withdraw it."
                )

    def check_record(self) -> None:
        """Raise unless the record adds up, so that no limit starts afresh because a part of it was lost."""
        self.check_record_exists()
        if strays := stray_archives(self.board.path, self.recorded):
            raise TaxoboardError(
                f"{self.board.path / ATTEMPTS_FILE} does not add up: it has no row for {few(strays)} in "
                f"{ATTEMPTS}/. {RESTORE} If those rows were removed on purpose, remove the files too."
            )
        for attempt in self.recorded:
            if attempt.team not in self.teams and not attempt.breach and _is_owned(attempt):
                raise TaxoboardError(
                    f"{self.board.path / TEAMS_FILE} lacks {quote(attempt.team)}, which has attempts on "
                    "record. Put it back: `taxoboard team rename` renames a team, and `taxoboard team token` "
                    "shuts one out."
                )

    def check_times_are_known(self) -> None:
        """Raise if entries that were merged on GitHub would be marked only for counting as arriving now."""
        marked = {
            attempt.folder
            for attempt in self.attempts
            if not attempt.is_recorded and attempt.breach in ("late", "over the daily limit")
        }
        if not marked or not (self.board.path / WORKFLOW_FILE).exists():
            return
        merged = {merge.folder for merge in git.merges(self.board.path)}
        in_doubt = [
            entry.manifest.name
            for entry in self.unrecorded_entries
            if entry.folder.name in marked & merged
            and not (self.terms.is_closed and self._came_after_closing(entry))
        ]
        if in_doubt:
            raise TaxoboardError(
                f"{count(len(in_doubt), 'merged entry is', 'merged entries are')} not on record, and may "
                f"have come in time: {few(in_doubt)}. Run `taxoboard accept`, which asks GitHub when."
            )

    # Changing the record

    def add(self, attempt: Attempt, data: bytes | None = None) -> None:
        """Add an attempt, with the `data` of its predictions unless they are in its folder."""
        self.attempts.append(attempt)
        if attempt.is_scored and data is not None:
            self._new_archives[archive_file(attempt)] = data

    def forget_unrecorded(self) -> None:
        """Drop the attempts that count as arriving now, so that they can be added with their real times."""
        del self.attempts[len(self.recorded) :]

    def amend(self, attempt: Attempt, amended: Attempt) -> None:
        """Put another attempt in one's place."""
        self.attempts[self.attempts.index(attempt)] = amended
        self._is_changed = True

    def record_files(self) -> dict[str, bytes]:
        """The files that put every attempt on record, as it now is."""
        unrecorded = [attempt for attempt in self.attempts if not attempt.is_recorded]
        if not unrecorded and not self._is_changed:
            return {}
        files = dict(self._new_archives)
        for attempt in unrecorded:
            if attempt.is_scored and archive_file(attempt) not in files:
                path = self.board.path / SUBMISSIONS / attempt.folder / data_file(attempt.predictions_sha256)
                files[archive_file(attempt)] = path.read_bytes()
        return files | {ATTEMPTS_FILE: attempts_csv(self.attempts)}

    def write_record(self) -> list[Attempt]:
        """Write the record, and return the attempts that were not on it."""
        if files := self.record_files():
            self.check_record()
            write_together(self.board.path, files)
        return [attempt for attempt in self.attempts if not attempt.is_recorded]


def _was_closed(board: BoardFolder, time: datetime | None) -> bool:
    """Whether the challenge was closed at a time, or is now. It was open until board.yaml last changed."""
    if board.settings.challenge != "closed":
        return False
    return time is None or time.timestamp() >= (board.path / SETTINGS_FILE).stat().st_mtime


def _is_owned(attempt: Attempt) -> bool:
    """Whether the attempt's team was registered when it came."""
    return attempt.folder != folder_name(attempt.method)
