"""How a board keeps acceptable labels: in protocol/acceptable.csv, or encrypted beside the hidden labels.

An item's own label is not listed, so one that `relabel` replaces is right no longer, unless that is undone.
"""

import json

import polars as pl

from taxoboard.board import protocol_files
from taxoboard.core.arrays import Ints
from taxoboard.core.dataset import Dataset, padded
from taxoboard.errors import TaxoboardError, few
from taxoboard.readers.formats.text import parsing

ACCEPTABLE_FILE = "protocol/acceptable.csv"
HEADING = "also_acceptable"


def acceptable_column(dataset: Dataset) -> pl.Series:
    """Each item's other right labels, as a list in JSON."""
    lists = dataset.acceptable_ids().to_list()
    return pl.Series(HEADING, [json.dumps(own, ensure_ascii=False) for own in lists], dtype=pl.String)


def acceptable_csv(dataset: Dataset) -> bytes:
    table = pl.DataFrame([dataset.ids.alias("id"), acceptable_column(dataset)])
    return table.filter(pl.col(HEADING) != "[]").write_csv().encode()


def acceptable_in(table: pl.DataFrame, dataset: Dataset) -> Ints:
    """The acceptable labels of some items, from a table with a column id."""
    if HEADING not in table.columns:
        raise TaxoboardError("the acceptable labels are missing. Restore them from git or a backup.")
    if strays := table["id"].filter(~table["id"].is_in(dataset.ids.implode())).to_list():
        raise TaxoboardError(f"{few(strays)} is no item of this board. Put its id back.")
    with parsing("lists of labels", 'Write each as in ["cat", "dog"].'):
        lists = protocol_files.rows_by_id(table, dataset.ids)[HEADING].str.json_decode(pl.List(pl.String))
    positions = dataset.categories.positions
    if unknown := sorted(set(lists.list.explode().drop_nulls()) - set(positions)):
        raise TaxoboardError(f"{few(unknown)} is no category.")
    return padded(lists.list.eval(pl.element().replace_strict(positions, return_dtype=pl.Int32)))
