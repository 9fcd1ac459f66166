"""Matches the labels in a file with a board's categories: by id, display name or position."""

import csv
import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from enum import Enum, auto
from functools import cached_property

import numpy as np
import polars as pl

from taxoboard.core.arrays import NONE, Array, Ints, code_type, distinct_numbers
from taxoboard.core.categories import Categories
from taxoboard.core.names import shared_start
from taxoboard.errors import CategoryMismatch, TaxoboardError, count, did_you_mean, few, quote
from taxoboard.options import ReadOptions
from taxoboard.readers.formats.numbers import is_number, is_padded, whole_number
from taxoboard.readers.interface import Interface
from taxoboard.readers.matching.positions import factorize
from taxoboard.readers.matching.spellings import Spellings, spellings_of

Where = Callable[[str], str]
"""A function that says where a label first stands, for a message."""

_Reading = list[int | None]
"""The category of each of some labels: NONE for "none of them", and None where a label fits nothing."""

NAMED_ORDERS = ("board", "natural", "text", "timm")

_NO_ANSWER = ("none", "na", "n/a", "nan", "null")

_UNNAMED_CLASS = "LABEL_"
"""What a Hugging Face model puts before a position from 0, where it has no names for its classes."""

_STRAYS_SHOWN = 5
_MOST_FRAMES = 400


class Coding(Enum):
    """How some answers name their categories, which tells what could have been misread."""

    NAMES = auto()
    """By ids or names, or in a way that the file or an option settles."""
    NUMBERS = auto()
    """By ids that are numbers, as positions are too."""
    POSITIONS = auto()
    COLUMNS = auto()
    """By the order of columns of scores."""
    LONE_COLUMN = auto()
    """By one probability, with no heading to say for which of two categories."""


class PositionZero(str):
    """A problem that says that an answer is 0, though positions were taken to count from 1."""


