"""Reads the true label of each item."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from taxoboard.core.dataset import Groups
from taxoboard.errors import TaxoboardError, count, naming, quote, warn
from taxoboard.readers import column_names
from taxoboard.readers.benchmark.acceptable_labels import acceptable_columns, read_acceptable
from taxoboard.readers.benchmark.annotations import annotation_table, category_table, has_annotations
from taxoboard.readers.benchmark.classes import categories_in
from taxoboard.readers.benchmark.group_columns import (
    are_declared,
    columns_of_people,
    declared_column,
    declared_groups,
    groups_among,
)
from taxoboard.readers.benchmark.label_layout import id_and_label_columns, with_label_header
from taxoboard.readers.benchmark.label_order import order_as_given
from taxoboard.readers.benchmark.labelled_items import Items, LabelOptions, items_of
from taxoboard.readers.benchmark.missing_labels import excludes_blanks
from taxoboard.readers.benchmark.one_hot import from_one_hot
from taxoboard.readers.benchmark.pandas_index import (
    RepeatedIndex,
    repeated_index,
    saved_repeated_index,
    with_groups_as_columns,
    with_ids_as_index,
)
from taxoboard.readers.benchmark.slice_columns import in_order_of, read_slices, read_texts, slice_columns
from taxoboard.readers.formats.documents import Document, is_by_role
from taxoboard.readers.formats.file import ArrayChoice
from taxoboard.readers.formats.loaders import as_table, is_path, load_one, name_of
from taxoboard.readers.formats.numbers import is_number, whole_number
from taxoboard.readers.formats.objects import is_pandas, lasting
from taxoboard.readers.formats.table import Table
from taxoboard.readers.interface import Interface
from taxoboard.readers.matching import columns
from taxoboard.readers.matching.headers import with_named_header


def read_labels(source: Any, options: LabelOptions) -> Items:
    """The items in a file or object of ids and labels. With labels alone, the ids count the rows from 0."""
    name = name_of(source, "the labels")
    with naming(name):
        source, options = prepared(source, options)
        table, is_divided, options = label_table(source, options)
        index = saved_repeated_index(table) if is_path(source) else repeated_index(source)
        return labels_in(table, options, name, is_divided=is_divided, source=source, index=index)


def prepared(source: Any, options: LabelOptions) -> tuple[Any, LabelOptions]:
    """A source that can be read twice and has its groups in columns, and options that follow its rows."""
    options = replace(
        options,
        interface=Interface.COMMAND if is_path(source) or isinstance(source, Table) else Interface.PYTHON,
        slices=in_order_of(source, options.slices),
        texts=in_order_of(source, options.texts),
        groups=in_order_of(source, options.groups),
        acceptable=lasting(in_order_of(source, options.acceptable)),
    )
    if is_pandas(source):
        source = with_groups_as_columns(source, options.groups)
    return lasting(source), options


def label_table(source: Any, options: LabelOptions) -> tuple[Table, bool, LabelOptions]:
    """A source's table, whether it comes divided by role, and the options with any classes that it lists."""
    if is_pandas(source):
        source = with_ids_as_index(source)
    choice = ArrayChoice(options.label_column, options.option("label_column"), column_names.TRUE)
    content = load_one(source, options.knows, choice=choice)
    if isinstance(content, np.ndarray) and content.ndim == 1:
        options = replace(options, label_column=None)  # if it named anything, that was the array
    document = content.data if isinstance(content, Document) else None
    is_divided = is_by_role(document)

    if has_annotations(document):
        table = annotation_table(document)
        classes = category_table(document)
    else:
        table = as_table(content)
        if isinstance(options.acceptable, str):
            table = with_named_header(table, options.knows, [options.acceptable])
        table = with_label_header(table, options)
        classes = None
    if is_divided and "label name" in (table.header or ()):
        classes = table.keeping([columns.chosen(table, "label"), columns.chosen(table, "label name")])

    if classes is not None:
        table, options = _with_listed_classes(table, classes, options)
    elif options.label_column is None and not isinstance(options.acceptable, str):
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
    source: Any = None,
    index: RepeatedIndex | None = None,
) -> Items:
    """The items in a table of labels, which warnings call `name`. It may have an object as its `source`."""
    slices, columns_of_slices = read_slices(options.slices, table)
    texts, columns_of_texts = read_texts(options.texts, table)
    extra_columns = columns_of_slices + columns_of_texts
    if options.fold_column is not None:
        extra_columns.append(columns.chosen(table, options.fold_column))
    extra_columns += acceptable_columns(options.acceptable, table)
    table, options, acceptable = _with_acceptable(table, options)
    group_column = declared_column(options.groups, table)
    id_column, label_column = id_and_label_columns(table, options, extra_columns, group_column)
    are_repeated = False
    if index is not None and not _has_own_ids(index, id_column, options):
        are_repeated = index.names_items(table.column(label_column))
        if are_repeated or are_declared(options.groups):
            id_column = None
    if source is not None and table.cells.dtypes[label_column] == pl.String:
        options = replace(options, order=order_as_given(source, table.name(label_column)))

    rows, mark_column = _marks(table, is_divided, besides=(id_column, label_column))
    labels = table.cells.to_series(label_column)
    is_blank = rows["counts"] & labels.is_null()
    if not labels.dtype.is_numeric():  # numbers stay numbers, and none of them is broken
        labels = table.column(label_column)
        table.in_order(np.flatnonzero(rows["counts"] & ~is_blank)).names(label_column, "label")
    rows = rows.with_columns(
        *slice_columns(slices),
        *texts,
        *acceptable,
        id=pl.col("row").cast(pl.String) if id_column is None else table.names(id_column, "id"),
        label=pl.when("counts").then(labels),
    )
    repeats = 0 if id_column is None else table.height - rows["id"].n_unique()
    items = items_of(
        rows,
        options,
        where=lambda label: _where(label, rows["label"].cast(pl.String), table),
        may_repeat=repeats > 0,
    )
    if is_blank.any() and not excludes_blanks(options.exclude):
        raise _no_label(table.first(is_blank), options)
    if repeats:
        _check_one_label_each(items, table)
    if repeats and options.command and not column_names.matching(table.header, column_names.ROLE):
        warn(f"{name}: {count(repeats, 'repeated row')}, counted once.")
    groups = _groups(table, options, items, label_column, index if are_repeated else None)
    if groups is not None and groups.column in (table.header or ()):
        group_column = columns.chosen(table, groups.column or "")

    also_used = [mark_column, group_column, *extra_columns]
    understood = [_describe_columns(table, id_column, label_column, also_used)]
    if not rows["counts"].all():
        understood.append(f"left out {count(int(rows['counts'].not_().sum()), 'row')} whose Usage is Ignored")
    dataset = replace(
        items.dataset, numbered=id_column is None, groups=groups, labels_are_text=bool(options.order)
    )
    return replace(items, dataset=dataset, understood=understood, are_repeated=are_repeated, table=table)


