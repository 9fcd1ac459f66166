"""Reads one table that holds both the truth and the answers, as R and most notebooks save it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from taxoboard.core.splits import Experiment
from taxoboard.errors import TaxoboardError, count, few, naming
from taxoboard.options import ReadOptions
from taxoboard.readers import column_names
from taxoboard.readers.benchmark.acceptable_labels import acceptable_columns
from taxoboard.readers.benchmark.fold_columns import (
    experiment_of_rows,
    fold_columns,
    should_repeat_items,
    trials_of_rows,
)
from taxoboard.readers.benchmark.group_columns import columns_of_people, declared_column
from taxoboard.readers.benchmark.label_layout import with_label_header
from taxoboard.readers.benchmark.labelled_items import Items, LabelOptions
from taxoboard.readers.benchmark.labels import labels_in, prepared, read_labels
from taxoboard.readers.benchmark.other_data import check_could_hold_labels
from taxoboard.readers.benchmark.pandas_index import RepeatedIndex, index_column, with_index_as_columns
from taxoboard.readers.benchmark.slice_columns import read_slices
from taxoboard.readers.formats.loaders import as_table, is_path, load_one, name_of
from taxoboard.readers.formats.objects import is_pandas
from taxoboard.readers.formats.table import Table
from taxoboard.readers.interface import Interface
from taxoboard.readers.joint_ids import JointRows
from taxoboard.readers.matching import columns
from taxoboard.readers.matching.positions import positions_in
from taxoboard.readers.named_methods import lone_name

_ENDINGS_OF_NAMED_ARRAYS = (".npz", ".mat")
_NO_PREDICTIONS = "it has labels, but no predictions. Give each method's after the labels."


@dataclass(frozen=True, eq=False)
class JointTable:
    """A table's labels, and its answers in the form that a file of predictions has."""

    items: Items
    answers: dict[str, Any]
    """By method."""
    options: ReadOptions
    """How those are to be read."""
    understood: Sequence[str] = ()
    folds: Experiment | None = None
    """The splits, if the table says in which each row was tested."""


def read_joint_table(
    source: Any,
    label_options: LabelOptions,
    options: ReadOptions,
    *,
    finds_folds: bool,
    name: str = "the table",
) -> JointTable:
    """The labels and the answers in a file or a frame. It may hold several methods, by column or by row."""
    if is_path(source) and Path(source).suffix.lower() in _ENDINGS_OF_NAMED_ARRAYS:
        return JointTable(read_labels(source, label_options), {lone_name(source): source}, options)

    name = name_of(source, name)
    with naming(name):
        source, label_options = prepared(source, label_options)
        content = load_one(
            with_index_as_columns(source) if is_pandas(source) else source, label_options.knows
        )
        named = label_options.label_column or options.label_column
        table = with_label_header(as_table(content), replace(label_options, label_column=named))
        truth = _truth_column(table, label_options, options)
        _check_one_test_set(table, truth, label_options)

        folds = _fold_columns(table, label_options) if finds_folds else []
        method = _block_column(table, column_names.METHOD, truth)
        if method is None:
            _check_no_methods_pooled(table, [truth, *folds], label_options)
        run = None if folds else _block_column(table, column_names.RUN, truth)
        blocks = [index for index in (method, run) if index is not None]
        rows = JointRows(table, truth, folds, blocks, index_column(table, source))
        ids, repeats = rows.identity(options.id_column, label_options)
        item_ids = rows.numbers_as_ids() if ids is None else table.column(ids)
        item_options = replace(label_options, fold_column=None, has_ids=ids is not None)
        items = _read_items(rows, item_ids, repeats, item_options, name, source)

        taken = {
            truth,
            ids,
            repeats,
            method,
            *folds,
            declared_column(label_options.groups, table),
            *columns_of_people(table),
            *acceptable_columns(label_options.acceptable, table),
        }
        rest = table.keeping([index for index in range(table.width) if index not in taken])
        if not rest.width:
            raise TaxoboardError(_NO_PREDICTIONS)
        if options.label_column is not None and options.label_column.isdecimal():
            options = replace(options, label_column=table.name(columns.chosen(table, options.label_column)))
        places = {"id": item_ids}
        understood = [f"{name}: the truth is in {table.title(truth)}"]
        experiment = None
        if folds:
            has_ids = ids is not None and bool(table.name(ids))  # a frame's index only numbers the rows
            experiment, places["trial"] = _read_folds(table, folds, item_ids, items, has_ids=has_ids)
            understood.append(f"{name}: {count(experiment.trials, 'split')} by {table.title(folds[-1])}")

    if method is None:
        answers = _by_column(rest, table.column(truth), options) or {lone_name(source): rest}
        answers = {name: _with_columns(own, places) for name, own in answers.items()}
    else:
        methods = table.column(method)
        rest = _with_columns(rest, places)
        answers = {name: rest.in_order(np.flatnonzero(methods == name)) for name in methods.unique()}
    return JointTable(items, answers, replace(options, id_column="id"), understood, experiment)


