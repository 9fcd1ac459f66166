"""From ids and labels as they were written, to the items of a benchmark."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

import numpy as np
import polars as pl

from taxoboard.core.arrays import NONE, Ints
from taxoboard.core.categories import Categories
from taxoboard.core.dataset import Dataset, padded
from taxoboard.errors import TaxoboardError, did_you_mean, quote
from taxoboard.options import ReadOptions
from taxoboard.readers.benchmark.classes import reading_for
from taxoboard.readers.benchmark.missing_labels import excludes_blanks, marks_among
from taxoboard.readers.benchmark.other_data import check_are_categories
from taxoboard.readers.benchmark.slice_columns import slices_in
from taxoboard.readers.formats.file import Knows
from taxoboard.readers.formats.numbers import is_number, is_padded, whole_number
from taxoboard.readers.formats.table import Table
from taxoboard.readers.interface import Interface
from taxoboard.readers.matching.label_matcher import LabelMatcher, Where
from taxoboard.readers.matching.positions import factorize
from taxoboard.readers.matching.spellings import respellings

_IS_SCORED = pl.col("code") != NONE


@dataclass(frozen=True, kw_only=True)
class LabelOptions:
    """How labels are to be read."""

    command: Literal["init", "evaluate", "relabel"] | None = None
    """Whose options a message may name. None is a board's own file."""
    interface: Interface = Interface.COMMAND
    classes: Sequence[Categories] = ()
    """The readings of a class list."""
    exclude: Sequence[str] = ()
    """Categories whose items are not scored."""
    ignore: Sequence[str] = ()
    """Categories to exclude if the data has them."""
    id_column: str | None = None
    label_column: str | None = None
    has_ids: bool = True
    """False if the rows are to be numbered, whatever their columns hold."""
    index_base: int | None = None
    """What the labels count from, where they are positions."""
    likely_base: int | None = None
    """What they count from if they could count from either."""
    has_header: bool | None = None
    """Whether a first 0 that could be a label is a header instead, if that is known."""
    slices: Any = ()
    """Names of columns, or a mapping from names to a value for each row."""
    texts: Any = None
    """The name of a column, or a text for each row."""
    groups: Any = False
    """The name of a column, or a group for each row. None looks for groups, and False declines them."""
    acceptable: Any = None
    """The name of a column, or for each row a list of the labels that are right."""
    fold_column: str | None = None
    """The name of a column that holds each item's fold, and so neither ids nor labels."""
    test_only: bool = False
    """Where the items come divided into train and test, whether to keep the test items alone."""
    order: Sequence[str] = ()
    """The order of the labels, where they are strings in memory, which scikit-learn sorts as they stand."""

    def option(self, keyword: str, value: object = ...) -> str:
        """Spells an option of `init` for a message, as the command at hand calls it."""
        if self.command == "evaluate":
            keyword = {"classes": "categories", "label_column": "truth_column"}.get(keyword, keyword)
        return self.interface.option(keyword, value)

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
    doubts: Mapping[str, str] = field(default_factory=dict)
    """The categories that may be marks for no label, each with its problem, unless a method has it too."""
    are_repeated: bool = False
    """Whether the labels have an index from pandas in which each value is one item, in one row or more."""
    table: Table | None = None
    """The table that they were read from, if any."""

    @cached_property
    def item_of_row(self) -> Ints:
        """The item in each row of the input, or NONE for one that is left out."""
        if self.table is None:
            return np.arange(len(self.dataset.ids))
        items = np.full(self.table.height, NONE)
        items[self.marks["row"].to_numpy()] = np.arange(self.marks.height)
        return items


def items_of(rows: pl.DataFrame, options: LabelOptions, where: Where, *, may_repeat: bool = True) -> Items:
    """The items in `rows`, which has the columns id and label. An item with a null label is not scored."""
    spellings, spelling_of_row = factorize(rows["label"])
    labels = spellings.cast(pl.String)
    distinct = labels.drop_nulls().to_list()
    unwanted = [*options.exclude, *options.ignore]
    if not options.classes and options.can_exclude:
        remedy = f"If they are the categories' names all the same, list those in {options.option('classes')}."
        check_are_categories(distinct, rows.height, remedy)
    categories, unlisted = _find_categories(distinct, unwanted, options)

    listed = [label for label in distinct if label not in unlisted]
    matcher, index_base = _label_matcher(listed, categories, options)
    if unlisted:
        labels = labels.replace(unlisted, None)
    codes = matcher.code(labels, where)
    categories, new_codes = _without_categories(unwanted, categories)
    codes = new_codes[codes].take(spelling_of_row)
    if "acceptable" in rows.columns:
        rows = rows.with_columns(_coded_lists(rows["acceptable"], matcher, new_codes, unwanted, options))
    marks = marks_among(categories.ids, codes) if options.can_exclude and not options.classes else []
    doubts = {mark: f"{where(mark)}: {_mark_for_none(mark, options)}" for mark in marks}

    rows = rows.with_columns(code=codes)
    if may_repeat:
        rows = rows.unique(["id", "code"], keep="first", maintain_order=True)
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
        acceptable=padded(scored["acceptable"]) if "acceptable" in rows.columns else None,
    )
    return Items(dataset, marks=scored, dropped=dropped, index_base=index_base, doubts=doubts)


