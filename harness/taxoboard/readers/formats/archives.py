"""Finds the files in the paths, folders and archives that an entrant names."""

import os
import shutil
import tempfile
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path, PurePath, PurePosixPath

from taxoboard.errors import TaxoboardError, naming
from taxoboard.readers import limits
from taxoboard.readers.formats.file import File
from taxoboard.readers.formats.loaders import DATA_LOADERS
from taxoboard.readers.formats.text import parsing


@contextmanager
def unpacked(paths: Sequence[Path]) -> Iterator[list[File]]:
    """Every data file. An archive's members live, under names of our own, until the block ends."""
    common = Path(os.path.commonpath([os.path.abspath(path.parent) for path in paths]))  # noqa: PTH100
    with tempfile.TemporaryDirectory() as scratch:
        files: list[File] = []
        for path in paths:
            inner = PurePath(os.path.relpath(path, common))
            with naming(path):
                if path.is_dir():
                    found = [each.relative_to(path) for each in sorted(path.rglob("*")) if each.is_file()]
                    lead = inner if len(paths) > 1 else PurePath()
                    inside = [
                        File(str(path / each), lead / each, path / each) for each in found if _is_data(each)
                    ]
                elif not path.is_file():
                    raise TaxoboardError("no such file or folder.")
                elif path.suffix.lower() == ".zip":
                    inside = _unzip(path, Path(tempfile.mkdtemp(dir=scratch)))
                else:
                    inside = [File(str(path), inner, path)]
                limits.check_count(len(inside), limits.FILES, "files")
                if not inside:
                    raise TaxoboardError("it holds no predictions: no table, array or matrix file.")
            files += inside
        yield files


def _is_data(path: PurePath) -> bool:
    litter = any(part.startswith((".", "__MACOSX", "~$")) for part in path.parts if part != "..")
    is_notice = path.name.lower().startswith(("readme", "licen"))
    return path.suffix.lower() in (*DATA_LOADERS, ".gz") and not litter and not is_notice


def _unzip(path: Path, scratch: Path) -> list[File]:
    files: list[File] = []
    with parsing("a zip file"), zipfile.ZipFile(path) as archive:
        limits.check_unpacked_size(archive, limits.ARCHIVE_BYTES)
        for member in sorted(archive.infolist(), key=lambda member: member.filename):
            inner = PurePosixPath(member.filename.replace("\\", "/"))
            if not member.is_dir() and _is_data(inner):
                if inner.suffix.lower() != ".npy":
                    limits.check_size(member.file_size, limits.TABLE_BYTES, f"unpacked, {inner.name}")
                files.append(File(f"{path}:{inner}", inner, scratch / str(len(files))))
                with archive.open(member) as packed, files[-1].path.open("wb") as copy:
                    shutil.copyfileobj(packed, copy)
    return files
