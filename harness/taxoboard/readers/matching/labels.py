"""Matches the labels in a file with a board's categories: by id, display name or position."""

import re
import unicodedata
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import TypeVar

import numpy as np
import polars as pl

from taxoboard.core.arrays import NONE, Array, Ints
from taxoboard.core.categories import Categories
from taxoboard.core.names import shared_start
from taxoboard.errors import TaxoboardError, count, did_you_mean, few, quote
from taxoboard.options import ReadOptions
from taxoboard.readers.formats.numbers import is_number, is_padded, whole_number
from taxoboard.readers.matching.hashing import factorize

Key = TypeVar("Key", bound=Hashable)
Where = Callable[[str], str]
"""Says where a label first stands, for a message."""
Lookup = tuple[Callable[[str], Hashable], dict[Hashable, list[int]]]
"""A way to spell a label, and the categories by that spelling."""

SHOWN = 5
UNNAMED = "LABEL_"
"""Before a position from 0, where a Hugging Face model has no names for its classes."""
NO_ANSWER = ("none", "na", "n/a", "nan", "null")


@lru_cache(maxsize=1)
def _lookups(categories: Categories) -> list[Lookup]:
    """The strictest first. They are kept for the next file."""
    ids, names = categories.ids, categories.names
    ways: list[tuple[Callable[[str], Hashable], Sequence[str]]] = [(str, ids), (str, names)]
    ways += [(folded, ids), (folded, names), (whole_number, ids)]
    # A class list's whole line, which was read as an id and a name.
    ways += [(str, list(map(form.format, ids, names))) for form in ("{0} {1}", "{1} {0}")]
    ways.append((lambda label: re.sub(r"^\d+:", "", label), ids))  # Weka writes 2:elm
    return [(spell, _grouped(map(spell, spellings))) for spell, spellings in ways]


