"""What the keeper of a challenge does to its teams and its record."""

from collections.abc import Callable, Iterable, Sequence
from datetime import datetime

from pydantic import AwareDatetime

from taxoboard.board.challenge.referee import Referee
from taxoboard.board.challenge.rules import RuleError
from taxoboard.board.challenge.teams import Team, new_token, public_key_of, read_teams, team_named, write_team
from taxoboard.board.folder import BoardFolder
from taxoboard.board.schema import Schema
from taxoboard.board.writing import exclusively
from taxoboard.core.attempts import Attempt
from taxoboard.core.names import normal_form
from taxoboard.errors import TaxoboardError, count, did_you_mean, quote


def add_team(board: BoardFolder, name: str) -> str:
    """Register a team, and return its token."""
    token = new_token()
    team = Team.of(name=name, public_key=public_key_of(token))
    with exclusively(board.path):
        referee = Referee(board)
        _check_name_is_free(team.name, referee.teams.values())
        _record_now(referee)  # what came before there were teams needs no signature
        write_team(board, team)
    return token


def rename_team(board: BoardFolder, name: str, new_name: str) -> None:
    """Give a team another name. It keeps its token, entries, picks and attempts."""
    with exclusively(board.path):
        team = team_named(board.path, name)
        renamed = Team.of(**{**dict(team), "name": new_name, "first_name": team.filed_as})
        _check_name_is_free(
            renamed.name, [other for other in read_teams(board.path).values() if other != team]
        )
        write_team(board, renamed)


def _check_name_is_free(name: str, teams: Iterable[Team]) -> None:
    for team in teams:
        if team.name.casefold() == name.casefold():
            raise TaxoboardError(
                f"there is a team {quote(team.name)}. `taxoboard team token` replaces its token."
            )
        if team.filed_as.casefold() == name.casefold():
            raise TaxoboardError(
                f"{quote(team.name)} was called {quote(team.filed_as)}. Choose another name."
            )


def _record_now(referee: Referee) -> None:
    """Put the entries that are not on record there, as arriving now."""
    referee.check_times_are_known()
    referee.write_record()


def replace_token(board: BoardFolder, name: str) -> str:
    """Give a team a new token, and return it."""
    token = new_token()
    with exclusively(board.path):
        team = team_named(board.path, name)
        _record_now(Referee(board))  # while the old token's signatures still hold
        write_team(board, team.model_copy(update={"public_key": public_key_of(token)}))
    return token


def pick(
    board: BoardFolder,
    name: str,
    methods: Sequence[str],
    sent: datetime | None,
    flaw_of: Callable[[Attempt], str | None],
) -> None:
    """Store a team's picks. Those that it has `sent` itself are held to the deadline.

    `flaw_of` says why an entry would give no grade. Picks that leave no room for one that does are refused.
    """
    with exclusively(board.path):
        team = team_named(board.path, name)
        referee = Referee(board, sent, team=team.filed_as)
        if sent and referee.is_too_late:
            raise RuleError("late", referee.rules)

        picks = tuple(dict.fromkeys(map(normal_form, methods)))
        entries = referee.entries_of(team.filed_as)
        for method in picks:
            if method not in entries:
                raise TaxoboardError(
                    f"the team has no entry {quote(method)} to pick.{did_you_mean(method, entries)}"
                )
        most = referee.final_entries or 1
        if len(picks) > most:
            raise TaxoboardError(f"a team picks {count(most, 'entry', 'entries')} at most.")
        flaws = [flaw_of(entries[method]) for method in picks]
        if len(picks) == most and all(flaws):
            raise TaxoboardError(f"{quote(picks[0])} would leave the team with no final score: {flaws[0]}.")
        write_team(board, team.model_copy(update={"picks": picks}))


class _Arrival(Schema):
    time: AwareDatetime | None = None


def arrival_time(time: datetime | str | None) -> datetime | None:
    """The time that a user gave, if any. It must have its time zone."""
    return _Arrival.of(time=time).time
