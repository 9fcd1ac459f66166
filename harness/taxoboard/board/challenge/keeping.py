"""What the keeper of a challenge does to its teams and its record."""

from collections.abc import Sequence
from datetime import datetime

from pydantic import AwareDatetime

from taxoboard.board.challenge.referee import Referee
from taxoboard.board.challenge.rules import RuleError
from taxoboard.board.challenge.teams import Team, new_token, public_key_of, team_named, write_team
from taxoboard.board.folder import BoardFolder
from taxoboard.board.schema import Schema
from taxoboard.board.writing import exclusively
from taxoboard.core.attempts import Attempt, now
from taxoboard.core.formatting import moment
from taxoboard.core.names import normal_form
from taxoboard.errors import TaxoboardError, count, did_you_mean, quote


def add_team(board: BoardFolder, name: str) -> str:
    """Register a team, and return its token."""
    token = new_token()
    team = Team.of(name=name, public_key=public_key_of(token))
    with exclusively(board.path):
        referee = Referee(board)
        for other in referee.teams:
            if other.casefold() == team.name.casefold():
                raise TaxoboardError(
                    f"there is a team {quote(other)}. `taxoboard team token` replaces its token."
                )
        referee.accept()  # what came before there were teams needs no signature
        write_team(board, team)
    return token


def replace_token(board: BoardFolder, name: str) -> str:
    """Give a team a new token, and return it."""
    token = new_token()
    with exclusively(board.path):
        team = team_named(board.path, name)
        Referee(board).accept()  # while the old token's signatures still hold
        write_team(board, team.model_copy(update={"public_key": public_key_of(token)}))
    return token


def pick(board: BoardFolder, name: str, methods: Sequence[str], sent: datetime | None) -> None:
    """Store a team's picks. Those that it has `sent` itself are held to the deadline."""
    with exclusively(board.path):
        referee = Referee(board, sent)
        team = team_named(board.path, name)
        if sent and referee.is_too_late:
            raise RuleError("late", referee.rules)

        picks = tuple(dict.fromkeys(map(normal_form, methods)))
        entries = referee.entries_of(team.name)
        for method in picks:
            if method not in entries:
                raise TaxoboardError(
                    f"the team has no entry {quote(method)} to pick.{did_you_mean(method, entries)}"
                )
        most = referee.final_entries or 1
        if len(picks) > most:
            raise TaxoboardError(f"a team picks {count(most, 'entry', 'entries')} at most.")
        write_team(board, team.model_copy(update={"picks": picks}))


def accept(board: BoardFolder, time: datetime | None) -> list[Attempt]:
    """Put on record the entries that are not, and return their attempts.

    With a `time`, the keeper vouches that they came then, and before any closing.
    """
    if time and time > now():
        raise TaxoboardError(f"{moment(time)} has not come yet.")
    with exclusively(board.path):
        referee = Referee(board, time)
        if time:
            referee.is_closed = False
        return referee.accept() if referee.is_challenge else []


class _Arrival(Schema):
    time: AwareDatetime | None = None


def arrival_time(time: datetime | str | None) -> datetime | None:
    """The time that a user gave, if any. It must have its time zone."""
    return _Arrival.of(time=time).time
