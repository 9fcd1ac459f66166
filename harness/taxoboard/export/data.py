"""Figures for programs and spreadsheets: JSON and CSV, with fractions at full precision."""

import csv
import io
import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import polars as pl

from taxoboard.leaderboard.measures import measure_named
from taxoboard.leaderboard.results import Result

Records = Iterable[Mapping[str, Any]] | pl.DataFrame
_PAIRED = ("interval", "ranking_interval", "hierarchical_interval", "rank_range")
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
    return json.dumps(document, indent=2, allow_nan=False) + "\n"


def result_records(results: Sequence[Result], measures: Sequence[str] | None = None) -> list[dict[str, Any]]:
    """Without the lists that a table cannot hold; given `measures`, with those alone."""
    for key in measures or ():
        measure_named(key)
    records, facts = [], dict.fromkeys(key for result in results for key in result.facts)
    for result in results:
        record = {key: value for key, value in vars(result).items() if key not in _NESTED}
        shares, grades = record.pop("mistake_shares"), ("reasonable", "plain", "bad")
        boards = {f"board_{name}": score for name, score in record.pop("boards", {}).items()}
        record = _flat(record) | {f"{each}_mistakes": getattr(shares, each, None) for each in grades} | boards
        records.append(record | {f"fact_{x}" if x in record else x: result.facts.get(x) for x in facts})
    chosen = ("method", "n_train", "rank", *(measures or ()))
    return [{key: record[key] for key in chosen} for record in records] if measures else records


def to_csv(records: Records) -> str:
    """An interval becomes two columns. A frame has its header even if it has no rows."""
    rows: list[Iterable[Any]]
    if isinstance(records, pl.DataFrame):
        rows = [records.columns, *records.iter_rows()]
    else:
        flat = [_flat(record) for record in records]
        rows = [*flat[:1], *(row.values() for row in flat)]
    csv.writer(buffer := io.StringIO(), lineterminator="\n").writerows(map(_inert, row) for row in rows)
    return buffer.getvalue()


def _flat(record: Mapping[str, Any]) -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for key, value in record.items():
        if key in _PAIRED:
            flat[f"{key}_low"], flat[f"{key}_high"] = value or (None, None)
        else:
            flat[key] = value
    return flat


def _inert(value: Any) -> Any:
    """A spreadsheet would run text that starts like a formula."""
    is_formula = isinstance(value, str) and value.startswith(("=", "+", "-", "@", "\t", "\r"))
    return f"'{value}" if is_formula else value
