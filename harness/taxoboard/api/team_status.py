"""What a team may know of its own place in a challenge. It holds no figure that the open site would not."""

from dataclasses import dataclass

from taxoboard.board.challenge.referee import Referee
from taxoboard.board.challenge.rules import Allowance, allowance_of
from taxoboard.board.challenge.teams import team_named
from taxoboard.board.folder import BoardFolder
from taxoboard.board.stored_entries import predictions_of
from taxoboard.core.attempts import Attempt
from taxoboard.core.formatting import rounded
from taxoboard.core.splits import NTrain
from taxoboard.errors import TaxoboardError
from taxoboard.leaderboard.evaluation import scores_of
from taxoboard.leaderboard.standard_measures import MEASURES


@dataclass(frozen=True)
class TeamEntry:
    """One of a team's entries that stand."""

    name: str
    picked: bool
    """Whether the team has picked it for the final standings."""
    scores: dict[NTrain, float]
    """On the ranking measure by N_train, to four places. Of hidden labels, only the public share counts."""


@dataclass(frozen=True)
class TeamStatus:
    """A team's entries, and how many more it may make."""

    team: str
    rank_by: str
    """The measure of the entries' scores."""
    entries: tuple[TeamEntry, ...]
    final_entries: int | None
    """How many entries it may pick."""
    left_today: int | None
    """None is no limit, as for `left_in_all`."""
    left_in_all: int | None
    is_over: bool
    """Whether the deadline has passed, or the challenge is closed."""


def status_of(board: BoardFolder, team_name: str, method: str | None) -> TeamStatus:
    """A registered team's status, with all its entries or only the one called `method`."""
    team = team_named(board.path, team_name)
    referee = Referee(board, team=team.filed_as)
    entries = [
        TeamEntry(name, picked=name in team.picks, scores=_public_scores(board, attempt))
        for name, attempt in referee.entries_of(team.filed_as).items()
        if method in (None, name)
    ]
    allowance = allowance_of(referee.rules, referee.attempts, team.filed_as, referee.time)
    if referee.is_too_late:
        allowance = Allowance(today=0, in_all=0)
    return TeamStatus(
        team=team.name,
        rank_by=board.settings.rank_by,
        entries=tuple(entries),
        final_entries=referee.final_entries,
        left_today=allowance.today,
        left_in_all=allowance.in_all,
        is_over=referee.is_too_late,
    )


def flaw_of(board: BoardFolder, attempt: Attempt) -> str | None:
    """Why an entry would have no score where teams are graded, which is in the largest experiment."""
    predictions = predictions_of(board, attempt)
    largest = board.visible.experiments[-1].n_train
    if largest not in predictions:
        return f"it lacks N_train {largest}"
    if board.hidden and not board.key:
        return None
    measure = MEASURES[board.settings.rank_by]
    is_scored = largest in scores_of(predictions, board.public_benchmark, measure)
    return None if is_scored else f"{measure.name} needs {measure.needs or 'every category'}"


def _public_scores(board: BoardFolder, attempt: Attempt) -> dict[NTrain, float]:
    try:
        predictions = predictions_of(board, attempt)
    except TaxoboardError:  # they are lost, and `check` says so
        return {}
    scores = scores_of(predictions, board.public_benchmark, MEASURES[board.settings.rank_by])
    return {n_train: rounded(score) for n_train, score in scores.items()}
