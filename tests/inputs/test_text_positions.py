"""Texts are coded by their positions, as a plain list would find them."""

import polars as pl
from hypothesis import given, strategies as st

from taxoboard.readers.matching.positions import UNKNOWN, factorize, positions_in

TEXTS = st.lists(st.none() | st.text("ab0é", max_size=2))


@given(TEXTS, TEXTS)
def test_a_text_is_found_at_its_first_position(known, texts):
    positions = positions_in(pl.Series(known, dtype=pl.String), pl.Series(texts, dtype=pl.String))
    assert positions.tolist() == [known.index(text) if text in known else UNKNOWN for text in texts]


@given(TEXTS)
def test_distinct_texts_keep_the_order_of_their_first_mention(texts):
    distinct, positions = factorize(pl.Series(texts, dtype=pl.String))
    assert distinct.to_list() == list(dict.fromkeys(texts))
    assert distinct.gather(positions).to_list() == texts
