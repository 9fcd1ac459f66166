"""Reads the true label of each item."""

from collections.abc import Collection
from typing import Any

import numpy as np
import polars as pl

from taxoboard.core.arrays import Array, Ints
from taxoboard.core.categories import Categories
from taxoboard.core.dataset import Dataset
from taxoboard.errors import TaxoboardError, naming, quote
from taxoboard.options import ReadOptions
from taxoboard.readers import column_names
from taxoboard.readers.formats.file import knows_nothing
from taxoboard.readers.formats.loaders import as_table, load_one, name_of
from taxoboard.readers.formats.numbers import is_number, is_padded, whole_number
from taxoboard.readers.formats.objects import is_pandas
from taxoboard.readers.formats.table import Table
from taxoboard.readers.matching import columns
from taxoboard.readers.matching.headers import with_named_header
from taxoboard.readers.matching.labels import LabelMatcher, folded


def read_labels(source: Any, categories: Categories | None, unwanted: Collection[str] = ()) -> Dataset:
    """Columns id,label. With labels alone, the ids are the row numbers from 0."""
    with naming(name_of(source, "the labels")):
        table, named, labels = _id_and_label_columns(source, categories)
        categories = (
            with_unwanted(categories, labels.unique(), unwanted) if categories else _categories_of(labels)
        )
        # In an organiser's own file, a number that is a category's id is that category.
        all_ids = all(map(LabelMatcher(categories).knows, labels.unique()))
        numbers = set() if all_ids else {whole_number(label) for label in labels.unique()}
        from_one = len(categories) in numbers and 0 not in numbers
        matcher = LabelMatcher(
            categories, ReadOptions(labels_are="ids" if all_ids else None, index_base=int(from_one))
        )
        coded = matcher.code(labels, lambda label: table.first(labels == label))

        ids = pl.int_range(table.height, eager=True).cast(pl.String) if named is None else named
        first = ids.is_first_distinct().to_numpy()
        if not first.all():
            _check_repeats(table, ids, coded)
        return Dataset(categories, ids.filter(first), coded[first], numbered=named is None)


def _check_repeats(table: Table, ids: pl.Series, labels: Ints) -> None:
    rows = pl.DataFrame({"id": ids, "label": labels}).with_row_index()
    clashes = rows.unique(["id", "label"], keep="first", maintain_order=True).filter(
        pl.col("id").is_duplicated()
    )
    if clashes.height:
        item = clashes["id"][0]
        lines = " and ".join(map(table.where, clashes.filter(id=item)["index"][:2]))
        raise TaxoboardError(f"{lines} give {quote(item)} different labels. Keep one.")


def _id_and_label_columns(
    source: Any, categories: Categories | None
) -> tuple[Table, pl.Series | None, pl.Series]:
    knows = LabelMatcher(categories).knows if categories else knows_nothing
    if is_pandas(source) and source.index.name is None and not source.index.is_unique:
        source = source.reset_index(drop=True)  # as after joining folds
    content = load_one(source, knows)
    if isinstance(content, np.ndarray) and _is_one_hot(content):
        content = content.argmax(axis=1)
    table = with_named_header(as_table(content), knows)
    ids = columns.find(table, column_names.ITEM, "the ids")
    labels = columns.find(table, column_names.TRUE, "the labels")
    rest = [index for index in range(table.width) if index not in (ids, labels)]
    if table.header is None and table.width == 2:
        ids, labels = (0, 1) if table.column(0).n_unique() >= table.column(1).n_unique() else (1, 0)
    elif labels is None and len(rest) == 1:
        labels = rest[0]
    elif ids is None and len(rest) == 1:
        ids = rest[0]
    if labels is None or (ids is None and table.width > 1):
        raise TaxoboardError("it needs a header that names the columns id and label.")
    if table.header is None and categories is None and _starts_oddly(table, labels):
        raise TaxoboardError(f"{table.where(0)} could be a header or an item. Head the columns id and label.")
    return table, None if ids is None else table.names(ids, "id"), table.names(labels, "label")


def _is_one_hot(array: Array) -> bool:
    is_binary = array.ndim == 2 and array.shape[1] > 1 and np.isin(array, (0, 1)).all()
    return bool(is_binary and (array.sum(axis=1) == 1).all())


def _starts_oddly(table: Table, labels: int) -> bool:
    """Taken as data, a header that we do not know would add an item and a category of its own."""
    found = table.column(labels)
    numeric = is_number(found[0] or "") and table.mostly(labels, is_number)
    return not numeric and (found == found[0]).sum() == 1 and 2 * found.n_unique() <= table.height


def with_unwanted(
    categories: Categories, present: Collection[str] | pl.Series, unwanted: Collection[str]
) -> Categories:
    """A class list need not name what is about to be excluded."""
    extra = tuple(each for each in unwanted if each in present and each not in categories.positions)
    return Categories(categories.ids + extra, categories.names + extra)


def _categories_of(labels: pl.Series) -> Categories:
    names = sorted(labels.str.normalize("NFC").unique())
    spellings: dict[str, str] = {}
    for name in names:
        if (twin := spellings.setdefault(folded(name).rstrip("."), name)) != name and not is_number(name):
            raise TaxoboardError(
                f"the labels {quote(twin)} and {quote(name)} look like one. Spell them alike or, if they "
                "differ, list all categories in --classes."
            )
    if all(whole_number(name) is not None and not is_padded(name) for name in names):
        names = sorted({str(whole_number(name)) for name in names})
    if all(is_number(name) and name[-1].isdigit() for name in names):
        names.sort(key=lambda name: float(name.replace(",", ".")))
    return Categories.of(names)
