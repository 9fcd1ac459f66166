"""What a team may know of its own place in a challenge. It holds no figure that the open site would not."""

from collections.abc import Mapping
from dataclasses import replace

from taxoboard.board.challenge.referee import Referee
from taxoboard.board.challenge.rules import Allowance, allowance_of
from taxoboard.board.challenge.teams import Team, TeamEntry, TeamStatus, team_named
from taxoboard.board.folder import BoardFolder
from taxoboard.board.stored_entries import predictions_of
from taxoboard.board.submit import PreparedEntry, Receipt
from taxoboard.core.attempts import Attempt
from taxoboard.core.formatting import rounded
from taxoboard.core.splits import NTrain
from taxoboard.errors import TaxoboardError
from taxoboard.leaderboard.evaluation import scores_of
from taxoboard.leaderboard.standard_measures import MEASURES


def status_of(board: BoardFolder, team_name: str) -> TeamStatus:
    """A registered team's status, with all its entries."""
    team = team_named(board.path, team_name)
    referee = Referee(board, team=team.filed_as)
    return _status(referee, team, referee.entries_of(team.filed_as))


def store_upload(entry: PreparedEntry) -> Receipt:
    """Store an upload, with its team's status in the receipt. Asking afterwards would reread the record."""
    admitted = entry.admit(dry_run=False)
    receipt = entry.receipt(admitted)
    referee = admitted.referee
    team = referee.teams.get(entry.manifest.team)
    if team is None:
        return receipt
    attempt = referee.entries_of(team.filed_as)[admitted.name]
    return replace(receipt, team_status=_status(referee, team, {admitted.name: attempt}))


def _status(referee: Referee, team: Team, attempts: Mapping[str, Attempt]) -> TeamStatus:
    """The team's status with these entries. It is as of now, though the referee judged an earlier upload."""
    board = referee.board
    entries = [
        TeamEntry(name, picked=name in team.picks, scores=_public_scores(board, attempt))
        for name, attempt in attempts.items()
    ]
    allowance = allowance_of(referee.rules, referee.attempts, team.filed_as, referee.now)
    if referee.is_over:
        allowance = Allowance(today=0, in_all=0)
    return TeamStatus(
        team=team.name,
        rank_by=board.settings.rank_by,
        entries=tuple(entries),
        final_entries=referee.final_entries,
        left_today=allowance.today,
        left_in_all=allowance.in_all,
        is_over=referee.is_over,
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
    return None if is_scored else f"{measure.name} needs {measure.requires or 'every category'}"


def _public_scores(board: BoardFolder, attempt: Attempt) -> dict[NTrain, float]:
    try:
        predictions = predictions_of(board, attempt)
    except TaxoboardError:  # they are lost, and `check` says so
        return {}
    scores = scores_of(predictions, board.public_benchmark, MEASURES[board.settings.rank_by])
    return {n_train: rounded(score) for n_train, score in scores.items()}
