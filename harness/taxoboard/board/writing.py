"""One writer at a time, and changes to several files that a kill cannot leave half made."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from taxoboard.board.settings import SCRATCH, SETTINGS_FILE, SUBMISSIONS
from taxoboard.errors import TaxoboardError, naming
from taxoboard.files import PARTIAL, remove, write_all, write_atomically
from taxoboard.readers.formats.text import parsing

JOURNAL = f"{PARTIAL}journal"


@contextmanager
def exclusively(board: Path) -> Iterator[None]:
    """Be the board's only writer, and finish or clear away what a killed one left."""
    from filelock import FileLock

    (board / SCRATCH).mkdir(exist_ok=True)
    with FileLock(board / SCRATCH / "lock"):
        for folder in (SUBMISSIONS, "protocol"):
            for leftover in (board / folder).glob(f"{PARTIAL}*"):
                remove(leftover)
        if (board / JOURNAL).exists():
            _finish(board)
        yield


def write_together(board: Path, files: Mapping[str, bytes]) -> None:
    """Text files, under the lock. Once their journal is written, whoever opens the board completes them."""
    write_atomically(
        board / JOURNAL, json.dumps({name: data.decode() for name, data in files.items()}).encode()
    )
    _finish(board)


def settle(board: Path) -> None:
    """Wait for a change that is being written, or complete one whose writer was killed."""
    if (board / JOURNAL).exists():
        with exclusively(board):
            pass


def _finish(board: Path) -> None:
    with naming(board / JOURNAL), parsing("a journal"):
        files = {name: text.encode() for name, text in json.loads((board / JOURNAL).read_bytes()).items()}
        # The board may be a stranger's.
        if not all(re.fullmatch(rf"protocol/\w+\.\w+|{SETTINGS_FILE}", name) for name in files):
            raise TaxoboardError("it names files that are not the board's. Remove it.")
    write_all(board, files)
    (board / JOURNAL).unlink()
