"""One writer at a time, and changes to several files that a kill cannot leave half made."""

import io
import re
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from taxoboard.board.settings import ATTEMPTS, SCRATCH, SETTINGS_FILE, SUBMISSIONS
from taxoboard.errors import TaxoboardError, naming
from taxoboard.files import PARTIAL, remove, write_all, write_atomically
from taxoboard.readers.formats.text import parsing

JOURNAL = f"{PARTIAL}journal"
"""A zip of all the files of one change, which lies in the board until each is in its place."""
# The board, and so its journal, may be a stranger's.
_WRITABLE = re.compile(rf"(protocol|{ATTEMPTS}|{SUBMISSIONS}/\w[\w.-]*)/\w[\w.-]*|{SETTINGS_FILE}")


@contextmanager
def exclusively(board: Path) -> Iterator[None]:
    """Be the board's only writer, and finish or clear away what a killed one left."""
    (board / SCRATCH).mkdir(exist_ok=True)
    with FileLock(board / SCRATCH / "lock"):
        for folder in (SUBMISSIONS, ATTEMPTS, "protocol"):
            for leftover in (board / folder).glob(f"{PARTIAL}*"):
                remove(leftover)
        if (board / JOURNAL).exists():
            _apply_journal(board)
        yield


def write_together(board: Path, files: Mapping[str, bytes]) -> None:
    """Write all of `files` or none. The caller holds the lock.

    Once their journal is written, whoever next opens the board completes the change.
    """
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as journal:
        for name, data in files.items():
            journal.writestr(name, data)
    write_atomically(board / JOURNAL, buffer.getvalue())
    _apply_journal(board)


def settle(board: Path) -> None:
    """Wait for a change that is being written, or complete one whose writer was killed."""
    if (board / JOURNAL).exists():
        with exclusively(board):
            pass


def _apply_journal(board: Path) -> None:
    with naming(board / JOURNAL), parsing("a journal"), zipfile.ZipFile(board / JOURNAL) as journal:
        files = {name: journal.read(name) for name in journal.namelist()}
        if not all(map(_WRITABLE.fullmatch, files)):
            raise TaxoboardError("it names files that are not the board's. Remove it.")
    write_all(board, files)
    (board / JOURNAL).unlink()
