"""Reads the true label of each item."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from taxoboard.core.dataset import Groups
from taxoboard.errors import TaxoboardError, count, few, naming, quote, warn
from taxoboard.readers import column_names
from taxoboard.readers.benchmark.annotations import annotation_table, category_table, has_annotations
from taxoboard.readers.benchmark.classes import categories_in
from taxoboard.readers.benchmark.group_columns import (
    are_declared,
    columns_of_people,
    declared_column,
    declared_groups,
    groups_among,
)
from taxoboard.readers.benchmark.labelled_items import Items, LabelOptions, items_of
from taxoboard.readers.benchmark.one_hot import from_one_hot
from taxoboard.readers.benchmark.pandas_index import (
    RepeatedIndex,
    repeated_index,
    with_groups_as_columns,
    with_ids_as_index,
)
from taxoboard.readers.benchmark.slice_columns import in_order_of, read_slices, read_texts, slice_columns
from taxoboard.readers.column_names import Names
from taxoboard.readers.formats.documents import Document, is_by_role
from taxoboard.readers.formats.loaders import as_table, is_path, load_one, name_of
from taxoboard.readers.formats.numbers import is_fraction, is_number
from taxoboard.readers.formats.objects import is_pandas
from taxoboard.readers.formats.table import Table
from taxoboard.readers.matching import columns
from taxoboard.readers.matching.headers import with_named_header

SHOWN_UNUSED_COLUMNS = 8


def read_labels(source: Any, options: LabelOptions) -> Items:
    """The items in a file or object of ids and labels. With labels alone, the ids count the rows from 0."""
    name = name_of(source, "the labels")
    with naming(name):
        options = replace(
            options,
            slices=in_order_of(source, options.slices),
            texts=in_order_of(source, options.texts),
            groups=in_order_of(source, options.groups),
        )
        if is_pandas(source):
            source = with_groups_as_columns(source, options.groups)
        table, is_divided, options = label_table(source, options)
        may_be_strings = not isinstance(source, Mapping) and not is_path(source)
        options = replace(options, sorts_as_text=may_be_strings)
        return labels_in(table, options, name, is_divided=is_divided, index=repeated_index(source))


def label_table(source: Any, options: LabelOptions) -> tuple[Table, bool, LabelOptions]:
    """A source's table, whether it comes divided by role, and the options with any classes that it lists."""
    if is_pandas(source):
        source = with_ids_as_index(source)
    content = load_one(source, options.knows)
    document = content.data if isinstance(content, Document) else None
    is_divided = is_by_role(document)

    if has_annotations(document):
        table = annotation_table(document)
        classes = category_table(document)
    else:
        table = _with_header(as_table(content), options)
        classes = None
    if is_divided and "label name" in (table.header or ()):
        classes = table.keeping([columns.chosen(table, "label"), columns.chosen(table, "label name")])

    if classes is not None:
        table, options = _with_listed_classes(table, classes, options)
    elif options.label_column is None:
        table, options = _with_one_hot_as_labels(table, options)
    return table, is_divided, options


def _with_one_hot_as_labels(table: Table, options: LabelOptions) -> tuple[Table, LabelOptions]:
    """The table and options, with one column of labels in place of a column for each category."""
    group_column = declared_column(options.groups, table)
    declared = [] if group_column is None else [group_column]
    one_hot = from_one_hot(table, besides=[*declared, *columns_of_people(table)])
    if one_hot is None:  # a column `patient` may be a category, beside a column `control`
        one_hot = from_one_hot(table, besides=declared)
    if one_hot is None:
        return table, options
    if group_column is not None:  # it may have been named by its number, which changes
        options = replace(options, groups=table.name(group_column))
    table, categories = one_hot
    return table, replace(options, classes=options.classes or [categories])


def _with_header(table: Table, options: LabelOptions) -> Table:
    """The table with its header, which may be the numbers that pandas gives to nameless columns."""
    table = with_named_header(table, options.knows)
    if table.header is not None or table.height <= 2:
        return table
    top_row = table.top(1)[0]
    body = table.from_row(1)
    is_of_series = top_row == (None, "0")
    is_of_frame = top_row == ("0", "1") and not body.mostly(0, is_number)
    return replace(body, header=("id", "label")) if is_of_series or is_of_frame else table


def _with_listed_classes(table: Table, classes: Table, options: LabelOptions) -> tuple[Table, LabelOptions]:
    """The table and options, given the file's own `classes`, with a number and a name for each label.

    Those are the class list, unless there is one already. Then their names take the place of the numbers.
    """
    classes = classes.in_order(np.flatnonzero(classes.cells.to_struct().is_first_distinct()))
    if not options.classes:
        header = ("index" if classes.mostly(0, is_number) else "id", "name")
        return table, replace(options, classes=[categories_in(replace(classes, header=header))])
    numbers = classes.column(0)
    names = classes.column(1)
    if all(map(options.knows, names)):
        labels = table.column(columns.chosen(table, "label"))
        table = table.with_columns([labels.replace(numbers, names)])
    return table, options


