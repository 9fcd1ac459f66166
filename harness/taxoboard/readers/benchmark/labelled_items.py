"""From ids and labels as they were written, to the items of a benchmark."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np
import polars as pl

from taxoboard.core.arrays import NONE
from taxoboard.core.categories import Categories
from taxoboard.core.dataset import Dataset
from taxoboard.errors import TaxoboardError, did_you_mean, quote, warn
from taxoboard.options import ReadOptions
from taxoboard.readers.benchmark.classes import reading_for
from taxoboard.readers.benchmark.slices import slices_in
from taxoboard.readers.formats.file import Knows
from taxoboard.readers.formats.numbers import is_number, is_padded, whole_number
from taxoboard.readers.matching.labels import LabelMatcher, Where, folded


@dataclass(frozen=True, kw_only=True)
class LabelOptions:
    command: Literal["init", "evaluate", "relabel"] | None = None
    """Whose flags a message may name. None is a board's own file."""
    classes: Sequence[Categories] = ()
    """The readings of a class list."""
    exclude: Sequence[str] = ()
    ignore: Sequence[str] = ()
    """To exclude if the data has them."""
    id_column: str | None = None
    label_column: str | None = None
    index_base: int | None = None
    slices: Any = ()
    texts: Any = None
    test_only: bool = False
    """Where the items come divided into train and test, whether to keep the test items alone."""
    sorts_as_text: bool = False
    """Whether the labels are strings in memory, which scikit-learn sorts as text even if they are digits."""

    @cached_property
    def knows(self) -> Knows:
        matchers = [LabelMatcher(categories) for categories in self.classes]
        return lambda cell: any(matcher.knows(cell) for matcher in matchers)


@dataclass(frozen=True, eq=False)
class Items:
    dataset: Dataset
    marks: pl.DataFrame
    """A row for each item, with its `role` and whether it is `public`, where the input says."""
    dropped: Sequence[str]
    """The ids that were left out."""
    index_base: int | None
    """What the labels counted from, if they were positions."""
    understood: Sequence[str] = ()


def items_of(rows: pl.DataFrame, options: LabelOptions, where: Where) -> Items:
    """`rows` has the columns id and label, which is null where an item is not to be scored."""
    unwanted, labels = [*options.exclude, *options.ignore], rows["label"]
    distinct = labels.drop_nulls().unique(maintain_order=True).to_list()
    # A class list need not name what is about to be excluded.
    is_unwanted = LabelMatcher(Categories.of(dict.fromkeys(unwanted))).knows
    wanted = [label for label in distinct if not is_unwanted(label)]
    categories = reading_for(wanted, options.classes) if options.classes else _categories_of(wanted, options)
    unlisted = [x for x in distinct if is_unwanted(x) and not LabelMatcher(categories).knows(x)]
    for category in options.exclude:
        if category not in categories.positions and not LabelMatcher(Categories.of(unlisted)).knows(category):
            advice = did_you_mean(category, categories.ids)
            raise TaxoboardError(f"cannot exclude {quote(category)}: it is not a category.{advice}")

    listed = [label for label in distinct if label not in unlisted]
    matcher, base = _matcher(listed, categories, options)
    codes = matcher.code(labels.replace(unlisted, None) if unlisted else labels, where)
    kept = [position for position, category in enumerate(categories.ids) if category not in unwanted]
    renumbered = np.full(len(categories) + 1, NONE)
    renumbered[kept] = range(len(kept))
    categories = Categories(*(tuple(each[i] for i in kept) for each in (categories.ids, categories.names)))
    if options.command in ("init", "evaluate") and (mark := _mark_of_none(categories.ids)):
        warn(f"{mark} is taken for a category. If it marks items with no label, add --exclude {mark}.")

    rows = rows.with_columns(code=renumbered[codes]).unique(["id", "code"], keep="first", maintain_order=True)
    is_scored = pl.col("code") != NONE
    is_used = pl.col("role") == "test" if options.test_only and "role" in rows.columns else True
    used = rows.filter(is_used).with_row_index("place")
    scored, unlabelled = used.filter(is_scored), used.filter(~is_scored)
    dataset = Dataset(
        categories,
        scored["id"],
        scored["code"].to_numpy(),
        unlabelled=dict(unlabelled.select("id", "place").iter_rows()),
        slices=slices_in(scored),
        texts=scored.get_column("text", default=None),
    )
    return Items(dataset, scored, rows.filter(~is_scored)["id"].to_list(), base)


def _matcher(
    labels: Sequence[str], categories: Categories, options: LabelOptions
) -> tuple[LabelMatcher, int | None]:
    """In an organiser's own file, a number that is a category's id is that category. Others are positions."""
    by_id = LabelMatcher(categories, ReadOptions(labels_are="ids"))
    numbers = [number for label in labels if (number := whole_number(label)) is not None]
    are_ids = all(map(by_id.knows, labels)) and (options.index_base is None or not options.classes)
    if are_ids or len(numbers) < len(labels):
        return by_id, None
    if -1 in numbers and options.command in ("init", "evaluate"):
        raise TaxoboardError("-1 is not a category. If it marks items with no label, add --exclude -1.")
    base = options.index_base
    if base is None:
        base = int(len(categories) in numbers and 0 not in numbers)
        if 0 < (number := min(numbers)) <= max(numbers) < len(categories):
            remedy = "add --index-base 1" if options.command == "init" else "write the categories' ids"
            warn(
                f"the labels are taken to count from 0, so that {number} is "
                f"{quote(categories.ids[number])}. If they count from 1, {remedy}."
            )
    return LabelMatcher(categories, ReadOptions(labels_are="positions", index_base=base)), base


def _mark_of_none(labels: Sequence[str]) -> str | None:
    """The one label, such as -1, -100 or NA, that is out of place among several that count."""
    odd = [label for label in labels if not label.isdecimal()]
    is_mark = len(odd) == 1 and len(labels) > 2 and re.fullmatch(r"(?i)-\d+|na|nan|none|null", odd[0])
    return odd[0] if is_mark else None


def _categories_of(labels: Iterable[str], options: LabelOptions) -> Categories:
    by_look: dict[str, str] = {}
    for label in sorted(unicodedata.normalize("NFC", label) for label in labels):
        by_look.setdefault(re.sub(r"\s", " ", label), label)  # a no-break space looks like any other
    names, spellings = list(by_look.values()), dict[str, str]()
    for name in names:
        if (twin := spellings.setdefault(folded(name).rstrip("."), name)) != name and not is_number(name):
            raise TaxoboardError(
                f"the labels {quote(twin)} and {quote(name)} look like one. Spell them alike or, if they "
                "differ, list all categories in --classes."
            )
    if options.sorts_as_text:
        return Categories.of(names)
    if all(whole_number(name) is not None and not is_padded(name) for name in names):
        names = sorted({str(whole_number(name)) for name in names})
    if all(is_number(name) and name[-1].isdigit() for name in names):
        names.sort(key=lambda name: float(name.replace(",", ".")))
    return Categories.of(names)
