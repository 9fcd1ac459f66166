"""A board at each level of a tree."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import polars as pl

from taxoboard.core.predictions import Answers, Submission
from taxoboard.core.splits import NTrain
from taxoboard.leaderboard.board_standings import BoardStandings
from taxoboard.leaderboard.evaluation import Evaluation
from taxoboard.scoring.intervals import Interval
from taxoboard.taxonomy import regrouping
from taxoboard.taxonomy.regrouping import Regrouping
from taxoboard.taxonomy.tree import Tree

LEVELS = pl.Schema(
    {
        "level": pl.Int64,
        "level_name": pl.String,
        "categories": pl.Int64,
        "method": pl.String,
        "n_train": pl.Int64,
        "accuracy": pl.Float64,
        "interval_low": pl.Float64,
        "interval_high": pl.Float64,
    }
)
OF_FIRST_ANSWERS = ("accuracy", "item_accuracy", "macro_f1", "mcc", "kappa")
"""The ranking measures that any level has, whatever else is known of its answers."""


def level_of(board: Evaluation, tree: Tree, depth: int) -> Regrouping:
    benchmark = board.benchmark
    keeps_order = benchmark.grades is not None
    return regrouping.at_level(benchmark.categories, benchmark.trees, tree, depth, keeps_order=keeps_order)


def each_level(board: Evaluation, tree: Tree) -> Iterator[Evaluation]:
    """The board at each level, from the top down, and on its first answers alone."""
    light = with_first_answers(board)
    for depth in range(1, tree.levels + 1):
        yield light.regrouped(level_of(board, tree, depth))


def with_first_answers(board: Evaluation) -> Evaluation:
    """The board without its scores and later ranks, which are slow to regroup, and the measures of those."""
    rank_by = board.rank_by if board.rank_by in OF_FIRST_ANSWERS else "accuracy"
    submissions = [_first_answers(submission, board) for submission in board.submissions]
    return replace(board, submissions=submissions, rank_by=rank_by, ungrouped=board.ungrouped or board)


def _first_answers(submission: Submission, board: Evaluation) -> Submission:
    if board.benchmark.task.threshold is not None:  # which needs the probabilities
        return submission
    predictions = {
        n_train: Answers(each.ranked[:, :1], node=each.node, nodes=each.nodes)
        if isinstance(each, Answers)
        else each
        for n_train, each in submission.predictions.items()
    }
    return replace(submission, predictions=predictions)


def accuracies_by_level(board: Evaluation, tree: Tree) -> pl.DataFrame:
    """A row for each level, experiment and method. The methods stand as on the leaderboard."""
    rows = []
    for depth, level in enumerate(each_level(board, tree), 1):
        heading = (depth, tree.rank_of(depth), len(level.benchmark.categories))
        for table in level.scores.tables:
            own = board.scores.table_at(table.n_train)
            for method in own.names if own else ():
                estimate = table.estimate(method, "accuracy") if method in table.entry_of else None
                if estimate is not None:
                    rows.append(
                        (
                            *heading,
                            method,
                            table.n_train,
                            estimate.value,
                            *(estimate.interval or (None, None)),
                        )
                    )
    return pl.DataFrame(rows, LEVELS, orient="row")


@dataclass(frozen=True)
class LevelRow:
    """How one method stands at one level."""

    method: str
    rank: int | None
    rank_range: tuple[int, int] | None
    score: float | None
    """On the level's ranking measure, as is the interval."""
    interval: Interval | None
    accuracy: float | None
    coarse_share: float | None


@dataclass(frozen=True)
class LevelStandings:
    """The little that a site shows of one level. The level itself is as large as the board."""

    depth: int
    name: str | None
    categories: int
    rank_by: str
    rows: Mapping[NTrain, Sequence[LevelRow]]
    headlines: Mapping[NTrain, str]
    """The verdict on the first two methods."""


def standings_by_level(board: Evaluation) -> list[LevelStandings]:
    """The standings at each level of the first tree that lies above the categories themselves."""
    if not board.benchmark.trees or not board.scores.tables:
        return []
    tree = board.benchmark.trees[0]
    return [
        LevelStandings(
            depth=depth,
            name=tree.rank_of(depth),
            categories=len(level.benchmark.categories),
            rank_by=level.rank_by,
            rows={
                table.n_train: [_row(table, method) for method in table.names]
                for table in level.scores.tables
            },
            headlines={
                table.n_train: table.verdict(*table.names[:2]).verdict
                for table in level.scores.tables
                if len(table.ranks) > 1
            },
        )
        for depth, level in zip(range(1, tree.levels), each_level(board, tree), strict=False)
    ]


def _row(table: BoardStandings, method: str) -> LevelRow:
    estimate = table.estimate(method, table.rank_by)
    interval = None if estimate is None else estimate.interval
    return LevelRow(
        method=method,
        rank=table.ranks.get(method),
        rank_range=table.tests.rank_range(table.places[method])
        if interval and method in table.ranks
        else None,
        score=table.score(method, table.rank_by),
        interval=interval,
        accuracy=table.score(method, "accuracy"),
        coarse_share=table.score(method, "coarse_share"),
    )
