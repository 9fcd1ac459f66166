"""Stores an entry, if the rules allow it."""

import os
from contextlib import nullcontext
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from taxoboard.board.challenge.referee import Referee
from taxoboard.board.challenge.rules import RuleError, explain
from taxoboard.board.challenge.teams import holder_of, read_teams, sign, team_named
from taxoboard.board.folder import BoardFolder
from taxoboard.board.submissions import store
from taxoboard.board.submissions.manifest import About, Manifest
from taxoboard.board.writing import exclusively
from taxoboard.core.attempts import Attempt
from taxoboard.core.names import normal_form
from taxoboard.errors import TaxoboardError, quote


@dataclass(frozen=True)
class Sender:
    """How an entry comes. By default, it is from whoever runs the command."""

    token: str | None = None
    """What the entrant signs it with, for a pull request."""
    sent: datetime | None = None
    """When a server, which has checked the token, had all of it."""


def with_team(board: BoardFolder, about: About, sender: Sender) -> About:
    """`about` with its registered team: the token's holder, or else the one that it names.

    Where no team is registered, an entry may name any.
    """
    if sender.token is not None:
        team = holder_of(sender.token, read_teams(board.path))
        if team is None:
            raise TaxoboardError("no team has that token. Copy it again, or ask the organiser for a new one.")
        if about.team and normal_form(about.team) != team.name:
            raise TaxoboardError(f"the token is that of {quote(team.name)}, not of {quote(about.team)}.")
    elif about.team and read_teams(board.path):
        team = team_named(board.path, about.team)
    else:
        return about
    return about.model_copy(update={"team": team.name})


def check_free(referee: Referee, about: About) -> None:
    """Raise if the entry would take the place of another."""
    if os.path.lexists(referee.folder_of(about)):
        raise TaxoboardError(
            f"{quote(about.name)} is already on the board. Add --replace, or choose another --name."
        )


def admit(
    board: BoardFolder, manifest: Manifest, data: bytes, sender: Sender, *, replace: bool, dry_run: bool
) -> tuple[Path, list[str]]:
    """Hold an entry to the rules, store it with its attempt, and return its folder and any warnings."""
    with nullcontext() if dry_run else exclusively(board.path):
        referee = Referee(board, sender.sent)
        folder = referee.folder_of(manifest)
        if not replace:
            check_free(referee, manifest)
        if sender.token:
            manifest = manifest.model_copy(update={"signature": sign(manifest, sender.token)})

        warnings = []
        record_files: dict[str, bytes] = {}
        if referee.is_challenge:
            attempt = _new_attempt(referee, manifest, folder.name, sender)
            if attempt and attempt.breach == "late":
                warnings.append(f"{manifest.name} will not be ranked, as {explain('late', referee.rules)}")
                manifest = manifest.model_copy(update={"late": True})
            if _is_keeper(board, sender):
                record_files = referee.record_files(attempt, data)

        if not dry_run:
            store.write(folder, manifest, data, record_files)
    return folder, warnings


def _is_keeper(board: BoardFolder, sender: Sender) -> bool:
    """Whether this is the board's own copy, which keeps the record, and not an entrant's clone."""
    return sender.token is None and (board.key is not None or not board.hidden)


def _new_attempt(referee: Referee, manifest: Manifest, folder: str, sender: Sender) -> Attempt | None:
    """The attempt that this entry is, or None if it repeats the last. It raises if a rule refuses it."""
    is_keeper = _is_keeper(referee.board, sender)
    earlier = referee.attempts
    if not is_keeper:
        # In an entrant's clone, the entry that this replaces may never have been sent.
        earlier = [attempt for attempt in earlier if attempt.is_recorded or attempt.folder != folder]
    attempt = referee.judge(manifest, folder, earlier, closed=referee.is_closed, trusted=is_keeper)

    # The same answers again cost nothing, so that it is safe to retry.
    if _repeats_last(attempt, earlier) and attempt.breach not in ("late", "unsigned"):
        return None
    if attempt.breach is None:
        return attempt

    # From the command line a late entry is stored, to be scored for interest, if no other is lost for it.
    would_displace = any(other.folder == folder and not other.breach for other in referee.attempts)
    if attempt.breach == "late" and sender.sent is None and not would_displace:
        return attempt
    raise RuleError(attempt.breach, referee.rules)


def _repeats_last(attempt: Attempt, earlier: list[Attempt]) -> bool:
    """Whether the last attempt in the same folder kept the rules, and had the same predictions."""
    for other in reversed(earlier):
        if other.folder == attempt.folder:
            return not other.breach and other.predictions_sha256 == attempt.predictions_sha256
    return False
