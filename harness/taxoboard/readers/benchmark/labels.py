"""Reads the true label of each item."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from taxoboard.errors import TaxoboardError, count, few, naming, quote, warn
from taxoboard.readers import column_names
from taxoboard.readers.benchmark.annotations import join_annotations
from taxoboard.readers.benchmark.classes import categories_in
from taxoboard.readers.benchmark.labelled_items import Items, LabelOptions, items_of
from taxoboard.readers.benchmark.one_hot import from_one_hot
from taxoboard.readers.benchmark.slices import in_order_of, read_slices, read_texts, slice_columns
from taxoboard.readers.column_names import Names
from taxoboard.readers.formats.documents import Document, is_by_role
from taxoboard.readers.formats.loaders import as_table, is_path, load_one, name_of
from taxoboard.readers.formats.numbers import is_fraction, is_number
from taxoboard.readers.formats.objects import is_pandas, with_explicit_index
from taxoboard.readers.formats.table import Table
from taxoboard.readers.matching import columns
from taxoboard.readers.matching.headers import with_named_header


def read_labels(source: Any, options: LabelOptions) -> Items:
    """Columns id and label. With labels alone, the ids are the row numbers from 0."""
    name = name_of(source, "the labels")
    with naming(name):
        slices, texts = (in_order_of(source, each) for each in (options.slices, options.texts))
        table, is_divided, options = label_table(source, replace(options, slices=slices, texts=texts))
        are_strings = not isinstance(source, Mapping) and not is_path(source)
        return labels_in(table, replace(options, sorts_as_text=are_strings), name, is_divided=is_divided)


def labels_in(table: Table, options: LabelOptions, name: str, *, is_divided: bool = False) -> Items:
    (slices, sliced), (texts, shown) = read_slices(options.slices, table), read_texts(options.texts, table)
    ids, labels = _id_and_label_columns(table, options, besides=sliced + shown)
    options = replace(
        options, sorts_as_text=options.sorts_as_text and table.cells.dtypes[labels] == pl.String
    )
    rows, used = _marks(table, is_divided, besides=(ids, labels))
    rows, used = rows.with_columns(*slice_columns(slices), *texts), used + sliced + shown
    named = table.in_order(np.flatnonzero(rows["counts"])).names(labels, "label")
    rows = rows.with_columns(
        id=pl.col("row").cast(pl.String) if ids is None else table.names(ids, "id"),
        label=pl.when("counts").then(table.column(labels)),
    )
    items = items_of(rows, options, lambda label: table.first(rows["label"] == label))
    if (twice := items.marks.filter(pl.col("id").is_duplicated())).height:
        lines = " and ".join(map(table.where, twice.filter(id=twice["id"][0])["row"][:2]))
        raise TaxoboardError(f"{lines} give {quote(twice['id'][0])} different labels. Keep one.")

    repeats = table.height - rows["id"].n_unique()
    if repeats and options.command and not column_names.matching(table.header, column_names.ROLE):
        warn(f"{name}: {count(repeats, 'repeated row')}, counted once.")
    said = [f"labels in {table.title(labels)}"]
    said.append("rows numbered from 0" if ids is None else f"ids in {table.title(ids)}")
    if spare := [table.title(index) for index in range(table.width) if index not in (ids, labels, *used)]:
        said.append(f"not used: {', '.join(spare[:8])}{' …' * (len(spare) > 8)}")
    understood = ["; ".join(said)]
    if ignored := table.height - len(named):
        understood.append(f"left out {count(ignored, 'row')} whose Usage is Ignored")
    return replace(items, dataset=replace(items.dataset, numbered=ids is None), understood=understood)


def label_table(source: Any, options: LabelOptions) -> tuple[Table, bool, LabelOptions]:
    """Also whether it comes divided into train and test, and the options with the classes that it lists."""
    if is_pandas(source):
        index = source.index
        # An index that repeats, as after joining folds, or has several levels, holds no ids.
        has_ids = index.nlevels == 1 and (index.is_unique or index.name is not None)
        source = with_explicit_index(source) if has_ids else source.reset_index(drop=True)
    content = load_one(source, options.knows)
    is_divided = isinstance(content, Document) and is_by_role(content.data)
    joined = join_annotations(content.data) if isinstance(content, Document) else None
    table, classes = joined or (_with_header(as_table(content), options), None)
    if is_divided and "label name" in (table.header or ()):
        classes = table.keeping([columns.chosen(table, "label"), columns.chosen(table, "label name")])
    if classes is not None:
        table, options = _with_listed_classes(table, classes, options)
    elif options.label_column is None and (found := from_one_hot(table)):
        table, options = found[0], replace(options, classes=options.classes or [found[1]])
    return table, is_divided, options


def _with_header(table: Table, options: LabelOptions) -> Table:
    table = with_named_header(table, options.knows)
    from_pandas = table.header is None and table.top(1)[0] in (("0", "1"), (None, "0")) and table.height > 2
    is_header = from_pandas and (table.top(1)[0][0] is None or not table.from_row(1).mostly(0, is_number))
    return replace(table.from_row(1), header=("id", "label")) if is_header else table


def _with_listed_classes(table: Table, classes: Table, options: LabelOptions) -> tuple[Table, LabelOptions]:
    """`classes` has a number and a name for each label. Beside a class list, the names are the labels."""
    classes = classes.in_order(np.flatnonzero(classes.cells.to_struct().is_first_distinct()))
    numbers, names = classes.column(0), classes.column(1)
    if not options.classes:
        own = replace(classes, header=("index" if classes.mostly(0, is_number) else "id", "name"))
        return table, replace(options, classes=[categories_in(own)])
    if all(map(options.knows, names)):
        index = columns.chosen(table, "label")
        labels = table.column(index).replace(numbers, names)
        table = replace(table, cells=table.cells.with_columns(labels))
    return table, options


def _id_and_label_columns(
    table: Table, options: LabelOptions, besides: Collection[int]
) -> tuple[int | None, int]:
    has_flags = options.command == "init"

    def find(choice: str | None, names: Names, what: str, flag: str) -> int | None:
        remedy = f"Name one with {flag}." if has_flags else "Rename or remove one."
        return columns.find(table, names, what, remedy) if choice is None else columns.chosen(table, choice)

    ids = find(options.id_column, column_names.ITEM, "the ids", "--id-column")
    labels = find(options.label_column, column_names.TRUE, "the labels", "--label-column")
    ids = None if ids == labels else ids
    rest = [i for i in range(table.width) if i not in (ids, labels, *besides)]
    if table.header is None and len(rest) == table.width == 2:
        ids, labels = (0, 1) if table.column(0).n_unique() >= table.column(1).n_unique() else (1, 0)
    elif labels is None and len(rest) == 2 and table.header and not table.header[0]:
        ids, labels = rest  # a data frame's index, and its one column
    elif labels is None and len(rest) == 1:
        labels = rest[0]
    elif table.header is None and len(rest) == table.width and _has_numbers_after_labels(table):
        ids, labels = 0, 1
    # Under other names, only a column whose values hardly repeat could hold the ids.
    unnamed = [i for i in rest if ids is None and i != labels and _could_be_ids(table, i)]
    ids = unnamed[0] if len(unnamed) == 1 == len(set(rest) - {labels}) else ids
    if labels is None or (ids is None and unnamed and options.label_column is None):
        flags = ", or name them with --id-column and --label-column" * has_flags
        seen = few([cell or "" for cell in table.header or table.top(1)[0]], shown=6)
        raise TaxoboardError(f"it starts with {seen}. Head the right two columns id and label{flags}.")
    if table.header is None and not options.classes and _starts_oddly(table, labels):
        raise TaxoboardError(f"{table.where(0)} could be a header or an item. Head the columns id and label.")
    return ids, labels


def _could_be_ids(table: Table, index: int) -> bool:
    return table.column(index).n_unique() > 0.8 * table.height and not table.mostly(index, is_fraction)


def _has_numbers_after_labels(table: Table) -> bool:
    """An id and a name, then numbers such as a box's. Cut at spaces, those could be the rest of the name."""
    are_numbers = [table.mostly(index, is_number) for index in range(table.width)]
    return not table.spaced and not any(are_numbers[:2]) and all(are_numbers[2:])


def _marks(table: Table, is_divided: bool, besides: Collection[int | None]) -> tuple[pl.DataFrame, list[int]]:
    """For each row: its number, whether it counts, and its role and share if given. Also their columns."""
    rows = pl.select(row=pl.int_range(table.height), counts=True)
    if is_divided:
        return rows.with_columns(role=table.column(0).str.to_lowercase().replace(column_names.ROLES)), [0]
    for index in set(column_names.matching(table.header, column_names.USAGE)) - set(besides):
        usage = table.column(index).str.to_lowercase()
        if set(usage.unique()) <= {"public", "private", "ignored"}:
            return rows.with_columns(counts=usage != "ignored", public=usage == "public"), [index]
    return rows, []


def _starts_oddly(table: Table, labels: int) -> bool:
    """Taken as data, a header that we do not know would add an item and a category of its own."""
    found = table.column(labels)
    numeric = is_number(found[0] or "") and table.mostly(labels, is_number)
    return not numeric and (found == found[0]).sum() == 1 and 2 * found.n_unique() <= table.height
