"""What `items`, `relabel` and `corrections` show."""

from functools import partial
from typing import Any

import polars as pl

from taxoboard.benchmark import Share
from taxoboard.core.formatting import ABSENT, JSON_FORMAT, at_n_train, fixed, percent
from taxoboard.core.names import one_line
from taxoboard.errors import count
from taxoboard.export.tables.challenge_tables import score_column
from taxoboard.export.tables.score_tables import SHARES
from taxoboard.export.tables.text_table import Column, FrameRow, TextTable, text_column
from taxoboard.leaderboard.item_lists import ItemList, answer_column
from taxoboard.leaderboard.measures import Measure
from taxoboard.leaderboard.scores import Scores, ScoreTable

ROWS = 25
LONGEST_TEXT = 80
CAUTION = "A suspect is for a person to look at: correcting labels toward the methods flatters them."


def item_document(listed: ItemList, share: Share | None) -> dict[str, Any]:
    """What `items --format json` prints."""
    methods = [entry.name for entry in listed.scores.entries]
    items = listed.frame().to_dicts()
    if listed.options.answers:
        for item in items:
            item["answers"] = {method: item.pop(answer_column(method)) for method in methods}
    return {
        "format": JSON_FORMAT,
        "n_train": listed.scores.standings.n_train,
        "share": share,
        "methods": methods,
        "total": len(listed.places),
        "items": items,
    }


def item_table(listed: ItemList, scores: Scores[ScoreTable]) -> TextTable:
    standings = listed.scores.standings
    names = dict(zip(standings.categories.ids, standings.categories.labels, strict=True))

    def answer(method: str, item: FrameRow) -> str:
        return names.get(item[answer_column(method)], "none")

    columns: list[Column[FrameRow]] = [
        text_column("Id", "id"),
        Column("Text", lambda item: one_line(item.get("text") or "", LONGEST_TEXT), "left"),
        text_column("Label", "label_name"),
        Column("Also acceptable", lambda item: item.get("also_acceptable") or "", "left"),
        Column("Right", lambda item: percent(item["share_right"], 0)),
        text_column("Rival", "rival_name"),
        Column("Its share", lambda item: percent(item["rival_share"] or None, 0)),
        Column("Suspicion", lambda item: fixed(item["suspicion"])),
    ]
    if listed.options.answers:
        columns += [
            Column(entry.name, partial(answer, entry.name), "left") for entry in listed.scores.entries
        ]

    items = listed.frame(ROWS).to_dicts()
    total = count(len(listed.places), "item")
    notes = [
        f"The first {len(items):,} of {total}." if len(items) < len(listed.places) else f"{total}.",
        f"Shares are of the answers of {count(len(listed.scores.entries), 'method')}.",
    ]
    if listed.options.suspects:
        notes.append(CAUTION)
    subject = "Suspected labels" if listed.options.suspects else "Hardest items"
    caption = f"{subject} of {scores.full_title}{at_n_train(standings.n_train)}{SHARES[scores.share]}"
    return TextTable.of(caption, columns, items, " ".join(notes))


def move_tables(moves: pl.DataFrame, measure: Measure, share: Share | None) -> list[TextTable]:
    """For each experiment, how a correction moves the scores and ranks."""

    def change(move: FrameRow) -> str:
        if None in (move["score_before"], move["score_after"]):
            return ABSENT
        text = measure.number(move["score_after"] - move["score_before"])
        return f"+{text}" if float(text) > 0 else text

    columns: list[Column[FrameRow]] = [
        Column("Rank", lambda move: str(move["rank_after"] or ABSENT)),
        Column("Moves", _places_moved, "left"),
        text_column("Method", "method"),
        score_column("Before", "score_before", measure),
        score_column("After", "score_after", measure),
        Column("Change", change),
    ]
    return [
        TextTable.of(
            f"{measure.title}{at_n_train(rows['n_train'][0])}{SHARES[share]}", columns, rows.to_dicts()
        )
        for rows in moves.partition_by("n_train")
    ]


def _places_moved(move: FrameRow) -> str:
    before = move["rank_before"]
    after = move["rank_after"]
    if before == after:
        return ""
    if before is None:
        return "now ranked"
    if after is None:
        return "no longer ranked"
    return f"up {before - after}" if after < before else f"down {after - before}"


def correction_table(record: pl.DataFrame) -> TextTable:
    columns: list[Column[FrameRow]] = [
        Column("Number", lambda change: str(change["correction"])),
        text_column("Time", "time"),
        text_column("Id", "id"),
        text_column("Was", "old", empty="(dropped)"),
        text_column("Became", "new", empty="(dropped)"),
    ]
    return TextTable.of("Corrections", columns, record.to_dicts(), "" if record.height else "None yet.")
