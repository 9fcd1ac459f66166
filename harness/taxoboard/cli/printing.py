"""Results go to standard output; warnings and errors, to standard error."""

import json
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from typer import secho

import taxoboard
from taxoboard.cli.options import Format
from taxoboard.core.formatting import percent
from taxoboard.errors import TaxoboardError, count
from taxoboard.options import ErrorBar, RankBy

if TYPE_CHECKING:
    from taxoboard import Leaderboard, Receipt
    from taxoboard.export.data import Records
    from taxoboard.export.tables.text_table import TextTable

MOST_PROBLEMS = 20


def warn(message: str) -> None:
    secho(f"Warning: {message}", err=True, fg="yellow")


def report(error: TaxoboardError) -> None:
    problems = list(error.problems[:MOST_PROBLEMS])
    if rest := len(error.problems) - len(problems):
        problems.append(f"and {count(rest, 'more problem')}.")
    listed = (
        problems[0] if len(problems) == 1 else "\n  ".join([f"{len(error.problems)} problems.", *problems])
    )
    secho(f"Error: {listed}", err=True, fg="red")


def scored(board: Path, rank_by: RankBy | None = None) -> "Leaderboard":
    leaderboard = taxoboard.open_folder(board).score(rank_by=rank_by)
    for invalid in leaderboard.invalid:
        warn(f"invalid and not ranked: {invalid.problem}")
    return leaderboard


def show_receipt(receipt: "Receipt", style: str = "table") -> None:
    for warning in receipt.warnings:
        warn(warning)
    if style == "json":
        accuracy = [{"n_train": n_train, "accuracy": score} for n_train, score in receipt.accuracy.items()]
        print(json.dumps(vars(receipt) | {"accuracy": accuracy}, default=str))
        return
    print(f"{receipt.name}:", f"stored in {receipt.folder}" if receipt.folder else "valid; nothing stored")
    for line in receipt.understood:
        print(f"  {line}")
    if receipt.accuracy:
        scores = (
            percent(score) + (f" at N_train {n_train}" if n_train else "")
            for n_train, score in receipt.accuracy.items()
        )
        print(f"  accuracy {', '.join(scores)}")


def show(
    style: Format,
    document: Callable[[], Mapping[str, Any]],
    records: "Records",
    tables: Callable[[], Sequence["TextTable"]],
    summary: Sequence[str] = (),
    header: Sequence[str] = (),
) -> None:
    """A result as JSON, CSV or tables. Only the one that is wanted is made. An empty CSV has the `header`."""
    from taxoboard.export import data, styles

    if style in ("json", "csv"):
        print(data.to_json(document()) if style == "json" else data.to_csv(records, header), end="")
    elif style == "table":
        styles.print_tables(tables(), summary)
    else:
        print((styles.to_markdown if style == "markdown" else styles.to_latex)(tables(), summary), end="")


def show_leaderboard(
    leaderboard: "Leaderboard", style: Format, columns: str | None, error_bar: ErrorBar | None, by: str | None
) -> None:
    from taxoboard.api.leaderboard import score_tables
    from taxoboard.export.data import result_columns, result_records

    keys = [key.strip() for key in columns.split(",")] if columns else None
    if by is not None:
        _show_slices(leaderboard, by, style, keys, error_bar)
        return
    for note in leaderboard.notes if style == "csv" else ():
        warn(note)
    summary = [] if leaderboard.results else leaderboard.notes or ["No submissions yet."]
    tables = partial(score_tables, leaderboard, keys, error_bar)
    show(
        style,
        leaderboard.to_dict,
        result_records(leaderboard.results, keys),
        tables,
        summary,
        result_columns(keys),
    )


def _show_slices(
    leaderboard: "Leaderboard", by: str, style: Format, keys: list[str] | None, error_bar: ErrorBar | None
) -> None:
    from taxoboard.api.leaderboard import score_tables
    from taxoboard.export.data import result_columns, result_records

    slices = leaderboard.by(by)
    notes = [f"{by} {value}: {note}" for value, each in slices.items() for note in each.notes]
    for note in notes if style == "csv" or not all(each.results for each in slices.values()) else ():
        warn(note)

    def document() -> dict[str, Any]:
        rows = [
            {"slice": value, **row} for value, each in slices.items() for row in each.to_dict()["results"]
        ]
        return leaderboard.to_dict() | {"by": by, "notes": notes, "results": rows}

    rows = [(value, result) for value, each in slices.items() for result in each.results]
    flat = result_records([result for _, result in rows], keys)
    records = ({"slice": value, **record} for (value, _), record in zip(rows, flat, strict=True))
    every = (table for each in slices.values() for table in score_tables(each, keys, error_bar))
    show(style, document, records, lambda: list(every), header=["slice", *result_columns(keys)])
