"""Finds the files in the paths, folders and archives that an entrant names."""

import os
import shutil
import tempfile
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path, PurePath, PurePosixPath

from taxoboard.core.names import shared_start
from taxoboard.errors import TaxoboardError, few, naming
from taxoboard.readers import limits
from taxoboard.readers.formats.file import File
from taxoboard.readers.formats.loaders import DATA_LOADERS
from taxoboard.readers.formats.text import parsing


@contextmanager
def unpacked(paths: Sequence[Path], needed: int) -> Iterator[tuple[list[File], list[str]]]:
    """Every data file, and the names of the others. An archive's members live until the block ends."""
    names = told_apart([Path(os.path.abspath(path)) for path in paths])  # noqa: PTH100
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        files, skipped = list[File](), list[str]()
        for path, inner in zip(paths, names, strict=True):
            with naming(path):
                if path.is_dir():
                    found = [each.relative_to(path) for each in sorted(path.rglob("*")) if each.is_file()]
                    lead = inner if len(paths) > 1 else PurePath()
                    inside = [File(str(path / x), lead / x, path / x) for x in found if _is_data(x, skipped)]
                elif not path.is_file():
                    raise TaxoboardError("no such file or folder.")
                elif path.suffix.lower() == ".zip":
                    inside = _unzip(path, Path(tempfile.mkdtemp(dir=scratch)), needed, skipped)
                else:
                    inside = [File(str(path), inner, path)]
                limits.check_count(len(inside), limits.FILES, "files")
                if not inside:
                    seen = f", only {few(skipped)}" if skipped else ""
                    raise TaxoboardError(f"it holds no predictions: no table, array or matrix file{seen}.")
            files += [replace(file, needed=needed) for file in inside]
        yield files, skipped


def told_apart(paths: Sequence[PurePath]) -> list[PurePath]:
    """Whole paths, without the folders that they share. On two of Windows' drives, they share none."""
    shared = shared_start([path.parent.parts for path in paths])
    return [PurePath(*path.parts[shared:]) for path in paths]


def is_litter(path: PurePath) -> bool:
    """What systems and editors leave in folders."""
    is_hidden = any(part.startswith((".", "__MACOSX", "~$")) for part in path.parts if part != "..")
    return is_hidden or path.name.lower() in ("thumbs.db", "desktop.ini")


def is_notice(name: str) -> bool:
    return PurePath(name).name.lower().startswith(("readme", "licen"))


def _is_data(path: PurePath, skipped: list[str]) -> bool:
    if is_litter(path):
        return False
    if path.suffix.lower() not in (*DATA_LOADERS, ".gz") or is_notice(path.name):
        skipped.append(path.as_posix())
        return False
    return True


def _unzip(path: Path, scratch: Path, needed: int, skipped: list[str]) -> list[File]:
    files: list[File] = []
    with parsing("a zip file"), zipfile.ZipFile(path) as archive:
        limits.check_archive(archive, limits.ARCHIVE_BYTES, needed)
        for member in sorted(archive.infolist(), key=lambda member: member.filename):
            inner = PurePosixPath(member.filename.replace("\\", "/"))
            if not member.is_dir() and _is_data(inner, skipped):
                if inner.suffix.lower() != ".npy":
                    limits.check_size(member.file_size, limits.TABLE_BYTES, f"unpacked, {inner.name}")
                files.append(File(f"{path}:{inner}", inner, scratch / str(len(files))))
                with archive.open(member) as packed, files[-1].path.open("wb") as copy:
                    shutil.copyfileobj(packed, copy)
    return files
