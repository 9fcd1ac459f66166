"""A challenge's attempts over time, and its standings by team."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import polars as pl

from taxoboard.core.attempts import Attempt, stamp
from taxoboard.core.predictions import Predictions, Submission
from taxoboard.core.splits import NTrain
from taxoboard.errors import TaxoboardError
from taxoboard.leaderboard.evaluation import Evaluation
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
    best_of = min if evaluation.measures[evaluation.rank_by].better == "lower" else max
    latest = {attempt.folder: attempt for attempt in origin.attempts if not attempt.breach}
    by_name = {submission.name: submission for submission in evaluation.submissions}
    shares = [evaluation.public, evaluation] if evaluation.public else [evaluation]

    rows: dict[NTrain, list[dict[str, object]]] = {n_train: [] for n_train in n_trains}
    best: dict[NTrain, float] = {}
    for attempt in origin.attempts:
        status = _status(attempt, latest.get(attempt.folder), origin)
        if status == "entered":
            submission = by_name[origin.entry_names[attempt.folder]]
            scores, *later = [share.ranking_scores(submission) for share in shares]
        else:
            predictions = _archived_predictions(attempt, origin)
            scores, *later = [share.score_predictions(predictions) for share in shares]
        if not attempt.breach:
            for n_train, score in scores.items():
                best[n_train] = best_of(score, best.get(n_train, score))
        for n_train in n_trains:
            rows[n_train].append(
                {
                    "time": stamp(attempt.time) if attempt.is_recorded else None,
                    "team": origin.teams.get(attempt.team, attempt.team),
                    "method": attempt.method,
                    "n_train": n_train,
                    "score": scores.get(n_train),
                    "final_score": later[0].get(n_train) if later else None,
                    "best_so_far": best.get(n_train),
                    "status": status,
                }
            )
    return {n_train: pl.DataFrame(rows[n_train], HISTORY) for n_train in n_trains}


def _archived_predictions(attempt: Attempt, origin: Origin) -> Predictions:
    """The predictions of an attempt that gets a score. If they are lost, it has none, and `check` says so."""
    try:
        return origin.predictions_of(attempt) if attempt.is_scored else {}
    except TaxoboardError:
        return {}


def _status(attempt: Attempt, latest: Attempt | None, origin: Origin) -> str:
    """`latest` is the last attempt in its folder that kept the rules."""
    if attempt.breach:
        return attempt.breach
    if attempt.is_withdrawn:
        return "withdrawn"
    if attempt is not latest:
        return "replaced"
    return "entered" if attempt.folder in origin.entry_names else "withdrawn"


def team_standings(evaluation: Evaluation, n_train: NTrain) -> pl.DataFrame:
    """A row for each team, with its best ranked entry. Teams with none come last, with no rank."""
    standings = evaluation.scores.table_at(n_train)
    public = (evaluation.public or evaluation) if evaluation.share else None

    rows: dict[str, dict[str, object]] = {}
    if standings is not None:
        best_entries: dict[str, Submission] = {}
        for method in standings.ranks:
            submission = standings.entry_of[method].submission
            if submission.team:
                best_entries.setdefault(submission.team, submission)
        ranks = ranks_of({team: -standings.ranks[best.name] for team, best in best_entries.items()})
        for team, best in best_entries.items():
            rows[team] = {
                "rank": ranks[team],
                "method": best.name,
                "score": standings.score(best.name, evaluation.rank_by),
                "accuracy": standings.score(best.name, "accuracy"),
                "public_score": public.ranking_scores(best).get(n_train) if public else None,
            }

    for team, activity in sorted(_activities(evaluation).items()):
        rows.setdefault(team, {}).update(team=team, n_train=n_train, **activity)
    # A pass mark of 0.8 must not fail a mean that came out as 0.7999999999999999.
    return pl.DataFrame(list(rows.values()), TEAMS).with_columns(pl.col(pl.Float64).round(12))


def _activities(evaluation: Evaluation) -> dict[str, dict[str, object]]:
    """How many attempts each team has made, and when its last came. A board with no record counts entries."""
    origin = evaluation.origin
    names = origin.teams if origin else {}
    entries = Counter(submission.team for submission in evaluation.submissions if submission.team)
    attempts = defaultdict(list)
    for attempt in origin.attempts if origin else ():
        if not attempt.breach:
            attempts[names.get(attempt.team, attempt.team)].append(attempt)

    activities: dict[str, dict[str, object]] = {}
    for team in {*names.values(), *entries}:
        own = attempts.get(team, [])
        last_time = max((attempt.time for attempt in own if attempt.is_recorded), default=None)
        activities[team] = {
            "attempts": len(own) if attempts else entries[team],
            "last_attempt": last_time and stamp(last_time),
        }
    return activities
