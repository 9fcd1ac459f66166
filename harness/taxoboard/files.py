"""Writes that a crash or a full disk leaves either undone or whole."""

import os
import secrets
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

PARTIAL = ".partial-"
"""Starts the name of anything still being written or removed. Nothing reads such a file."""


def partial_name(folder: Path) -> Path:
    return folder / f"{PARTIAL}{secrets.token_hex(8)}"


def write_atomically(path: Path, data: bytes, *, durable: bool = True, mode: int = 0o666) -> None:
    """Replace `path` in one step. What can be made again need not be `durable` across a power cut."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = partial_name(path.parent)
    try:
        with open(partial, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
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
    """A staging folder, which becomes the absent `path` once the block has filled it."""
    staging = partial_name(path.parent)
    staging.mkdir(parents=True)
    try:
        yield staging
        staging.replace(path)
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def remove_folder(path: Path) -> None:
    doomed = path.rename(partial_name(path.parent))
    remove(doomed)


def remove(path: Path) -> None:
    if not path.is_symlink() and path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
