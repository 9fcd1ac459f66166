"""Codes texts as integers: their positions in a list of texts."""

import polars as pl

from taxoboard.core.arrays import Ints

UNKNOWN = -1
"""The position of a text that is not on the list."""


def positions_in(known: pl.Series, texts: pl.Series) -> Ints:
    """Where each text first stands among the known ones, or UNKNOWN. A null matches a null."""
    firsts = known.to_frame("text").with_row_index("position").unique("text", keep="first")
    matched = texts.to_frame("text").join(
        firsts, on="text", how="left", nulls_equal=True, maintain_order="left"
    )
    return matched["position"].cast(pl.Int64).fill_null(UNKNOWN).to_numpy(writable=True)


def factorize(texts: pl.Series) -> tuple[pl.Series, Ints]:
    """The distinct texts in the order of their first mention, and where each text stands among those."""
    distinct = texts.unique(maintain_order=True)
    return distinct, positions_in(distinct, texts)
