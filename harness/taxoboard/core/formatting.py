"""Figures as people read them. The site's scripts round in the same way."""

from collections.abc import Sequence
from datetime import UTC, datetime

ABSENT = "–"
JSON_FORMAT = 1

# Advice that ends a table's note. A paper leaves it out, since flags mean nothing to its reader.
ADVICE_ON_TOP = "; --top shows more"
ADVICE_ON_GROUPS = " To decline them, give groups=False (--groups none), or in board.yaml `groups: none`."

# Lets an exact half round away from zero, whichever way floating point holds it.
_NUDGE = 1 + 1e-12


def fixed(value: float | None, places: int = 2) -> str:
    return ABSENT if value is None else f"{value * _NUDGE:z.{places}f}"


def rounded(score: float) -> float:
    """A score with no more digits than tables show. More could tell an entrant of single labels."""
    return float(fixed(score, 4))


def points(fraction: float | None, places: int = 2) -> str:
    return ABSENT if fraction is None else fixed(100 * fraction, places)


def percent(fraction: float | None, places: int = 2) -> str:
    return ABSENT if fraction is None else f"{points(fraction, places)}%"


def rank_span(ranks: tuple[int, int] | None) -> str:
    """A range of ranks: `2–4`, or just `2`."""
    if ranks is None:
        return ABSENT
    best, worst = ranks
    return str(best) if best == worst else f"{best}–{worst}"


def p_text(p_value: float | None) -> str:
    """What follows "p": `= 0.032` or `< 0.001`."""
    if p_value is None:
        return ABSENT
    return "< 0.001" if p_value < 0.001 else f"= {fixed(p_value, 3)}"


def moment(time: datetime) -> str:
    return time.astimezone(UTC).strftime("%Y-%m-%d %H:%M UTC")


def at_n_train(n_train: int | None) -> str:
    """What follows a caption on a board with several experiments."""
    return "" if n_train is None else f", N_train {n_train}"


def marked(name: str, marks: Sequence[str]) -> str:
    """A method's name, with what a reader should know before trusting its score."""
    return f"{name} ({', '.join(marks)})" if marks else name
