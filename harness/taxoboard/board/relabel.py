"""Corrects labels, hidden ones included. Submissions stay, since scores are always derived."""

from typing import Any

import numpy as np
import polars as pl

from taxoboard.board import protocol
from taxoboard.board.challenge import encryption
from taxoboard.board.folder import BoardFolder
from taxoboard.board.submissions.store import exclusively
from taxoboard.core.dataset import Dataset
from taxoboard.errors import TaxoboardError, count, few
from taxoboard.files import write_all
from taxoboard.readers.benchmark.items import LabelOptions
from taxoboard.readers.benchmark.labels import read_labels
from taxoboard.readers.formats.loaders import name_of
from taxoboard.readers.matching.ids import IdMatcher


def relabel(board: BoardFolder, source: Any) -> int:
    """Apply id,label rows, where a hidden item may go by its old name. Returns how many changed."""
    dataset, base = board.visible.dataset, board.settings.protocol.index_base
    options = LabelOptions(command="relabel", classes=[dataset.categories], index_base=base)
    corrections = read_labels(source, options).dataset
    items = IdMatcher(dataset.ids).code(corrections.ids)
    labels, files = dataset.labels.copy(), {}
    if board.hidden:
        hidden, labels = board.hidden_labels()
        by_name = IdMatcher(board.secrets["original"]).code(corrections.ids)
        items = np.where((items < 0) & (by_name >= 0), hidden[np.maximum(by_name, 0)], items)
    if (strays := items < 0).any():
        raise TaxoboardError(
            f"{name_of(source, 'the labels')}: {count(int(strays.sum()), 'id')} matching no single item: "
            f"{few(corrections.ids.filter(strays).to_list())}."
        )
    changed = int((labels[items] != corrections.labels).sum())
    labels[items] = corrections.labels

    if board.hidden:
        secrets = board.secrets.with_columns(
            label=pl.Series(board.visible.categories.ids).gather(labels[hidden])
        )
        files[encryption.HIDDEN_FILE] = encryption.seal(secrets, encryption.require_key(board.path))
        labels[hidden] = dataset.labels[hidden]
    files[protocol.LABELS_FILE] = protocol.labels_csv(Dataset(dataset.categories, dataset.ids, labels))
    with exclusively(board):
        write_all(board.path, files)
    return changed