def _fold_columns(table: Table, options: LabelOptions) -> list[int]:
    return fold_columns(
        table, None if options.fold_column is None else columns.chosen(table, options.fold_column)
    )


def _read_folds(
    table: Table, folds: Sequence[int], ids: pl.Series, items: Items, *, has_ids: bool
) -> tuple[Experiment, pl.Series]:
    """The splits that some columns give, and each row's trial from 1."""
    item_ids = items.dataset.ids
    trials = trials_of_rows(table, folds)
    experiment = experiment_of_rows(trials, positions_in(item_ids, ids), len(item_ids))
    if experiment.tests_items_once and should_repeat_items(table, folds, has_ids=has_ids):
        raise TaxoboardError(
            "its repeats test the same items again, but no column says which item a row is, so they would "
            "count as new ones. Add the items' ids, such as caret's rowIndex, or keep one repeat."
        )
    return experiment, pl.Series(trials + 1)


def _truth_column(table: Table, label_options: LabelOptions, options: ReadOptions) -> int:
    """The column of true labels: the one that is named, or else has the surest heading."""
    if label_options.label_column is not None:
        return columns.chosen(table, label_options.label_column)
    remedy = f"Name the column of true labels with {label_options.option('label_column')}."
    for tier in column_names.OWN_TRUTH:
        candidates = [
            index
            for index in column_names.matching(table.header, (tier,))
            # `obs` may number the observations.
            if table.name(index) != options.label_column and not table.counts_from(index, 1)
        ]
        if len(candidates) > 1:
            raise columns.ambiguous(table, candidates, "the truth", remedy)
        if candidates and not _may_be_answers(table, candidates[0], options):
            return candidates[0]
    if table.width == 1:
        raise TaxoboardError(_NO_PREDICTIONS)
    check_could_hold_labels(table)
    seen = few([cell or "" for cell in table.header or table.top(1)[0]], shown=8)
    raise TaxoboardError(
        f"it starts with {seen}, and none is surely the truth. {remedy} Or give the labels first."
    )


def _may_be_answers(table: Table, index: int, options: ReadOptions) -> bool:
    """Whether a column `label` is the answer, as it is beside a `score` and another column of labels."""
    has_answers = options.label_column is not None or column_names.matching(
        table.header, column_names.PREDICTED[:1]
    )
    if has_answers or column_names.simplify(table.name(index)) != "label":
        return False
    has_score = bool(column_names.matching(table.header, column_names.CONFIDENCE))
    return has_score and bool(_other_label_columns(table, table.column(index), [index]))


def _check_one_test_set(table: Table, truth: int, options: LabelOptions) -> None:
    """Refuse a table whose rows should not be pooled, unless it is to be sliced by what tells them apart."""
    _, sliced = read_slices(options.slices, table)
    slicing = "--where" if options.interface is Interface.COMMAND else "slices= and .where()"
    for index, fault in _unlike_rows(table, truth):
        if index not in sliced:
            raise TaxoboardError(
                f"{table.title(index)} {fault}. Keep the rows to be scored, or choose them with {slicing}."
            )


