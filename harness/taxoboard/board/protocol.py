"""The files in protocol/: a board's categories, labels and splits."""

import hashlib
import io
import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl

from taxoboard.core.arrays import NONE
from taxoboard.core.categories import Categories
from taxoboard.core.dataset import Dataset
from taxoboard.core.splits import Experiment
from taxoboard.errors import TaxoboardError, count, few, naming
from taxoboard.readers import limits
from taxoboard.readers.benchmark.labelled_items import LabelOptions
from taxoboard.readers.benchmark.labels import read_labels
from taxoboard.readers.benchmark.slices import slice_columns, slices_in
from taxoboard.readers.benchmark.splits import NO_N_TRAIN, group_rows
from taxoboard.readers.formats.parquet import read_parquet
from taxoboard.readers.formats.text import decode, parsing, read_bytes
from taxoboard.readers.matching.hashing import factorize

CATEGORIES_FILE = "protocol/categories.csv"
LABELS_FILE = "protocol/labels.csv"
SPLITS_FILE = "protocol/splits.parquet"
UNLABELLED_FILE = "protocol/unlabelled.csv"
SLICES_FILE = "protocol/slices.csv"

TEXTS_FILE = "protocol/texts.csv"
_UNLABELLED = {"id": pl.String, "row": pl.Int64}


def categories_csv(categories: Categories) -> bytes:
    return pl.DataFrame({"id": categories.ids, "name": categories.names}).write_csv().encode()


def labels_csv(dataset: Dataset) -> bytes:
    """The labels that are not secret."""
    table = pl.DataFrame({"id": dataset.ids, "label": label_column(dataset)})
    return table.drop_nulls().write_csv().encode()


def unlabelled_csv(dataset: Dataset) -> bytes:
    return pl.DataFrame([*dataset.unlabelled.items()], _UNLABELLED, orient="row").write_csv().encode()


def slices_csv(dataset: Dataset) -> bytes:
    return pl.DataFrame([dataset.ids.alias("id"), *slice_columns(dataset.slices)]).write_csv().encode()


def texts_csv(dataset: Dataset) -> bytes:
    return pl.DataFrame({"id": dataset.ids, "text": dataset.texts}).write_csv().encode()


def read_table(path: Path) -> pl.DataFrame:
    """One that an organiser may have edited, as text. It is empty if there is no such file."""
    if not path.exists():
        return pl.DataFrame()
    with naming(path), parsing("a table"):
        text = decode(read_bytes(path))
        # The header settles the separator, since the cells may be any text.
        separator = next((each for each in text.partition("\n")[0] if each in ",;\t"), ",")
        table = pl.read_csv(text.encode(), separator=separator, infer_schema=False)
        table.columns = [x.strip() if ":" in x else x.strip().lower() for x in table.columns]
        if "id" not in table.columns:
            raise TaxoboardError("its first line must be the header, with a column id. Put that back.")
        return table.select(pl.all().str.strip_chars())


def texts_by_id(table: pl.DataFrame, ids: pl.Series) -> pl.Series | None:
    return _by_id(table, ids)["text"] if "text" in table.columns else None


def _by_id(table: pl.DataFrame, ids: pl.Series) -> pl.DataFrame:
    return ids.to_frame("id").join(table.unique("id"), on="id", how="left", maintain_order="left")


def slices_by_id(table: pl.DataFrame, ids: pl.Series) -> dict[str, pl.Series]:
    """The slices of a table with a column id, in the order of `ids`."""
    return slices_in(_by_id(table, ids)) if slices_in(table) else {}


def label_column(dataset: Dataset) -> pl.Series:
    """Each item's category id, null where it is secret."""
    return pl.Series([*dataset.categories.ids, None]).gather(dataset.labels)


