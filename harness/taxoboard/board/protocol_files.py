"""The files in protocol/: a board's categories, labels and splits."""

import hashlib
import io
import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import polars as pl

from taxoboard.core.arrays import NONE, Floats, Ints
from taxoboard.core.categories import Categories
from taxoboard.core.dataset import Dataset
from taxoboard.core.splits import Experiment
from taxoboard.errors import TaxoboardError, count, few, naming
from taxoboard.readers import limits
from taxoboard.readers.benchmark.labelled_items import LabelOptions
from taxoboard.readers.benchmark.labels import read_labels
from taxoboard.readers.benchmark.slice_columns import slice_columns, slices_in
from taxoboard.readers.benchmark.split_tables import NO_N_TRAIN, group_rows
from taxoboard.readers.formats.parquet import read_parquet
from taxoboard.readers.formats.text import decode, parsing, read_bytes
from taxoboard.readers.matching.positions import factorize, positions_in

CATEGORIES_FILE = "protocol/categories.csv"
LABELS_FILE = "protocol/labels.csv"
COSTS_FILE = "protocol/costs.csv"
SPLITS_FILE = "protocol/splits.parquet"
UNLABELLED_FILE = "protocol/unlabelled.csv"
SLICES_FILE = "protocol/slices.csv"
TEXTS_FILE = "protocol/texts.csv"

_UNLABELLED_COLUMNS = {"id": pl.String, "row": pl.Int64}


def categories_csv(categories: Categories) -> bytes:
    return _csv(pl.DataFrame({"id": categories.ids, "name": categories.names}))


def labels_csv(dataset: Dataset) -> bytes:
    """The file of the labels that are not secret."""
    return _csv(pl.DataFrame({"id": dataset.ids, "label": label_column(dataset)}).drop_nulls())


def unlabelled_csv(dataset: Dataset) -> bytes:
    """The file of the items that were left out, each with its row in the organiser's table."""
    return _csv(pl.DataFrame(list(dataset.unlabelled.items()), _UNLABELLED_COLUMNS, orient="row"))


def slices_csv(dataset: Dataset) -> bytes:
    return _csv(pl.DataFrame([dataset.ids.alias("id"), *slice_columns(dataset.slices)]))


def texts_csv(dataset: Dataset) -> bytes:
    return _csv(pl.DataFrame({"id": dataset.ids, "text": dataset.texts}))


def _csv(table: pl.DataFrame) -> bytes:
    return table.write_csv().encode()


def label_column(dataset: Dataset) -> pl.Series:
    """Each item's category id, null where it is secret."""
    return pl.Series([*dataset.categories.ids, None]).gather(dataset.labels)


def splits_table(experiments: Sequence[Experiment]) -> pl.DataFrame:
    """A row for each item of each list, with columns n_train, trial, role and item."""
    tables = []
    for experiment in experiments:
        for trial in range(experiment.trials):
            for role, items in experiment.lists(trial).items():
                if len(items) == 0:
                    continue
                table = pl.DataFrame({"item": items}).select(
                    n_train=pl.lit(experiment.n_train, pl.Int32),
                    trial=pl.lit(trial + 1, pl.Int32),
                    role=pl.lit(role),
                    item="item",
                )
                tables.append(table)
    return pl.concat(tables, rechunk=True)


def splits_parquet(experiments: Sequence[Experiment], ids: pl.Series, *, keeps_order: bool = False) -> bytes:
    """The file of the splits, which names each item by its id and, if it `keeps_order`, gives its place."""
    table = splits_table(experiments)
    table = table.with_columns(id=ids.gather(table["item"]))
    table = table.rename({"item": "place"}) if keeps_order else table.drop("item")
    buffer = io.BytesIO()
    # In one row group, each id is stored once.
    table.write_parquet(buffer, statistics=False, row_group_size=table.height, compression_level=9)
    return buffer.getvalue()


def costs_csv(costs: Floats, categories: Categories) -> bytes:
    """A table of costs, with the truth in rows."""
    table = pl.DataFrame(costs, schema=list(categories.ids), orient="row")
    return table.insert_column(0, pl.Series("", categories.ids)).write_csv().encode()


def read_table(path: Path) -> pl.DataFrame:
    """A table that an organiser may have edited, with every cell as text. It is empty if there is no file."""
    if not path.exists():
        return pl.DataFrame()
    with naming(path), parsing("a table"):
        text = decode(read_bytes(path))
        # The header settles the separator, since the cells may be any text.
        header = text.partition("\n")[0]
        separator = next((letter for letter in header if letter in ",;\t"), ",")
        table = pl.read_csv(text.encode(), separator=separator, infer_schema=False)
        # A slice's column has a colon, and keeps the case of its name.
        table.columns = [name.strip() if ":" in name else name.strip().lower() for name in table.columns]
        if "id" not in table.columns:
            raise TaxoboardError("its first line must be the header, with a column id. Put that back.")
        return table.select(pl.all().str.strip_chars())