class LabelMatcher:
    """Finds the categories that labels mean, or refuses the labels with advice."""

    def __init__(
        self,
        categories: Categories,
        options: ReadOptions | None = None,
        *,
        interface: Interface | None = None,
        default_base: int = 0,
        numbers_are_ids: bool = False,
    ) -> None:
        self.categories = categories
        self.options = options or ReadOptions()
        self.interface = interface
        """In whose terms a message may name the options of `submit`. None where there are no such."""
        self.base = default_base if self.options.index_base is None else self.options.index_base
        """What positions count from."""
        self.numbers_are_ids = numbers_are_ids
        """Whether a number is never a position, unless an option says so."""

    @cached_property
    def order(self) -> Ints:
        """The category at each position of the entrant's own order."""
        order = self.options.class_order
        if isinstance(order, str) and order in NAMED_ORDERS:
            return self.named_order(order)
        names = next(csv.reader([order], skipinitialspace=True)) if isinstance(order, str) else order
        listed = [self.only(name) for name in names]
        if None in listed or not len(listed) == len(set(listed)) == len(self.categories):
            raise TaxoboardError(
                f"class_order is {few(names)}; choose from {', '.join(NAMED_ORDERS)}, or list each of the "
                f"{len(self.categories):,} categories once."
            )
        return np.array(listed)

    def named_order(self, name: str) -> Ints:
        """The category at each position of one of the `NAMED_ORDERS`."""
        match name:
            case "natural":
                return np.array(self.categories.natural_order)
            case "text":
                return np.array(self.categories.text_order)
            case "timm":
                return np.array(self.categories.timm_order)
            case _:
                return np.arange(len(self.categories))

    def coding_of(self, labels: Sequence[str]) -> Coding:
        """How some distinct labels name their categories, given that `resolve` takes them."""
        if all(self._is_unnamed_class(label) for label in labels):
            return Coding.COLUMNS  # like those, they always count from 0
        if self._are_positions(labels, self.base):
            return Coding.POSITIONS
        are_numbers = all(whole_number(label) is not None and not is_padded(label) for label in labels)
        return Coding.NUMBERS if are_numbers else Coding.NAMES

    def knows(self, label: str) -> bool:
        """Whether a label is a category's id or name."""
        return bool(self._named(label))

    def only(self, label: str) -> int | None:
        """The one category with that id or name, if there is just one."""
        named = self._named(label)
        return named[0] if len(named) == 1 else None

    def could_be(self, label: str) -> bool:
        """Whether a label is an id, a name, or a position under some options."""
        if self.knows(label):
            return True
        number = whole_number(label.removeprefix(_UNNAMED_CLASS))
        return number is not None and NONE <= number <= len(self.categories)

    def code(self, labels: pl.Series, where: Where) -> Ints:
        """The category of each label. An empty cell is NONE."""
        distinct, label_of_row = factorize(labels)
        is_filled = distinct.is_not_null().to_numpy()
        categories = np.full(len(distinct), NONE)
        categories[is_filled] = self.resolve(distinct.drop_nulls().to_list(), where)
        return categories[label_of_row]

    def code_numbers(self, numbers: Array) -> tuple[Ints, Coding]:
        """The category of each number in an array of any shape, and how the numbers name those."""
        distinct, places = distinct_numbers(numbers)
        number_by_label = {as_label(number): number for number in distinct}

        def where(label: str) -> str:
            matches = np.isnan(numbers) if label == "nan" else numbers == number_by_label[label]
            return f"row {np.argwhere(matches)[0][0] + 1}"

        labels = list(number_by_label)
        categories = np.array(self.resolve(labels, where), dtype=code_type(len(self.categories)))
        return categories.take(places), self.coding_of(labels)

    def resolve(self, labels: Sequence[str], where: Where, base: int | None = None) -> list[int]:
        """The category of each label. All are read one way: as ids and names, or as positions from `base`."""
        if base is None:
            base = self.base
        if labels and all(self._is_unnamed_class(label) for label in labels):
            options = replace(self.options, labels_are="positions", index_base=0)
            positions = [label.removeprefix(_UNNAMED_CLASS) for label in labels]
            return LabelMatcher(self.categories, options).resolve(positions, where)

        are_positions = self._are_positions(labels, base)
        reading = self._as_positions(labels, base) if are_positions else self._as_ids(labels)
        counts_from_zero = are_positions and self.options.index_base is None and base == 1 and "0" in labels
        if self.options.unknown_as_none and not counts_from_zero:
            reading = self._with_unknown_as_none(labels, reading)
        strays = [label for label, category in zip(labels, reading, strict=True) if category is None]
        if strays:
            raise self._refusal(strays, labels, where, base if are_positions else None)
        return [category for category in reading if category is not None]

    def resolve_axis(self, names: Sequence[str], where: str) -> list[int]:
        """The categories that name a matrix's or a score table's rows or columns, each at most once."""
        unframed = self.unframed(dict(enumerate(names)))
        if len(unframed) == len(names):
            names = list(unframed.values())
        counts_from_one = {whole_number(name) for name in names} == set(range(1, len(self.categories) + 1))
        base = 1 if counts_from_one and not all(self.knows(name) for name in names) else 0
        categories = self.resolve(names, lambda _: where, base)

        taken = {NONE}
        for name, category in zip(names, categories, strict=True):
            if category in taken:
                raise TaxoboardError(f"{where}: {quote(name)} names no category of its own.")
            taken.add(category)
        return categories

    def unframed(self, titles: Mapping[int, str]) -> dict[int, str]:
        """The titles that name categories, without the frame that they share: `cat` for `P(cat)`."""
        enough = min(len(self.categories), len(titles))
        best: dict[int, str] = {}
        for prefix, suffix in _frames(list(titles.values()))[:_MOST_FRAMES]:
            labels = self._labels_between(prefix, suffix, titles)
            if len(labels) > len(best):
                best = labels
            if len(best) >= enough:
                break
        return best

    def _labels_between(self, prefix: str, suffix: str, titles: Mapping[int, str]) -> dict[int, str]:
        """The label inside each title that has that frame around one."""
        labels = {}
        for index, title in titles.items():
            label = title.removeprefix(prefix).removesuffix(suffix)
            if title.startswith(prefix) and title.endswith(suffix) and self.could_be(label):
                labels[index] = label
        return labels

    @cached_property
    def _spellings(self) -> Spellings:
        return spellings_of(self.categories)

    def _named(self, label: str) -> list[int]:
        """The categories with that id or name."""
        if label in self.categories.positions:
            return [self.categories.positions[label]]
        return self._spellings.named(label)

    def _is_unnamed_class(self, label: str) -> bool:
        return re.fullmatch(rf"{_UNNAMED_CLASS}\d+", label) is not None and not self.knows(label)

    def _is_none(self, label: str) -> bool:
        """Whether a label is an answer of "none of them" that the options allow."""
        return self.options.allow_none and _means_none(label) and not self.knows(label)

    def _are_positions(self, labels: Sequence[str], base: int) -> bool:
        """Whether to read labels as positions, not ids. Labels that fit both ways, unalike, are refused."""
        options = self.options
        if options.labels_are == "ids" or all(whole_number(label) is None for label in labels):
            return False
        says_base = base == 1 and (options.index_base == 1 or self.base == 0)  # and does not just inherit it
        says_positions = options.labels_are == "positions" or says_base or options.class_order != "board"
        all_are_numbers = all(whole_number(label) is not None or self._is_none(label) for label in labels)
        if says_positions and all_are_numbers:
            return True
        if self.numbers_are_ids and not says_positions:
            return False

        as_ids = self._as_ids(labels)
        as_positions = self._as_positions(labels, base)
        if None not in as_ids and None not in as_positions:
            self._check_readings_agree(labels, as_ids, as_positions)
        return as_positions.count(None) < as_ids.count(None)

    def _as_ids(self, labels: Iterable[str]) -> _Reading:
        return [NONE if self._is_none(label) else self.only(label) for label in labels]

    def _as_positions(self, labels: Iterable[str], base: int) -> _Reading:
        return [self._as_position(label, base) for label in labels]

    def _as_position(self, label: str, base: int) -> int | None:
        # 007 is a name, unless the entrant says that it is a position.
        may_count = self.options.labels_are == "positions" or not is_padded(label)
        number = whole_number(label)
        if may_count and number is not None and 0 <= number - base < len(self.categories):
            return int(self.order[number - base])
        return NONE if self._is_none(label) else None

    def _with_unknown_as_none(self, labels: Sequence[str], reading: _Reading) -> _Reading:
        """The reading with NONE for each label that is on no list, so long as some label is on one."""
        if all(category in (None, NONE) for category in reading):
            return reading
        return [
            NONE if category is None and not self.knows(label) else category
            for label, category in zip(labels, reading, strict=True)
        ]

    def _check_readings_agree(self, labels: Sequence[str], as_ids: _Reading, as_positions: _Reading) -> None:
        advice = ""
        if self.interface:
            choices = [self.interface.option("labels_are", choice) for choice in ("ids", "positions")]
            advice = f"Say which with {' or '.join(choices)}."
        for label, by_id, by_position in zip(labels, as_ids, as_positions, strict=True):
            if by_position is not None and by_position != by_id:
                other = quote(self.categories.ids[by_position])
                raise TaxoboardError(
                    f"{label} is a category's id, and also the position of category {other}. {advice}"
                )

    def _refusal(
        self, strays: Sequence[str], labels: Collection[str], where: Where, base: int | None
    ) -> TaxoboardError:
        """The error for the labels that fit no category. `base` is None if they were read as ids."""
        problems = [self._problem(stray, labels, where, base) for stray in strays[:_STRAYS_SHOWN]]
        if len(strays) > _STRAYS_SHOWN:
            problems.append(f"{count(len(strays) - _STRAYS_SHOWN, 'more label')} match no category either.")

        some_fit = len(strays) < len(labels)
        has_free_text = any(self._is_free_text(stray) for stray in strays)
        if self.interface and some_fit and has_free_text and not self.options.unknown_as_none:
            # Free text is on no list, whatever the last problem was.
            option = self.interface.option("unknown_as_none", True)
            advice = f"To count answers that are on no list as wrong, add {option}. "
            advice += "If they are kinds of a category, or branches above some, give a tree that has them."
            problems[-1] = CategoryMismatch(f"{problems[-1]} {advice}")
        return TaxoboardError(*problems)

    def _problem(self, stray: str, labels: Collection[str], where: Where, base: int | None) -> str:
        """Why one of the labels fits no category, and what to do about it."""
        subject = f"{where(stray)}: {quote(stray)}"
        category_count = len(self.categories)
        number = whole_number(stray)

        namesakes = [self.categories.ids[category] for category in self._named(stray)]
        if len(namesakes) > 1:
            return f"{subject} is the name of {few(namesakes)}. Use the id."
        if self.interface and _means_none(stray):
            option = self.interface.option("allow_none", True)
            return CategoryMismatch(f"{subject} is not a category. If it means none of them, add {option}.")
        is_one_past_the_end = number == category_count and not base
        if self.interface and is_one_past_the_end and all(whole_number(label) != 0 for label in labels):
            return (
                f"{subject} is past the last position, {category_count - 1}. "
                f"If you count from 1, add {self.interface.option('index_base', 1)}."
            )
        if number is not None and base is not None:
            problem = f"{subject} is not a position: they run from {base} to {base + category_count - 1}."
            return PositionZero(problem) if number == 0 else problem
        suggestion = did_you_mean(stray, (*self.categories.names, *self.categories.ids))
        hint = suggestion or f" The categories are {few(self.categories.ids)}."
        return CategoryMismatch(f"{subject} is not a category.{hint}")

    def _is_free_text(self, label: str) -> bool:
        return not (is_number(label) or _means_none(label) or self.knows(label))


def _frames(titles: Sequence[str]) -> list[tuple[str, str]]:
    """Each prefix and suffix that may stand around the labels in some titles, the shortest first."""
    if not titles:
        return []
    # Other columns stand at either end, so two in the middle show what the titles share.
    middle = max(len(titles) // 2 - 1, 0)
    pair = titles[middle : middle + 2]
    title = pair[0]
    longest_prefix = shared_start(pair)
    longest_suffix = shared_start([text[::-1] for text in pair])
    prefixes = [title[:length] for length in range(longest_prefix + 1)]
    suffixes = [title[len(title) - length :] for length in range(longest_suffix + 1)]
    return [(prefix, suffix) for prefix in prefixes for suffix in suffixes]


def as_label(number: float) -> str:
    """A number as a label: `7` for 7.0."""
    return str(int(number)) if float(number).is_integer() else str(number)


def _means_none(label: str) -> bool:
    return label.casefold() in _NO_ANSWER or whole_number(label) == NONE
