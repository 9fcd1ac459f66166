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
REQUESTS = pl.Schema({"id": pl.String, "action": pl.String, "label": pl.Int64})
"""The label is a position, where the action is relabel."""


def read_corrections(source: Any, options: LabelOptions) -> pl.DataFrame:
    """Columns id and label, and perhaps action."""
    with naming(name := name_of(source, "the labels")):
        table, is_divided, options = label_table(source, options)
        table = _without_guards(table)
        if (index := columns.find(table, column_names.ACTION, "the actions")) is None:
            return _relabelled(labels_in(table, options, name, is_divided=is_divided))
        actions = table.column(index).fill_null("").str.to_lowercase().replace_strict(ACTIONS, default=None)
        if (odd := actions.is_null()).any():
            raise TaxoboardError(
                f"{table.first(odd)}: the action {quote(table.column(index).filter(odd)[0])} is none of "
                "relabel, drop, undo and keep."
            )
        if (ids := columns.find(table, column_names.ITEM, "the ids")) is None:
            raise TaxoboardError("it has actions but no ids. Head their column id.")
        others = pl.DataFrame({"id": table.names(ids, "id"), "action": actions, "label": None}, REQUESTS)
        others = others.filter(pl.col("action").is_in(["drop", "undo"]))
        if not (labelled := table.in_order(np.flatnonzero(actions == "relabel"))).height:
            return others
        if table.width == 2:
            raise TaxoboardError(f"{labelled.where(0)} has no label. Add one, or write drop as its action.")
        labelled = labelled.keeping([each for each in range(table.width) if each != index])
        return pl.concat([_relabelled(labels_in(labelled, options, name)), others])


def _relabelled(items: Items) -> pl.DataFrame:
    return pl.DataFrame(
        {"id": items.dataset.ids, "action": "relabel", "label": items.dataset.labels}, REQUESTS
    )


def _without_guards(table: Table) -> Table:
    """Our own CSV files put a ' before text that a spreadsheet would run."""
    return replace(table, cells=table.cells.with_columns(pl.col(pl.String).str.replace(r"^'([-=+@])", "$1")))
