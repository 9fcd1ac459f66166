"""What `history` and `team list` show."""

import polars as pl

from taxoboard.core.formatting import ABSENT, at_n_train
from taxoboard.export.tables.score_tables import SHARES
from taxoboard.export.tables.text_table import Column, FrameRow, TextTable, text_column
from taxoboard.leaderboard.measures import Measure
from taxoboard.leaderboard.scores import Scores, ScoreTable


def history_table(attempts: pl.DataFrame, scores: Scores[ScoreTable]) -> TextTable:
    columns = [
        text_column("Time (UTC)", "time"),
        text_column("Team", "team"),
        text_column("Method", "method"),
        score_column("Public" if scores.share else "Score", "score", scores.measure),
        score_column("Final", "final_score", scores.measure),
        score_column("Best so far", "best_so_far", scores.measure),
        text_column("Status", "status"),
    ]
    note = f"Scores are {scores.measure.name}." if attempts.height else "No attempt is on record."
    if attempts["time"].has_nulls():
        note += " One with no time is not on record, and counts as arriving now: run `taxoboard accept`."
    caption = f"Attempts at {scores.full_title}{_at_n_train(attempts)}"
    return TextTable.of(caption, columns, attempts.to_dicts(), note)


def team_table(teams: pl.DataFrame, scores: Scores[ScoreTable]) -> TextTable:
    columns: list[Column[FrameRow]] = [
        Column("Rank", lambda team: str(team["rank"] or ABSENT)),
        text_column("Team", "team"),
        text_column("Entry", "method"),
        score_column(scores.measure.title, "score", scores.measure),
    ]
    if scores.share == "final":
        columns.append(score_column("Public", "public_score", scores.measure))
    columns.append(Column("Attempts", lambda team: str(team["attempts"])))
    columns.append(text_column("Last (UTC)", "last_attempt"))
    caption = f"Teams of {scores.full_title}{_at_n_train(teams)}{SHARES[scores.share]}"
    return TextTable.of(caption, columns, teams.to_dicts(), "" if teams.height else "There are no teams.")


def score_column(title: str, key: str, measure: Measure) -> Column[FrameRow]:
    """A frame's column of scores on one measure."""
    return Column(title, lambda row: measure.text(row[key]))


def _at_n_train(rows: pl.DataFrame) -> str:
    return at_n_train(rows["n_train"][0]) if rows.height else ""
