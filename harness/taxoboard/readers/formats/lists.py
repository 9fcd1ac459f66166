"""Cells that hold a list of values."""

import re

_BRACKETS = re.compile(r"^(?:tensor\(|array\()?[\[(]|[\])]\)?$")
_QUOTED = re.compile(r"'([^']*)'|\"([^\"]*)\"")
SEPARATOR = re.compile(r"[,;|]")


def tokens_of(cell: str) -> list[str]:
    """The values in a cell such as `3 10 7`, `[ 3 10  7]` or `['sea lion', 'seal']`."""
    inner = _BRACKETS.sub("", cell)
    if inner.lstrip().startswith(("'", '"')):
        quoted = _QUOTED.findall(inner)
        if quoted:
            return [in_single or in_double for in_single, in_double in quoted]
    tokens = SEPARATOR.split(inner) if SEPARATOR.search(inner) else inner.split()
    return [token.strip() for token in tokens if token.strip()]