def _find_categories(
    labels: Sequence[str], unwanted: Sequence[str], options: LabelOptions
) -> tuple[Categories, list[str]]:
    """The categories, and the unwanted labels that are none of them: a class list need not name those."""
    is_unwanted = LabelMatcher(Categories.of(dict.fromkeys(unwanted))).knows
    wanted = [label for label in labels if not is_unwanted(label)]
    categories = reading_for(wanted, options.classes) if options.classes else _categories_of(wanted, options)
    unlisted = [label for label in labels if is_unwanted(label) and not LabelMatcher(categories).knows(label)]
    for category in options.exclude:
        if excludes_blanks([category]):
            continue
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
    _check_none_alike(names, options)
    if options.order:
        places = {label: place for place, label in enumerate(options.order)}
        return Categories.of(sorted(names, key=lambda name: places.get(name, len(places))))
    if all(whole_number(name) is not None and not is_padded(name) for name in names):
        names = sorted({str(whole_number(name)) for name in names})
    if all(is_number(name) and name[-1].isdigit() for name in names):
        names.sort(key=lambda name: float(name.replace(",", ".")))
    return Categories.of(names)


def _check_none_alike(labels: Iterable[str], options: LabelOptions) -> None:
    """Refuse two labels that are likely one, spelt in two ways."""
    for first, label in respellings(labels):
        if not is_number(label):
            raise TaxoboardError(
                f"the labels {quote(first)} and {quote(label)} look like one. Spell them alike or, if they "
                f"differ, list all categories in {options.option('classes')}."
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
    if are_ids:
        return by_id, None
    strays = [
        label
        for label in labels
        if not by_id.knows(label) and (excludes_blanks([label]) or label.startswith("-"))
    ]
    if strays and options.can_exclude:
        raise TaxoboardError(_mark_for_none(strays[0], options))
    if len(numbers) < len(labels):
        return by_id, None
    index_base = options.index_base
    if index_base is None:
        index_base = _infer_index_base(numbers, categories, options)
    return LabelMatcher(categories, ReadOptions(labels_are="positions", index_base=index_base)), index_base


def _infer_index_base(positions: Sequence[int], categories: Categories, options: LabelOptions) -> int:
    """1 if the positions reach the last category and skip 0, else 0. If both fit, they are refused."""
    if len(categories) in positions and 0 not in positions:
        return 1
    if min(positions) <= 0 or max(positions) > len(categories):
        return 0
    if options.likely_base is not None:
        return options.likely_base
    remedy = "Write the categories' ids."
    if options.can_exclude:
        remedy = f"Add {options.option('index_base', 0)} or {options.option('index_base', 1)}."
    lowest = min(positions)
    raise TaxoboardError(
        f"its labels could count from 0 or from 1, so that {lowest} is {quote(categories.ids[lowest])} or "
        f"{quote(categories.ids[lowest - 1])}. {remedy}"
    )


def _coded_lists(
    lists: pl.Series, matcher: LabelMatcher, new_codes: Ints, unwanted: Sequence[str], options: LabelOptions
) -> pl.Series:
    """Lists of acceptable labels as lists of categories, in which an unwanted one is NONE."""
    labels = [
        label
        for label in lists.list.explode().drop_nulls().unique(maintain_order=True)
        if label not in unwanted
    ]
    try:
        codes = new_codes[matcher.resolve(labels, lambda _: "among the acceptable labels")]
    except TaxoboardError as error:
        advice = (
            [] if options.classes else [f"If it is one, list all categories in {options.option('classes')}."]
        )
        raise TaxoboardError(*error.problems, *advice) from None
    coded = pl.element().replace_strict(labels, codes.tolist(), default=NONE, return_dtype=pl.Int32)
    return lists.list.eval(coded)


def _without_categories(unwanted: Sequence[str], categories: Categories) -> tuple[Categories, Ints]:
    """The categories that are left, and the position among those of each old one and of NONE, or NONE."""
    kept = [position for position, category in enumerate(categories.ids) if category not in unwanted]
    ids = tuple(categories.ids[position] for position in kept)
    names = tuple(categories.names[position] for position in kept)
    new_codes = np.full(len(categories) + 1, NONE)  # NONE is -1, and so finds the spare last place
    new_codes[kept] = range(len(kept))
    return Categories(ids, names), new_codes


def _mark_for_none(mark: str, options: LabelOptions) -> str:
    number = whole_number(mark)
    return (
        f"{quote(mark)} looks like a mark for no label. To leave those items out, add "
        f"{options.option('exclude', mark if number is None else number)}. If it is a category, list all of "
        f"them in {options.option('classes')}."
    )
