"""The first steps of reading any file: its bytes, its text, and a parser's failure as the user's error."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from taxoboard.errors import TaxoboardError, is_disk_full
from taxoboard.readers import limits


def read_bytes(path: Path, limit: int = limits.TABLE_BYTES) -> bytes:
    """The content of a file of at most `limit` bytes."""
    if not path.is_file():
        raise TaxoboardError("it is a folder, not a file." if path.is_dir() else "no such file.")
    limits.check_size(path.stat().st_size, limit)
    return path.read_bytes()


def decode(data: bytes) -> str:
    """The text by its byte-order mark, else as UTF-8, else as Windows-1252, with line feeds alone."""
    from bs4 import UnicodeDammit

    if not data:
        return ""
    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup
    if text is None or "\0" in text:
        raise TaxoboardError(
            "it is not a text file. If it is a workbook or an array, give it its own ending."
        )
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text


@contextmanager
def parsing(what: str, remedy: str = "Save it again.") -> Iterator[None]:
    """Make any failure inside the user's error: on a damaged file, parsers fail in undocumented ways."""
    try:
        yield
    except (TaxoboardError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a panic in a Rust library is no Exception
        if is_disk_full(error):
            raise  # the disk's fault, and not the file's
        message = str(error).strip() or type(error).__name__
        reason = message.splitlines()[0][:200].rstrip(".")
        raise TaxoboardError(f"it cannot be read as {what}: {reason}. {remedy}") from None