def _unlike_rows(table: Table, truth: int) -> Iterator[tuple[int, str]]:
    """Each column that shows some rows not to be the test set, with what it shows."""
    for index in column_names.matching(table.header, column_names.ROLE):
        roles = set(table.column(index).str.to_lowercase().replace(column_names.ROLES).unique())
        if "train" in roles and len(roles) > 1:
            yield index, "marks some rows as trained on"
        elif roles == {"val", "test"}:
            yield index, "marks some rows as for validation"
    for index in column_names.matching(table.header, column_names.IS_IN_ROLE):
        if index != truth and table.column(index).n_unique() > 1:
            yield index, "marks some rows as not tested"
    checkpoint = _block_column(table, column_names.CHECKPOINT, truth)
    if checkpoint is not None:
        yield checkpoint, "repeats the same items"


def _check_no_methods_pooled(table: Table, used: Sequence[int], options: LabelOptions) -> None:
    """Refuse a column such as `model` whose values answer different items, unless it has another use."""
    _, sliced = read_slices(options.slices, table)
    others = (*used, *sliced, declared_column(options.groups, table))
    slicing = "--by" if options.interface is Interface.COMMAND else "slices="
    for index in column_names.matching(table.header, column_names.METHOD):
        if index not in others and table.column(index).n_unique() > 1:
            raise TaxoboardError(
                f"the values of {table.title(index)} have different labels, so they cannot be compared as "
                f"methods. Give each the same items. If they are no methods, name the column with {slicing}."
            )


def _block_column(table: Table, names: column_names.Names, truth: int) -> int | None:
    """A column with one of the names, if it cuts the table into blocks that each have the same labels."""
    for index in column_names.matching(table.header, names):
        pairs = pl.DataFrame({"block": table.column(index), "label": table.column(truth)})
        contents = pairs.group_by("block").agg(pl.col("label").sort())["label"]
        if len(contents) > 1 and contents.n_unique() == 1 and not pairs["block"].has_nulls():
            return index
    return None


def _first_rows(table: Table, truth: int, item_ids: pl.Series) -> Table:
    """A row for each item, though every method, run and repeat may have one."""
    pairs = pl.DataFrame({"id": item_ids, "label": table.column(truth)})
    return table.in_order(np.flatnonzero(pairs.to_struct().is_first_distinct()))


def _read_items(
    rows: JointRows, item_ids: pl.Series, repeats: int | None, options: LabelOptions, name: str, source: Any
) -> Items:
    """The labelled items, each once. The rows that share a value in the column `repeats` are a group."""
    table = rows.table
    header = list(table.header or [""] * table.width)
    header[rows.truth] = table.name(rows.truth) or "label"
    labels = replace(table, header=tuple(header))
    if options.has_ids:
        labels = _with_columns(labels, {"id": item_ids})
    if options.has_ids or rows.blocks:
        labels = _first_rows(labels, rows.truth, item_ids)
    index = None if repeats is None else RepeatedIndex.of_column(labels, repeats)
    options = replace(options, label_column=header[rows.truth], id_column="id")
    return labels_in(labels, options, name, source=source, index=index)


def _with_columns(table: Table, added: Mapping[str, pl.Series]) -> Table:
    """The table with some last columns, in place of any others of their names."""
    headings = table.header or [""] * table.width
    header = [f"{heading} (other)" if heading in added else heading for heading in headings]
    return replace(table, cells=table.cells.with_columns(**added), header=(*header, *added))


def _by_column(table: Table, truth: pl.Series, options: ReadOptions) -> dict[str, Table]:
    """A method for each column of labels, if there are several and none is named as the predictions."""
    if options.label_column is not None or options.kind is not None or options.logits:
        return {}
    stems = {column_names.split_rank(heading)[0] for heading in table.header or ()}
    if not stems.isdisjoint(column_names.PREDICTED[0]):
        return {}
    labelled = [index for index in _other_label_columns(table, truth, []) if table.name(index)]
    if len(labelled) < 2:
        return {}
    return {table.name(index): replace(table.keeping([index]), header=("predicted",)) for index in labelled}


def _other_label_columns(table: Table, labels: pl.Series, besides: Sequence[int]) -> list[int]:
    """The columns that hold nothing but some labels, and are not headed by one, as scores are."""
    known = set(labels.drop_nulls().unique())
    of_splits = column_names.matching(table.header, column_names.REPEAT)
    return [
        index
        for index in range(table.width)
        if index not in (*besides, *of_splits)
        and table.name(index) not in known
        and table.mostly(index, known.__contains__)
        and set(table.column(index).drop_nulls().unique()) <= known
    ]
