"""One writer at a time, and changes to several files that a kill cannot leave half made."""

import io
import re
import secrets
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from taxoboard.board.settings import ATTEMPTS, SCRATCH, SETTINGS_FILE, SUBMISSIONS
from taxoboard.errors import TaxoboardError, naming
from taxoboard.files import PARTIAL, names_in, remove, write_all, write_atomically
from taxoboard.readers.formats.text import parsing

JOURNAL = f"{PARTIAL}journal"
"""A zip of all the files of one change, which lies in the board until each is in its place."""
ARRIVALS = "arrivals"
# The board, and so its journal, may be a stranger's.
_WRITABLE = re.compile(rf"(protocol|{ATTEMPTS}|{SUBMISSIONS}/\w[\w.-]*)/\w[\w.-]*|{SETTINGS_FILE}")


@contextmanager
def exclusively(board: Path) -> Iterator[None]:
    """Be the board's only writer, and finish or clear away what a killed one left."""
    (board / SCRATCH).mkdir(exist_ok=True)
    with FileLock(board / SCRATCH / "lock"):
        for folder in (SUBMISSIONS, ATTEMPTS, "protocol", SCRATCH):
            for name in names_in(board / folder):
                if name.startswith(PARTIAL):
                    remove(board / folder / name)
        if (board / JOURNAL).exists():
            _apply_journal(board)
        yield


def write_together(board: Path, files: Mapping[str, bytes]) -> None:
    """Write all of `files` or none. The caller holds the lock.

    Once their journal is written, whoever next opens the board completes the change. They are staged before
    that, so that a disk that is too full for them changes nothing.
    """
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as journal:
        for name, data in files.items():
            journal.writestr(name, data)
    staged = {name: board / SCRATCH / f"{PARTIAL}{number}" for number, name in enumerate(files)}
    try:
        for name, path in staged.items():
            write_atomically(path, files[name])
        write_atomically(board / JOURNAL, buffer.getvalue())
        for name, path in staged.items():
            (board / name).parent.mkdir(parents=True, exist_ok=True)
            path.replace(board / name)
        (board / JOURNAL).unlink()
    finally:
        for path in staged.values():
            path.unlink(missing_ok=True)


def settle(board: Path) -> None:
    """Wait for a change that is being written, or complete one whose writer was killed."""
    if (board / JOURNAL).exists():
        with exclusively(board):
            pass


@contextmanager
def receiving(board: Path) -> Iterator[None]:
    """Say, to whoever waits for that, that an upload has arrived and is not stored yet."""
    path = board / SCRATCH / ARRIVALS / secrets.token_hex(8)
    try:
        with FileLock(path):
            yield
    finally:
        path.unlink(missing_ok=True)


def wait_for_arrivals(board: Path) -> None:
    """Wait until the uploads that have arrived are stored or refused. A dead server holds no lock."""
    for path in list((board / SCRATCH / ARRIVALS).glob("*")):
        with FileLock(path):
            pass
        path.unlink(missing_ok=True)


def _apply_journal(board: Path) -> None:
    with naming(board / JOURNAL), parsing("a journal"), zipfile.ZipFile(board / JOURNAL) as journal:
        files = {name: journal.read(name) for name in journal.namelist()}
        if not all(map(_WRITABLE.fullmatch, files)):
            raise TaxoboardError("it names files that are not the board's. Remove it.")
    write_all(board, files)
    (board / JOURNAL).unlink()
