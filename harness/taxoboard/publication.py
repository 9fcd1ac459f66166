"""The one step that decides what a site gives away.

A `Publication` starts empty, and each part is added only where it may go out. Pages show what it holds.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, Literal

import polars as pl

from taxoboard.board.settings import Publish, Reference, Rules
from taxoboard.core.categories import Categories
from taxoboard.core.dataset import Corrected, Dataset
from taxoboard.core.formatting import rounded
from taxoboard.core.splits import NTrain
from taxoboard.errors import TaxoboardError, warn
from taxoboard.leaderboard.board_standings import BoardStandings
from taxoboard.leaderboard.combination import Combination
from taxoboard.leaderboard.evaluation import Evaluation
from taxoboard.leaderboard.galleries import Gallery, choose_galleries
from taxoboard.leaderboard.history import history, team_standings
from taxoboard.leaderboard.levels import LevelStandings, standings_by_level
from taxoboard.leaderboard.marking import Marking, marking_of
from taxoboard.leaderboard.measures import Measures
from taxoboard.leaderboard.results import Result, SuiteResult
from taxoboard.leaderboard.scores import Scores, ScoreTable
from taxoboard.leaderboard.slice_scores import SliceScores, slice_scores
from taxoboard.leaderboard.standings import Standings
from taxoboard.leaderboard.suite_standings import Alike
from taxoboard.leaderboard.verdicts import Verdict
from taxoboard.options import Spread
from taxoboard.scoring.estimate import Estimate
from taxoboard.taxonomy.costs import Hierarchy

Audience = Literal["public", "organiser", "server"]
"""Whom a site is for. The server's is a public one with a form for uploads."""

OPEN_FIELDS = (
    "method",
    "team",
    "facts",
    "extra_data",
    "late",
    "kind",
    "complete",
    "n_train",
    "trials",
    "runs",
    "rank",
    "rank_by",
    "unranked_reason",
    "positive",
    "threshold",
)
"""What an open challenge shows of a result besides its scores. Only the rank depends on the labels."""


@dataclass(frozen=True)
class ExperimentSize:
    """One line of the protocol."""

    n_train: NTrain
    trials: int
    test_items: float


@dataclass(frozen=True, kw_only=True)
class Invitation:
    """What a visitor needs to know to enter a board."""

    contact: str
    repository: str | None
    rules: Rules
    final_entries: int | None
    has_items: bool
    has_teams: bool
    has_tool: bool


@dataclass(frozen=True, eq=False, kw_only=True)
class Publication:
    """All that one site shows of a board or a suite."""

    audience: Audience
    scores: Scores[ScoreTable]
    is_overall: bool
    """Whether the scores are the few overall figures of an open challenge."""
    headlines: Mapping[NTrain, Verdict]
    """The verdict on the first two methods of each experiment."""
    judged: Sequence[Standings] = ()
    """The tables whose every pair may have its verdict."""

    # Of a board, whatever its labels are.
    categories: Categories | None = None
    hierarchy: Hierarchy | None = None
    protocol: Sequence[ExperimentSize] = ()
    references: Sequence[Reference] = ()
    invitation: Invitation | None = None

    # Of a challenge, as exact as its scores are.
    teams: Mapping[NTrain, pl.DataFrame] = field(default_factory=dict)
    history: Mapping[NTrain, pl.DataFrame] = field(default_factory=dict)

    # From which labels can be worked out, or read.
    standings: Sequence[BoardStandings] | None = None
    """The whole standings, with every figure by category."""
    slices: Mapping[NTrain, Sequence[SliceScores]] = field(default_factory=dict)
    levels: Sequence[LevelStandings] = ()
    corrected: Corrected | None = None
    examples: Dataset | None = None
    """The items with the labels that entrants may see, to choose example pictures from."""
    galleries: dict[int, Gallery] = field(default_factory=dict)
    """Test items with their labels and answers, by the experiment's place."""
    marking: Marking | None = None
    find_images: Callable[[Sequence[str]], list[Path]] | None = None

    # Of a suite.
    boards: Mapping[str, "Publication"] = field(default_factory=dict)
    related: bool = False
    alike: Mapping[NTrain, Alike] = field(default_factory=dict)

    @property
    def has_texts(self) -> bool:
        """Whether the galleries' items have texts."""
        datasets = (gallery.scores.standings.key.benchmark.dataset for gallery in self.galleries.values())
        return any(dataset.texts is not None for dataset in datasets)


