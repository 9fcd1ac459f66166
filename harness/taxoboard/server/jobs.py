"""What a worker process does for a team. A hostile file can end only this process."""

import os
import sys
import tempfile
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any

import taxoboard
from taxoboard.errors import TaxoboardError, TaxoboardWarning

MOST_MEMORY = 4 * 2**30
MOST_PROBLEMS = 20
BOARD_FAULT = "the board has a fault, and nothing was stored. Tell the organiser."

Body = dict[str, Any]
Job = Callable[["taxoboard.Board"], Body]
"""One of `enter`, `status` and `pick`, with all its other arguments."""


@dataclass(frozen=True)
class Reply:
    """An HTTP status, and the JSON that goes with it."""

    status: int
    body: Body


def refusal(status: int, *problems: str) -> Reply:
    return Reply(status, {"problems": problems})


def enter(
    board: "taxoboard.Board", *, team: str, sent: datetime, files: list[Path], keywords: Mapping[str, Any]
) -> Body:
    """Store an upload, in place of the team's earlier entry of its name."""
    receipt = board.submit(files, team=team, sent=sent, replace=True, **keywords)
    team_status = board.team_status(team, method=receipt.name)
    return {
        "name": receipt.name,
        "understood": receipt.understood,
        "warnings": receipt.warnings,
        "accuracy": _by_n_train("accuracy", receipt.accuracy),
        "scores": _by_n_train("score", team_status.entries[0].scores),
        **_allowance(team_status),
    }


def status(board: "taxoboard.Board", *, team: str) -> Body:
    """The team's entries with their scores, and its allowance."""
    team_status = board.team_status(team)
    entries = [
        {"name": entry.name, "picked": entry.picked, "scores": _by_n_train("score", entry.scores)}
        for entry in team_status.entries
    ]
    return {"entries": entries, "final_entries": team_status.final_entries, **_allowance(team_status)}


def pick(board: "taxoboard.Board", *, team: str, sent: datetime, methods: list[str]) -> Body:
    """Store the team's picks, and give its status."""
    board.pick(team, methods, sent=sent)
    return status(board, team=team)


def _by_n_train(key: str, scores: Mapping[int | None, float]) -> list[Body]:
    return [{"n_train": n_train, key: score} for n_train, score in scores.items()]


def _allowance(team_status: "taxoboard.TeamStatus") -> Body:
    return {
        "team": team_status.team,
        "rank_by": team_status.rank_by,
        "left_today": team_status.left_today,
        "left_in_all": team_status.left_in_all,
    }


def start_worker(board: Path) -> None:
    """Set a new process's limits, and read the board while nobody is waiting."""
    # Each thread reserves memory, which counts against the limit. No library has read these yet.
    os.environ.update(POLARS_MAX_THREADS="2", OPENBLAS_NUM_THREADS="1")
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY, MOST_MEMORY))
    warnings.simplefilter("ignore", TaxoboardWarning)
    _has_fault(board)


def do(job: Job, board: Path, scratch: str) -> Reply:
    """The reply to a job. Its temporary files go in `scratch`, which the server clears even after a kill."""
    tempfile.tempdir = scratch
    if _has_fault(board):
        return refusal(503, BOARD_FAULT)
    try:
        return Reply(200, job(_open(board)))
    except taxoboard.RuleError as error:
        return refusal(403 if error.breach == "late" else 429, *error.problems)
    except TaxoboardError as error:
        if _has_fault(board):  # it was changed during the job
            return refusal(503, BOARD_FAULT)
        return refusal(400, *error.problems[:MOST_PROBLEMS])
    except MemoryError:
        return refusal(413, "reading it takes too much memory. Send a smaller file.")
    except BaseException as error:  # a panic in a Rust library is no Exception, and cannot be pickled
        raise RuntimeError("the job failed") from error


def _has_fault(board: Path) -> bool:
    """Whether the board itself is faulty. The organiser alone hears why, since that may quote its labels."""
    try:
        _open(board).load()
    except (TaxoboardError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        return True
    return False


@cache
def _open(board: Path) -> "taxoboard.Board":
    """This process's one `Board`, which keeps what it has parsed until the folder changes."""
    return taxoboard.Board(board)
