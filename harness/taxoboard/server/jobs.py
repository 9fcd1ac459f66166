"""What a team may ask of the board. A reply holds no figure that the open site would not."""

import re
import shlex
from dataclasses import fields
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from taxoboard.benchmark import Benchmark
from taxoboard.board.challenge import keeping
from taxoboard.board.challenge.admission import Sender
from taxoboard.board.challenge.referee import Referee
from taxoboard.board.challenge.rules import attempts_left
from taxoboard.board.entries import predictions_of
from taxoboard.board.folder import BoardFolder
from taxoboard.board.submissions.manifest import About
from taxoboard.board.submissions.submit import submit
from taxoboard.core.attempts import Attempt
from taxoboard.core.formatting import rounded
from taxoboard.errors import TaxoboardError, did_you_mean, few, quote
from taxoboard.leaderboard.history import scores_of
from taxoboard.options import ReadOptions

Reply = dict[str, Any]
SAID = ("name", "url", "description", "extra_data")
READING = tuple(each.name for each in fields(ReadOptions))


def enter(board: BoardFolder, team: str, time: str, files: list[str], form: dict[str, str]) -> Reply:
    """An entry takes the place of the team's earlier one of its name."""
    form = _flags(form.pop("options", "")) | form
    if strays := [key for key in form if key not in (*SAID, *READING)]:
        raise TaxoboardError(
            f"there is no field or option {few(strays)}.{did_you_mean(strays[0], SAID + READING)}"
        )
    paths = [Path(each) for each in files]
    about = About.of(**{"name": paths[0].stem} | {key: form[key] for key in SAID if key in form}, team=team)
    try:
        options = TypeAdapter(ReadOptions).validate_python({key: form[key] for key in READING if key in form})
    except ValidationError as error:
        raise TaxoboardError(*(f"{each['loc'][0]}: {each['msg']}." for each in error.errors())) from None
    sender = Sender(uploaded=datetime.fromisoformat(time))
    receipt = submit(board, paths, about, options, replace=True, sender=sender)
    referee = Referee(board)
    return {
        "name": receipt.name,
        "understood": receipt.understood,
        "warnings": receipt.warnings,
        "accuracy": [{"n_train": n, "accuracy": rounded(score)} for n, score in receipt.accuracy.items()],
        "scores": _scores(board, keeping.entries_of(referee, team)[receipt.name]),
        **_allowance(referee, team),
    }


def status(board: BoardFolder, team: str) -> Reply:
    referee = Referee(board)
    picks, entries = referee.teams[team].picks, keeping.entries_of(referee, team)
    listed = [
        {"name": name, "picked": name in picks, "scores": _scores(board, x)} for name, x in entries.items()
    ]
    return {"entries": listed, "final_entries": referee.final_entries, **_allowance(referee, team)}


def pick(board: BoardFolder, team: str, time: str, methods: list[str]) -> Reply:
    keeping.pick(board, team, methods, sent=datetime.fromisoformat(time))
    return status(board, team)


def _scores(board: BoardFolder, attempt: Attempt) -> list[dict[str, Any]]:
    scores = scores_of(predictions_of(board, attempt), public_benchmark(board), board.settings.rank_by)
    return [{"n_train": n_train, "score": rounded(score)} for n_train, score in scores.items()]


@lru_cache(maxsize=1)
def public_benchmark(board: BoardFolder) -> Benchmark:
    return board.benchmark("public" if board.hidden else None)


def _allowance(referee: Referee, team: str) -> Reply:
    today, in_all = attempts_left(referee.rules, referee.attempts, team, referee.time)
    return {
        "team": team,
        "rank_by": referee.board.settings.rank_by,
        "left_today": today,
        "left_in_all": in_all,
    }


def _flags(text: str) -> dict[str, str]:
    """Messages advise flags, such as `--index-base 1 --logits`, so the form takes them as written."""
    try:
        words = shlex.split(text)
    except ValueError:
        raise TaxoboardError("a quote is left open in the options.") from None
    flags: dict[str, str] = {}
    for word in words:
        if match := re.fullmatch(r"--([\w-]+)(?:=(.*))?", word):
            flags[match[1].replace("-", "_")] = match[2] or "true"
        elif flags:
            flags[next(reversed(flags))] = word
        else:
            raise TaxoboardError(f"{quote(word)} is no option. Each starts with two hyphens.")
    return flags
