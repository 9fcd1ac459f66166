"""What a worker process does for a team. A hostile file can end only this process."""

import os
import sys
import tempfile
import warnings
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any

import taxoboard
from taxoboard.errors import MOST_PROBLEMS, TaxoboardError, TaxoboardWarning, is_disk_full

MOST_MEMORY = 4 * 2**30
BOARD_FAULT = "the board has a fault, and nothing was stored. Tell the organiser."
DISK_FULL = "the server's disk is full, and nothing was stored. Tell the organiser."
IN_DOUBT = (
    "If it was stored all the same, it is among your entries. Sending the same answers again costs nothing."
)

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


def fault(error: Exception) -> Reply:
    """The reply to a fault of the board or its disk. Only the organiser hears why: it may quote labels."""
    with suppress(OSError):  # the log may lie on the disk that is full
        print(f"Error: {error}", file=sys.stderr)
    return refusal(507, DISK_FULL) if is_disk_full(error) else refusal(503, BOARD_FAULT)


def enter(
    board: "taxoboard.Board", *, team: str, sent: datetime, files: list[Path], keywords: Mapping[str, Any]
) -> Body:
    """Store an upload, beside the team's earlier entries."""
    receipt = board.submit(files, team=team, sent=sent, **keywords)
    team_status = receipt.team_status
    if team_status is None:
        raise TaxoboardError(f"the entry is stored, but {team} is no longer a team. Tell the organiser.")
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
    board.load()  # a record that does not add up would give a false allowance
    team_status = board.team_status(team)
    entries = [
        {"name": entry.name, "picked": entry.picked, "scores": _by_n_train("score", entry.scores)}
        for entry in team_status.entries
    ]
    return {"entries": entries, "final_entries": team_status.final_entries, **_allowance(team_status)}


def pick(board: "taxoboard.Board", *, team: str, sent: datetime, methods: list[str]) -> Body:
    """Store the team's picks, and give its status."""
    board.load()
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
        "is_over": team_status.is_over,
    }


def start_worker(board: Path) -> None:
    """Set a new process's limits, and read the board while nobody is waiting."""
    # Each thread reserves memory, which counts against the limit. No library has read these yet.
    os.environ.update(POLARS_MAX_THREADS="2", OPENBLAS_NUM_THREADS="1")
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY, MOST_MEMORY))
    warnings.simplefilter("ignore", TaxoboardWarning)
    _fault_of(board)


def do(job: Job, board: Path, scratch: str) -> Reply:
    """The reply to a job. Its temporary files go in `scratch`, which the server clears even after a kill."""
    tempfile.tempdir = scratch
    if reply := _fault_of(board, record=False):  # each job checks the record itself
        return reply
    try:
        return _reply(job, board)
    except OSError:
        pass

    # Opening the board completes a change that was begun, and a job that was done costs nothing again.
    if reply := _fault_of(board):
        return refusal(reply.status, "the server could not finish storing it. Tell the organiser.", IN_DOUBT)
    try:
        return _reply(job, board)
    except OSError as error:
        return fault(error)


def _reply(job: Job, board: Path) -> Reply:
    try:
        return Reply(200, job(_open(board)))
    except taxoboard.RuleError as error:
        return refusal(403 if error.breach in ("late", "withdrawn") else 429, *error.problems)
    except TaxoboardError as error:
        # The board may have been changed during the job.
        return _fault_of(board) or refusal(400, *error.problems[:MOST_PROBLEMS])
    except MemoryError:
        return refusal(413, "reading it takes too much memory. Send a smaller file.")
    except OSError:
        raise
    except BaseException as error:  # a panic in a Rust library is no Exception, and cannot be pickled
        raise RuntimeError("the job failed") from error


def _fault_of(board: Path, *, record: bool = True) -> Reply | None:
    """The reply if the board itself is faulty."""
    try:
        _open(board).load(record=record)
    except (TaxoboardError, OSError) as error:
        return fault(error)
    return None


@cache
def _open(board: Path) -> "taxoboard.Board":
    """This process's one `Board`, which keeps what it has parsed until the folder changes."""
    return taxoboard.Board(board)
