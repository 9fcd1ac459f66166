"""A challenge's rules. Uploads, pull requests and the organiser's own commands are all judged here."""

from collections.abc import Sequence
from datetime import UTC, date, datetime
from typing import Any, NamedTuple

from taxoboard.board.settings import Rules
from taxoboard.core.attempts import Attempt, Breach, now
from taxoboard.core.formatting import moment
from taxoboard.errors import TaxoboardError, count


class RuleError(TaxoboardError):
    """An entry or a pick that a challenge's rules refuse.

    Its `breach` is "late", "over the daily limit", "over the limit", "unsigned" or "withdrawn".
    """

    def __init__(self, breach: Breach, rules: Rules) -> None:
        super().__init__(explain(breach, rules))
        self.breach = breach
        self._rules = rules

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.breach, self._rules)


class Allowance(NamedTuple):
    """How many more entries a team may make. None is no limit."""

    today: int | None
    in_all: int | None


def is_late(rules: Rules, time: datetime, *, closed: bool) -> bool:
    return closed or (rules.deadline is not None and time > rules.deadline)


def breach_of(
    rules: Rules, earlier: Sequence[Attempt], team: str, time: datetime, *, closed: bool
) -> Breach | None:
    """The rule that a team's entry at `time` would break, after the `earlier` attempts."""
    if is_late(rules, time, closed=closed):
        return "late"
    allowance = allowance_of(rules, earlier, team, time)
    if allowance.in_all == 0:
        return "over the limit"
    if allowance.today == 0:
        return "over the daily limit"
    return None


def allowance_of(rules: Rules, earlier: Sequence[Attempt], team: str, time: datetime) -> Allowance:
    """What a team has left at `time`. An entry with no team has no limit."""
    if not team:
        return Allowance(today=None, in_all=None)
    days = [_day(attempt.time) for attempt in earlier if attempt.team == team and not attempt.breach]
    return Allowance(
        today=_left(rules.entries_per_day, used=days.count(_day(time))),
        in_all=_left(rules.entries_per_team, used=len(days)),
    )


def _day(time: datetime) -> date:
    return time.astimezone(UTC).date()


def _left(limit: int | None, used: int) -> int | None:
    return None if limit is None else max(limit - used, 0)


def explain(breach: Breach, rules: Rules) -> str:
    """Why an entry with this breach is refused."""
    match breach:
        case "late" if rules.deadline and rules.deadline < now():
            return f"it is late: the deadline was {moment(rules.deadline)}."
        case "late":
            return "it is late: the challenge is closed."
        case "unsigned":
            return "it is not signed by a team of this board. Submit it with your team's token: --token."
        case "withdrawn":
            return "the organiser has withdrawn an entry of the team with these answers. Ask the organiser."
        case "over the daily limit":
            return (
                f"the team has reached {_its_limit(rules.entries_per_day)} a day. A day ends at midnight UTC."
            )
        case "over the limit":
            return f"the team has reached {_its_limit(rules.entries_per_team)}."


def _its_limit(limit: int | None) -> str:
    """The words for a limit, which may have been lifted since the attempt."""
    return f"its limit of {count(limit, 'entry', 'entries')}" if limit else "its limit"
