"""How a board keeps its items' groups: in protocol/groups.csv, or encrypted beside the hidden labels."""

from pathlib import Path

import numpy as np
import polars as pl

from taxoboard.benchmark import Benchmark
from taxoboard.board import protocol_files
from taxoboard.board.settings import SETTINGS_FILE, GroupsSetting
from taxoboard.core.dataset import Dataset, Groups
from taxoboard.errors import TaxoboardError, count, few, naming
from taxoboard.readers.benchmark.group_columns import groups_among, tidy_groups

GROUPS_FILE = "protocol/groups.csv"

_HEADING = "group"
_OR_DECLINE = f"or write `groups: none` in {SETTINGS_FILE} to take the items as independent"


def group_column(groups: Groups) -> pl.Series:
    """The groups as a column: headed `group`, or `group:patient` if they came from a column `patient`."""
    return groups.values.alias(f"{_HEADING}:{groups.column}" if groups.column else _HEADING)


def groups_csv(dataset: Dataset, groups: Groups) -> bytes:
    return pl.DataFrame([dataset.ids.alias("id"), group_column(groups)]).write_csv().encode()


def load_groups(path: Path, benchmark: Benchmark, setting: GroupsSetting | None) -> Groups | None:
    """The groups of the benchmark's items, from a file that an organiser may have edited or added."""
    if setting == "none":
        return None
    table = protocol_files.read_table(path)
    with naming(path):
        if path.exists() and _heading_in(table) is None:
            raise TaxoboardError(f"it has no column {_HEADING}. Put that back, {_OR_DECLINE}.")
        return groups_in(table, benchmark, setting)


def groups_in(table: pl.DataFrame, benchmark: Benchmark, setting: GroupsSetting | None) -> Groups | None:
    """The groups of the benchmark's items, from a table with a column id, or else from its slices."""
    if setting == "none":
        return None
    heading = _heading_in(table)
    if heading is None and setting is None:
        return groups_among(benchmark.dataset.slices)
    if heading is None:
        raise TaxoboardError(f"the groups are missing. Restore them from git or a backup, {_OR_DECLINE}.")

    ids = benchmark.dataset.ids
    tested = np.unique(np.concatenate([experiment.items for experiment in benchmark.experiments]))
    table = table.select("id", tidy_groups(table[heading])).drop_nulls("id").unique()
    is_declared = setting != "found"
    _check_one_row_each(table.drop_nulls() if is_declared else table, ids.gather(tested))

    values = protocol_files.rows_by_id(table, ids)[heading]
    groups = Groups(values, column=heading.partition(":")[2].strip() or None, is_declared=is_declared)
    if groups.count > 1:
        return groups
    if is_declared:
        raise TaxoboardError(f"all items are in one group. Give finer groups, {_OR_DECLINE}.")
    return None


def _heading_in(table: pl.DataFrame) -> str | None:
    """The heading of a table's column of groups, if it has one."""
    return next((name for name in table.columns if name.partition(":")[0].lower() == _HEADING), None)


def _check_one_row_each(table: pl.DataFrame, test_ids: pl.Series) -> None:
    """Refuse what would change the intervals unseen, such as ids that a spreadsheet has rewritten."""
    lacking = test_ids.filter(~test_ids.is_in(table["id"].implode())).to_list()
    if lacking:
        raise TaxoboardError(
            f"no group for {count(len(lacking), 'test item')}: {few(lacking)}. "
            f"Give each a row with its id and group, {_OR_DECLINE}."
        )
    repeated = table["id"].filter(table["id"].is_duplicated()).unique().sort().to_list()
    if repeated:
        raise TaxoboardError(f"it gives more than one group to {few(repeated)}. Keep one row for each item.")
