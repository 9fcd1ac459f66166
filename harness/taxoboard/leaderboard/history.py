"""A challenge's attempts over time, and its standings by team."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from taxoboard.benchmark import Benchmark
from taxoboard.core.attempts import stamp
from taxoboard.core.formatting import rounded
from taxoboard.core.predictions import Predictions, Submission
from taxoboard.core.splits import NTrain
from taxoboard.errors import TaxoboardError
from taxoboard.leaderboard.entries import Entry
from taxoboard.leaderboard.measures import MEASURES
from taxoboard.leaderboard.ranking import Ranking
from taxoboard.leaderboard.results import Result
from taxoboard.scoring import performance

HISTORY = pl.Schema(
    dict.fromkeys(("time", "team", "method"), pl.String())
    | {"n_train": pl.Int64()}
    | dict.fromkeys(("score", "final_score", "best_so_far"), pl.Float64())
    | {"status": pl.String()}
)
TEAMS = pl.Schema(
    {"team": pl.String(), "rank": pl.Int64(), "n_train": pl.Int64(), "method": pl.String()}
    | dict.fromkeys(("score", "accuracy", "public_score"), pl.Float64())
    | {"attempts": pl.Int64(), "last_attempt": pl.String()}
)


def scores_of(predictions: Predictions, benchmark: Benchmark, rank_by: str) -> dict[NTrain, float]:
    """On the ranking measure, where it is complete and has what that needs."""
    entries = {n: Entry(Submission("", predictions), benchmark.keys[n]) for n in predictions}
    found = {n: MEASURES[rank_by].estimate(entry) for n, entry in entries.items() if entry.complete}
    return {n_train: estimate.value for n_train, estimate in found.items() if estimate}


def history(ranking: Ranking, n_trains: Sequence[NTrain]) -> dict[NTrain, pl.DataFrame]:
    """A row for each attempt. Its score is the public one, where the labels are hidden."""
    rows: dict[NTrain, list[tuple[object, ...]]] = {n_train: [] for n_train in n_trains}
    contest, sign, best = ranking.contest, MEASURES[ranking.rank_by].sign, dict[NTrain, float]()
    attempts = sorted(contest.attempts if contest else (), key=lambda each: (not each.is_recorded, each.time))
    standing = {each.folder: each for each in (contest.attempts if contest else ()) if not each.breach}
    for attempt in attempts:
        assert contest is not None
        predictions = contest.predictions_of(attempt) if attempt.is_scored else {}
        scores = scores_of(predictions, (ranking.public or ranking).benchmark, ranking.rank_by)
        finals = scores_of(predictions, ranking.benchmark, ranking.rank_by) if ranking.public else {}
        status = "withdrawn" if attempt.folder not in contest.folders else "entered"
        status = attempt.breach or (status if standing[attempt.folder] is attempt else "replaced")
        for n_train, own in rows.items():
            if n_train in scores and not attempt.breach:
                best[n_train] = sign * max(sign * scores[n_train], sign * best.get(n_train, scores[n_train]))
            figures = (_shown(ranking, each.get(n_train)) for each in (scores, finals, best))
            time = stamp(attempt.time) if attempt.is_recorded else None
            own.append((time, attempt.team, attempt.method, n_train, *figures, status))
    return {n_train: pl.DataFrame(own, HISTORY, orient="row") for n_train, own in rows.items()}


def team_standings(ranking: Ranking, n_train: NTrain) -> pl.DataFrame:
    """Each team with its best ranked entry. Those with none come last, with no rank."""
    standings, contest = ranking.standings_at(n_train), ranking.contest
    public = ranking.public.standings_at(n_train) if ranking.public else standings if ranking.share else None
    best: dict[str, Result] = {}
    for result in standings.results if standings else ():
        if result.rank and result.team:
            best.setdefault(result.team, result)
    places = performance.ranks(-np.array([each.rank for each in best.values()], float))
    ranks = dict(zip(best, places.tolist(), strict=True))
    counted = [each for each in (contest.attempts if contest else ()) if not each.breach]
    others = {*(contest.teams if contest else ()), *(each.team for each in ranking.submissions)} - {*best, ""}
    rows = []
    for team in [*best, *sorted(others)]:
        top, own = best.get(team), [each for each in counted if each.team == team]
        seen = _shown(ranking, public.scores.get(top.method)) if public and top else None
        figures = (top.method, getattr(top, ranking.rank_by), top.accuracy, seen) if top else (None,) * 4
        last = max((stamp(each.time) for each in own if each.is_recorded), default=None)
        attempts = len(own) if counted else sum(each.team == team for each in ranking.submissions)
        rows.append((team, ranks.get(team), n_train, *figures, attempts, last))
    # A pass mark of 0.8 must not fail a mean that came out as 0.7999999999999999.
    return pl.DataFrame(rows, TEAMS, orient="row").with_columns(pl.col(pl.Float64).round(12))


def _shown(ranking: Ranking, score: float | None) -> float | None:
    return score if ranking.shown is None else rounded(score)


def chosen_n_train(ranking: Ranking, n_train: int | None) -> NTrain:
    """By default the largest that was entered."""
    sizes = list(ranking.benchmark.keys)
    if n_train is not None and n_train not in sizes:
        raise TaxoboardError(f"the board has no N_train {n_train}.")
    return n_train or (ranking.standings[-1].n_train if ranking.standings else sizes[-1])
