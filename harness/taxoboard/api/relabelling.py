"""A correction, and what it does to the standings."""

import io
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import cached_property
from itertools import zip_longest
from pathlib import Path
from typing import Any

import polars as pl

from taxoboard.api.scoring import rank_folder
from taxoboard.board.folder import BoardFolder
from taxoboard.board.relabel import plan_correction
from taxoboard.board.writing import exclusively, write_together
from taxoboard.core.formatting import JSON_FORMAT
from taxoboard.core.splits import NTrain
from taxoboard.errors import count, few
from taxoboard.export import styles
from taxoboard.export.tables.items import move_tables
from taxoboard.export.tables.scores import SHARES
from taxoboard.export.tables.text_table import TextTable
from taxoboard.leaderboard.ranking import Ranking

_MOVES = pl.Schema(
    {
        "method": pl.String,
        "n_train": pl.Int64,
        **dict.fromkeys(("score_before", "score_after"), pl.Float64),
        **dict.fromkeys(("rank_before", "rank_after"), pl.Int64),
    }
)


class Relabelling(int):
    """What `relabel` did, or would do. As a number, it is how many labels changed.

    It also counts the items that are `dropped` and those that are `restored` to scoring. Its `number` in the
    board's record is None if nothing was stored.
    """

    dropped: int
    restored: int
    number: int | None
    _dry_run: bool
    _rankings: tuple[Ranking, Ranking]

    @cached_property
    def moves(self) -> pl.DataFrame:
        """Each method's score on the ranking measure, and its rank, before and after."""
        before, after = map(_places, self._rankings)
        rows = [(*key, before[key][0], score, before[key][1], rank) for key, (score, rank) in after.items()]
        return pl.DataFrame(rows, _MOVES, orient="row")

    def to_dict(self) -> dict[str, Any]:
        """What `relabel --format json` prints."""
        counts = {"relabelled": int(self), "dropped": self.dropped, "restored": self.restored}
        about = {"number": self.number, "rank_by": self._rankings[0].rank_by, "moves": self.moves.to_dicts()}
        return {"format": JSON_FORMAT, **counts, **about}

    __str__ = int.__repr__

    def __repr__(self) -> str:
        styles.print_tables(tables_of(self), summary_of(self), text := io.StringIO())
        return text.getvalue().rstrip()


def relabel(path: Path, source: Any, drop: Sequence[str], undo: int | None, *, dry_run: bool) -> Relabelling:
    # All of it under the lock, or corrections made at once would overwrite each other.
    with nullcontext() if dry_run else exclusively(path):
        folder = BoardFolder(path)
        plan, before = plan_correction(folder, source, drop, undo), rank_folder(folder, None)
        after = replace(before, benchmark=folder.benchmark(labelling=plan.labelling))
        if is_stored := not (dry_run or plan.rows.is_empty()):
            write_together(path, plan.files())
    done = Relabelling(plan.rows.drop_nulls().height)
    done.dropped, done.restored = plan.rows["new"].null_count(), plan.rows["old"].null_count()
    done.number = plan.rows["correction"][0] if is_stored else None
    done._dry_run, done._rankings = dry_run, (before, after)
    return done


def summary_of(done: Relabelling) -> list[str]:
    verbs = ("Would change", "drop", "restore") if done._dry_run else ("Changed", "dropped", "restored")
    parts = [f"{verbs[0]} {count(int(done), 'label')}"]
    numbers = zip(verbs[1:], (done.dropped, done.restored), strict=True)
    parts += [f"{verb} {count(number, 'item')}" for verb, number in numbers if number]
    lines = [f"{' and '.join(parts)}." + f" This is correction {done.number}." * bool(done.number)]
    entries = (entry for standings in done._rankings[0].standings for entry in standings.entries)
    if matrices := list(dict.fromkeys(entry.name for entry in entries if entry.answers is None)):
        lines.append(f"A confusion matrix cannot be scored again, and keeps its recalls: {few(matrices)}.")
    return lines


def tables_of(done: Relabelling) -> list[TextTable]:
    ranking = done._rankings[1]
    return move_tables(done.moves, ranking.measures[ranking.rank_by], SHARES[ranking.share])


def _places(ranking: Ranking) -> dict[tuple[str, NTrain], tuple[float | None, int | None]]:
    return {
        (name, standings.n_train): (standings.scores.get(name), rank)
        for standings in ranking.standings
        for name, rank in zip_longest(standings.names, standings.ranks)
    }
