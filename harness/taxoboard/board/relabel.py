"""Corrects labels, hidden ones included, and drops items. Submissions stay, since scores are derived."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, get_args

import numpy as np
import polars as pl

from taxoboard.benchmark import Share
from taxoboard.board import corrections, protocol
from taxoboard.board.challenge import encryption
from taxoboard.board.folder import BoardFolder, Labelling
from taxoboard.board.settings import HIDDEN_FILE, SETTINGS_FILE
from taxoboard.core.arrays import NONE, Ints
from taxoboard.core.attempts import now, stamp
from taxoboard.errors import TaxoboardError, count, few, naming, quote
from taxoboard.readers.benchmark.labelled_items import LabelOptions
from taxoboard.readers.benchmark.relabel_requests import REQUESTS, read_corrections
from taxoboard.readers.formats.loaders import name_of
from taxoboard.readers.formats.text import decode, read_bytes
from taxoboard.readers.matching.ids import IdMatcher


@dataclass(frozen=True, eq=False)
class Plan:
    """A correction that has been checked, but not made."""

    board: BoardFolder
    rows: pl.DataFrame
    """What it adds to the record."""
    labelling: Labelling

    def files(self) -> dict[str, bytes]:
        board, dataset, labels = self.board, self.board.visible.dataset, self.labelling.labels.copy()
        files = corrections.record_file(pl.concat([board.record, self.rows]), board.key)
        if board.key:
            hidden = pl.Series(dataset.categories.ids).gather(labels[board.hidden_items])
            files[HIDDEN_FILE] = encryption.seal(board.secrets.with_columns(label=hidden), board.key)
            labels[board.hidden_items] = dataset.labels[board.hidden_items]
        files[protocol.LABELS_FILE] = protocol.labels_csv(replace(dataset, labels=labels))
        if len(self.labelling.dropped) and board.settings.format < 2:
            # A release that knows only format 1 would go on scoring the dropped items.
            text = decode(read_bytes(board.path / SETTINGS_FILE))
            files[SETTINGS_FILE] = re.sub(r"(?m)^format\s*:.*$", "format: 2", text).encode()
        return files


def plan_correction(board: BoardFolder, source: Any, drop: Sequence[str], undo: int | None) -> Plan:
    """An item's *state* is its label, or NONE while it is dropped."""
    if (source is None and not drop) == (undo is None):
        raise TaxoboardError("give either the corrections, or the number of one to undo.")
    labels, dropped = board.labelling
    before = labels.copy()
    before[dropped] = NONE
    items, states = _asked(board, source, drop) if undo is None else _undone(board, undo, before)
    after = before.copy()
    after[items] = states

    changed, names = np.flatnonzero(after != before), pl.Series([*board.visible.categories.ids, None])
    rows = {
        "correction": int(board.record["correction"].to_numpy().max(initial=0)) + 1,
        "time": stamp(now()),
        "id": board.visible.dataset.ids.gather(changed),
        "old": names.gather(before[changed]),
        "new": names.gather(after[changed]),
    }
    labelling = Labelling(np.where(after == NONE, labels, after), np.flatnonzero(after == NONE))
    for share in get_args(Share) if board.hidden else [None]:
        if not all(key.has_every_trial for key in board.benchmark(share, labelling).keys.values()):
            raise TaxoboardError(f"it would leave a trial with no {share or 'test'} items. Drop fewer.")
    return Plan(board, pl.DataFrame(rows).cast(corrections.COLUMNS), labelling)


def _asked(board: BoardFolder, source: Any, drop: Sequence[str]) -> tuple[Ints, Ints]:
    requests = pl.DataFrame([(item, "drop", None) for item in drop], REQUESTS, orient="row")
    if source is not None:
        base = board.settings.protocol.index_base
        options = LabelOptions(command="relabel", classes=[board.visible.categories], index_base=base)
        requests = pl.concat([read_corrections(source, options), requests])
    with naming(name_of(source, "the corrections")):
        items, states = (
            _items(board, requests["id"]),
            requests["label"].fill_null(NONE).to_numpy(writable=True),
        )
        if (undone := (requests["action"] == "undo").to_numpy()).any():
            ids = board.visible.dataset.ids.gather(items[undone]).to_frame("id")
            last = ids.join(
                board.record.unique("id", keep="last"), on="id", how="left", maintain_order="left"
            )
            if never := last.filter(pl.col("correction").is_null())["id"].to_list():
                raise TaxoboardError(f"there is no correction to undo for {few(never)}.")
            states[undone] = _states(board, last["old"])
        distinct = requests.with_columns(item=items, state=states).unique(
            ["item", "state"], maintain_order=True
        )
        if twice := distinct.filter(pl.col("item").is_duplicated())["id"].to_list():
            raise TaxoboardError(f"two rows ask different things for {quote(twice[0])}. Keep one.")
    return items, states


def _items(board: BoardFolder, ids: pl.Series) -> Ints:
    """A hidden item may go by its old name."""
    items = IdMatcher(board.visible.dataset.ids).code(ids)
    if board.hidden:
        by_name = IdMatcher(board.secrets["original"]).code(ids)
        items = np.where((items < 0) & (by_name >= 0), board.hidden_items[np.maximum(by_name, 0)], items)
    if (strays := items < 0).any():
        raise TaxoboardError(
            f"{count(int(strays.sum()), 'id')} matching no single item: {few(ids.filter(strays).to_list())}."
        )
    return items


def _undone(board: BoardFolder, number: int, current: Ints) -> tuple[Ints, Ints]:
    if (rows := board.record.filter(correction=number)).is_empty():
        raise TaxoboardError(f"there is no correction {number}. `taxoboard corrections` lists them.")
    items, old, new = _items(board, rows["id"]), _states(board, rows["old"]), _states(board, rows["new"])
    if since := rows["id"].filter((current[items] != new) & (current[items] != old)).to_list():
        raise TaxoboardError(f"{few(since)} changed again after correction {number}. Undo that change first.")
    return items, old


def _states(board: BoardFolder, labels: pl.Series) -> Ints:
    find = cache(board.visible.categories.find)
    return np.array([NONE if label is None else find(label) for label in labels], dtype=np.int64)
