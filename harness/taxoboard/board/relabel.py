"""Corrects labels, hidden ones included, and drops items. Submissions stay, since scores are derived.

An item's *state* is its label, or NONE while it is dropped. A correction gives some items new states.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, get_args

import numpy as np
import polars as pl

from taxoboard.benchmark import Share
from taxoboard.board import correction_record, encryption, old_formats, protocol_files
from taxoboard.board.folder import BoardFolder, Labelling
from taxoboard.board.settings import HIDDEN_FILE
from taxoboard.core.arrays import NONE, Ints
from taxoboard.core.attempts import now, stamp
from taxoboard.errors import TaxoboardError, count, few, naming, quote
from taxoboard.readers.benchmark.labelled_items import LabelOptions
from taxoboard.readers.benchmark.relabel_requests import REQUESTS, read_corrections
from taxoboard.readers.formats.loaders import name_of
from taxoboard.readers.matching.id_matcher import IdMatcher


@dataclass(frozen=True, eq=False)
class Plan:
    """A correction that has been checked, but not made."""

    board: BoardFolder
    rows: pl.DataFrame
    """What it adds to the record."""
    labelling: Labelling
    """The labels and the dropped items once it is made."""

    def files(self) -> dict[str, bytes]:
        """The files that make the correction, to be written together."""
        board = self.board
        dataset = board.visible.dataset
        files = correction_record.record_file(pl.concat([board.record, self.rows]), board.key)

        visible_labels = self.labelling.labels.copy()
        if board.key:
            hidden_labels = self.labelling.labels[board.hidden_items]
            secrets = board.secrets.with_columns(
                label=pl.Series(dataset.categories.ids).gather(hidden_labels)
            )
            files[HIDDEN_FILE] = encryption.seal(secrets, board.key)
            visible_labels[board.hidden_items] = dataset.labels[board.hidden_items]
        files[protocol_files.LABELS_FILE] = protocol_files.labels_csv(replace(dataset, labels=visible_labels))

        if len(self.labelling.dropped):
            files |= old_formats.shut_out_first_release(board.path, board.settings)
        return files


def plan_correction(board: BoardFolder, source: Any, drop: Sequence[str], undo: int | None) -> Plan:
    """The plan to make the corrections in `source` and `drop` some ids, or else to `undo` a correction."""
    has_corrections = source is not None or bool(drop)
    if has_corrections == (undo is not None):
        raise TaxoboardError("give either the corrections, or the number of one to undo.")

    labels, dropped = board.labelling
    before = labels.copy()
    before[dropped] = NONE
    if undo is None:
        items, states = _requested_changes(board, source, drop)
    else:
        items, states = _undoing_changes(board, undo, before)
    after = before.copy()
    after[items] = states

    is_dropped = after == NONE
    labelling = Labelling(np.where(is_dropped, labels, after), np.flatnonzero(is_dropped))
    _check_every_trial_has_items(board, labelling)
    return Plan(board, _record_rows(board, before, after), labelling)


def _record_rows(board: BoardFolder, before: Ints, after: Ints) -> pl.DataFrame:
    """A row of the record for each item whose state changes."""
    changed = np.flatnonzero(after != before)
    state_names = pl.Series([*board.visible.categories.ids, None])
    last_number = int(board.record["correction"].to_numpy().max(initial=0))
    columns = {
        "correction": last_number + 1,
        "time": stamp(now()),
        "id": board.visible.dataset.ids.gather(changed),
        "old": state_names.gather(before[changed]),
        "new": state_names.gather(after[changed]),
    }
    return pl.DataFrame(columns).cast(correction_record.COLUMNS)


def _check_every_trial_has_items(board: BoardFolder, labelling: Labelling) -> None:
    shares = get_args(Share) if board.hidden else [None]
    for share in shares:
        if not all(key.has_every_trial for key in board.benchmark(share, labelling).keys.values()):
            raise TaxoboardError(f"it would leave a trial with no {share or 'test'} items. Drop fewer.")


def _requested_changes(board: BoardFolder, source: Any, drop: Sequence[str]) -> tuple[Ints, Ints]:
    """The items that a user's corrections name, and their new states."""
    requests = pl.DataFrame([(item, "drop", None) for item in drop], REQUESTS, orient="row")
    if source is not None:
        options = LabelOptions(
            command="relabel",
            classes=[board.visible.categories],
            index_base=board.settings.protocol.index_base,
        )
        requests = pl.concat([read_corrections(source, options), requests])

    with naming(name_of(source, "the corrections")):
        items = _find_items(board, requests["id"])
        states = requests["label"].fill_null(NONE).to_numpy(writable=True)
        is_undo = (requests["action"] == "undo").to_numpy()
        if is_undo.any():
            states[is_undo] = _states_before_last_change(board, items[is_undo])

        changes = requests.with_columns(item=items, state=states)
        distinct = changes.unique(["item", "state"], maintain_order=True)
        contradicted = distinct.filter(pl.col("item").is_duplicated())["id"].to_list()
        if contradicted:
            raise TaxoboardError(f"two rows ask different things for {quote(contradicted[0])}. Keep one.")
    return items, states


def _states_before_last_change(board: BoardFolder, items: Ints) -> Ints:
    ids = board.visible.dataset.ids.gather(items).to_frame("id")
    last_changes = ids.join(
        board.record.unique("id", keep="last"), on="id", how="left", maintain_order="left"
    )
    never_changed = last_changes.filter(pl.col("correction").is_null())["id"].to_list()
    if never_changed:
        raise TaxoboardError(f"there is no correction to undo for {few(never_changed)}.")
    return _states(board, last_changes["old"])


def _undoing_changes(board: BoardFolder, number: int, current: Ints) -> tuple[Ints, Ints]:
    """The items of the correction with this number, and their states before it."""
    rows = board.record.filter(correction=number)
    if rows.is_empty():
        raise TaxoboardError(f"there is no correction {number}. `taxoboard corrections` lists them.")
    items = _find_items(board, rows["id"])
    old = _states(board, rows["old"])
    new = _states(board, rows["new"])
    changed_since = rows["id"].filter((current[items] != new) & (current[items] != old)).to_list()
    if changed_since:
        raise TaxoboardError(
            f"{few(changed_since)} changed again after correction {number}. Undo that change first."
        )
    return items, old


def _find_items(board: BoardFolder, ids: pl.Series) -> Ints:
    """The item with each id. A hidden item may go by its original name."""
    items = IdMatcher(board.visible.dataset.ids).code(ids)
    if board.hidden:
        secret_rows = IdMatcher(board.secrets["original"]).code(ids)
        is_original = (items < 0) & (secret_rows >= 0)
        items = np.where(is_original, board.hidden_items[np.maximum(secret_rows, 0)], items)
    strays = ids.filter(items < 0).to_list()
    if strays:
        raise TaxoboardError(f"{count(len(strays), 'id')} matching no single item: {few(strays)}.")
    return items


def _states(board: BoardFolder, labels: pl.Series) -> Ints:
    """The states in a column of the record."""
    categories = board.visible.categories
    positions = {label: categories.find(label) for label in labels.drop_nulls().unique(maintain_order=True)}
    return np.array([positions.get(label, NONE) for label in labels], dtype=np.int64)
