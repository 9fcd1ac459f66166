"""Stores an entry, if the rules allow it."""

import dataclasses
import os
from contextlib import nullcontext
from dataclasses import dataclass
from datetime import datetime
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple

from taxoboard.board.challenge.git import check_size_for_github
from taxoboard.board.challenge.referee import Referee, Way
from taxoboard.board.challenge.rules import RuleError, explain
from taxoboard.board.challenge.teams import holder_of, read_teams, sign, team_named
from taxoboard.board.challenge.workflow import WORKFLOW_FILE
from taxoboard.board.folder import BoardFolder
from taxoboard.board.settings import SUBMISSIONS
from taxoboard.board.submissions import store
from taxoboard.board.submissions.manifest import About, Manifest
from taxoboard.board.writing import exclusively
from taxoboard.core.attempts import Attempt
from taxoboard.core.names import LONGEST_NAME, normal_form
from taxoboard.errors import UNKNOWN_TOKEN, TaxoboardError, quote


@dataclass(frozen=True)
class Sender:
    """How an entry comes. By default, it is from whoever runs the command."""

    token: str | None = None
    """What the entrant signs it with, for a pull request."""
    sent: datetime | None = None
    """When a server, which has checked the token, had all of it."""


def with_team(board: BoardFolder, about: About, sender: Sender) -> About:
    """`about` filed under its registered team: the token's holder, or else the one that it names.

    Where no team is registered, an entry may name any.
    """
    if sender.token is not None:
        team = holder_of(sender.token, read_teams(board.path))
        if team is None:
            raise TaxoboardError(UNKNOWN_TOKEN)
        if about.team and normal_form(about.team) != team.name:
            raise TaxoboardError(f"the token is that of {quote(team.name)}, not of {quote(about.team)}.")
    elif about.team and read_teams(board.path):
        team = team_named(board.path, about.team)
    else:
        return about
    return about.model_copy(update={"team": team.filed_as})


def check_free(referee: Referee, about: About) -> None:
    """Raise if the entry would take the place of another."""
    if os.path.lexists(referee.folder_of(about)):
        raise TaxoboardError(
            f"{quote(about.name)} is already on the board. Add --replace, or choose another --name."
        )


class Admitted(NamedTuple):
    """Where an entry stands, and what its sender should hear."""

    name: str
    folder: Path | None
    """None after a dry run."""
    warnings: list[str]
    referee: Referee
    """It has the entry among its attempts."""


def admit(
    board: BoardFolder, manifest: Manifest, data: bytes, sender: Sender, *, replace: bool, dry_run: bool
) -> Admitted:
    """Hold an entry to the rules, and store it with its attempt. An upload never replaces anything."""
    way = _way_of(board, sender)
    if way != "upload" and (board.path / WORKFLOW_FILE).exists():
        check_size_for_github(len(data))
    with nullcontext() if dry_run else exclusively(board.path):
        referee = Referee(board, sender.sent, team=manifest.team if way == "upload" else None)
        warnings = []
        if way == "upload":
            if twin := _same_upload(referee, manifest):
                warning = f"these answers were entered before, as {quote(twin.method)}. This cost no attempt."
                folder = board.path / SUBMISSIONS / twin.folder
                return Admitted(twin.method, None if dry_run else folder, [warning], referee)
            asked_name = manifest.name
            manifest = _with_free_name(referee, manifest)
            if manifest.name != asked_name:
                warnings.append(
                    f"the name {quote(asked_name)} was taken, so this entry is {quote(manifest.name)}."
                )
        elif not replace:
            check_free(referee, manifest)
        folder = referee.folder_of(manifest)
        if sender.token:
            manifest = manifest.model_copy(update={"signature": sign(manifest, sender.token)})

        record_files: dict[str, bytes] = {}
        if referee.is_challenge:
            if way != "merge":
                referee.check_record()
                referee.check_times_are_known()
            attempt = _new_attempt(referee, manifest, folder.name, way)
            if attempt is not None:
                referee.add(attempt, data)
                referee.folders.add(folder.name)
            if attempt is not None and attempt.breach == "late":
                warnings.append(f"{manifest.name} will not be ranked, as {explain('late', referee.rules)}")
                manifest = manifest.model_copy(update={"late": True})
            if way != "merge":
                record_files = referee.record_files()

        if not dry_run:
            store.write(folder, manifest, data, record_files)
    return Admitted(manifest.name, None if dry_run else folder, warnings, referee)


def _way_of(board: BoardFolder, sender: Sender) -> Way:
    """Only the board's own copy keeps the record. What an entrant's clone stores is yet to be merged."""
    if sender.token is not None or (board.hidden and board.key is None):
        return "merge"
    return "keeper" if sender.sent is None else "upload"


def _same_upload(referee: Referee, manifest: Manifest) -> Attempt | None:
    """The team's entry with these answers, if it was sent under this name. So it is safe to retry."""
    for attempt in referee.entries_of(manifest.team).values():
        _, mark, number = attempt.method.rpartition(" #")
        is_numbered = (
            bool(mark) and number.isdecimal() and attempt.method == _numbered(manifest.name, int(number))
        )
        if attempt.predictions_sha256 == manifest.predictions_sha256 and (
            is_numbered or attempt.method == manifest.name
        ):
            return attempt
    return None


def _with_free_name(referee: Referee, manifest: Manifest) -> Manifest:
    """The manifest, with a number after its name if an entry has that name, or had it."""
    taken = referee.folders | {attempt.folder for attempt in referee.attempts_of(manifest.team)}
    names = chain([manifest.name], (_numbered(manifest.name, number) for number in count(2)))
    renamed = (manifest.model_copy(update={"name": name}) for name in names)
    return next(each for each in renamed if referee.folder_of(each).name not in taken)


def _numbered(name: str, number: int) -> str:
    suffix = f" #{number}"
    return name[: LONGEST_NAME - len(suffix)] + suffix


def _new_attempt(referee: Referee, manifest: Manifest, folder: str, way: Way) -> Attempt | None:
    """The attempt that this entry is, or None if it repeats the last. It raises if a rule refuses it."""
    earlier = referee.attempts_of(manifest.team)
    if way == "merge":
        # An entrant's clone cannot tell when its other entries were merged, or whether they were.
        earlier = [attempt for attempt in earlier if attempt.is_recorded]
    attempt = referee.terms.judge(manifest, folder, earlier, way)

    # The same answers again cost nothing, so that it is safe to retry.
    last = next((other for other in reversed(referee.attempts) if other.folder == folder), None)
    is_repeat = last and not last.breach and last.predictions_sha256 == attempt.predictions_sha256
    if last and is_repeat and attempt.breach not in ("late", "unsigned", "withdrawn"):
        if last.is_withdrawn:
            referee.amend(last, dataclasses.replace(last, is_withdrawn=False))
        return None
    if attempt.breach is None:
        return attempt

    # From the command line a late entry is stored, to be scored for interest, if no other is lost for it.
    would_displace = any(other.folder == folder and not other.breach for other in referee.attempts)
    if attempt.breach == "late" and way != "upload" and not would_displace:
        return attempt
    raise RuleError(attempt.breach, referee.rules)
