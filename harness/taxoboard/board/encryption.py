"""Keeps a challenge's test labels and original names encrypted."""

import io
import os
from pathlib import Path

import polars as pl
from cryptography.fernet import Fernet, InvalidToken

from taxoboard.errors import TaxoboardError, naming
from taxoboard.readers.formats.text import read_bytes

KEY_FILE = "private/key"
KEY_VARIABLE = "TAXOBOARD_KEY"


def new_key() -> bytes:
    return Fernet.generate_key()


def find_key(folder: Path) -> bytes | None:
    """The organiser's key, if it is at hand.

    The board's own key file comes first, so that a variable set for another board does no harm.
    """
    if (folder / KEY_FILE).is_file():
        return (folder / KEY_FILE).read_bytes().strip()
    return os.environ.get(KEY_VARIABLE, "").strip().encode() or None


def seal(table: pl.DataFrame, key: bytes) -> bytes:
    """The table as encrypted CSV."""
    return Fernet(key).encrypt(table.write_csv().encode())


def _require_key(folder: Path) -> bytes:
    key = find_key(folder)
    if key is None:
        raise TaxoboardError(
            f"this board's test labels are hidden, and this command needs them. Put the organiser's key in "
            f"{folder / KEY_FILE} or in the variable {KEY_VARIABLE}. "
            "Without it, submit, check and kit still work."
        )
    return key


def unseal(folder: Path, name: str) -> pl.DataFrame:
    """The table in the board's encrypted file `name`, with every cell as text."""
    key = _require_key(folder)
    with naming(folder / name):
        try:
            plain = Fernet(key).decrypt(read_bytes(folder / name).strip())
        except (InvalidToken, ValueError):
            place = KEY_FILE if (folder / KEY_FILE).is_file() else KEY_VARIABLE
            raise TaxoboardError(
                f"the key in {place} does not open it. It is another board's key, or the file is damaged."
            ) from None
    return pl.read_csv(io.BytesIO(plain), infer_schema=False)
