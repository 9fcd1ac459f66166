"""How much of a board its site gives away."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from taxoboard.errors import TaxoboardError, warn
from taxoboard.leaderboard.ranking import Ranking

FindImages = Callable[[list[str]], list[Path]]
"""From items' ids to their files."""


@dataclass(frozen=True)
class Scope:
    items: bool
    """Test items, with their labels and the methods' answers."""
    corrections: bool
    """How many labels were corrected."""
    images: FindImages | None

    @classmethod
    def of(cls, ranking: Ranking, images: FindImages | None, *, items: bool | None) -> Self:
        """`items` is the builder's wish, if there is one."""
        if images and ranking.benchmark.dataset.ids.is_empty():
            raise TaxoboardError("this board lists no items, so there are no images to show.")
        if items and ranking.share == "public":
            warn("the challenge is open, so its site has no Items page until it is closed.")
            items = False
        if items is None:
            items = images is not None and ranking.share is None
        return cls(items, items or ranking.share is None, images)
