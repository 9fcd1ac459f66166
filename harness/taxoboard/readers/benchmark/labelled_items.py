"""From ids and labels as they were written, to the items of a benchmark."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np
import polars as pl

from taxoboard.core.arrays import NONE, Ints
from taxoboard.core.categories import Categories
from taxoboard.core.dataset import Dataset
from taxoboard.errors import TaxoboardError, did_you_mean, quote, warn
from taxoboard.options import ReadOptions
from taxoboard.readers.benchmark.classes import reading_for
from taxoboard.readers.benchmark.slice_columns import slices_in
from taxoboard.readers.formats.file import Knows
from taxoboard.readers.formats.numbers import is_number, is_padded, whole_number
from taxoboard.readers.matching.label_matcher import LabelMatcher, Where, folded

_IS_SCORED = pl.col("code") != NONE


@dataclass(frozen=True, kw_only=True)
class LabelOptions:
    """How labels are to be read."""

    command: Literal["init", "evaluate", "relabel"] | None = None
    """Whose flags a message may name. None is a board's own file."""
    classes: Sequence[Categories] = ()
    """The readings of a class list."""
    exclude: Sequence[str] = ()
    """Categories whose items are not scored."""
    ignore: Sequence[str] = ()
    """Categories to exclude if the data has them."""
    id_column: str | None = None
    label_column: str | None = None
    index_base: int | None = None
    """What the labels count from, where they are positions."""
    slices: Any = ()
    """Names of columns, or a mapping from names to a value for each row."""
    texts: Any = None
    """The name of a column, or a text for each row."""
    groups: Any = False
    """The name of a column, or a group for each row. None looks for groups, and False declines them."""
    test_only: bool = False
    """Where the items come divided into train and test, whether to keep the test items alone."""
    sorts_as_text: bool = False
    """Whether the labels are strings in memory, which scikit-learn sorts as text even if they are digits."""

    @property
    def can_exclude(self) -> bool:
        """Whether the command has a flag that excludes categories."""
        return self.command in ("init", "evaluate")

    @cached_property
    def knows(self) -> Knows:
        """The test of whether a cell names a category, in any reading of the class list."""
        matchers = [LabelMatcher(categories) for categories in self.classes]
        return lambda cell: any(matcher.knows(cell) for matcher in matchers)


@dataclass(frozen=True, eq=False)
class Items:
    """A benchmark's labelled items, with what else their input said."""

    dataset: Dataset
    marks: pl.DataFrame
    """A row for each item, with its `role` and whether it is `public`, where the input says."""
    dropped: Sequence[str]
    """The ids that were left out."""
    index_base: int | None
    """What the labels counted from, if they were positions."""
    understood: Sequence[str] = ()
    """Lines that tell the user how the input was read."""
    are_repeated: bool = False
    """Whether the labels have an index from pandas in which each value is one item, in one row or more."""


def items_of(rows: pl.DataFrame, options: LabelOptions, where: Where) -> Items:
    """The items in `rows`, which has the columns id and label. An item with a null label is not scored."""
    labels = rows["label"]
    distinct = labels.drop_nulls().unique(maintain_order=True).to_list()
    unwanted = [*options.exclude, *options.ignore]
    categories, unlisted = _find_categories(distinct, unwanted, options)

    listed = [label for label in distinct if label not in unlisted]
    matcher, index_base = _label_matcher(listed, categories, options)
    if unlisted:
        labels = labels.replace(unlisted, None)
    codes = matcher.code(labels, where)
    categories, codes = _without_categories(unwanted, categories, codes)
    if options.can_exclude:
        _warn_of_mark_for_none(categories.ids)

    rows = rows.with_columns(code=codes).unique(["id", "code"], keep="first", maintain_order=True)
    dropped = rows.filter(~_IS_SCORED)["id"].to_list()
    if options.test_only and "role" in rows.columns:
        rows = rows.filter(role="test")
    rows = rows.with_row_index("place")
    scored = rows.filter(_IS_SCORED)
    unlabelled = rows.filter(~_IS_SCORED)
    dataset = Dataset(
        categories,
        scored["id"],
        scored["code"].to_numpy(),
        unlabelled=dict(unlabelled.select("id", "place").iter_rows()),
        slices=slices_in(scored),
        texts=scored.get_column("text", default=None),
    )
    return Items(dataset, marks=scored, dropped=dropped, index_base=index_base)


