"""Figures for programs and spreadsheets: JSON and CSV, with fractions at full precision."""

import csv
import io
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields
from typing import Any

import polars as pl

from taxoboard.core.names import printable
from taxoboard.export.tables.score_tables import measures_among
from taxoboard.leaderboard.results import Result
from taxoboard.leaderboard.scores import Scores, ScoreTable
from taxoboard.leaderboard.standard_measures import MEASURES
from taxoboard.leaderboard.verdicts import Verdict

Record = Mapping[str, Any]
"""One row of a CSV file, by column."""

MOST_INDENTED = 10_000
_PAIRED = ("interval", "ranking_interval", "hierarchical_interval", "rank_range")
_MARKS = ("marks_a", "marks_b")
_NESTED = (
    "trial_accuracies",
    "run_accuracies",
    "reliability",
    "facts",
    "boards",
    "missing_boards",
    "mistake_shares",
    "error_histogram",
    "originality_categories",
    "credit_categories",
)


def to_json(document: Mapping[str, Any]) -> str:
    """The document as text. A long one is not indented, since json does that in pure Python."""
    is_long = any(isinstance(part, list) and len(part) > MOST_INDENTED for part in document.values())
    return json.dumps(document, indent=None if is_long else 2, allow_nan=False) + "\n"


def to_csv(records: Iterable[Record] | pl.DataFrame, header: Sequence[str] = ()) -> str:
    """The records as text, in which an interval is two columns. With no records, it is the `header` alone."""
    rows: Iterable[Iterable[Any]]
    if isinstance(records, pl.DataFrame):
        header = records.columns
        rows = records.iter_rows()
    else:
        flat = [_flat(record) for record in records]
        header = list(flat[0]) if flat else header
        rows = (record.values() for record in flat)
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(_inert, header))
    writer.writerows(map(_inert, row) for row in rows)
    return text.getvalue()


def result_records(results: Sequence[Result], columns: Sequence[str] = ()) -> list[Record]:
    """A flat record for each result. Given `columns`, it has only those measures."""
    facts = dict.fromkeys(key for result in results for key in result.facts)
    return [_result_record(result.to_dict(), facts, columns) for result in results]


def result_header(scores: Scores[ScoreTable], columns: Sequence[str] = ()) -> list[str]:
    """The columns of `result_records`, for where there is no result to tell them."""
    measures_among(scores, columns)
    keys: list[str] = []
    for field in fields(Result):
        keys += {**MEASURES, **scores.measures} if field.name == "scores" else [field.name]
    return list(_result_record(dict.fromkeys(keys), (), columns))


def verdict_header() -> list[str]:
    """The columns of a table of verdicts, for where there is none to tell them."""
    return list(_flat({field.name: None for field in fields(Verdict) if field.name != "measure"}))


def _result_record(row: Record, facts: Iterable[str], columns: Sequence[str]) -> Record:
    if columns:
        known = {**(row["facts"] or {}), **row}
        return _flat({key: known.get(key) for key in ("method", "n_train", "rank", *columns)})
    record = _flat({key: value for key, value in row.items() if key not in _NESTED})
    shares = row["mistake_shares"] or {}
    for grade in ("reasonable", "plain", "bad"):
        record[f"{grade}_mistakes"] = shares.get(grade)
    for board, score in row.get("boards", {}).items():
        record[f"board_{board}"] = score
    taken = set(record)
    for fact in facts:
        record[f"fact_{fact}" if fact in taken else fact] = row["facts"].get(fact)
    return record


def _flat(record: Record) -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for key, value in record.items():
        if key in _PAIRED:
            flat[f"{key}_low"], flat[f"{key}_high"] = value or (None, None)
        elif key in _MARKS:
            flat[key] = ", ".join(value or ())
        else:
            flat[key] = value
    return flat


def _inert(value: Any) -> Any:
    """A cell that no spreadsheet will run as a formula, and no terminal as a command."""
    if not isinstance(value, str):
        return value
    if not value.isprintable():
        value = "\n".join(map(printable, value.replace("\r\n", "\n").split("\n")))
    return f"'{value}" if value.lstrip().startswith(("=", "+", "-", "@")) else value
