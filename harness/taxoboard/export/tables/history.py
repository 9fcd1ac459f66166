"""What `history` and `team list` show."""

from collections.abc import Mapping
from typing import Any

import polars as pl

from taxoboard.benchmark import Share
from taxoboard.core.formatting import ABSENT, at_n_train
from taxoboard.export.tables.scores import SHARES
from taxoboard.export.tables.text_table import Column, TextTable
from taxoboard.leaderboard.measures import Measure

Row = Mapping[str, Any]


def history_table(rows: pl.DataFrame, title: str, measure: Measure, share: Share | None) -> TextTable:
    columns = [_text("Time (UTC)", "time"), _text("Team", "team"), _text("Method", "method")]
    titles = {"score": "Public" if share else "Score", "final_score": "Final", "best_so_far": "Best so far"}
    columns += [_score(title, key, measure) for key, title in titles.items()]
    note = f"Scores are {measure.name}." if rows.height else "No attempt is on record."
    note += (
        " One with no time is not on record, and counts as arriving now: run `taxoboard accept`."
        * rows["time"].has_nulls()
    )
    return TextTable.of(
        _caption(f"Attempts at {title}", rows), [*columns, _text("Status", "status")], rows.to_dicts(), note
    )


def team_table(rows: pl.DataFrame, title: str, measure: Measure, share: Share | None) -> TextTable:
    columns: list[Column[Row]] = [
        Column("Rank", lambda row: str(row["rank"] or ABSENT)),
        _text("Team", "team"),
        _text("Entry", "method"),
        _score(measure.title, "score", measure),
        *[_score("Public", "public_score", measure)] * (share == "final"),
        Column("Attempts", lambda row: str(row["attempts"])),
        _text("Last (UTC)", "last_attempt"),
    ]
    caption = _caption(f"Teams of {title}", rows) + SHARES[share]
    return TextTable.of(caption, columns, rows.to_dicts(), "There are no teams." * rows.is_empty())


def _caption(text: str, rows: pl.DataFrame) -> str:
    return text + at_n_train(rows["n_train"][0] if rows.height else None)


def _text(title: str, key: str) -> Column[Row]:
    return Column(title, lambda row: row[key] or ABSENT, "left")


def _score(title: str, key: str, measure: Measure) -> Column[Row]:
    return Column(title, lambda row: measure.text(row[key]))
