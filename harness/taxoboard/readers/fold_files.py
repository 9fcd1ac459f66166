"""Reads cross-validation that was saved as a file for each fold, each with its own truth."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import polars as pl

from taxoboard.core.arrays import Array
from taxoboard.core.categories import natural_key
from taxoboard.errors import TaxoboardError, count, few, naming, quote
from taxoboard.options import ReadOptions
from taxoboard.readers import column_names
from taxoboard.readers.benchmark.label_layout import with_label_header
from taxoboard.readers.benchmark.labelled_items import LabelOptions
from taxoboard.readers.formats.archives import unpacked
from taxoboard.readers.formats.documents import Document, Pairs
from taxoboard.readers.formats.loaders import as_table, is_path, load_one
from taxoboard.readers.formats.table import Table
from taxoboard.readers.joint_tables import JointTable, read_joint_table
from taxoboard.readers.named_methods import lone_name

_NUMBER = re.compile(r"[0-9]+")
_OF_FOLD = re.compile(r"fold|split|(?<![a-z])cv", re.IGNORECASE)
_OF_REPEAT = re.compile(r"(?:seed|run|rep(?:eat)?)[ _=-]?([0-9]+)", re.IGNORECASE)


def fold_files_in(source: Any) -> dict[str, list[Path]] | None:
    """Each method's paths, if the source is a folder, a list of paths, or a mapping of methods to such."""
    by_method = source if isinstance(source, Mapping) else {"method": source}
    paths = {str(method): _paths(files) for method, files in by_method.items()}
    if not paths or not all(paths.values()):
        return None
    if is_path(source):
        return {lone_name(Path(source).resolve()): paths["method"]}
    return paths


def _paths(files: Any) -> list[Path]:
    if is_path(files):
        return [Path(files)] if Path(files).is_dir() else []
    is_listed = isinstance(files, list | tuple) and all(isinstance(file, os.PathLike) for file in files)
    return [Path(file) for file in files] if is_listed else []


def read_fold_files(
    paths_by_method: Mapping[str, Sequence[Path]], label_options: LabelOptions, options: ReadOptions
) -> JointTable:
    """The labels, the splits and each method's answers. All methods must have the same folds."""
    readings = {}
    understood = []
    for method, paths in paths_by_method.items():
        name = str(paths[0]) if len(paths) == 1 else f"{paths[0]} and {len(paths) - 1} more"
        with naming(name):
            tables, skipped = _load_tables(paths, label_options)
        readings[method] = read_joint_table(
            _stacked(tables), label_options, options, finds_folds=True, name=name
        )
        understood.append(f"{name}: {count(len(tables), 'fold')}, each with its own truth")
        if skipped:
            understood.append(f"{name}: skipped {few(skipped)}")

    (first_method, first), *_ = readings.items()
    answers = {}
    for method, reading in readings.items():
        if not _tested(reading).equals(_tested(first)):
            raise TaxoboardError(
                f"the folds of {quote(method)} have other items or labels than those of "
                f"{quote(first_method)}, so the two cannot be compared."
            )
        for column, own in reading.answers.items():
            answers[method if len(reading.answers) == 1 else f"{method}/{column}"] = own
    return replace(first, answers=answers, understood=understood)


def _load_tables(paths: Sequence[Path], options: LabelOptions) -> tuple[dict[str, Table], list[str]]:
    """Each fold's table by its file's name, in natural order, and the names of the files that are skipped."""
    contents = {}
    with unpacked(paths, needed=0) as (files, skipped):
        for file in sorted(files, key=lambda file: natural_key(file.inner.as_posix())):
            with naming(file.inner):
                contents[file.inner.as_posix()] = load_one(file.path, options.knows)
    documents = [name for name, content in contents.items() if isinstance(content, Document)]
    settings = documents if len(documents) < len(contents) else []
    tables = {
        name: _table_of(content, name, options) for name, content in contents.items() if name not in settings
    }
    _check_are_folds(tables, any(_names_a_fold(contents[name]) for name in settings), options)
    return _with_common_columns(tables), [*settings, *skipped]