def _find_categories(
    labels: Sequence[str], unwanted: Sequence[str], options: LabelOptions
) -> tuple[Categories, list[str]]:
    """The categories, and the unwanted labels that are none of them: a class list need not name those."""
    is_unwanted = LabelMatcher(Categories.of(dict.fromkeys(unwanted))).knows
    wanted = [label for label in labels if not is_unwanted(label)]
    categories = reading_for(wanted, options.classes) if options.classes else _categories_of(wanted, options)
    unlisted = [label for label in labels if is_unwanted(label) and not LabelMatcher(categories).knows(label)]
    for category in options.exclude:
        if category not in categories.positions and not LabelMatcher(Categories.of(unlisted)).knows(category):
            advice = did_you_mean(category, categories.ids)
            raise TaxoboardError(f"cannot exclude {quote(category)}: it is not a category.{advice}")
    return categories, unlisted


def _categories_of(labels: Iterable[str], options: LabelOptions) -> Categories:
    """The categories where no class list names them: the distinct labels, sorted."""
    by_look: dict[str, str] = {}
    for label in sorted(unicodedata.normalize("NFC", label) for label in labels):
        by_look.setdefault(re.sub(r"\s", " ", label), label)  # a no-break space looks like any other
    names = list(by_look.values())
    _check_none_alike(names)
    if options.sorts_as_text:
        return Categories.of(names)
    if all(whole_number(name) is not None and not is_padded(name) for name in names):
        names = sorted({str(whole_number(name)) for name in names})
    if all(is_number(name) and name[-1].isdigit() for name in names):
        names.sort(key=lambda name: float(name.replace(",", ".")))
    return Categories.of(names)


def _check_none_alike(labels: Iterable[str]) -> None:
    """Refuse two labels that are likely one, spelt in two ways."""
    first_spellings: dict[str, str] = {}
    for label in labels:
        first = first_spellings.setdefault(folded(label).rstrip("."), label)
        if first != label and not is_number(label):
            raise TaxoboardError(
                f"the labels {quote(first)} and {quote(label)} look like one. Spell them alike or, if they "
                "differ, list all categories in --classes."
            )


def _label_matcher(
    labels: Sequence[str], categories: Categories, options: LabelOptions
) -> tuple[LabelMatcher, int | None]:
    """A matcher for the labels, and what they count from if they are positions.

    In an organiser's own file, a number that is a category's id is that category. Others are positions.
    """
    by_id = LabelMatcher(categories, ReadOptions(labels_are="ids"))
    numbers = [number for number in map(whole_number, labels) if number is not None]
    are_declared_positions = options.index_base is not None and bool(options.classes)
    are_ids = all(map(by_id.knows, labels)) and not are_declared_positions
    if are_ids or len(numbers) < len(labels):
        return by_id, None
    if -1 in numbers and options.can_exclude:
        raise TaxoboardError("-1 is not a category. If it marks items with no label, add --exclude -1.")
    index_base = options.index_base
    if index_base is None:
        index_base = _infer_index_base(numbers, categories, options)
    return LabelMatcher(categories, ReadOptions(labels_are="positions", index_base=index_base)), index_base


def _infer_index_base(positions: Sequence[int], categories: Categories, options: LabelOptions) -> int:
    """1 if the positions reach the last category and skip 0, else 0, with a warning where both would fit."""
    if len(categories) in positions and 0 not in positions:
        return 1
    lowest = min(positions)
    if lowest > 0 and max(positions) < len(categories):
        remedy = "add --index-base 1" if options.command == "init" else "write the categories' ids"
        warn(
            f"the labels are taken to count from 0, so that {lowest} is "
            f"{quote(categories.ids[lowest])}. If they count from 1, {remedy}."
        )
    return 0


def _without_categories(
    unwanted: Sequence[str], categories: Categories, codes: Ints
) -> tuple[Categories, Ints]:
    """The categories that are left, and the codes as positions among those, or NONE."""
    kept = [position for position, category in enumerate(categories.ids) if category not in unwanted]
    ids = tuple(categories.ids[position] for position in kept)
    names = tuple(categories.names[position] for position in kept)
    new_codes = np.full(len(categories) + 1, NONE)  # NONE is -1, and so finds the spare last place
    new_codes[kept] = range(len(kept))
    return Categories(ids, names), new_codes[codes]


def _warn_of_mark_for_none(labels: Sequence[str]) -> None:
    """Warn of one label, such as -1, -100 or NA, that is out of place among several that count."""
    odd = [label for label in labels if not label.isdecimal()]
    if len(odd) == 1 and len(labels) > 2 and re.fullmatch(r"(?i)-\d+|na|nan|none|null", odd[0]):
        mark = odd[0]
        warn(f"{mark} is taken for a category. If it marks items with no label, add --exclude {mark}.")
