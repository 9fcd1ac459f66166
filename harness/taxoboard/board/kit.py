"""Writes what an entrant needs: the lists, a sample submission, instructions and perhaps the images."""

import io
from collections.abc import Collection
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from taxoboard import __version__
from taxoboard.board import protocol_files
from taxoboard.board.challenge.teams import read_teams
from taxoboard.board.challenge.workflow import WHEELS
from taxoboard.board.folder import BoardFolder
from taxoboard.board.kit_data import data_files
from taxoboard.core.arrays import NONE
from taxoboard.errors import TaxoboardError, no_such_images
from taxoboard.generated_files import Content, publish

# Every file gets this time, 2000-01-01, so that none tells when its image was made.
TIME_STAMP = 946_684_800


def write_kit(board: BoardFolder, out: Path, images: Path | None = None, data: Any = None) -> Path:
    """Write the kit into the folder `out`, and return that. The items' `images` and `data` are optional."""
    files: dict[str, Content] = {"categories.csv": protocol_files.categories_csv(board.visible.categories)}
    files |= _lists(board) if board.has_items else _sample_matrices(board)
    if data is not None:
        files |= data_files(board, data)
    if images is not None:
        files |= _images(board, images)
    files["README.md"] = _instructions(board, files.keys(), with_images=images is not None).encode()
    publish(out, files, kind="kit", modified=TIME_STAMP)
    return out


def _lists(board: BoardFolder) -> dict[str, bytes]:
    """The splits with their visible labels, and a sample that gives every test item the first category."""
    dataset = board.visible.dataset
    splits = protocol_files.splits_table(board.visible.experiments)
    splits = splits.with_columns(
        id=dataset.ids.gather(splits["item"]),
        label=protocol_files.label_column(dataset).gather(splits["item"]),
    )

    tests = splits.filter(role="test")
    has_n_train = not tests["n_train"].has_nulls() and len(board.entrants_target.splits) > 1
    split_columns = [name for name in ("n_train", "trial") if has_n_train or tests[name].n_unique() > 1]
    sample = tests.select(*split_columns, "id", predicted=pl.lit(dataset.categories.ids[0]))
    return {
        "splits.csv": splits.drop("item").write_csv().encode(),
        "sample-submission.csv": sample.write_csv().encode(),
    }


def _sample_matrices(board: BoardFolder) -> dict[str, bytes]:
    """A confusion matrix for each experiment, which gives every item the first category."""
    size = len(board.visible.categories)
    row = b"1" + b" 0" * (size - 1) + b"\n"
    return {
        f"sample-submission/conf{experiment.n_train or ''}.dat": row * size
        for experiment in board.visible.experiments
    }


def _images(board: BoardFolder, folder: Path) -> dict[str, Content]:
    """The image of each item of the splits, to be read when its turn comes."""
    if not board.has_items:
        raise TaxoboardError("this board lists no items, so its kit has no images.")
    dataset = board.visible.dataset
    items = np.unique(protocol_files.splits_table(board.visible.experiments)["item"].to_numpy())
    ids = dataset.ids.gather(items).to_list()
    paths = board.image_paths(folder, ids)
    absent = [path for path in paths if not path.is_file()]
    if absent:
        raise no_such_images(absent)

    files: dict[str, Content] = {}
    for item_id, path, label in zip(ids, paths, dataset.labels[items], strict=True):
        is_hidden = label == NONE
        files[f"images/{item_id}"] = partial(_bare_pixels, path) if is_hidden else path.read_bytes
    return files


def _bare_pixels(path: Path) -> bytes:
    """The image as a PNG with no metadata. Its own format or metadata could tell its category."""
    from taxoboard.images import open_image

    buffer = io.BytesIO()
    open_image(path).save(buffer, "PNG", compress_level=3)
    return buffer.getvalue()


def _instructions(board: BoardFolder, files: Collection[str], *, with_images: bool) -> str:
    """The kit's README."""
    from jinja2 import Template

    text = Path(__file__).with_name("kit.md.j2").read_text(encoding="utf-8")
    trained = any(len(experiment.train[0]) for experiment in board.visible.experiments)
    template: Template = Template(text, trim_blocks=True, keep_trailing_newline=True)
    return template.render(
        board=board,
        files=files,
        has_teams=bool(read_teams(board.path)),
        has_tool=any(board.path.glob(WHEELS)),
        has_splits=len(board.entrants_target.splits) > 1,
        with_images=with_images,
        trained=trained,
        version=__version__,
    )
