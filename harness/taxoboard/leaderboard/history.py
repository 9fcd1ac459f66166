"""A challenge's attempts over time, and its standings by team."""

from collections.abc import Sequence

import polars as pl

from taxoboard.benchmark import Benchmark
from taxoboard.core.attempts import Attempt, stamp
from taxoboard.core.predictions import Predictions, Submission
from taxoboard.core.splits import NTrain
from taxoboard.errors import TaxoboardError
from taxoboard.leaderboard.entries import Entry
from taxoboard.leaderboard.evaluation import Evaluation
from taxoboard.leaderboard.measures import Measure
from taxoboard.leaderboard.origin import Origin
from taxoboard.leaderboard.ranks import ranks_of

HISTORY = pl.Schema(
    {
        "time": pl.String,
        "team": pl.String,
        "method": pl.String,
        "n_train": pl.Int64,
        "score": pl.Float64,
        "final_score": pl.Float64,
        "best_so_far": pl.Float64,
        "status": pl.String,
    }
)
TEAMS = pl.Schema(
    {
        "team": pl.String,
        "rank": pl.Int64,
        "n_train": pl.Int64,
        "method": pl.String,
        "score": pl.Float64,
        "accuracy": pl.Float64,
        "public_score": pl.Float64,
        "attempts": pl.Int64,
        "last_attempt": pl.String,
    }
)


def scores_of(predictions: Predictions, benchmark: Benchmark, measure: Measure) -> dict[NTrain, float]:
    """The score in each experiment where the predictions are complete, and have what the measure needs."""
    scores = {}
    for n_train in predictions:
        entry = Entry(Submission("", predictions), benchmark.keys[n_train])
        measurement = measure.of(entry) if entry.complete else None
        if measurement is not None:
            scores[n_train] = measurement.value
    return scores


def chosen_n_train(evaluation: Evaluation, n_train: int | None) -> NTrain:
    """The experiment that is asked for: by default, the largest that was entered."""
    sizes = list(evaluation.benchmark.keys)
    if n_train is None:
        tables = evaluation.scores.tables
        return tables[-1].n_train if tables else sizes[-1]
    if n_train not in sizes:
        raise TaxoboardError(f"the board has no N_train {n_train}.")
    return n_train


def history(evaluation: Evaluation, n_trains: Sequence[NTrain]) -> dict[NTrain, pl.DataFrame]:
    """For each experiment, a row for each attempt. Where labels are hidden, its `score` is the public one."""
    origin = evaluation.origin
    if origin is None:
        return {n_train: pl.DataFrame(schema=HISTORY) for n_train in n_trains}
    measure = evaluation.measures[evaluation.rank_by]
    best_of = min if measure.better == "lower" else max
    latest = {attempt.folder: attempt for attempt in origin.attempts if not attempt.breach}

    rows: dict[NTrain, list[dict[str, object]]] = {n_train: [] for n_train in n_trains}
    best: dict[NTrain, float] = {}
    for attempt in sorted(origin.attempts, key=lambda attempt: (not attempt.is_recorded, attempt.time)):
        predictions = origin.predictions_of(attempt) if attempt.is_scored else {}
        scores = _ranking_scores(predictions, evaluation.public or evaluation)
        final_scores = _ranking_scores(predictions, evaluation) if evaluation.public else {}
        if not attempt.breach:
            for n_train, score in scores.items():
                best[n_train] = best_of(score, best.get(n_train, score))
        for n_train in n_trains:
            rows[n_train].append(
                {
                    "time": stamp(attempt.time) if attempt.is_recorded else None,
                    "team": attempt.team,
                    "method": attempt.method,
                    "n_train": n_train,
                    "score": scores.get(n_train),
                    "final_score": final_scores.get(n_train),
                    "best_so_far": best.get(n_train),
                    "status": _status(attempt, latest.get(attempt.folder), origin),
                }
            )
    return {n_train: pl.DataFrame(rows[n_train], HISTORY) for n_train in n_trains}


def _ranking_scores(predictions: Predictions, evaluation: Evaluation) -> dict[NTrain, float]:
    measure = evaluation.measures[evaluation.rank_by]
    return scores_of(evaluation.scorable(predictions), evaluation.benchmark, measure)


def _status(attempt: Attempt, latest: Attempt | None, origin: Origin) -> str:
    """`latest` is the last attempt in its folder that kept the rules."""
    if attempt.breach:
        return attempt.breach
    if attempt is not latest:
        return "replaced"
    return "entered" if attempt.folder in origin.entry_folders else "withdrawn"


def team_standings(evaluation: Evaluation, n_train: NTrain) -> pl.DataFrame:
    """A row for each team, with its best ranked entry. Teams with none come last, with no rank."""
    standings = evaluation.scores.table_at(n_train)
    public = (evaluation.public or evaluation).scores.table_at(n_train) if evaluation.share else None
    rank_by = evaluation.rank_by

    rows: dict[str, dict[str, object]] = {}
    if standings is not None:
        best_entries: dict[str, str] = {}
        for method in standings.ranks:
            if team := standings.entry_of[method].submission.team:
                best_entries.setdefault(team, method)
        ranks = ranks_of({team: -standings.ranks[method] for team, method in best_entries.items()})
        for team, method in best_entries.items():
            rows[team] = {
                "rank": ranks[team],
                "method": method,
                "score": standings.score(method, rank_by),
                "accuracy": standings.score(method, "accuracy"),
                "public_score": public.score(method, rank_by) if public else None,
            }

    registered = evaluation.origin.teams if evaluation.origin else ()
    named = [submission.team for submission in evaluation.submissions if submission.team]
    for team in sorted({*registered, *named}):
        row = rows.setdefault(team, {})
        row.update(team=team, n_train=n_train, **_activity(evaluation, team))
    # A pass mark of 0.8 must not fail a mean that came out as 0.7999999999999999.
    return pl.DataFrame(list(rows.values()), TEAMS).with_columns(pl.col(pl.Float64).round(12))


def _activity(evaluation: Evaluation, team: str) -> dict[str, object]:
    """How many attempts a team has made, and when the last came. A board with no record counts entries."""
    recorded = evaluation.origin.attempts if evaluation.origin else ()
    counted = [attempt for attempt in recorded if not attempt.breach]
    if not counted:
        return {"attempts": sum(submission.team == team for submission in evaluation.submissions)}
    attempts = [attempt for attempt in counted if attempt.team == team]
    times = [stamp(attempt.time) for attempt in attempts if attempt.is_recorded]
    return {"attempts": len(attempts), "last_attempt": max(times, default=None)}
