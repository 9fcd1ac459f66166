"""Bounds on what a file may ask of the machine, each far above real use."""

import zipfile

from taxoboard.errors import TaxoboardError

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

FILES = 10_000
COLUMNS = 100_000
CELLS = 200_000_000
NESTING = 100
ALIASED_NODES = 100_000
"""What a YAML file's aliases may add to it."""


def check_size(size: int, limit: int, what: str = "the file") -> None:
    if size > limit:
        raise TaxoboardError(
            f"{what} is over the limit of {limit // MB:,} MB. "
            "Send a file per split, or the five best labels in place of all scores."
        )


def check_count(number: int, limit: int, what: str) -> None:
    if number > limit:
        raise TaxoboardError(f"it is over the limit of {limit:,} {what}. Is this the right file?")


def check_unpacked_size(archive: zipfile.ZipFile, limit: int) -> None:
    # zipfile never yields more than a member declares.
    check_count(len(archive.infolist()), FILES, "files")
    check_size(sum(member.file_size for member in archive.infolist()), limit, "unpacked, it")
