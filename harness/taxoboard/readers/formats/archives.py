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
    # Unlike Path.resolve, abspath keeps the name of a link.
    short_paths = told_apart([Path(os.path.abspath(path)) for path in paths])  # noqa: PTH100
    files: list[File] = []
    skipped: list[str] = []
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        for path, short_path in zip(paths, short_paths, strict=True):
            with naming(path):
                if path.is_dir():
                    inside, others = _list_folder(path, prefix=short_path if len(paths) > 1 else PurePath())
                    skipped += others
                elif not path.is_file():
                    raise TaxoboardError("no such file or folder.")
                elif path.suffix.lower() == ".zip":
                    inside, others = _unzip(path, Path(tempfile.mkdtemp(dir=scratch)), needed)
                    skipped += others
                else:
                    inside = [File(str(path), short_path, path)]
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
    """Whether a file is one of those that systems and editors leave in folders."""
    is_hidden = any(part.startswith((".", "__MACOSX", "~$")) for part in path.parts if part != "..")
    return is_hidden or path.name.lower() in ("thumbs.db", "desktop.ini")


def is_notice(name: str) -> bool:
    """Whether a file is a README or a licence."""
    return PurePath(name).name.lower().startswith(("readme", "licen"))


def _is_data(path: PurePath) -> bool:
    return path.suffix.lower() in (*DATA_LOADERS, ".gz") and not is_notice(path.name)


def _list_folder(folder: Path, prefix: PurePath) -> tuple[list[File], list[str]]:
    """The data files at any depth of a folder, and the names of the others."""
    files = []
    skipped = []
    for path in sorted(folder.rglob("*")):
        inner = path.relative_to(folder)
        if not path.is_file() or is_litter(inner):
            continue
        if _is_data(inner):
            files.append(File(str(path), prefix / inner, path))
        else:
            skipped.append(inner.as_posix())
    return files, skipped


def _unzip(path: Path, scratch: Path, needed: int) -> tuple[list[File], list[str]]:
    """The data files of an archive, unpacked into `scratch`, and the names of the others."""
    files: list[File] = []
    skipped = []
    with parsing("a zip file"), zipfile.ZipFile(path) as archive:
        limits.check_archive(archive, limits.ARCHIVE_BYTES, needed)
        for member in sorted(archive.infolist(), key=lambda member: member.filename):
            inner = PurePosixPath(member.filename.replace("\\", "/"))
            if member.is_dir() or is_litter(inner):
                continue
            if not _is_data(inner):
                skipped.append(inner.as_posix())
                continue
            if inner.suffix.lower() != ".npy":
                limits.check_size(member.file_size, limits.TABLE_BYTES, f"unpacked, {inner.name}")
            # Under a name of our own, no member can land outside the folder.
            copy_path = scratch / str(len(files))
            with archive.open(member) as packed, copy_path.open("wb") as copy:
                shutil.copyfileobj(packed, copy)
            files.append(File(f"{path}:{inner}", inner, copy_path))
    return files, skipped
