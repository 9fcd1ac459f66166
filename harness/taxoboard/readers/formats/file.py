"""A file on its way to a loader, and what a loader makes of it."""

import gzip
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePath

from taxoboard.core.arrays import Array
from taxoboard.readers import limits
from taxoboard.readers.column_names import Names
from taxoboard.readers.formats.documents import Document
from taxoboard.readers.formats.table import Table
from taxoboard.readers.formats.text import parsing, read_bytes

Knows = Callable[[str], bool]
"""Whether a cell is one of the benchmark's ids or labels."""


def knows_nothing(_cell: str) -> bool:
    """The `Knows` of a file that is read before any id or label is known."""
    return False


@dataclass(frozen=True)
class ArrayChoice:
    """Which of a file's named arrays is wanted."""

    name: str | None = None
    """The one that an option names."""
    option: str = ""
    """That option, for a message."""
    likely_names: Names = ()
    """What it would be called otherwise."""


@dataclass(frozen=True)
class File:
    """A file to be read, with what is known that helps to read it."""

    name: str
    """What messages call it."""
    inner: PurePath
    """Its name, with the folders that may number its split."""
    path: Path
    """Where its bytes are."""
    knows: Knows = knows_nothing
    """For telling the separator or the sheet, where the file does not say."""
    choice: ArrayChoice = ArrayChoice()
    separators: str = "\t;,| "
    """What may separate its cells if it is text, the likeliest first and a space last."""
    needed: int = limits.NEEDED_BYTES
    """The bytes that it could need, once unpacked."""

    @property
    def gzipped(self) -> bool:
        return self.inner.suffix.lower() == ".gz"

    @property
    def plain_name(self) -> PurePath:
        """Its name without a last `.gz`."""
        return self.inner.with_suffix("") if self.gzipped else self.inner

    @property
    def ending(self) -> str:
        """The ending that tells its format, in lower case."""
        return self.plain_name.suffix.lower()

    def read(self) -> bytes:
        """Its bytes, unpacked if it is gzipped."""
        if not self.gzipped:
            return read_bytes(self.path)
        with parsing("gzip"), gzip.open(self.path) as stream:
            # Measured before any of it is kept, so that a refusal costs no memory.
            while stream.read(4 * limits.MB):
                limits.check_size(stream.tell(), limits.GZIP_BYTES, "unpacked, it")
                limits.check_swelling(self.path.stat().st_size, stream.tell(), self.needed)
            stream.seek(0)
            return stream.read()


@dataclass(frozen=True, eq=False)
class Part:
    """One table, array or document."""

    content: Table | Array | Document
    name: str = ""
    """What messages call it. A loader gives the title of a sheet or an array."""
    tag: str = ""
    """The text in which its split's numbers may stand."""
    ids: Sequence[str] | None = None
    """Names for an array's rows, where its file has them."""
    classes: Sequence[str] | None = None
    """Names for the categories that an array's columns or positions stand for."""
    holds_splits: bool = False
    """Whether it is several splits' answers, end to end."""
