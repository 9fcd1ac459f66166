"""Writes generated files into a folder that may hold other people's files too."""

import json
import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path, PurePosixPath, PureWindowsPath

from taxoboard.errors import TaxoboardError, few
from taxoboard.files import PARTIAL, write_atomically

Content = bytes | Callable[[], bytes]
"""A file's bytes, or a function that makes them when their turn comes."""


def publish(folder: Path, files: Mapping[str, Content], *, kind: str, modified: float | None = None) -> None:
    """Write `files`, and remove the rest of those published before. Other files are never touched.

    A record in the folder lists the published files. It is extended first and trimmed last, so that
    if one call is killed in between, the next repairs the folder.

    Args:
        files: Each file's content, by its path within `folder`.
        kind: What is published, such as "site". Each kind has a record of its own.
        modified: The time stamp to give every file; by default the present.
    """
    _check_destination(folder, files)
    record = folder / f".taxoboard-{kind}.json"
    published = _read_record(record)
    _refuse_to_overwrite(folder, [name for name in files if name not in published])

    _write_record(record, published | files.keys())
    for name, content in files.items():
        path = folder / name
        data = content if isinstance(content, bytes) else content()
        write_atomically(path, data, durable=False)
        if modified is not None:
            os.utime(path, (modified, modified))
    for name in published - files.keys():
        (folder / name).unlink(missing_ok=True)
    _remove_partial_files(folder, published)
    _write_record(record, files)


def stays_inside(name: str) -> bool:
    """Return whether a path is relative and never leaves its folder, on POSIX and on Windows alike."""
    readings = (PurePosixPath(name), PureWindowsPath(name))
    return not any(path.anchor or ".." in path.parts for path in readings)


def _check_destination(folder: Path, names: Iterable[str]) -> None:
    if folder.exists() and not folder.is_dir():
        raise TaxoboardError(f"{folder} is a file. Name a folder.")
    escaping = [name for name in names if not stays_inside(name)]
    if escaping:
        raise TaxoboardError(f"{few(escaping)} would be written outside {folder}.")


def _refuse_to_overwrite(folder: Path, new_names: Iterable[str]) -> None:
    taken = [name for name in new_names if (folder / name).exists()]
    if taken:
        raise TaxoboardError(
            f"{folder} already holds {few(taken)}, which would be overwritten. Name another folder."
        )


def _remove_partial_files(folder: Path, published: Iterable[str]) -> None:
    """Remove what a killed call left half written beside the published files."""
    parents = {(folder / name).parent for name in published}
    for parent in parents:
        for partial in parent.glob(f"{PARTIAL}*"):
            partial.unlink(missing_ok=True)


def _read_record(record: Path) -> set[str]:
    """Return the names of the files published before, less any that an edit has aimed outside the folder."""
    try:
        names = json.loads(record.read_bytes())
        return {name for name in names if stays_inside(name)}
    except FileNotFoundError:
        return set()
    except (ValueError, TypeError):
        raise TaxoboardError(
            f"{record} is damaged, so nothing says which files may be replaced. Name another folder."
        ) from None


def _write_record(record: Path, names: Iterable[str]) -> None:
    write_atomically(record, json.dumps(sorted(names), indent=0).encode())