def labels_in(
    table: Table,
    options: LabelOptions,
    name: str,
    *,
    is_divided: bool = False,
    index: RepeatedIndex | None = None,
) -> Items:
    """The items in a table of labels, which warnings call `name`. `index` is from pandas, if it repeats."""
    slices, columns_of_slices = read_slices(options.slices, table)
    texts, columns_of_texts = read_texts(options.texts, table)
    extra_columns = columns_of_slices + columns_of_texts
    group_column = declared_column(options.groups, table)
    id_column, label_column = _id_and_label_columns(table, options, extra_columns, group_column)
    are_repeated = False
    if index is not None and not _has_own_ids(index, id_column, options):
        are_repeated = index.names_items(table.column(label_column))
        if are_repeated or are_declared(options.groups):
            id_column = None
    if table.cells.dtypes[label_column] != pl.String:
        options = replace(options, sorts_as_text=False)

    rows, mark_column = _marks(table, is_divided, besides=(id_column, label_column))
    counted = table.in_order(np.flatnonzero(rows["counts"]))
    counted.names(label_column, "label")  # refuses an empty or broken one
    rows = rows.with_columns(
        *slice_columns(slices),
        *texts,
        id=pl.col("row").cast(pl.String) if id_column is None else table.names(id_column, "id"),
        label=pl.when("counts").then(table.column(label_column)),
    )
    items = items_of(rows, options, where=lambda label: table.first(rows["label"] == label))
    _check_one_label_each(items, table)

    repeats = table.height - rows["id"].n_unique()
    if repeats and options.command and not column_names.matching(table.header, column_names.ROLE):
        warn(f"{name}: {count(repeats, 'repeated row')}, counted once.")
    groups = _groups(table, options, items, label_column, index if are_repeated else None)
    if groups is not None and groups.column in (table.header or ()):
        group_column = columns.chosen(table, groups.column or "")

    also_used = [mark_column, group_column, *extra_columns]
    understood = [_describe_columns(table, id_column, label_column, also_used)]
    if counted.height < table.height:
        understood.append(f"left out {count(table.height - counted.height, 'row')} whose Usage is Ignored")
    dataset = replace(items.dataset, numbered=id_column is None, groups=groups)
    return replace(items, dataset=dataset, understood=understood, are_repeated=are_repeated)


def _has_own_ids(index: RepeatedIndex, id_column: int | None, options: LabelOptions) -> bool:
    """Whether the items keep ids despite an index that repeats.

    They do if those are another column. A board's do in any case, since entrants answer by them.
    """
    if id_column is None:
        return False
    is_index = index.is_column and id_column == 0
    return not is_index or options.command != "evaluate"


def _groups(
    table: Table, options: LabelOptions, items: Items, label_column: int, index: RepeatedIndex | None
) -> Groups | None:
    """The items' groups: as declared, else by a heading such as `patient`, else by an `index` of items."""
    rows = items.marks["row"]
    if are_declared(options.groups):
        return declared_groups(options.groups, table, rows)
    if options.groups is not None:
        return None
    people = {
        table.name(column): table.column(column).gather(rows)
        for column in columns_of_people(table)
        if column != label_column
    }
    groups = groups_among({**people, **items.dataset.slices})
    if groups is None and index is not None:
        return index.groups(rows)
    return groups


def _check_one_label_each(items: Items, table: Table) -> None:
    conflicts = items.marks.filter(pl.col("id").is_duplicated())
    if conflicts.height:
        item = conflicts["id"][0]
        first, second = conflicts.filter(id=item)["row"][:2]
        raise TaxoboardError(
            f"{table.where(first)} and {table.where(second)} give {quote(item)} different labels. Keep one."
        )


def _describe_columns(
    table: Table, id_column: int | None, label_column: int, also_used: Collection[int | None]
) -> str:
    """A line that tells the user what each column was taken for."""
    phrases = [f"labels in {table.title(label_column)}"]
    phrases.append("rows numbered from 0" if id_column is None else f"ids in {table.title(id_column)}")
    used = {id_column, label_column, *also_used}
    unused = [table.title(index) for index in range(table.width) if index not in used]
    if unused:
        more = " …" if len(unused) > SHOWN_UNUSED_COLUMNS else ""
        phrases.append(f"not used: {', '.join(unused[:SHOWN_UNUSED_COLUMNS])}{more}")
    return "; ".join(phrases)