def _with_acceptable(table: Table, options: LabelOptions) -> tuple[Table, LabelOptions, list[pl.Series]]:
    """The table with the first acceptable label for each that it lacks, and any column of those lists."""
    if options.acceptable is None:
        return table, options, []
    own_columns = acceptable_columns(options.acceptable, table)
    if options.label_column is None:
        headed = column_names.matching(table.header, column_names.TRUE)
    else:
        headed = [columns.chosen(table, options.label_column)]
    given = [index for index in headed if index not in own_columns] or (
        [] if own_columns else [table.width - 1]
    )
    known = {label for index in given for label in table.column(index).drop_nulls().unique()}
    lists = read_acceptable(options.acceptable, table, lambda cell: cell in known or options.knows(cell))
    firsts = lists.list.first()
    if not given:
        heading = "first acceptable"
        table = replace(
            table,
            cells=table.cells.with_columns(firsts.alias(heading)),
            header=(*(table.header or ()), heading),
        )
        options = replace(options, label_column=heading)
    elif len(given) == 1 and table.column(given[0]).has_nulls():
        table = table.with_columns([table.column(given[0]).fill_null(firsts)])
    return table, options, [lists.alias("acceptable")]


def _no_label(where: str, options: LabelOptions) -> TaxoboardError:
    remedy = "Fill it in or remove the row."
    if options.can_exclude:
        blank = [None] if options.interface is Interface.PYTHON else "NA"
        remedy = f"Fill it in or, to leave such items out, add {options.option('exclude', blank)}."
    return TaxoboardError(f"{where} has no label. {remedy}")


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


def _where(label: str, labels: pl.Series, table: Table) -> str:
    """Where a label first stands. A number may be spelt otherwise there, as -1.0 for -1."""
    spellings = labels.drop_nulls().unique(maintain_order=True)
    number = whole_number(label)
    alike = [spelling for spelling in spellings if number is not None and whole_number(spelling) == number]
    return table.first(labels.is_in([label] if label in spellings else alike))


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
    unused = [index for index in range(table.width) if index not in used]
    if unused:
        phrases.append(columns.not_used(table, unused))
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
