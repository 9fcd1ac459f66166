"""What the keeper of a challenge does to its teams and its record."""

from collections.abc import Sequence
from datetime import datetime

from pydantic import AwareDatetime

from taxoboard.board.challenge.referee import Referee
from taxoboard.board.challenge.rules import RuleError, breach_of
from taxoboard.board.challenge.teams import Team, hash_of, new_token, team_named, write_team
from taxoboard.board.folder import BoardFolder
from taxoboard.board.schema import Schema
from taxoboard.board.submissions.folders import entry_folders
from taxoboard.board.writing import exclusively
from taxoboard.core.attempts import Attempt, now
from taxoboard.core.formatting import moment
from taxoboard.core.names import normal_form
from taxoboard.errors import TaxoboardError, count, did_you_mean, quote


def add_team(board: BoardFolder, name: str) -> str:
    """Returns its token."""
    team = Team.of(name=name, token_hash=hash_of(token := new_token()))
    with exclusively(board.path):
        referee = Referee(board)
        if twins := [each for each in referee.teams if each.casefold() == team.name.casefold()]:
            raise TaxoboardError(
                f"there is a team {quote(twins[0])}. `taxoboard team token` replaces its token."
            )
        referee.accept()  # what came before there were teams needs no signature
        write_team(board.path, team)
    return token


def replace_token(board: BoardFolder, name: str) -> str:
    with exclusively(board.path):
        team, token = team_named(board.path, name), new_token()
        Referee(board).accept()  # while the old token's signatures still hold
        write_team(board.path, team.model_copy(update={"token_hash": hash_of(token)}))
    return token


def pick(board: BoardFolder, name: str, methods: Sequence[str], sent: datetime | None = None) -> None:
    """Picks that a team has `sent` itself are held to the deadline."""
    with exclusively(board.path):
        referee, team = Referee(board), team_named(board.path, name)
        if sent and breach_of(referee.rules, [], "", sent, closed=referee.is_closed):
            raise RuleError("late", referee.rules)
        picks, own = tuple(dict.fromkeys(map(normal_form, methods))), entries_of(referee, team.name)
        if strays := [each for each in picks if each not in own]:
            raise TaxoboardError(
                f"the team has no entry {quote(strays[0])} to pick.{did_you_mean(strays[0], own)}"
            )
        if len(picks) > (most := referee.final_entries or 1):
            raise TaxoboardError(f"a team picks {count(most, 'entry', 'entries')} at most.")
        write_team(board.path, team.model_copy(update={"picks": picks}))


def entries_of(referee: Referee, team: str) -> dict[str, Attempt]:
    """By method, those that stand."""
    stored = {folder.name for folder in entry_folders(referee.board.path)}
    return {x.method: x for x in referee.attempts if x.team == team and not x.breach and x.folder in stored}


def accept(board: BoardFolder, time: datetime | str | None) -> list[Attempt]:
    """With a `time`, the keeper vouches that the entries came then, and before any closing."""
    stated = _Arrival.of(time=time).time
    if stated and stated > now():
        raise TaxoboardError(f"{moment(stated)} has not come yet.")
    with exclusively(board.path):
        referee = Referee(board, stated)
        referee.is_closed &= stated is None
        return referee.accept() if referee.is_contest else []


class _Arrival(Schema):
    time: AwareDatetime | None = None
