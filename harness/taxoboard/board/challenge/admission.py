"""Stores an entry, if the rules allow it."""

import os
from contextlib import nullcontext
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from taxoboard.board.challenge.referee import Referee
from taxoboard.board.challenge.rules import RuleError, explain
from taxoboard.board.challenge.teams import NO_SUCH_TOKEN, holder_of, read_teams, sign, team_named
from taxoboard.board.folder import BoardFolder
from taxoboard.board.schema import FORMAT
from taxoboard.board.submissions import store
from taxoboard.board.submissions.manifest import About, Manifest
from taxoboard.board.writing import exclusively
from taxoboard.core.attempts import Attempt
from taxoboard.core.names import normal_form
from taxoboard.errors import TaxoboardError, quote


@dataclass(frozen=True)
class Sender:
    """How an entry comes. By default, from whoever runs the command."""

    token: str | None = None
    """The entrant signs with it, for a pull request."""
    uploaded: datetime | None = None
    """When the server, which has checked the token, had all of it."""


def with_team(board: BoardFolder, about: About, sender: Sender) -> About:
    """Where there are teams, a token says which it is, and a name must be one's."""
    if sender.token is not None:
        if (holder := holder_of(sender.token, read_teams(board.path))) is None:
            raise TaxoboardError(NO_SUCH_TOKEN)
        team = holder.name
        if about.team and normal_form(about.team) != team:
            raise TaxoboardError(f"the token is that of {quote(team)}, not of {quote(about.team)}.")
    elif about.team and read_teams(board.path):
        team = team_named(board.path, about.team).name
    else:
        return about
    return about.model_copy(update={"team": team})


def check_free(referee: Referee, about: About) -> None:
    if os.path.lexists(referee.folder_of(about)):
        raise TaxoboardError(
            f"{quote(about.name)} is already on the board. Add --replace, or choose another --name."
        )


def admit(
    board: BoardFolder, manifest: Manifest, data: bytes, sender: Sender, *, replace: bool, dry_run: bool
) -> tuple[Path, list[str]]:
    """Returns its folder, and any warnings."""
    with nullcontext() if dry_run else exclusively(board.path):
        referee, beside, warnings = Referee(board, sender.uploaded), dict[str, bytes](), list[str]()
        folder = referee.folder_of(manifest)
        if not replace:
            check_free(referee, manifest)
        if sender.token:
            manifest = manifest.model_copy(
                update={"signature": sign(manifest, sender.token), "format": FORMAT}
            )
        if referee.is_contest:
            is_keeper = sender.token is None and (board.key is not None or not board.hidden)
            attempts = _with_attempt(referee, manifest, folder.name, sender, is_keeper=is_keeper)
            if [each for each in attempts if each.folder == folder.name][-1].breach:
                warnings.append(f"{manifest.name} will not be ranked, as {explain('late', referee.rules)}")
                manifest = manifest.model_copy(update={"late": True, "format": FORMAT})
            if is_keeper:
                beside = referee.record(attempts, data if len(attempts) > len(referee.attempts) else b"")
        if not dry_run:
            store.write(folder, manifest, data, beside)
    return folder, warnings


def _with_attempt(
    referee: Referee, manifest: Manifest, folder: str, sender: Sender, *, is_keeper: bool
) -> list[Attempt]:
    # In an entrant's clone, the entry that this replaces may never have been sent.
    earlier = [each for each in referee.attempts if is_keeper or each.is_recorded or each.folder != folder]
    own = [each for each in earlier if each.folder == folder]
    attempt = referee.judge(manifest, folder, earlier, closed=referee.is_closed, trusted=is_keeper)
    is_repeat = own and not own[-1].breach and own[-1].predictions_sha256 == attempt.predictions_sha256
    # The same answers again cost nothing, so that it is safe to retry.
    if is_repeat and attempt.breach not in ("late", "unsigned"):
        return earlier
    # From the command line a late entry is stored, to be scored for interest, if no other is lost for it.
    may_be_late = sender.uploaded is None and all(
        each.breach for each in referee.attempts if each.folder == folder
    )
    if attempt.breach and not (attempt.breach == "late" and may_be_late):
        raise RuleError(attempt.breach, referee.rules)
    return [*earlier, attempt]
