"""Figures for programs and spreadsheets: JSON and CSV, with fractions at full precision."""

import csv
import io
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields
from typing import Any

import polars as pl

from taxoboard.leaderboard.measures import measure_named
from taxoboard.leaderboard.results import Result

Records = Iterable[Mapping[str, Any]] | pl.DataFrame
MOST_INDENTED = 10_000
_PAIRED = ("interval", "ranking_interval", "hierarchical_interval", "rank_range")
_MARKS = ("marks_a", "marks_b")
_NESTED = (
    "trial_accuracies",
    "run_accuracies",
    "reliability",
    "facts",
    "missing_boards",
    "error_histogram",
    "originality_categories",
    "credit_categories",
)


def to_json(document: Mapping[str, Any]) -> str:
    """A long document is not indented, since json does that in pure Python."""
    is_long = any(isinstance(part, list) and len(part) > MOST_INDENTED for part in document.values())
    return json.dumps(document, indent=None if is_long else 2, allow_nan=False) + "\n"


def result_records(results: Sequence[Result], measures: Sequence[str] | None = None) -> list[dict[str, Any]]:
    """Without the lists that a table cannot hold; given `measures`, with those alone."""
    facts = dict.fromkeys(key for result in results for key in result.facts)
    return [_result_record(vars(result), facts, measures) for result in results]


def result_columns(measures: Sequence[str] | None = None) -> list[str]:
    """The header of a table of results that has none."""
    return [*_result_record(dict.fromkeys(each.name for each in fields(Result)), (), measures)]


def columns_of(row: type) -> list[str]:
    """The same for a table of any other dataclass."""
    return [*_flat(dict.fromkeys(each.name for each in fields(row)))]


def _result_record(
    result: Mapping[str, Any], facts: Iterable[str], measures: Sequence[str] | None
) -> dict[str, Any]:
    for key in measures or ():
        measure_named(key)
    record = {key: value for key, value in result.items() if key not in _NESTED}
    shares, grades = record.pop("mistake_shares"), ("reasonable", "plain", "bad")
    boards = {f"board_{name}": score for name, score in record.pop("boards", {}).items()}
    record = _flat(record) | {f"{each}_mistakes": getattr(shares, each, None) for each in grades} | boards
    record |= {f"fact_{x}" if x in record else x: result["facts"].get(x) for x in facts}
    return {key: record[key] for key in ("method", "n_train", "rank", *measures)} if measures else record


def to_csv(records: Records, columns: Sequence[str] = ()) -> str:
    """An interval becomes two columns. With no records, the header is `columns`."""
    rows: list[Iterable[Any]]
    if isinstance(records, pl.DataFrame):
        rows = [records.columns, *records.iter_rows()]
    else:
        flat = [_flat(record) for record in records]
        rows = [flat[0] if flat else columns, *(row.values() for row in flat)]
    csv.writer(buffer := io.StringIO(), lineterminator="\n").writerows(map(_inert, row) for row in rows)
    return buffer.getvalue()


def _flat(record: Mapping[str, Any]) -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for key, value in record.items():
        if key in _PAIRED:
            flat[f"{key}_low"], flat[f"{key}_high"] = value or (None, None)
        else:
            flat[key] = ", ".join(value or ()) if key in _MARKS else value
    return flat


def _inert(value: Any) -> Any:
    """A spreadsheet would run text that starts like a formula."""
    is_formula = isinstance(value, str) and value.startswith(("=", "+", "-", "@", "\t", "\r"))
    return f"'{value}" if is_formula else value
