"""A board's categories, in the order that positions and matrices follow."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from taxoboard.core.arrays import NONE, Bools, Ints
from taxoboard.core.names import normal_form
from taxoboard.errors import TaxoboardError, did_you_mean, few, quote


@dataclass(frozen=True)
class Categories:
    """The categories of a benchmark. Everywhere else, a category is its position here."""

    ids: tuple[str, ...]
    names: tuple[str, ...]
    """For display. Unlike ids they may repeat."""

    @classmethod
    def of(cls, ids: Iterable[str]) -> "Categories":
        """Categories that are named by their ids."""
        listed = tuple(ids)
        return cls(listed, listed)

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def positions(self) -> dict[str, int]:
        return {category: position for position, category in enumerate(self.ids)}

    @cached_property
    def labels(self) -> tuple[str, ...]:
        """The names, told apart by their ids where they repeat."""
        uses = Counter(self.names)
        pairs = zip(self.ids, self.names, strict=True)
        return tuple(name if uses[name] == 1 else f"{name} ({category})" for category, name in pairs)

    def find(self, given: object) -> int:
        """The position of the category with that id, or else that name."""
        text = normal_form(str(given))
        for known in (self.ids, self.labels):
            if text in known:
                return known.index(text)
        namesakes = [category for category, name in zip(self.ids, self.names, strict=True) if name == text]
        if namesakes:
            raise TaxoboardError(
                f"several categories are called {quote(text)}. Give an id: {few(namesakes)}."
            )
        raise TaxoboardError(
            f"there is no category {quote(text)}.{did_you_mean(text, self.labels + self.ids)}"
        )

    @cached_property
    def text_order(self) -> list[int]:
        """Positions with ids sorted as text (10 before 2), as torchvision's ImageFolder does."""
        return sorted(range(len(self)), key=lambda position: self.ids[position])

    def first_claimed(self, claimed: Bools) -> Ints:
        """One-vs-rest's answer to each row of (n, K) claims: the first id in alphabetical order, or NONE."""
        order = self._alphabetical_order
        return np.where(claimed.any(axis=1), order[claimed[:, order].argmax(axis=1)], NONE)

    @cached_property
    def _alphabetical_order(self) -> Ints:
        return np.array(sorted(self.text_order, key=lambda position: self.ids[position].casefold()))

    @cached_property
    def natural_order(self) -> list[int]:
        """Positions with the numbers in ids sorted as numbers (2 before 10)."""
        return sorted(self.text_order, key=lambda position: natural_key(self.ids[position]))

    @cached_property
    def timm_order(self) -> list[int]:
        """Positions in natural order of the ids in lower case, as timm numbers a data set's folders."""
        return sorted(self.text_order, key=lambda position: natural_key(self.ids[position].lower()))


def natural_key(text: str) -> list[tuple[int, str]]:
    """A key that sorts the numbers in a text as numbers, however many digits they have."""
    key = []
    for place, part in enumerate(re.split(r"([0-9]+)", text)):
        if place % 2:
            digits = part.lstrip("0")
            key.append((len(digits), digits))
        else:
            key.append((0, part))
    return key