class LabelMatcher:
    def __init__(
        self, categories: Categories, options: ReadOptions | None = None, *, advises: bool = False
    ) -> None:
        self.categories = categories
        self.options = options or ReadOptions()
        self.advises = advises
        """Whether the command has the flags of `submit`, for a message to name."""

    @cached_property
    def order(self) -> Ints:
        """The category at each position of the entrant's own order."""
        if self.options.class_order == "board":
            return np.arange(len(self.categories))
        return np.array(getattr(self.categories, f"{self.options.class_order}_order"))

    def knows(self, label: str) -> bool:
        """Whether it is an id or a name."""
        return bool(self._named(label))

    def only(self, label: str) -> int | None:
        """The one category with that id or name."""
        named = self._named(label)
        return named[0] if len(named) == 1 else None

    def could_be(self, label: str) -> bool:
        number = whole_number(label.removeprefix(UNNAMED))
        return self.knows(label) or (number is not None and -1 <= number <= len(self.categories))

    def code(self, labels: pl.Series, where: Where) -> Ints:
        """The category of each label. An empty cell is NONE."""
        distinct, places = factorize(labels)
        categories = np.full(len(distinct), NONE)
        categories[distinct.is_not_null().to_numpy()] = self.resolve(distinct.drop_nulls().to_list(), where)
        return categories.take(places)

    def code_numbers(self, numbers: Array) -> Ints:
        """The same for an array of whole numbers, of any shape."""
        distinct, inverse = np.unique(numbers, return_inverse=True)
        spelled = {
            str(int(number)) if float(number).is_integer() else str(number): number for number in distinct
        }

        def where(label: str) -> str:
            matches = np.isnan(numbers) if label == "nan" else numbers == spelled[label]
            return f"row {np.argwhere(matches)[0][0] + 1}"

        return np.array(self.resolve(list(spelled), where))[inverse].reshape(numbers.shape)

    def resolve_axis(self, names: Sequence[str], where: str) -> list[int]:
        """The categories that name a matrix's or a score table's rows or columns, each at most once."""
        if len(bare := self.unframed(dict(enumerate(names)))) == len(names):
            names = list(bare.values())
        from_one = {whole_number(name) for name in names} == set(range(1, len(self.categories) + 1))
        base = int(from_one and not all(map(self.knows, names)))
        found = self.resolve(names, lambda _: where, base)
        if NONE in found or len(set(found)) < len(found):
            twice = next(name for i, name in enumerate(names) if found[i] in (NONE, *found[:i]))
            raise TaxoboardError(f"{where}: {quote(twice)} names no category of its own.")
        return found

    def unframed(self, titles: Mapping[int, str]) -> dict[int, str]:
        """The titles that name categories, without what they share, as `P(cat)` or `Actual cat` do."""

        def named(before: str, after: str) -> dict[int, str]:
            framed = {
                i: title for i, title in titles.items() if title.startswith(before) and title.endswith(after)
            }
            bare = {i: title.removeprefix(before).removesuffix(after) for i, title in framed.items()}
            return {i: title for i, title in bare.items() if self.could_be(title)}

        # Other columns stand at either end, so two in the middle show what the titles share.
        pair = list(titles.values())[max(len(titles) // 2 - 1, 0) :][:2]
        first, backwards = "".join(pair[:1]), [title[::-1] for title in pair]
        start, end = first[: shared_start(pair)], first[len(first) - shared_start(backwards) :]
        frames = [(start[:i], end[j:]) for i in range(len(start) + 1) for j in range(len(end), -1, -1)]
        best: dict[int, str] = {}
        for frame in frames[:400]:
            if len(best := max(best, named(*frame), key=len)) >= min(len(self.categories), len(titles)):
                break
        return best

    def resolve(self, labels: Sequence[str], where: Where, base: int | None = None) -> list[int]:
        """Read all labels one way, as ids and names or as positions."""
        options = self.options
        base = options.index_base if base is None else base
        if labels and all(re.fullmatch(rf"{UNNAMED}\d+", each) and not self.knows(each) for each in labels):
            counter = LabelMatcher(self.categories, replace(options, labels_are="positions"))
            return counter.resolve([each.removeprefix(UNNAMED) for each in labels], where, 0)
        as_ids = [self._as_id(label) for label in labels]
        may_count = options.labels_are != "ids" and any(whole_number(label) is not None for label in labels)
        as_positions = [self._as_position(label, base) for label in labels] if may_count else []
        counted = options.labels_are == "positions" or base == 1 or options.class_order != "board"
        if not may_count:
            reading = as_ids
        elif counted and all(whole_number(label) is not None or self._is_none(label) for label in labels):
            reading = as_positions
        elif None not in as_ids and None not in as_positions and as_ids != as_positions:
            raise self._ambiguity(labels, as_ids, as_positions)
        else:
            reading = min(as_ids, as_positions, key=lambda reading: reading.count(None))
        if options.unknown_as_none and any(category not in (None, NONE) for category in reading):
            pairs = zip(labels, reading, strict=True)
            reading = [NONE if found is None and not self.knows(label) else found for label, found in pairs]
        found = [category for category in reading if category is not None]
        if len(found) < len(labels):
            strays = [label for label, category in zip(labels, reading, strict=True) if category is None]
            raise self._refusal(strays, labels, where, base if reading is as_positions else None)
        return found

    @cached_property
    def _lookups(self) -> list[Lookup]:
        return _lookups(self.categories)

    def _named(self, label: str) -> list[int]:
        if (position := self.categories.positions.get(label)) is not None:
            return [position]
        return next((index[key] for spell, index in self._lookups if (key := spell(label)) in index), [])

    def _is_none(self, label: str) -> bool:
        return self.options.allow_none and _means_none(label) and not self.knows(label)

    def _as_id(self, label: str) -> int | None:
        return NONE if self._is_none(label) else self.only(label)

    def _as_position(self, label: str, base: int) -> int | None:
        number = None if is_padded(label) and self.options.labels_are != "positions" else whole_number(label)
        if number is not None and 0 <= number - base < len(self.categories):
            return int(self.order[number - base])
        return NONE if self._is_none(label) else None

    def _ambiguity(
        self, labels: Sequence[str], as_ids: Sequence[int | None], as_positions: Sequence[int | None]
    ) -> TaxoboardError:
        label, position = next((x, p) for x, i, p in zip(labels, as_ids, as_positions, strict=True) if i != p)
        return TaxoboardError(
            f"{label} is a category's id, and also the position of category "
            f"{quote(self.categories.ids[position or 0])}. "
            + ("Say which with --labels-are ids or --labels-are positions." if self.advises else "")
        )

    def _refusal(
        self, strays: Sequence[str], labels: Collection[str], where: Where, base: int | None
    ) -> TaxoboardError:
        size, problems = len(self.categories), []
        for label in strays[:SHOWN]:
            number = whole_number(label)
            if len(named := self._named(label)) > 1:
                cause = f"is the name of {few([self.categories.ids[each] for each in named])}. Use the id."
            elif _means_none(label) and self.advises:
                cause = "is not a category. If it means none of them, add --allow-none."
            elif self.advises and number == size and not base and 0 not in map(whole_number, labels):
                cause = f"is past the last position, {size - 1}. If you count from 1, add --index-base 1."
            elif number is not None and base is not None:
                cause = f"is not a position: they run from {base} to {size - 1 + base}."
            else:
                nearest = did_you_mean(label, (*self.categories.names, *self.categories.ids))
                cause = f"is not a category.{nearest or f' The board has {few(self.categories.ids)}.'}"
            problems.append(f"{where(label)}: {quote(label)} {cause}")
        if len(strays) > SHOWN:
            problems.append(f"{count(len(strays) - SHOWN, 'more label')} match no category either.")
        is_free_text = any(not (is_number(each) or _means_none(each) or self.knows(each)) for each in strays)
        if self.advises and is_free_text and len(strays) < len(labels) and not self.options.unknown_as_none:
            problems[-1] += " To count answers that are on no list as wrong, add --unknown-as-none."
        return TaxoboardError(*problems)


def _means_none(label: str) -> bool:
    return label.casefold() in NO_ANSWER or whole_number(label) == NONE


def folded(label: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", label).casefold().replace("_", " ").split())


def _grouped(keys: Iterable[Key]) -> dict[Key, list[int]]:
    groups: dict[Key, list[int]] = {}
    for position, key in enumerate(keys):
        if key is not None:
            groups.setdefault(key, []).append(position)
    return groups
