"""Matches the ids in a file with a board's items."""

import unicodedata
from bisect import bisect_left, bisect_right
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
import polars as pl

from taxoboard.core.arrays import Ints
from taxoboard.readers.formats.numbers import whole_number
from taxoboard.readers.matching.positions import UNKNOWN, factorize, positions_in

AMBIGUOUS = -2
"""The item of an id that several items fit."""

IMAGE_ENDINGS = frozenset(
    ("avif", "bmp", "gif", "jfif", "jpeg", "jpg", "pgm", "png", "ppm", "tif", "tiff", "webp")
)

_MOST_FITS = 100
"""The search for an id's item ends when more than this many fit."""


class IdMatcher:
    """Finds items by their ids, which are text.

    A shorter or longer path, with or without an image's ending, matches too if only one item fits it.
    """

    def __init__(self, ids: pl.Series) -> None:
        self.ids = ids

    def knows(self, text: str) -> bool:
        """Whether any item fits the text."""
        return self._match(text) != UNKNOWN

    def code(self, ids: pl.Series) -> Ints:
        """The item of each id, UNKNOWN or AMBIGUOUS."""
        items = positions_in(self.ids, ids)
        inexact = np.flatnonzero(items == UNKNOWN)
        if len(inexact):
            spellings, spelling_of_row = factorize(ids.gather(inexact))
            matches = [UNKNOWN if text is None else self._match(text) for text in spellings]
            items[inexact] = np.take(matches, spelling_of_row)
        return items

    def _match(self, text: str) -> int:
        """The one item that fits an id, however that is spelled; else UNKNOWN or AMBIGUOUS."""
        path = _IdPath.parse(text)
        candidates = self._by_stem.items(path.stem)
        if not candidates and not text.isdigit():
            number = whole_number(text)  # 7.0, from an array of floats
            if number is not None:
                path = _IdPath([str(number)], path.ending)
                candidates = self._by_stem.items(path.stem)
        if len(candidates) > 1 and len(path.steps) > 1:  # as where every folder has an image_0001.jpg
            in_same_folder = self._by_folder_and_stem.items("/".join(path.steps[-2:]))
            in_no_folder = self._by_folder_and_stem.items(path.stem)
            candidates = in_same_folder + in_no_folder
        return self._only_fit(path, candidates)

    def _only_fit(self, path: "_IdPath", candidates: list[int]) -> int:
        """The one candidate that has the very path, or else the one that fits it."""
        fitting = []
        exact = []
        for item in candidates:
            item_path = _IdPath.parse(self.ids[item])
            if path.fits(item_path):
                fitting.append(item)
            if path == item_path:
                exact.append(item)
            if len(fitting) > _MOST_FITS:
                break
        if len(exact) == 1:
            return exact[0]
        if len(fitting) == 1:
            return fitting[0]
        return AMBIGUOUS if fitting else UNKNOWN

    @cached_property
    def _by_stem(self) -> "_TailIndex":
        file_names = self.ids.str.replace(r"(?s)^.*[/\\]", "")
        return _TailIndex(file_names)

    @cached_property
    def _by_folder_and_stem(self) -> "_TailIndex":
        paths = self.ids.str.replace_all("\\", "/", literal=True)
        return _TailIndex(paths.str.extract(r"([^/]*/?[^/]*)$"))


class _IdPath(NamedTuple):
    """An id, read as a path."""

    steps: list[str]
    """Its folders, and its file's name without an image's ending."""
    ending: str
    """That ending in lower case, or ""."""

    @classmethod
    def parse(cls, text: str) -> Self:
        steps = unicodedata.normalize("NFC", text).replace("\\", "/").removeprefix("./").split("/")
        stem, dot, ending = steps[-1].rpartition(".")
        if dot and ending.lower() in IMAGE_ENDINGS:
            return cls([*steps[:-1], stem], ending.lower())
        return cls(steps, "")

    @property
    def stem(self) -> str:
        return self.steps[-1]

    def fits(self, other: "_IdPath") -> bool:
        """Whether one path ends with the other, and they do not have two different endings."""
        if self.ending and other.ending and self.ending != other.ending:
            return False
        shared = min(len(self.steps), len(other.steps))
        return self.steps[-shared:] == other.steps[-shared:]


class _TailIndex:
    """Finds items by the last steps of their paths, without an image's ending."""

    def __init__(self, tails: pl.Series) -> None:
        image_ending = rf"(?i)\.({'|'.join(IMAGE_ENDINGS)})$"
        bare = tails.str.normalize("NFC").str.replace(image_ending, "")
        ordered = bare.to_frame("tail").with_row_index("item").sort("tail", maintain_order=True)
        self._tails: list[str] = ordered["tail"].to_list()
        self._items: list[int] = ordered["item"].to_list()

    def items(self, tail: str) -> list[int]:
        start = bisect_left(self._tails, tail)
        end = bisect_right(self._tails, tail)
        return self._items[start:end]
