"""Matches the ids in a file with a board's items."""

import unicodedata
from bisect import bisect_left, bisect_right
from functools import cached_property

import numpy as np
import polars as pl

from taxoboard.core.arrays import Ints
from taxoboard.readers.formats.numbers import whole_number
from taxoboard.readers.matching.hashing import UNKNOWN, factorize, positions_in

AMBIGUOUS = -2

IMAGE_ENDINGS = frozenset(
    ("avif", "bmp", "gif", "jfif", "jpeg", "jpg", "pgm", "png", "ppm", "tif", "tiff", "webp")
)


class _Tails:
    """Finds items by the last steps of their paths, without an image's ending."""

    def __init__(self, tails: pl.Series) -> None:
        stems = tails.str.normalize("NFC").str.replace(rf"(?i)\.({'|'.join(IMAGE_ENDINGS)})$", "")
        ordered = stems.to_frame("stem").with_row_index("item").sort("stem", maintain_order=True)
        self._stems, self._items = ordered["stem"].to_list(), ordered["item"].to_list()

    def items(self, stem: str) -> list[int]:
        start, end = bisect_left(self._stems, stem), bisect_right(self._stems, stem)
        return self._items[start:end]


class IdMatcher:
    """Ids are text. A shorter or longer path, with or without an image's ending, matches if one item fits."""

    def __init__(self, ids: pl.Series) -> None:
        self.ids = ids

    def knows(self, given: str) -> bool:
        return self._match(given) != UNKNOWN

    def code(self, given: pl.Series) -> Ints:
        """The item of each id, UNKNOWN or AMBIGUOUS."""
        items = positions_in(self.ids, given)
        if len(rest := np.flatnonzero(items == UNKNOWN)):
            loose, places = factorize(given.gather(rest))
            items[rest] = np.take([UNKNOWN if each is None else self._match(each) for each in loose], places)
        return items

    @cached_property
    def _by_stem(self) -> _Tails:
        return _Tails(self.ids.str.replace(r"(?s)^.*[/\\]", ""))

    @cached_property
    def _by_folder_and_stem(self) -> _Tails:
        return _Tails(self.ids.str.replace_all("\\", "/", literal=True).str.extract(r"([^/]*/?[^/]*)$"))

    def _match(self, given: str) -> int:
        path, ending = _parts(given)
        candidates = self._by_stem.items(path[-1])
        if not candidates and not given.isdigit() and (number := whole_number(given)) is not None:
            path = [str(number)]  # 7.0, from an array of floats
            candidates = self._by_stem.items(path[-1])
        if len(candidates) > 1 and len(path) > 1:  # as where every folder has an image_0001.jpg
            tails = "/".join(path[-2:]), path[-1]
            candidates = [item for tail in tails for item in self._by_folder_and_stem.items(tail)]
        fits = []
        for item in candidates:
            own, own_ending = _parts(self.ids[item])
            shared = min(len(path), len(own))
            if path[-shared:] == own[-shared:] and (ending == own_ending or not (ending and own_ending)):
                fits.append((item, own == path and own_ending == ending))
            if len(fits) > 100:
                break
        exact = [item for item, is_exact in fits if is_exact]
        if len(exact) == 1 or len(fits) == 1:
            return exact[0] if exact else fits[0][0]
        return AMBIGUOUS if fits else UNKNOWN


def _parts(item: str) -> tuple[list[str], str]:
    """An id's path without its image ending, and that ending."""
    path = unicodedata.normalize("NFC", item).replace("\\", "/").removeprefix("./").split("/")
    stem, dot, ending = path[-1].rpartition(".")
    if dot and ending.lower() in IMAGE_ENDINGS:
        return [*path[:-1], stem], ending.lower()
    return path, ""
