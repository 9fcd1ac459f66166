"""A path to bytes, and bytes to text."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from taxoboard.errors import TaxoboardError
from taxoboard.readers import limits


def read_bytes(path: Path, limit: int = limits.TABLE_BYTES) -> bytes:
    if not path.is_file():
        raise TaxoboardError("it is a folder, not a file." if path.is_dir() else "no such file.")
    limits.check_size(path.stat().st_size, limit)
    return path.read_bytes()


def decode(data: bytes) -> str:
    """By its byte-order mark, else as UTF-8, else as Windows-1252. Every line ends in a line feed."""
    from bs4 import UnicodeDammit

    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup if data else ""
    if text is None or "\0" in text:
        raise TaxoboardError("it is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


@contextmanager
def parsing(what: str, remedy: str = "Save it again.") -> Iterator[None]:
    """Parsers fail on a damaged file in more ways than they document; each becomes the user's error."""
    try:
        yield
    except (TaxoboardError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a panic in a Rust library is no Exception
        reason = (str(error).strip().splitlines() or [type(error).__name__])[0][:200].rstrip(".")
        raise TaxoboardError(f"it cannot be read as {what}: {reason}. {remedy}") from None
