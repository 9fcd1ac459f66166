"""What a board's site and history need to know besides scores."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from taxoboard.core.attempts import Attempt
from taxoboard.core.predictions import Predictions

if TYPE_CHECKING:
    from taxoboard.board.settings import Settings


@dataclass(frozen=True, eq=False)
class Contest:
    settings: "Settings"
    teams: Sequence[str]
    final_entries: int | None
    attempts: Sequence[Attempt]
    """In the order of their arrival."""
    predictions_of: Callable[[Attempt], Predictions]
    folders: Collection[str]
    """Of the entries that stand."""
    has_tool: bool
    """Whether its folder holds a copy of Taxoboard."""
