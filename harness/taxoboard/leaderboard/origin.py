"""The origin of a leaderboard: what its board knows besides labels and predictions."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from taxoboard.core.attempts import Attempt
from taxoboard.core.dataset import Corrected
from taxoboard.core.predictions import Predictions

if TYPE_CHECKING:  # `evaluate` has no board, and so need not wait for pydantic
    from taxoboard.board.settings import Settings


@dataclass(frozen=True, eq=False, kw_only=True)
class Origin:
    """The board that was scored, as its history and its site need it."""

    path: Path
    settings: "Settings"
    teams: Mapping[str, str]
    """Each registered team's name, by the name that its attempts are filed under."""
    final_entries: int | None
    """How many entries a team counts with once the challenge is closed."""
    attempts: Sequence[Attempt]
    """In the order of their arrival."""
    entry_names: Mapping[str, str]
    """The name of each entry that stands, by its folder."""
    corrected: Corrected
    corrections: Callable[[], Sequence[tuple[str, str | None, str | None]]]
    """Reads each change in turn: an item's id, its old label and its new one, where None is dropped."""
    has_tool: bool
    """Whether the board holds a copy of Taxoboard."""
    predictions_of: Callable[[Attempt], Predictions]
    image_paths: Callable[[Path, Sequence[str]], list[Path]]
    """Finds the files of some items in a folder of images."""
