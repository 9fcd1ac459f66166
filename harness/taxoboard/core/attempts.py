"""The attempts at a challenge, and the clock that times them."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Literal

Breach = Literal["late", "over the daily limit", "over the limit", "unsigned", "withdrawn"]


@dataclass(frozen=True)
class Attempt:
    """One entry's arrival, and how the rules judged it."""

    time: datetime
    """By the clock of whoever keeps the board, never the entrant's."""
    team: str
    """The name that the team's entries are filed under, which it keeps when it is renamed."""
    method: str
    folder: str
    predictions_sha256: str
    breach: Breach | None = None
    """The rule that it broke, as the rules stood when it came."""
    is_withdrawn: bool = False
    """Whether the organiser has taken its entry off the board."""
    is_recorded: bool = True
    """An entry that was merged, but is not on record yet, counts as arriving now."""

    @property
    def is_scored(self) -> bool:
        """Whether it gets a score. Showing that of an entry over a limit would make the limit useless."""
        return self.breach in (None, "late")


def now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)


def stamp(time: datetime) -> str:
    return time.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