def publication_of(
    source: Evaluation | Combination, audience: Audience, images: Path | None, items: bool | None
) -> Publication:
    """What the audience may see. `items` is the builder's wish for the Items page, if there is one."""
    if isinstance(source, Evaluation):
        return _of_board(source.counted, audience, images, items)

    boards = {}
    for name, board in source.boards.items():
        has_images = images is not None and (images / name).is_dir()
        boards[name] = _of_board(board, audience, images / name if images and has_images else None, items)
    scores = published_scores(source, audience)
    tables = () if scores.is_overall else source.scores.tables
    alike = {
        table.n_train: table.alike(sorted(table.ranks, key=table.mean_ranks.__getitem__)) for table in tables
    }
    return replace(scores, boards=boards, related=source.related, alike=alike)


def published_scores(source: Evaluation | Combination, audience: Audience) -> Publication:
    """The scores alone, as far as the audience may see them."""
    boards = [source] if isinstance(source, Evaluation) else source.boards.values()
    limits = [keys for board in boards if (keys := _overall_keys(board, audience)) is not None]
    overall = _overall_measures(source.task_measures, set.intersection(*limits)) if limits else None
    return _of_scores(source.scores, audience, overall)


def _choices_of(board: Evaluation) -> Publish:
    return board.origin.settings.publish if board.origin else Publish()


def _overall_keys(board: Evaluation, audience: Audience) -> set[str] | None:
    """The only measures that an open challenge shows, or None where all figures may go out."""
    choices = _choices_of(board)
    if audience == "organiser" or board.share != "public" or choices.categories:
        return None
    if board.where or board.regroupings:
        view = "a slice" if board.where else "a level or a merge"
        raise TaxoboardError(
            f"the challenge is open, so {view} of it is not for publishing. Build it as private."
        )
    return {"accuracy", board.rank_by, *choices.measures}


def _of_board(board: Evaluation, audience: Audience, images: Path | None, items: bool | None) -> Publication:
    benchmark = board.benchmark
    if images and benchmark.dataset.ids.is_empty():
        raise TaxoboardError("this board lists no items, so there are no images to show.")
    scores = published_scores(board, audience)
    is_overall = scores.is_overall
    hidden_share = None if audience == "organiser" else board.share

    if items is None:
        is_asked = _choices_of(board).items or audience == "organiser"
        items = is_asked or (images is not None and hidden_share is None)
    elif items and hidden_share == "public":
        warn("the challenge is open, so its site has no Items page until it is closed.")
    has_items = items and hidden_share != "public"

    parts = _label_free_parts(board) | _challenge_parts(board, is_overall=is_overall)
    if not is_overall:
        parts |= {
            "standings": board.scores.tables,
            "slices": slice_scores(board),
            "levels": standings_by_level(board),
        }
        if images:
            parts |= {"examples": benchmark.shown(), "find_images": partial(board.image_paths, images)}
    if has_items:
        parts |= {"galleries": choose_galleries(board.scores.tables), "marking": marking_of(board)}
    if board.origin and not board.regroupings and (has_items or hidden_share is None):
        parts["corrected"] = board.origin.corrected
    return replace(scores, **parts)


