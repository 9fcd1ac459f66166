"""Reads what `relabel` is asked to do."""

from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from taxoboard.errors import TaxoboardError, naming, quote
from taxoboard.readers import column_names
from taxoboard.readers.benchmark.labelled_items import Items, LabelOptions
from taxoboard.readers.benchmark.labels import label_table, labels_in
from taxoboard.readers.formats.loaders import name_of
from taxoboard.readers.formats.table import Table
from taxoboard.readers.matching import columns

ACTIONS = {
    **dict.fromkeys(("", "relabel", "correct", "change", "fix"), "relabel"),
    **dict.fromkeys(("drop", "remove", "delete", "exclude"), "drop"),
    **dict.fromkeys(("keep", "skip"), "keep"),
    "undo": "undo",
}
"""What each word in a column `action` means."""
REQUESTS = pl.Schema({"id": pl.String, "action": pl.String, "label": pl.Int64})
"""The columns of a frame of requests. The label is a position, where the action is relabel."""


def read_corrections(source: Any, options: LabelOptions) -> pl.DataFrame:
    """The requests in a table with the columns id and label, and perhaps action."""
    name = name_of(source, "the labels")
    with naming(name):
        table, is_divided, options = label_table(source, options)
        table = _without_formula_guards(table)
        action_column = columns.find(table, column_names.ACTION, "the actions")
        if action_column is None:
            return _requests_to_relabel(labels_in(table, options, name, is_divided=is_divided))

        actions = _actions(table, action_column)
        removals = _requests_to_drop_or_undo(table, actions)
        to_relabel = table.in_order(np.flatnonzero(actions == "relabel"))
        if not to_relabel.height:
            return removals
        if table.width == 2:
            raise TaxoboardError(f"{to_relabel.where(0)} has no label. Add one, or write drop as its action.")
        to_relabel = to_relabel.keeping([index for index in range(table.width) if index != action_column])
        return pl.concat([_requests_to_relabel(labels_in(to_relabel, options, name)), removals])


def _actions(table: Table, index: int) -> pl.Series:
    """Each row's action: relabel, drop, undo or keep."""
    words = table.column(index)
    actions = words.fill_null("").str.to_lowercase().replace_strict(ACTIONS, default=None)
    is_unknown = actions.is_null()
    if is_unknown.any():
        raise TaxoboardError(
            f"{table.first(is_unknown)}: the action {quote(words.filter(is_unknown)[0])} is none of "
            "relabel, drop, undo and keep."
        )
    return actions


def _requests_to_drop_or_undo(table: Table, actions: pl.Series) -> pl.DataFrame:
    id_column = columns.find(table, column_names.ITEM, "the ids")
    if id_column is None:
        raise TaxoboardError("it has actions but no ids. Head their column id.")
    requests = pl.DataFrame({"id": table.names(id_column, "id"), "action": actions, "label": None}, REQUESTS)
    return requests.filter(pl.col("action").is_in(["drop", "undo"]))


def _requests_to_relabel(items: Items) -> pl.DataFrame:
    dataset = items.dataset
    return pl.DataFrame({"id": dataset.ids, "action": "relabel", "label": dataset.labels}, REQUESTS)


def _without_formula_guards(table: Table) -> Table:
    """The table without the ' that our own CSV files put before text that a spreadsheet would run."""
    return replace(table, cells=table.cells.with_columns(pl.col(pl.String).str.replace(r"^'([-=+@])", "$1")))
