"""Writes generated files into a folder that may hold other people's files too."""

import json
import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path, PurePosixPath, PureWindowsPath

from taxoboard.errors import TaxoboardError, few
from taxoboard.files import PARTIAL, write_atomically

Content = bytes | Callable[[], bytes]
"""A file's bytes, or a way to make them when their turn comes."""


def publish(folder: Path, files: Mapping[str, Content], *, kind: str, modified: float | None = None) -> None:
    """Write `files` and remove those of an earlier run. Files that no run wrote are never touched.

    A list in the folder says which files are ours. It is extended first and trimmed last, so that a
    run killed in between is repaired by the next.
    """
    if folder.exists() and not folder.is_dir():
        raise TaxoboardError(f"{folder} is a file. Name a folder.")
    if escaping := [name for name in files if not stays_inside(name)]:
        raise TaxoboardError(f"{few(escaping)} would be written outside {folder}.")
    record = folder / f".taxoboard-{kind}.json"
    ours = _read_record(record)
    if taken := [name for name in files if name not in ours and (folder / name).exists()]:
        raise TaxoboardError(
            f"{folder} already holds {few(taken)}, which would be overwritten. Name another folder."
        )

    _write_record(record, ours | files.keys())
    for name, content in files.items():
        write_atomically(folder / name, content if isinstance(content, bytes) else content(), durable=False)
        if modified is not None:
            os.utime(folder / name, (modified, modified))
    for name in ours - files.keys():
        (folder / name).unlink(missing_ok=True)
    for parent in {(folder / name).parent for name in ours}:
        for leftover in parent.glob(f"{PARTIAL}*"):
            leftover.unlink(missing_ok=True)
    _write_record(record, files)


def stays_inside(name: str) -> bool:
    return not any(path.anchor or ".." in path.parts for path in (PurePosixPath(name), PureWindowsPath(name)))


def _read_record(record: Path) -> set[str]:
    try:
        return {name for name in json.loads(record.read_bytes()) if stays_inside(name)}
    except FileNotFoundError:
        return set()
    except (ValueError, TypeError):
        raise TaxoboardError(
            f"{record} is damaged, so nothing says which files may be replaced. Name another folder."
        ) from None


def _write_record(record: Path, names: Iterable[str]) -> None:
    write_atomically(record, json.dumps(sorted(names), indent=0).encode())
