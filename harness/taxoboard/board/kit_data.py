"""Cuts an organiser's table into the rows that entrants train on and those that they classify.

A board does not know which columns its labels came from. So each column is judged by what it holds.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from taxoboard.board import protocol_files
from taxoboard.board.folder import BoardFolder
from taxoboard.core.arrays import Ints
from taxoboard.errors import TaxoboardError, count, few, naming
from taxoboard.readers import column_names
from taxoboard.readers.formats.file import knows_nothing
from taxoboard.readers.formats.lists import tokens_of
from taxoboard.readers.formats.loaders import as_table, load_one, name_of
from taxoboard.readers.formats.numbers import is_number
from taxoboard.readers.formats.table import Table
from taxoboard.readers.matching.headers import without_titles
from taxoboard.readers.matching.id_matcher import IdMatcher
from taxoboard.readers.matching.label_matcher import LabelMatcher

TRAIN_FILE = "train.csv"
TEST_FILE = "test.csv"

_TELLING_NAMES = (
    *column_names.ITEM[:1],
    *column_names.ROW_NUMBER,
    *column_names.TRUE,
    *column_names.USAGE,
    *column_names.GROUP,
    frozenset({"", "unnamed0", "acceptable", "acceptablelabels", "public", "share", "split", "fold", "role"}),
)


def data_files(board: BoardFolder, source: Any) -> dict[str, bytes]:
    """train.csv with the labels, and test.csv with none. Both have the board's ids, in its order."""
    if not board.has_items:
        raise TaxoboardError("this board lists no items, so its kit has no data.")
    experiments = board.visible.experiments
    seen_lists = [experiment.seen(trial) for experiment in experiments for trial in range(experiment.trials)]
    trained = np.unique(np.concatenate(seen_lists)).astype(np.intp)
    tested = np.unique(np.concatenate([experiment.items for experiment in experiments]))

    with naming(name_of(source, "the data")):
        table = _with_header(as_table(load_one(source, knows_nothing)))
        id_column, rows = _rows_of_items(board, table)
        secrets = list(_secret_columns(board, tested))
        kept = [
            index
            for index in range(table.width)
            if index != id_column and not _tells(table, index, rows, tested, secrets, board)
        ]
        if not kept:
            raise TaxoboardError("it has no column but those of the ids, the labels and what tells of those.")
        if len({table.name(index) for index in kept}) < len(kept):
            raise TaxoboardError("two of its columns have one name. Rename one.")

    dataset = board.visible.dataset
    features = pl.DataFrame({table.name(index): table.column(index).gather(rows) for index in kept})
    items = features.insert_column(0, dataset.ids.alias("id"))
    files = {TEST_FILE: items[tested].write_csv().encode()}
    if len(trained):
        labelled = items.with_columns(label=protocol_files.label_column(dataset))
        files[TRAIN_FILE] = labelled[trained].write_csv().encode()
    return files


def _with_header(table: Table) -> Table:
    """The table, headed by its first row, or by x1, x2 … if that holds only numbers."""
    table = without_titles(table, knows_nothing)
    if table.header is not None and any(table.header):
        return table
    first_row = tuple(cell or "" for cell in table.top(1)[0])
    if table.header is None and not all(map(is_number, filter(None, first_row))):
        return replace(table.from_row(1), header=first_row)
    return replace(table, header=tuple(f"x{number}" for number in range(1, table.width + 1)))


def _rows_of_items(board: BoardFolder, table: Table) -> tuple[int | None, Ints]:
    """The column with the ids that the items first had, or None for row numbers; and each item's row."""
    ids = board.visible.dataset.ids
    if board.hidden:
        ids = ids.clone().scatter(board.hidden_items, board.secrets["original"])
    readings: dict[int | None, Ints] = {}
    for index in range(table.width):
        column = table.column(index).fill_null("")
        if column.n_unique() >= len(ids) and IdMatcher(column).knows(ids[0]):
            readings[index] = IdMatcher(column).code(ids)
    readings[None] = ids.cast(pl.Int64, strict=False).fill_null(-1).to_numpy()
    whole = {key: rows for key, rows in readings.items() if ((rows >= 0) & (rows < table.height)).all()}
    if not whole:
        rows = max(readings.values(), key=lambda rows: ((rows >= 0) & (rows < table.height)).sum())
        lacking = ids.filter((rows < 0) | (rows >= table.height)).to_list()
        raise TaxoboardError(
            f"it has no row for {count(len(lacking), 'item')}: {few(lacking)}. It needs the ids that the "
            "board's labels had, or their order if they had none."
        )

    # If the table has the labels too, they show which reading is right.
    for key, rows in whole.items():
        if any(_follows_labels(table.column(index).gather(rows), board) for index in range(table.width)):
            return key, rows
    named = column_names.matching(table.header, column_names.OWN_TRUTH[:3])
    if not named:
        return next(iter(whole.items()))
    raise TaxoboardError(f"{table.title(named[0])} does not hold this board's labels. Is it the right table?")


