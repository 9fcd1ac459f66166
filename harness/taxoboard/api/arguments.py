"""Arguments as people pass them."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any


def listed(values: Any) -> list[Any]:
    """The values as a list. One name or number is a list of one, and is never split into letters."""
    if values is None:
        return []
    if isinstance(values, Iterable) and not isinstance(values, str):
        return list(values)
    return [values]


def listed_trees(sources: Any) -> list[Any]:
    """The sources of trees as a list. A mapping or a frame is one tree."""
    if sources is None:
        return []
    return list(sources) if isinstance(sources, list | tuple | Iterator) else [sources]


def keywords(given: Mapping[str, Any], *others: str) -> dict[str, Any]:
    """A function's `locals()` without some, to hand on under the same names."""
    return {name: value for name, value in given.items() if name not in ("self", "cls", *others)}