def _stacked(tables: Mapping[str, Table]) -> Table:
    """The tables in one, with columns that say which file each row is from."""
    own_repeats = {name: _own_repeats(table) for name, table in tables.items()}
    # A seed for each file only seeds that fold's model.
    is_seed_of_fold = all(own.n_unique() == 1 for own in own_repeats.values()) and (
        pl.concat(own_repeats.values()).n_unique() == len(tables)
    )
    marked = {}
    for name, table in tables.items():
        own_marks = column_names.matching(table.header, column_names.FOLD[:1])
        own_marks += column_names.matching(table.header, column_names.RUN)
        table = table.keeping([index for index in range(table.width) if index not in own_marks])
        repeat = pl.lit(" ".join(["repeat", *_OF_REPEAT.findall(name)]))
        marks = {
            "repeat": repeat if is_seed_of_fold else repeat + " " + own_repeats[name],
            "fold": pl.lit(name),
        }
        header = (*(table.header or ()), *marks)
        marked[name] = replace(table, cells=table.cells.with_columns(**marks), header=header)
    return Table.stacked(marked)


def _own_repeats(table: Table) -> pl.Series:
    """What a file's own columns, such as `seed`, say of each row's repeat."""
    columns = [table.column(index) for index in column_names.matching(table.header, column_names.RUN)]
    blank = pl.repeat("", table.height, eager=True)
    return pl.select(pl.concat_str(blank, *columns, separator=" ", ignore_nulls=True)).to_series()


def _table_of(content: Table | Array | Document, name: str, options: LabelOptions) -> Table:
    with naming(name):
        table = with_label_header(as_table(content), options)
        if table.header is None:
            raise TaxoboardError("it has no header to say which column is the truth. Head it `truth`.")
        return table


def _names_a_fold(settings: Table | Array | Document) -> bool:
    """Whether some settings have a key `fold`, as those of the AutoML benchmark do."""
    pairs = settings.data if isinstance(settings, Document) and isinstance(settings.data, Pairs) else []
    return any(key == "fold" for key, _ in pairs)


def _check_are_folds(tables: Mapping[str, Table], are_said_to_be: bool, options: LabelOptions) -> None:
    """Refuse files that may be the answers of several methods, or of several runs, to one test set."""
    if len(tables) < 2:
        raise TaxoboardError("it needs a file for each fold, with the truth beside the answers.")
    is_numbered = len({_NUMBER.sub("", name) for name in tables}) == 1
    are_said_to_be = are_said_to_be or all(map(_OF_FOLD.search, tables))
    if not is_numbered or not (are_said_to_be or _differ_in_truth(list(tables.values()), options)):
        raise TaxoboardError(
            f"{few(list(tables))} do not look like one method's folds. Name folds fold1, fold2 and so on. "
            "If they are several methods, give the labels first and then each file."
        )


def _with_common_columns(tables: Mapping[str, Table]) -> dict[str, Table]:
    """The tables with the columns of the narrowest, in its order."""
    narrowest = min(tables, key=lambda name: tables[name].width)
    headings = tables[narrowest].header or ()
    alike = {}
    for name, table in tables.items():
        own = table.header or ()
        if lacking := [heading for heading in headings if heading not in own]:
            raise TaxoboardError(
                f"{name} lacks the column {few(lacking)} of {narrowest}. Give all folds the same."
            )
        alike[name] = (
            table if own == headings else table.keeping([own.index(heading) for heading in headings])
        )
    return alike


def _differ_in_truth(tables: Sequence[Table], options: LabelOptions) -> bool:
    truths = set()
    for table in tables:
        named = [index for index in range(table.width) if table.name(index) == options.label_column]
        for index in (named or column_names.matching(table.header, column_names.OWN_TRUTH))[:1]:
            truths.add(tuple(table.column(index)))
    return len(truths) > 1


def _tested(reading: JointTable) -> pl.DataFrame:
    """The trial, id and label of all that is tested, in an order that the files' own does not change."""
    assert reading.folds is not None
    dataset = reading.items.dataset
    items = reading.folds.items
    labels = pl.Series(dataset.categories.ids).gather(dataset.labels[items])
    rows = pl.DataFrame({"trial": reading.folds.row_trials, "id": dataset.ids.gather(items), "label": labels})
    return rows.sort("trial", "id")
