"""The verdicts on pairs of methods, as the site's scripts read them."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from taxoboard.generated_files import Content
from taxoboard.leaderboard.board_standings import BoardStandings
from taxoboard.leaderboard.real_differences import real_differences
from taxoboard.leaderboard.standings import Standings
from taxoboard.leaderboard.suite_standings import SuiteStandings
from taxoboard.leaderboard.verdicts import SuiteVerdict
from taxoboard.site.data_scripts import data_file, packed

MOST_UNRANKED_JUDGED = 200
"""An unranked entry past this place gets no verdicts, since pairs grow with the square of the entries."""


def verdict_scripts(tables: Sequence[Standings]) -> dict[str, Content]:
    """A file for each entry of each experiment; and on a board, one of the real differences by category."""
    files: dict[str, Content] = {}
    for number, standings in enumerate(tables):
        for place in range(len(standings.names)):
            files |= data_file(f"verdicts-{number}-{place}", _verdicts, standings, place)
        if isinstance(standings, BoardStandings):
            files |= data_file(f"real-{number}", _real_differences, standings)
    return files


def _verdicts(standings: Standings, place: int) -> list[dict[str, Any]]:
    """The verdicts on one method minus itself, and minus each that stands below it."""
    judged = standings.names[: max(len(standings.ranks), MOST_UNRANKED_JUDGED)]
    rows = []
    for other in judged[place:]:
        verdict = standings.verdict(judged[place], other)
        row: dict[str, Any] = {
            "sentence": verdict.headline,
            "difference": verdict.difference,
            "interval": verdict.interval,
            "test": verdict.test,
        }
        if isinstance(verdict, SuiteVerdict) and isinstance(standings, SuiteStandings):
            row["acrossBoards"] = verdict.across_boards
            row["boards"] = standings.board_leads(verdict.a, verdict.b)
        rows.append(row)
    return rows


def _real_differences(standings: BoardStandings) -> dict[str, str]:
    """By two places, a bit for each category."""
    return {f"{a} {b}": packed(np.packbits(is_real), "u1") for a, b, is_real in real_differences(standings)}