def texts_by_id(table: pl.DataFrame, ids: pl.Series) -> pl.Series | None:
    """The texts of a table with a column id, in the order of `ids`."""
    return rows_by_id(table, ids)["text"] if "text" in table.columns else None


def slices_by_id(table: pl.DataFrame, ids: pl.Series) -> dict[str, pl.Series]:
    """The slices of a table with a column id, in the order of `ids`."""
    return slices_in(rows_by_id(table, ids)) if slices_in(table) else {}


def rows_by_id(table: pl.DataFrame, ids: pl.Series) -> pl.DataFrame:
    """A row of the table for each of `ids`, with nulls where it has none."""
    return ids.to_frame("id").join(table.unique("id"), on="id", how="left", maintain_order="left")


def read_lists(
    folder: Path, categories: Categories, splits_sha256: str | None, *, hidden: bool
) -> tuple[Dataset, list[Experiment]]:
    """A board's items with their visible labels, and its splits.

    Items are numbered by their places or as the splits first mention them; those in no split come last.
    """
    with naming(folder / SPLITS_FILE), parsing("a board's splits", "Restore it from git or a backup."):
        split_ids, experiments = _read_splits(read_bytes(folder / SPLITS_FILE), splits_sha256)

    needing_labels = _items_outside_test_lists(experiments) if hidden else np.arange(len(split_ids))
    if len(needing_labels):
        labelled = read_labels(folder / LABELS_FILE, LabelOptions(classes=[categories])).dataset
    else:
        labelled = Dataset.without_items(categories)

    ids, places = factorize(pl.concat([split_ids, labelled.ids]))
    labels = np.full(len(ids), NONE)
    labels[places[len(split_ids) :]] = labelled.labels
    lacking = needing_labels[labels[needing_labels] == NONE]
    if len(lacking):
        raise TaxoboardError(
            f"{folder / LABELS_FILE}: no label for {count(len(lacking), 'item')} of the splits: "
            f"{few(ids.gather(lacking).to_list())}. Put the rows back."
        )

    unlabelled = _read_unlabelled(folder / UNLABELLED_FILE)
    slices = slices_by_id(read_table(folder / SLICES_FILE), ids)
    return Dataset(categories, ids, labels, unlabelled=unlabelled, slices=slices), experiments


def _items_outside_test_lists(experiments: Sequence[Experiment]) -> Ints:
    """The items of all training and validation lists, in order."""
    lists = [items for experiment in experiments for items in (*experiment.train, *experiment.val)]
    return np.unique(np.concatenate(lists)).astype(np.intp)


def _read_unlabelled(path: Path) -> dict[str, int]:
    if not path.exists():
        return {}
    with naming(path), parsing("a table"):
        return dict(pl.read_csv(path.read_bytes(), schema=_UNLABELLED_COLUMNS).drop_nulls().iter_rows())


def _read_splits(data: bytes, sha256: str | None) -> tuple[pl.Series, list[Experiment]]:
    """The ids that the splits mention, and the splits as positions among those."""
    if sha256 not in (None, hashlib.sha256(data).hexdigest()):
        raise TaxoboardError("it is damaged: it has changed since `init`. Restore it from git or a backup.")
    table = read_parquet(data, limits.ARCHIVE_BYTES)
    if "place" in table.columns:
        ids = table.sort("place")["id"].unique(maintain_order=True)
        items = positions_in(ids, table["id"])
    else:
        ids, items = factorize(table["id"])
    return ids, group_rows(table.select(pl.col("n_train").fill_null(NO_N_TRAIN), "trial", "role"), items)


def fingerprint(dataset: Dataset, experiments: Sequence[Experiment]) -> str:
    """A hash of what stored predictions depend on: the categories' order and the lists' ids, not labels."""
    lists = []
    for experiment in experiments:
        lists += [(experiment.n_train, items) for items in (*experiment.train, *experiment.test)]
    listed_count = max(items.max(initial=-1) for _, items in lists) + 1
    listed_ids = dataset.ids.head(listed_count).to_list()

    digest = hashlib.sha256(json.dumps([dataset.categories.ids, listed_ids]).encode())
    for n_train, items in lists:
        digest.update(f"|{n_train}|{len(items)}|".encode())
        digest.update(items.astype("<i4").tobytes())
    return digest.hexdigest()
