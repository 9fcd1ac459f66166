"""What `items`, `relabel` and `corrections` show."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import polars as pl

from taxoboard.core.formatting import ABSENT, JSON_FORMAT, at_n_train, fixed, percent
from taxoboard.core.names import one_line
from taxoboard.errors import count
from taxoboard.export.tables.scores import SHARES
from taxoboard.export.tables.text_table import Column, TextTable
from taxoboard.leaderboard.items import CAUTION, ItemList, answer_column
from taxoboard.leaderboard.measures import Measure
from taxoboard.leaderboard.ranking import full_title

ROWS = 25
LONGEST_TEXT = 80
Row = Mapping[str, Any]


def item_document(listed: ItemList) -> dict[str, Any]:
    methods, rows = [entry.name for entry in listed.scores.entries], listed.frame().to_dicts()
    for row in rows if listed.options.answers else ():
        row["answers"] = {name: row.pop(answer_column(name)) for name in methods}
    about = {"n_train": listed.scores.standings.n_train, "share": listed.ranking.share, "methods": methods}
    return {"format": JSON_FORMAT, **about, "total": len(listed.places), "items": rows}


def item_table(listed: ItemList) -> TextTable:
    standings, rows = listed.scores.standings, listed.frame(ROWS).to_dicts()
    names = dict(zip(standings.categories.ids, standings.categories.labels, strict=True))

    def answer(method: str, row: Row) -> str:
        return names.get(row[answer_column(method)], "none")

    columns: list[Column[Row]] = [
        Column("Id", lambda row: str(row["id"]), "left"),
        Column("Text", lambda row: one_line(row.get("text") or "", LONGEST_TEXT), "left"),
        Column("Label", lambda row: str(row["label_name"]), "left"),
        Column("Right", lambda row: percent(row["share_right"], 0)),
        Column("Rival", lambda row: row["rival_name"] or ABSENT, "left"),
        Column("Its share", lambda row: percent(row["rival_share"] or None, 0)),
        Column("Suspicion", lambda row: fixed(row["suspicion"])),
    ]
    if listed.options.answers:
        columns += [Column(x.name, partial(answer, x.name), "left") for x in listed.scores.entries]
    total, suspects = count(len(listed.places), "item"), listed.options.suspects
    notes = [f"The first {len(rows):,} of {total}." if len(rows) < len(listed.places) else f"{total}."]
    notes.append(f"Shares are of the answers of {count(len(listed.scores.entries), 'method')}.")
    place = f"{full_title(listed.ranking)}{at_n_train(standings.n_train)}{SHARES[listed.ranking.share]}"
    caption = f"{'Suspected labels' if suspects else 'Hardest items'} of {place}"
    return TextTable.of(caption, columns, rows, " ".join(notes + [CAUTION] * suspects))


def move_tables(moves: pl.DataFrame, measure: Measure, share: str) -> list[TextTable]:
    """A table for each N_train."""

    def change(row: Row) -> str:
        if None in (row["score_before"], row["score_after"]):
            return ABSENT
        text = measure.number(row["score_after"] - row["score_before"])
        return f"+{text}" if float(text) > 0 else text

    def places(row: Row) -> str:
        gain = (row["rank_before"] or 0) - (row["rank_after"] or 0)
        return f"up {gain}" if gain > 0 else f"down {-gain}" if gain else ""

    columns: list[Column[Row]] = [
        Column("Rank", lambda row: str(row["rank_after"] or ABSENT)),
        Column("Moves", places, "left"),
        Column("Method", lambda row: str(row["method"]), "left"),
        Column("Before", lambda row: measure.text(row["score_before"])),
        Column("After", lambda row: measure.text(row["score_after"])),
        Column("Change", change),
    ]
    return [
        TextTable.of(f"{measure.title}{at_n_train(rows['n_train'][0])}{share}", columns, rows.to_dicts())
        for rows in moves.partition_by("n_train")
    ]


def correction_table(record: pl.DataFrame) -> TextTable:
    columns: list[Column[Row]] = [
        Column("Number", lambda row: str(row["correction"])),
        Column("Time", lambda row: str(row["time"]), "left"),
        Column("Id", lambda row: str(row["id"]), "left"),
        Column("Was", lambda row: row["old"] or "(dropped)", "left"),
        Column("Became", lambda row: row["new"] or "(dropped)", "left"),
    ]
    return TextTable.of("Corrections", columns, record.to_dicts(), "None yet." * record.is_empty())
