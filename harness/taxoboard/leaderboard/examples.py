"""Chooses the images that stand for each category and for its mistakes."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from taxoboard.core.arrays import NONE
from taxoboard.errors import TaxoboardError
from taxoboard.leaderboard.ranking import Ranking

SHOWN = 6


@dataclass(frozen=True)
class Example:
    category: int
    image: Path
    mistaken_for: int | None = None


def choose_examples(ranking: Ranking, find: Callable[[list[str]], list[Path]]) -> list[Example]:
    """While a challenge is open, they are all training items. `find` gives the images of ids."""
    dataset = ranking.benchmark.shown()
    if dataset.ids.is_empty():
        raise TaxoboardError("this board lists no items, so there are no images to show.")
    labelled = pl.DataFrame({"category": dataset.labels}).with_row_index().filter(pl.col("category") != NONE)
    first = labelled.group_by("category", maintain_order=True).head(SHOWN).iter_rows()
    rows: list[tuple[int, int, int | None]] = [(item, category, None) for category, item in first]
    rows += _commonest_mistakes(ranking) if ranking.share != "public" else []
    paths = find(dataset.ids.gather([item for item, _, _ in rows]).to_list())
    return [Example(category, path, answer) for (_, category, answer), path in zip(rows, paths, strict=True)]


def _commonest_mistakes(ranking: Ranking) -> list[tuple[int, int, int | None]]:
    """At the largest N_train, the items that most often get one and the same wrong answer."""
    if not ranking.standings or (truth := ranking.standings[-1].key.truth) is None:
        return []
    frames = []
    for entry in ranking.standings[-1].entries:
        if entry.answers:
            answer = entry.answers.first.astype(np.int64)
            wrong = (answer != truth.category) & (answer != NONE)
            frames.append(
                pl.DataFrame({"item": truth.item, "category": truth.category, "answer": answer}).filter(wrong)
            )
    if not frames:
        return []
    counted = pl.concat(frames).group_by(pl.all()).len().sort(-pl.col("len").cast(int), "item", "answer")
    once = counted.unique("item", keep="first", maintain_order=True)
    first = once.group_by("category", maintain_order=True).head(SHOWN)
    return list(first.select("item", "category", "answer").iter_rows())
