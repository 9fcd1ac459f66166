"""Writes and removals that a crash or a full disk leaves either undone or whole."""

import os
import secrets
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

PARTIAL = ".partial-"
"""The start of the name of anything that is still being written or removed. Nothing reads such a file."""


def write_atomically(path: Path, data: bytes, *, durable: bool = True, mode: int = 0o666) -> None:
    """Create or replace `path` in one step.

    Args:
        durable: Whether to wait until the data is on the disk. What can be made again need not
            survive a power cut.
        mode: The file's permissions, less the umask. They hold from the moment that it is created.
    """

    def open_with_mode(name: str, flags: int) -> int:
        return os.open(name, flags, mode)

    path.parent.mkdir(parents=True, exist_ok=True)
    partial = _partial_path(path.parent)
    try:
        with open(partial, "xb", opener=open_with_mode) as file:
            file.write(data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_all(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write files in the order given, so that the last can vouch for the others."""
    for name, data in files.items():
        write_atomically(folder / name, data)


@contextmanager
def new_folder(path: Path) -> Iterator[Path]:
    """Give the block a staging folder to fill, which then becomes `path`. That must not exist yet."""
    staging = _partial_path(path.parent)
    staging.mkdir(parents=True)
    try:
        yield staging
        staging.replace(path)
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def remove_folder(path: Path) -> None:
    """Delete a folder. It is renamed first, so that no reader sees a part of it."""
    renamed = path.rename(_partial_path(path.parent))
    remove(renamed)


def remove(path: Path) -> None:
    """Delete a file, a link or a whole folder, if it exists. What a link points to is left alone."""
    if not path.is_symlink() and path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def names_in(folder: Path) -> list[str]:
    """The names in a folder, or none if there is no such folder."""
    try:
        return os.listdir(folder)  # noqa: PTH208 (a Path for each of thousands takes ten times as long)
    except OSError:
        return []


def _partial_path(folder: Path) -> Path:
    """Return an unused path in `folder` that readers pass over."""
    return folder / f"{PARTIAL}{secrets.token_hex(8)}"
