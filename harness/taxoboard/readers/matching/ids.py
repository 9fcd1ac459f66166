"""Matches the ids in a file with a board's items."""

import unicodedata
from functools import cached_property

import numpy as np
import polars as pl

from taxoboard.core.arrays import Ints
from taxoboard.readers.formats.numbers import whole_number

UNKNOWN = -1
AMBIGUOUS = -2

IMAGE_ENDINGS = frozenset(
    ("avif", "bmp", "gif", "jfif", "jpeg", "jpg", "pgm", "png", "ppm", "tif", "tiff", "webp")
)


def positions_in(ids: pl.Series, given: pl.Series) -> Ints:
    """Where each given text stands among distinct ids, or UNKNOWN.

    Nearly all are found by their 64-bit hash, three times sooner than by a join. That finds the rest.
    """
    if ids.is_empty():
        return np.full(len(given), UNKNOWN)
    own, wanted = (each.hash().to_numpy().view(np.int64) for each in (ids, given))
    mask = 2 ** min(len(ids).bit_length() + 4, 22) - 1
    table = np.zeros(mask + 1, dtype=np.int32)
    table[own & mask] = np.arange(len(ids))
    positions: Ints = table.take(wanted & mask).astype(np.intp)
    if len(rest := np.flatnonzero(own.take(positions) != wanted)):
        numbered = ids.to_frame("id").lazy().with_row_index()
        joined = (
            given.gather(rest)
            .to_frame("id")
            .lazy()
            .join(numbered, on="id", how="left", maintain_order="left")
        )
        found = joined.select(pl.col("index").cast(pl.Int64).fill_null(UNKNOWN)).collect(engine="in-memory")
        positions[rest] = found.to_series().to_numpy()
    return positions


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
            loose = given.gather(rest).drop_nulls().unique()
            matches = np.array([*map(self._match, loose), UNKNOWN])
            items[rest] = matches[positions_in(loose, given.gather(rest))]
        return items

    @cached_property
    def _by_stem(self) -> dict[str, list[int]]:
        return self._index(self.ids.str.extract(r"([^/\\]*)$"))

    @cached_property
    def _by_folder_and_stem(self) -> dict[str, list[int]]:
        return self._index(self.ids.str.replace_all("\\", "/", literal=True).str.extract(r"([^/]*/?[^/]*)$"))

    def _index(self, tails: pl.Series) -> dict[str, list[int]]:
        stems = tails.str.normalize("NFC").str.replace(rf"(?i)\.({'|'.join(IMAGE_ENDINGS)})$", "")
        index: dict[str, list[int]] = {}
        for item, stem in enumerate(stems.to_list()):
            index.setdefault(stem, []).append(item)
        return index

    def _match(self, given: str) -> int:
        path, ending = _parts(given)
        if (
            path[-1] not in self._by_stem
            and not given.isdigit()
            and (number := whole_number(given)) is not None
        ):
            path = [str(number)]  # 7.0, from an array of floats
        candidates = self._by_stem.get(path[-1], [])
        if len(candidates) > 1 and len(path) > 1:  # as where every folder has an image_0001.jpg
            tails = "/".join(path[-2:]), path[-1]
            candidates = [item for tail in tails for item in self._by_folder_and_stem.get(tail, [])]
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
