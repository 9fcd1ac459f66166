"""Arguments as people pass them."""

from collections.abc import Iterable, Iterator
from typing import Any

from taxoboard.readers.benchmark.missing_labels import BLANK
from taxoboard.readers.formats.documents import is_missing


def listed(values: Any) -> list[Any]:
    """The values as a list. One name or number is a list of one, and is never split into letters."""
    if values is None:
        return []
    if isinstance(values, Iterable) and not isinstance(values, str):
        return list(values)
    return [values]


def listed_labels(labels: Any) -> list[str]:
    """Some labels as text, with None or NaN as a blank."""
    return [BLANK if is_missing(label) else str(label) for label in listed(labels)]


def listed_trees(sources: Any) -> list[Any]:
    """The sources of trees as a list. A mapping or a frame is one tree."""
    if sources is None:
        return []
    return list(sources) if isinstance(sources, list | tuple | Iterator) else [sources]
