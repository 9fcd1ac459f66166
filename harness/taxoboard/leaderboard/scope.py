"""How much of a board its site gives away."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, Self

from taxoboard.errors import TaxoboardError, warn
from taxoboard.leaderboard.ranking import Ranking

FindImages = Callable[[list[str]], list[Path]]
"""From items' ids to their files."""
Audience = Literal["public", "organiser", "server"]
"""The server's site is a public one with a form for uploads."""


def as_published(ranking: Ranking) -> Ranking:
    """While a challenge is open, figures by category would give its public labels away."""
    if ranking.share != "public" or ranking.contest is None or ranking.contest.settings.publish.categories:
        return ranking
    if ranking.where:
        raise TaxoboardError(
            "the challenge is open, so a slice of it is not for publishing. Build it as private."
        )
    return replace(ranking, shown={ranking.rank_by, "accuracy", *ranking.contest.settings.publish.measures})


@dataclass(frozen=True)
class Scope:
    audience: Audience
    items: bool
    """Test items, with their labels and the methods' answers."""
    corrections: bool
    """How many labels were corrected."""
    images: FindImages | None

    @classmethod
    def of(cls, ranking: Ranking, audience: Audience, images: FindImages | None, items: bool | None) -> Self:
        """`items` is the builder's wish, if there is one."""
        if images and ranking.benchmark.dataset.ids.is_empty():
            raise TaxoboardError("this board lists no items, so there are no images to show.")
        share = None if audience == "organiser" else ranking.share
        if items and share == "public":
            warn("the challenge is open, so its site has no Items page until it is closed.")
        elif items is None:
            is_set = ranking.contest is not None and ranking.contest.settings.publish.items
            items = is_set or audience == "organiser" or (images is not None and share is None)
        items = bool(items) and share != "public"
        return cls(audience, items, items or share is None, images if ranking.shown is None else None)