def _secret_columns(board: BoardFolder, tested: Ints) -> Iterator[pl.Series]:
    """The test items' slices, groups and share, each named as its own column was."""
    dataset = board.public_benchmark.dataset
    for name, values in dataset.slices.items():
        yield values.gather(tested).alias(name)
    if dataset.groups is not None:
        yield dataset.groups.values.gather(tested).alias(dataset.groups.column or "")
    if board.hidden:
        yield board.secrets["public"].gather(np.argsort(board.hidden_items))


def _tells(
    table: Table, index: int, rows: Ints, tested: Ints, secrets: list[pl.Series], board: BoardFolder
) -> bool:
    """Whether a column tells of a test item's label, share, old id, slice, group or place in the table."""
    name = column_names.simplify(table.name(index))
    if any(name in tier for tier in _TELLING_NAMES) or any(
        name == column_names.simplify(each.name) for each in secrets
    ):
        return True
    column = table.column(index)
    of_items = column.gather(rows)
    of_tested = of_items.gather(tested)
    return (
        _follows_labels(of_items, board)
        or any(_divide_alike(of_tested, secret) for secret in secrets)
        or _follows_rows(column)
        or _lists_labels(column, board)
        or _are_paths_or_ids(table, index)
    )


def _follows_labels(values: pl.Series, board: BoardFolder) -> bool:
    """Whether the labels of the uncorrected items decide their values, as with a code or a superclass."""
    values = values.str.normalize("NFC")
    items = pl.DataFrame({"id": board.visible.dataset.ids, "label": board.labelling.labels, "value": values})
    uncorrected = items.filter(~pl.col("id").is_in(board.record["id"].implode()) & (pl.col("label") >= 0))
    pairs = uncorrected.select("label", "value").n_unique()
    return values.n_unique() > 1 and pairs == uncorrected["label"].n_unique()


def _divide_alike(first: pl.Series, second: pl.Series) -> bool:
    """Whether two columns put the same items together, whatever they call them."""
    pairs = pl.DataFrame({"first": first, "second": second}).n_unique()
    return 1 < pairs == first.n_unique() == second.n_unique() < len(first)


def _follows_rows(column: pl.Series) -> bool:
    """Whether a column rises or falls from row to row, as a counter or a time does."""
    numbers = column.cast(pl.Float64, strict=False)
    values = column if numbers.null_count() > column.null_count() else numbers
    is_like_a_counter = not numbers.has_nulls() or column.str.contains(r"^\S*\d[\d\W]*\S*$").all()
    is_in_order = values.is_sorted() or values.is_sorted(descending=True)
    return is_like_a_counter and is_in_order and values.n_unique() > 0.9 * len(values)


def _lists_labels(column: pl.Series, board: BoardFolder) -> bool:
    """Whether a column's cells are lists of labels, as acceptable ones are."""
    knows = LabelMatcher(board.visible.categories).knows
    cells = column.drop_nulls().unique(maintain_order=True).head(200)
    if all(map(is_number, cells)):
        return False
    return all(knows(cell) or all(map(knows, tokens_of(cell) or [""])) for cell in cells)


def _are_paths_or_ids(table: Table, index: int) -> bool:
    """Whether a column is headed like a file's or an item's name, and holds one for each row."""
    is_named = bool(column_names.matching([table.name(index)], column_names.ITEM[:2]))
    return is_named and table.column(index).n_unique() > 0.9 * table.height
