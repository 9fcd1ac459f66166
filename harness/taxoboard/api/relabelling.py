"""A correction of labels, and what it does to the standings."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import polars as pl

from taxoboard.api.scoring import evaluation_of
from taxoboard.board.folder import BoardFolder
from taxoboard.board.relabel import Plan, plan_correction
from taxoboard.board.writing import exclusively, write_together
from taxoboard.core.displays import Displayed
from taxoboard.core.formatting import JSON_FORMAT
from taxoboard.errors import count, few
from taxoboard.export.displays import Display
from taxoboard.export.findings import moves_finding
from taxoboard.export.tables.item_tables import move_tables
from taxoboard.export.tables.text_table import TextTable
from taxoboard.leaderboard.board_standings import BoardStandings
from taxoboard.leaderboard.scores import Scores

MOVES = pl.Schema(
    {
        "method": pl.String,
        "n_train": pl.Int64,
        "score_before": pl.Float64,
        "score_after": pl.Float64,
        "rank_before": pl.Int64,
        "rank_after": pl.Int64,
    }
)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Relabelling(Displayed):
    """What `relabel` did, or would do."""

    relabelled: int
    """How many items have another label."""
    dropped: int
    """How many are no longer scored."""
    restored: int
    """How many are scored again."""
    number: int | None
    """Its number in the board's record, or None if nothing was stored."""
    rank_by: str
    moves: pl.DataFrame
    """Each method's score on the ranking measure, and its rank, before and after."""
    _summary: Sequence[str] = field(default=())
    _tables: Sequence[TextTable] = field(default=())

    def to_dict(self) -> dict[str, Any]:
        """What `relabel --format json` prints."""
        return {
            "format": JSON_FORMAT,
            "relabelled": self.relabelled,
            "dropped": self.dropped,
            "restored": self.restored,
            "number": self.number,
            "rank_by": self.rank_by,
            "moves": self.moves.to_dicts(),
        }

    def _display(self) -> Display:
        return Display(self._summary, self._tables, short_tables=self._tables[-1:])


def relabel(path: Path, source: Any, drop: Sequence[str], undo: int | None, *, dry_run: bool) -> Relabelling:
    """Make a correction, and score the board afresh before and after it."""
    # All of it is under the lock, or corrections made at once would overwrite each other.
    with nullcontext() if dry_run else exclusively(path):
        folder = BoardFolder(path)
        plan = plan_correction(folder, source, drop, undo)
        before = evaluation_of(folder).scores
        after = evaluation_of(folder, labelling=plan.labelling).scores
        is_stored = not (dry_run or plan.rows.is_empty())
        if is_stored:
            write_together(path, plan.files())

    relabelled = plan.rows.drop_nulls().height
    dropped = plan.rows["new"].null_count()
    restored = plan.rows["old"].null_count()
    number = plan.rows["correction"][0] if is_stored else None
    moves = _moves(before, after)
    return Relabelling(
        relabelled=relabelled,
        dropped=dropped,
        restored=restored,
        number=number,
        rank_by=after.rank_by,
        moves=moves,
        _summary=[
            _changes(relabelled, dropped, restored, number, dry_run=dry_run),
            *moves_finding(moves),
            *_kept_acceptable(folder, plan),
            *_cautions(after),
        ],
        _tables=move_tables(moves, after.measure, after.share),
    )


def _moves(before: Scores[BoardStandings], after: Scores[BoardStandings]) -> pl.DataFrame:
    moves = []
    for old, new in zip(before.tables, after.tables, strict=True):
        for method in new.names:
            moves.append(
                {
                    "method": method,
                    "n_train": new.n_train,
                    "score_before": old.score(method, old.rank_by),
                    "score_after": new.score(method, new.rank_by),
                    "rank_before": old.ranks.get(method),
                    "rank_after": new.ranks.get(method),
                }
            )
    return pl.DataFrame(moves, MOVES)


def _changes(relabelled: int, dropped: int, restored: int, number: int | None, *, dry_run: bool) -> str:
    """One sentence on what changed."""
    changes = [f"{'Would change' if dry_run else 'Changed'} {count(relabelled, 'label')}"]
    if dropped:
        changes.append(f"{'drop' if dry_run else 'dropped'} {count(dropped, 'item')}")
    if restored:
        changes.append(f"{'restore' if dry_run else 'restored'} {count(restored, 'item')}")
    sentence = f"{' and '.join(changes)}."
    return sentence if number is None else f"{sentence} This is correction {number}."


def _kept_acceptable(folder: BoardFolder, plan: Plan) -> list[str]:
    """A sentence on the items with a new label for which other answers are still right."""
    if not folder.settings.acceptable:
        return []
    dataset = folder.benchmark(labelling=plan.labelling).dataset
    others = replace(dataset, labels=plan.labelling.labels).acceptable_ids()
    is_relabelled = dataset.ids.is_in(plan.rows.drop_nulls()["id"].implode())
    keeping = dataset.ids.filter(is_relabelled & (others.list.len() > 0)).to_list()
    if not keeping:
        return []
    return [f"The old label is no longer right, but other acceptable ones still are, for {few(keeping)}."]


def _cautions(scores: Scores[BoardStandings]) -> list[str]:
    matrices = {
        entry.name: None for table in scores.tables for entry in table.entries if entry.answers is None
    }
    if not matrices:
        return []
    return [f"A confusion matrix cannot be scored again, and keeps its recalls: {few(list(matrices))}."]
