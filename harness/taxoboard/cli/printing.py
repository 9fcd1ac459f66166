"""Results go to standard output; warnings and errors, to standard error."""

import csv
import json
from pathlib import Path
from typing import TYPE_CHECKING

from typer import BadParameter, secho

import taxoboard
from taxoboard.cli.flags import Format
from taxoboard.errors import MOST_PROBLEMS, TaxoboardError, count, quote
from taxoboard.options import RankBy

if TYPE_CHECKING:
    from taxoboard import Leaderboard, Receipt, Report


def warn(message: str) -> None:
    secho(f"Warning: {message}", err=True, fg="yellow")


def report(error: TaxoboardError) -> None:
    """Tell the user of an error's problems, or of the first few."""
    problems = list(error.problems[:MOST_PROBLEMS])
    if len(error.problems) > MOST_PROBLEMS:
        problems.append(f"and {count(len(error.problems) - MOST_PROBLEMS, 'more problem')}.")
    if len(problems) > 1:
        problems.insert(0, f"{len(error.problems)} problems.")
    secho("Error: " + "\n  ".join(problems), err=True, fg="red")


def scored(board: Path, rank_by: RankBy | None = None, details_as: Format = "table") -> "Leaderboard":
    """The leaderboard of a board or a suite, after a warning for each entry that it lacks.

    `details_as` is the format in which more than its standings will be shown.
    """
    leaderboard = taxoboard.open_folder(board).score(rank_by=rank_by)
    if details_as == "html" and leaderboard.share == "public":  # a page is for sending
        raise TaxoboardError(
            "the challenge is open, so only its standings can be had as a page. Choose another --format."
        )
    for invalid in leaderboard.invalid:
        warn(f"invalid and not ranked: {invalid.problem}")
    return leaderboard


def show(report: "Report", style: Format, caption: str | None = None, label: str | None = None) -> None:
    if style != "latex" and (caption or label):
        raise BadParameter("it goes with --format latex", param_hint="--caption" if caption else "--label")
    match style:
        case "table":
            report.print()
        case "json":
            print(report.to_json(), end="")
        case "csv":
            print(report.to_csv(), end="")
        case "markdown":
            print(report.to_markdown(), end="")
        case "latex":
            print(report.to_latex(caption=caption, label=label), end="")
        case "html":
            print(report.to_html())


def show_receipt(receipt: "Receipt", style: str = "table") -> None:
    """Say what became of a submission: in a few lines, or in one line of JSON."""
    for warning in receipt.warnings:
        warn(warning)
    if style == "json":
        accuracy = [{"n_train": n_train, "accuracy": score} for n_train, score in receipt.accuracy.items()]
        print(json.dumps(vars(receipt) | {"accuracy": accuracy}, default=str))
    else:
        print(receipt)


def describe_kit_data(kit: Path) -> str:
    """Which columns of the organiser's table a kit has, for the organiser to check."""
    with (kit / "test.csv").open(encoding="utf-8", newline="") as file:
        columns = ", ".join(map(quote, next(csv.reader(file))))
    return f"The kit's test.csv has the columns {columns}. See that none gives the labels away."
