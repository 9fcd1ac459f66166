"""Bounds on what a file may ask of the machine, each far above real use."""

import zipfile
from typing import TYPE_CHECKING

from taxoboard.errors import TaxoboardError

if TYPE_CHECKING:
    from taxoboard.benchmark import Benchmark

MB = 2**20

TABLE_BYTES = 512 * MB
"""Any file that is read whole; also a workbook once unpacked."""
GZIP_BYTES = 160 * MB
"""A gzip file, unpacked. It declares no size, so a refusal must first unpack this much."""
ARRAY_BYTES = 65_536 * MB
"""An npy file, which is read a block at a time."""
ARCHIVE_BYTES = 4096 * MB
"""All members of a zip or npz file, unpacked."""
TREE_BYTES = 16 * MB
"""A tree, or any YAML file."""

SWELLING = 50
"""How many times its own size a packed file may unpack to, if that is more than could be needed."""
NEEDED_BYTES = 128 * MB
"""What an organiser's file could need. For a submission, that follows from the board."""

RUNS = 1000
"""The runs of one method."""
RUN_ROWS = 20_000_000
"""The answers of all runs of an entry together."""
MANIFEST_BYTES = 2 * MB
"""The file that describes a stored entry."""
FILES = 10_000
"""The files in one folder or archive."""
COLUMNS = 100_000
"""The columns of one table."""
CELLS = 200_000_000
"""The cells of one table, empty ones included."""
NESTING = 100
"""The levels of a tree or a document."""
ALIASED_NODES = 100_000
"""What a YAML file's aliases may add to it."""


def check_size(size: int, limit: int, what: str = "the file") -> None:
    """Refuse a size in bytes that is over its limit."""
    if size > limit:
        raise TaxoboardError(
            f"{what} is over the limit of {limit // MB:,} MB. "
            "Send a file per split, or the five best labels in place of all scores."
        )


def check_count(number: int, limit: int, what: str) -> None:
    """Refuse a number of `what` that is over its limit."""
    if number > limit:
        raise TaxoboardError(f"it is over the limit of {limit:,} {what}. Is this the right file?")


def check_nesting(depth: int) -> None:
    """Refuse a tree or a document that is nested too deeply."""
    check_count(depth, NESTING, "levels of nesting")


def check_swelling(packed: int, unpacked: int, needed: int) -> None:
    """Refuse a packed file that unpacks to far more than both its own size and the `needed` bytes."""
    if unpacked > max(needed, SWELLING * packed):
        raise TaxoboardError(
            f"unpacked, it is over the limit of {SWELLING} times its size, and far more than this board "
            "could need. Is this the right file?"
        )


def check_archive(archive: zipfile.ZipFile, limit: int, needed: int) -> None:
    """Refuse a zip file with too many members, or too large ones."""
    # zipfile never yields more than a member declares.
    members = archive.infolist()
    check_count(len(members), FILES, "files")
    packed = sum(member.compress_size for member in members)
    unpacked = sum(member.file_size for member in members)
    check_size(unpacked, limit, "unpacked, it")
    check_swelling(packed, unpacked, needed)


def needed_bytes(benchmark: "Benchmark") -> int:
    """Several times the largest submission that makes sense: all scores of every row, or all matrices."""
    category_count = len(benchmark.categories)
    rows = 0
    for experiment in benchmark.experiments:
        rows += max(len(experiment.items), experiment.trials * category_count)
    columns = category_count + 10  # a score for each, and room for ids and the like
    bytes_per_cell = 32
    return 8 * MB + bytes_per_cell * rows * columns
