"""A challenge's rules. Uploads, pull requests and the organiser's own commands are all judged here."""

from collections.abc import Sequence
from datetime import UTC, datetime

from taxoboard.board.settings import Rules
from taxoboard.core.attempts import Attempt, Breach, now
from taxoboard.core.formatting import moment
from taxoboard.errors import TaxoboardError, count


class RuleError(TaxoboardError):
    def __init__(self, breach: Breach, rules: Rules) -> None:
        super().__init__(explain(breach, rules))
        self.breach = breach


def breach_of(
    rules: Rules, earlier: Sequence[Attempt], team: str, time: datetime, *, closed: bool
) -> Breach | None:
    if closed or (rules.deadline and time > rules.deadline):
        return "late"
    today, in_all = attempts_left(rules, earlier, team, time)
    return "over the limit" if in_all == 0 else "over the daily limit" if today == 0 else None


def attempts_left(
    rules: Rules, earlier: Sequence[Attempt], team: str, time: datetime
) -> tuple[int | None, int | None]:
    """On that day in UTC, and in all. None is no limit, as for an entry with no team."""
    days = [each.time.astimezone(UTC).date() for each in earlier if each.team == team and not each.breach]

    def left(limit: int | None, used: int) -> int | None:
        return max(limit - used, 0) if limit and team else None

    today = days.count(time.astimezone(UTC).date())
    return left(rules.entries_per_day, today), left(rules.entries_per_team, len(days))


def explain(breach: Breach, rules: Rules) -> str:
    if breach == "late":
        if rules.deadline and rules.deadline < now():
            return f"it is late: the deadline was {moment(rules.deadline)}."
        return "it is late: the challenge is closed."
    if breach == "unsigned":
        return "it is not signed by a team of this board. Submit it with your team's token: --token."
    is_daily = breach == "over the daily limit"
    limit = rules.entries_per_day if is_daily else rules.entries_per_team
    allowed = f" of {count(limit, 'entry', 'entries')}" if limit else ""
    period = " a day. A day ends at midnight UTC" if is_daily else ""
    return f"the team has reached its limit{allowed}{period}."
