"""Writes what an entrant needs: the lists, a sample submission, instructions and perhaps the images."""

import io
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl

from taxoboard.board import protocol
from taxoboard.board.challenge.teams import read_teams
from taxoboard.board.folder import BoardFolder
from taxoboard.core.arrays import NONE
from taxoboard.errors import TaxoboardError, no_such_images
from taxoboard.publishing import Content, publish

# Every file gets this time, 2000-01-01, so that none tells when its image was made.
TIME_STAMP = 946_684_800


def write_kit(board: BoardFolder, out: Path, images: Path | None = None) -> Path:
    files: dict[str, Content] = {"categories.csv": protocol.categories_csv(board.visible.categories)}
    files |= _lists(board) if board.has_items else _sample_matrices(board)
    files["README.md"] = _instructions(board, with_images=images is not None).encode()
    if images is not None:
        files |= _images(board, images)
    publish(out, files, kind="kit", modified=TIME_STAMP)
    return out


def _lists(board: BoardFolder) -> dict[str, bytes]:
    table = protocol.splits_table(board.visible.experiments)
    table = table.with_columns(
        id=board.visible.dataset.ids.gather(table["item"]),
        label=protocol.label_column(board.visible.dataset).gather(table["item"]),
    )
    tests = table.filter(role="test").with_columns(predicted=pl.lit(board.visible.categories.ids[0]))
    has_n_train = not tests["n_train"].has_nulls()
    needed = [name for name in ("n_train", "trial") if has_n_train or tests[name].n_unique() > 1]
    return {
        "splits.csv": table.drop("item").write_csv().encode(),
        "sample-submission.csv": tests.select(*needed, "id", "predicted").write_csv().encode(),
    }


def _sample_matrices(board: BoardFolder) -> dict[str, bytes]:
    """Like the sample table, they give every item the first category."""
    size = len(board.visible.categories)
    matrix = (b"1" + b" 0" * (size - 1) + b"\n") * size
    return {f"sample-submission/conf{each.n_train or ''}.dat": matrix for each in board.visible.experiments}


def _images(board: BoardFolder, folder: Path) -> dict[str, Content]:
    if not board.has_items:
        raise TaxoboardError("this board lists no items, so its kit has no images.")
    used = np.unique(protocol.splits_table(board.visible.experiments)["item"].to_numpy())
    ids = board.visible.dataset.ids.gather(used).to_list()
    paths = board.image_paths(folder, ids)
    if absent := [path for path in paths if not path.is_file()]:
        raise no_such_images(absent)
    secret = board.visible.dataset.labels[used] == NONE
    return {
        f"images/{item}": partial(_bare_pixels, path) if hide else path.read_bytes
        for item, path, hide in zip(ids, paths, secret, strict=True)
    }


def _bare_pixels(path: Path) -> bytes:
    """One format for all and no metadata: either could tell an image's category."""
    from taxoboard.images import open_image

    buffer = io.BytesIO()
    open_image(path).save(buffer, "PNG", compress_level=3)
    return buffer.getvalue()


def _instructions(board: BoardFolder, *, with_images: bool) -> str:
    from jinja2 import Template

    text = Path(__file__).with_name("kit.md.j2").read_text(encoding="utf-8")
    trained = any(len(each.train[0]) for each in board.visible.experiments)
    template: Template = Template(text, trim_blocks=True, keep_trailing_newline=True)
    return template.render(
        board=board, has_teams=bool(read_teams(board.path)), with_images=with_images, trained=trained
    )