def _marks(
    table: Table, is_divided: bool, besides: Collection[int | None]
) -> tuple[pl.DataFrame, int | None]:
    """Each row's number, whether it counts, and its role or share if given; and the column that gives it."""
    rows = pl.select(row=pl.int_range(table.height), counts=True)
    if is_divided:
        return rows.with_columns(role=table.column(0).str.to_lowercase().replace(column_names.ROLES)), 0
    for index in column_names.matching(table.header, column_names.USAGE):
        usage = table.column(index).str.to_lowercase()
        if index not in besides and set(usage.unique()) <= {"public", "private", "ignored"}:
            return rows.with_columns(counts=usage != "ignored", public=usage == "public"), index
    return rows, None


def _id_and_label_columns(
    table: Table, options: LabelOptions, besides: Collection[int], group_column: int | None
) -> tuple[int | None, int]:
    """The column of ids, if there is one, and that of labels: by a flag, a heading, or what they hold."""
    has_flags = options.command == "init"

    def find(choice: str | None, names: Names, what: str, flag: str) -> int | None:
        if choice is not None:
            return columns.chosen(table, choice)
        remedy = f"Name one with {flag}." if has_flags else "Rename or remove one."
        return columns.find(table, names, what, remedy)

    id_column = find(options.id_column, column_names.ITEM, "the ids", "--id-column")
    label_column = find(options.label_column, column_names.TRUE, "the labels", "--label-column")
    if id_column == label_column:
        id_column = None
    used = (id_column, label_column, group_column, *besides)
    spare = [index for index in range(table.width) if index not in used]
    people = [index for index in columns_of_people(table) if index in spare]
    others = [index for index in spare if index not in people]
    # Only where nothing else could be the label is the task to tell who a speaker is.
    if people and (label_column is not None or any(_repeats(table, index) for index in others)):
        spare = others

    if table.header is None and len(spare) == table.width == 2:
        id_column = 0 if table.column(0).n_unique() >= table.column(1).n_unique() else 1
        label_column = 1 - id_column
    elif label_column is None and len(spare) == 2 and table.header and not table.header[0]:
        id_column, label_column = spare  # a data frame's index, and its one column
    elif label_column is None and len(spare) == 1:
        label_column = spare[0]
    elif table.header is None and len(spare) == table.width and _has_numbers_after_labels(table):
        id_column = 0
        label_column = 1

    # Under other names, only a column whose values hardly repeat could hold the ids.
    spare = [index for index in spare if index != label_column]
    are_ids_in_doubt = False
    if id_column is None and any(_could_be_ids(table, index) for index in spare):
        if len(spare) == 1:
            id_column = spare[0]
        else:
            are_ids_in_doubt = options.label_column is None
    if id_column is None:
        id_column = _column_of_one_item_each(table, [group_column, *people], besides=label_column)

    if label_column is None or are_ids_in_doubt:
        flags = ", or name them with --id-column and --label-column" if has_flags else ""
        seen = few([cell or "" for cell in table.header or table.top(1)[0]], shown=6)
        raise TaxoboardError(f"it starts with {seen}. Head the right two columns id and label{flags}.")
    if table.header is None and not options.classes and _may_start_with_header(table, label_column):
        raise TaxoboardError(f"{table.where(0)} could be a header or an item. Head the columns id and label.")
    return id_column, label_column


def _repeats(table: Table, index: int) -> bool:
    return table.column(index).n_unique() <= 0.8 * table.height


def _could_be_ids(table: Table, index: int) -> bool:
    return not _repeats(table, index) and not table.mostly(index, is_fraction)


def _column_of_one_item_each(
    table: Table, candidates: Sequence[int | None], besides: int | None
) -> int | None:
    """The first of some columns of groups that has another value in every row, and so names the items."""
    for index in candidates:
        if index is None or index == besides:
            continue
        if table.column(index).drop_nulls().n_unique() == table.height:
            return index
    return None


def _has_numbers_after_labels(table: Table) -> bool:
    """Whether rows are an id, a name, and numbers such as a box's. After spaces, those may be the name's."""
    are_numbers = [table.mostly(index, is_number) for index in range(table.width)]
    return not table.spaced and not any(are_numbers[:2]) and all(are_numbers[2:])


def _may_start_with_header(table: Table, label_column: int) -> bool:
    """Whether the first label is a word that never recurs, as others do. Taken as data, it is a category."""
    labels = table.column(label_column)
    first = labels[0]
    if is_number(first or "") and table.mostly(label_column, is_number):
        return False
    return (labels == first).sum() == 1 and 2 * labels.n_unique() <= table.height
