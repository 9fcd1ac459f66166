"""Each result's finding, in a sentence."""

import numpy as np
import polars as pl

from taxoboard.core.arrays import TIE
from taxoboard.core.formatting import fixed, marked, percent
from taxoboard.errors import count
from taxoboard.leaderboard.lookalikes import ClassSim
from taxoboard.leaderboard.measures import Measure
from taxoboard.leaderboard.results import SuiteResult
from taxoboard.leaderboard.scores import ScoreTable
from taxoboard.leaderboard.standings import Standings


def standings_finding(table: ScoreTable, measure: Measure) -> str:
    """Who leads and, where there are tests, whether the lead is real."""
    ranked = [result for result in table.results if result.rank]
    if not ranked:
        return "No entry can be ranked."
    if len(ranked) > 1 and isinstance(table, Standings):
        return table.verdict(ranked[0].method, ranked[1].method).verdict

    leader = ranked[0]
    place = "is the only ranked method"
    if len(ranked) > 1:
        place = "shares the lead" if ranked[1].rank == 1 else "leads"
    score = measure.text(leader.scores[leader.rank_by])
    if leader.ranking_interval is not None:
        score += f" (95% interval {measure.span(leader.ranking_interval)})"
    return f"{marked(leader.method, leader.marks)} {place}, and its {measure.name} is {score}."


def boards_finding(table: ScoreTable, measure: Measure) -> str:
    """Whose mean rank on a suite is the best, and on how many boards that method leads."""
    ranked = [result for result in table.results if isinstance(result, SuiteResult) and result.rank]
    if not ranked:
        return "No method can be ranked on every board."
    best = min(ranked, key=lambda result: result.mean_rank or 0)
    merits = measure.sign * np.array([list(result.boards.values()) for result in ranked])
    led = int((merits[ranked.index(best)] >= merits.max(axis=0) - TIE).sum())
    boards = f"{led or 'none'} of {count(len(best.boards), 'board')}"
    is_shared = sum(result.mean_rank == best.mean_rank for result in ranked) > 1
    verb = "shares" if is_shared else "has"
    return f"{best.method} {verb} the best mean rank, {fixed(best.mean_rank)}, and leads on {boards}."


def classsim_finding(similar: ClassSim) -> str:
    """The most confused pair."""
    cells = similar.cells
    if not len(cells.value):
        return "No category is taken for another."
    highest = cells.value.argmax()
    labels = similar.categories.labels
    value = cells.value.item(highest)
    return (
        f"The most confused pair is {labels[cells.row[highest]]} and {labels[cells.column[highest]]}: on "
        f"average, {percent(value, 1)} of each is taken for the other (ClassSim {fixed(value, 3)})."
    )


def moves_finding(moves: pl.DataFrame) -> list[str]:
    """What a correction does to the ranks of the largest experiment, if there are any."""
    last = moves.filter(pl.col("n_train").eq_missing(pl.col("n_train").last()))
    leaders = {
        when: last.filter(pl.col(f"rank_{when}") == 1)["method"].to_list() for when in ("before", "after")
    }
    if not leaders["before"] or not leaders["after"]:
        return []
    names = {when: " and ".join(methods) for when, methods in leaders.items()}
    if set(leaders["before"]) != set(leaders["after"]):
        return [f"The lead goes from {names['before']} to {names['after']}."]
    has_moves = moves["rank_before"].ne_missing(moves["rank_after"]).any()
    return [
        f"The lead stays with {names['after']}, and {'other ranks move' if has_moves else 'no rank moves'}."
    ]