def _label_free_parts(board: Evaluation) -> dict[str, Any]:
    benchmark = board.benchmark
    parts: dict[str, Any] = {
        "categories": benchmark.categories,
        "hierarchy": benchmark.hierarchy,
        "protocol": [
            ExperimentSize(n_train, key.experiment.trials, key.test_items)
            for n_train, key in benchmark.keys.items()
        ],
    }
    if board.origin is not None and not board.regroupings:
        settings = board.origin.settings
        parts["references"] = settings.references
        parts["invitation"] = Invitation(
            contact=settings.contact,
            repository=settings.repository,
            rules=settings.rules,
            final_entries=board.origin.final_entries,
            has_items=not benchmark.dataset.ids.is_empty(),
            has_teams=bool(board.origin.teams),
            has_tool=board.origin.has_tool,
        )
    return parts


def _challenge_parts(board: Evaluation, *, is_overall: bool) -> dict[str, Any]:
    if board.origin is None:
        return {}
    n_trains = [table.n_train for table in board.scores.tables]
    parts = {}
    if board.origin.teams:
        parts["teams"] = {n_train: team_standings(board, n_train) for n_train in n_trains}
    # The history is also where a team's other entries are listed.
    if any(attempt.is_recorded or board.ranks_teams for attempt in board.origin.attempts):
        parts["history"] = history(board, n_trains)
    if not is_overall:
        return parts
    rounding = pl.col(pl.Float64).map_elements(rounded, return_dtype=pl.Float64)
    return {
        name: {n_train: frame.with_columns(rounding) for n_train, frame in frames.items()}
        for name, frames in parts.items()
    }


def _overall_measures(measures: Measures, keys: Collection[str]) -> Measures:
    """The measures that an open challenge shows. Their titles do not tell if categories are uneven."""
    return {key: replace(measure, column=measure.heading) for key, measure in measures.items() if key in keys}


def _of_scores(scores: Scores[Standings], audience: Audience, overall: Measures | None) -> Publication:
    """A publication of the scores alone: whole, or else only on the `overall` measures."""
    if overall is None:
        headlines = {
            table.n_train: table.verdict(*table.names[:2]) for table in scores.tables if len(table.ranks) > 1
        }
        return Publication(
            audience=audience, scores=scores, is_overall=False, headlines=headlines, judged=scores.tables
        )

    tables = [
        OverallTable(table.n_train, tuple(_overall_result(result, overall) for result in table.results))
        for table in scores.tables
    ]
    few_scores = Scores(
        title=scores.title,
        description=scores.description,
        measures=overall,
        rank_by=scores.rank_by,
        tables=tables,
        submissions=scores.submissions,
        invalid=scores.invalid,
        share=scores.share,
        positive=scores.positive,
        threshold=scores.threshold,
        is_suite=scores.is_suite,
    )
    return Publication(audience=audience, scores=few_scores, is_overall=True, headlines={})


@dataclass(frozen=True)
class OverallTable:
    """An open challenge's ranks and rounded scores in one experiment. It holds nothing of the labels."""

    n_train: NTrain
    results: Sequence[Result]
    notes: Sequence[str] = ()
    groups: None = None
    p_friedman: None = None

    @property
    def names(self) -> list[str]:
        return [result.method for result in self.results]

    def estimate(self, method: str, key: str) -> Estimate | None:
        """None, since an error bar would tell more of the labels than the score does."""

    def spread(self, method: str, key: str, error_bar: Spread) -> float | None:
        """None, for the same reason."""


def _overall_result(result: Result, measures: Measures) -> Result:
    """Every further digit tells something of the labels, so figures are rounded as tables show them."""
    shown = {name: getattr(result, name) for name in OPEN_FIELDS}
    shown["scores"] = {
        key: _rounded(score) if key in measures else None for key, score in result.scores.items()
    }
    if not isinstance(result, SuiteResult):
        return Result(**shown)
    return SuiteResult(
        **shown,
        boards={name: _rounded(score) for name, score in result.boards.items()},
        missing_boards=result.missing_boards,
        mean_rank=_rounded(result.mean_rank),
    )


def _rounded(score: float | None) -> float | None:
    return None if score is None else rounded(score)