def splits_table(experiments: Sequence[Experiment]) -> pl.DataFrame:
    """Columns n_train, trial, role and item: a row for each item of each list."""
    lists = [
        pl.DataFrame({"item": items}).select(
            n_train=pl.lit(experiment.n_train, pl.Int32),
            trial=pl.lit(trial + 1, pl.Int32),
            role=pl.lit(role),
            item="item",
        )
        for experiment in experiments
        for trial in range(experiment.trials)
        for role, items in experiment.lists(trial).items()
        if len(items)
    ]
    return pl.concat(lists, rechunk=True)


def splits_parquet(experiments: Sequence[Experiment], ids: pl.Series) -> bytes:
    table, buffer = splits_table(experiments), io.BytesIO()
    named = table.with_columns(id=ids.gather(table["item"])).drop("item")
    # In one row group, each id is stored once.
    named.write_parquet(buffer, statistics=False, row_group_size=table.height, compression_level=9)
    return buffer.getvalue()


def read_lists(
    folder: Path, categories: Categories, sha256: str | None, *, hidden: bool
) -> tuple[Dataset, list[Experiment]]:
    """Items are numbered as the splits first mention them; those in no split come last."""
    with naming(folder / SPLITS_FILE), parsing("a board's splits", "Restore it from git or a backup."):
        used, experiments = _read_splits(read_bytes(folder / SPLITS_FILE), sha256)
    is_needed = np.full(len(used), not hidden)
    for each in experiments if hidden else ():
        is_needed[np.concatenate([*each.train, *each.val])] = True
    needed = np.flatnonzero(is_needed)
    known = Dataset.without_items(categories)
    if len(needed):
        known = read_labels(folder / LABELS_FILE, LabelOptions(classes=[categories])).dataset
    ids, places = factorize(pl.concat([used, known.ids]))
    labels = np.full(len(ids), NONE)
    labels[places[len(used) :]] = known.labels
    if len(lacking := needed[labels[needed] == NONE]):
        raise TaxoboardError(
            f"{folder / LABELS_FILE}: no label for {count(len(lacking), 'item')} of the splits: "
            f"{few(ids.gather(lacking).to_list())}. Put the rows back."
        )
    unlabelled = {}
    if (path := folder / UNLABELLED_FILE).exists():
        with naming(path), parsing("a table"):
            unlabelled = dict(pl.read_csv(path.read_bytes(), schema=_UNLABELLED).drop_nulls().iter_rows())
    slices = slices_by_id(read_table(folder / SLICES_FILE), ids)
    return Dataset(categories, ids, labels, unlabelled=unlabelled, slices=slices), experiments


def _read_splits(data: bytes, sha256: str | None) -> tuple[pl.Series, list[Experiment]]:
    if sha256 not in (None, hashlib.sha256(data).hexdigest()):
        raise TaxoboardError("it is damaged: it has changed since `init`. Restore it from git or a backup.")
    table = read_parquet(data, limits.ARCHIVE_BYTES)
    ids, items = factorize(table["id"])
    return ids, group_rows(table.select(pl.col("n_train").fill_null(NO_N_TRAIN), "trial", "role"), items)


def fingerprint(dataset: Dataset, experiments: Sequence[Experiment]) -> str:
    """What stored predictions depend on: the categories' order and every list's ids, not the labels."""
    lists = [(each.n_train, items) for each in experiments for items in (*each.train, *each.test)]
    used = max(items.max(initial=-1) for _, items in lists) + 1
    digest = hashlib.sha256(json.dumps([dataset.categories.ids, dataset.ids.head(used).to_list()]).encode())
    for n_train, items in lists:
        digest.update(f"|{n_train}|{len(items)}|".encode() + items.astype("<i4").tobytes())
    return digest.hexdigest()


def first_release_fingerprint(dataset: Dataset, experiments: Sequence[Experiment]) -> str:
    """Version 1.0 could take a short list's UTF-8 for Windows-1252, and hashed the ids as it misread them."""
    ids = (each.encode().decode("cp1252", errors="replace").strip() for each in dataset.categories.ids)
    return fingerprint(replace(dataset, categories=Categories.of(ids)), experiments)
