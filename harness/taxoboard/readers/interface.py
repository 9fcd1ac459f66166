"""Spells an option in a message as its reader would give it: as a flag, a keyword, or a form's setting."""

import shlex
from enum import Enum, auto

from taxoboard.options import FORM_SETTINGS

_FLAG_OF_KEYWORD = {"categories": "classes"}


class Interface(Enum):
    """Through what some input came. Files get advice in the command's terms, and objects in Python's."""

    COMMAND = auto()
    PYTHON = auto()
    FORM = auto()
    """The page for uploads."""

    def option(self, keyword: str, value: object = ...) -> str:
        """`--index-base 1` or `index_base=1`. With no value, it is the option's name alone."""
        if self is Interface.PYTHON:
            return f"{keyword}=" if value is ... else f"{keyword}={value!r}"
        if self is Interface.FORM and keyword in FORM_SETTINGS:
            choice = "" if value is ... or value is True else f": {value}"
            return f"the setting “{FORM_SETTINGS[keyword]}{choice}” under More"
        flag = "--" + _FLAG_OF_KEYWORD.get(keyword, keyword).replace("_", "-")
        if value is ... or value is True:
            return flag
        text = ",".join(map(_as_cell, value)) if isinstance(value, list) else str(value)
        return f"{flag} {shlex.quote(text)}"


def _as_cell(text: str) -> str:
    """A text as one cell of a line of CSV."""
    if "," not in text and '"' not in text:
        return text
    return '"' + text.replace('"', '""') + '"'
