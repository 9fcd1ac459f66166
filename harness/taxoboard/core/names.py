"""A method's name, and the folder that follows from it alone."""

import hashlib
import re
import unicodedata
from collections.abc import Sequence

from taxoboard.errors import quote

LONGEST_NAME = 200

_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")
_PLAIN = re.compile(r"(?!.*--)(?!(con|prn|aux|nul|com\d|lpt\d)(\.|$))[a-z0-9]([a-z0-9._-]{0,58}[a-z0-9])?")


def normal_form(name: str) -> str:
    """One spelling for names that look the same, however a keyboard composed them."""
    return unicodedata.normalize("NFC", name).strip()


def is_one_line(text: str) -> bool:
    return not _UNPRINTABLE.search(text)


def printable(text: str) -> str:
    """The text with a space for each character that a terminal could take as a command, or an end of line."""
    return _UNPRINTABLE.sub(" ", text)


def one_line(text: str, longest: int) -> str:
    """The start of any text, fit for a cell."""
    start = text[: 2 * longest]
    line = " ".join(printable(start).split())
    is_whole = start == text and len(line) <= longest
    return line if is_whole else line[: longest - 1] + "…"


def tidy_name(name: str) -> str:
    """The name in its normal form, if it will do as one."""
    name = normal_form(name)
    if not 0 < len(name) <= LONGEST_NAME or not is_one_line(name):
        raise ValueError(f"{quote(name)} will not do: write one line of 1 to {LONGEST_NAME} characters")
    return name


def folder_name(name: str) -> str:
    """The name itself if every file system takes it and tells it apart; else its letters with a hash."""
    if _PLAIN.fullmatch(name):
        return name
    letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
    plain = re.sub(r"[^a-z0-9]+", "-", letters)[:40].strip("-") or "method"
    return f"{plain}--{hashlib.sha256(name.encode(errors='replace')).hexdigest()[:10]}"


def shared_start(sequences: Sequence[Sequence[str]]) -> int:
    """How many letters some texts, or how many steps some paths, start with alike."""
    shared = 0
    for steps in zip(*sequences, strict=False):
        if len(set(steps)) > 1:
            break
        shared += 1
    return shared
