"""A combination: several boards' evaluations under one ranking. It is a suite, with no folder."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from taxoboard.benchmark import Share
from taxoboard.core.predictions import Invalid, Submission
from taxoboard.core.slices import matching_values
from taxoboard.core.splits import NTrain
from taxoboard.errors import TaxoboardError, naming, quote
from taxoboard.leaderboard.evaluation import Evaluation
from taxoboard.leaderboard.measures import Measures
from taxoboard.leaderboard.scores import Scores
from taxoboard.leaderboard.standard_measures import for_coarse_answers, for_task, for_uneven_categories
from taxoboard.leaderboard.suite_standings import SuiteStandings, shared
from taxoboard.options import check_one_measure

Answer = TypeVar("Answer")


@dataclass(frozen=True, eq=False)
class Combination:
    """Boards by name, whose methods are matched by theirs."""

    boards: Mapping[str, Evaluation]
    title: str
    description: str = ""
    related: bool = False
    """Whether the boards share items or runs, and so perhaps their luck."""
    relatedness_note: str = ""
    """Why they count as related or as independent, for the foot of each table."""

    def __post_init__(self) -> None:
        check_one_measure({name: board.rank_by for name, board in self.boards.items()})

    @cached_property
    def scores(self) -> Scores[SuiteStandings]:
        """The means at each N_train that all the boards have."""
        boards = list(self.boards.values())
        heading = boards[0].scores
        measures = self.task_measures
        if any(board.is_uneven for board in boards):  # a mean of balanced accuracies is one too
            measures = for_uneven_categories(measures)
        if any(board.has_coarse_answers for board in boards):
            measures = for_coarse_answers(measures)
        tables = []
        for n_train in boards[0].benchmark.keys:
            entered = {name: board.scores.table_at(n_train) for name, board in self.boards.items()}
            if any(entered.values()) and all(n_train in board.benchmark.keys for board in boards):
                tables.append(
                    SuiteStandings(
                        entered,
                        n_train,
                        measures=measures,
                        rank_by=heading.rank_by,
                        related=self.related,
                        notes=self._notes(n_train),
                    )
                )
        return Scores(
            title=self.title,
            description=self.description,
            measures=measures,
            rank_by=heading.rank_by,
            tables=tables,
            submissions=self._submissions(),
            invalid=self._invalid(),
            share=self._share(),
            where=heading.where,
            regroupings=heading.regroupings,
            general_notes=[
                f"{name}: {note}"
                for name, board in self.boards.items()
                for note in board.scores.general_notes
            ],
            positive=shared(board.scores.positive for board in boards),
            threshold=shared(board.scores.threshold for board in boards),
            is_suite=True,
        )

    @cached_property
    def task_measures(self) -> Measures:
        """The measures that all the boards have, as they suit them all."""
        first, *others = self.boards.values()
        common = {
            key: measure
            for key, measure in first.measures.items()
            if all(key in other.measures for other in others)
        }
        return for_task(common, [board.benchmark for board in self.boards.values()])

    def ask_each(self, question: Callable[[Evaluation], Answer]) -> dict[str, Answer]:
        """Each board's answer. An error names its board."""
        answers = {}
        for name, board in self.boards.items():
            with naming(name):
                answers[name] = question(board)
        return answers

    def slice_values(self, column: str) -> list[str]:
        """The values of a slice column that all the boards have."""
        first, *others = self.ask_each(lambda board: board.slice_values(column)).values()
        shared = [value for value in first if all(matching_values(value, values) for values in others)]
        if not shared:
            raise TaxoboardError(f"the boards share no value of {quote(column)}. Score one board by it.")
        return shared

    def _notes(self, n_train: NTrain) -> list[str]:
        notes = [f"{name}: {note}" for name, board in self.boards.items() for note in board.notes(n_train)]
        tasks = {name: board.scores.task_note for name, board in self.boards.items()}
        if shared(tasks.values()) is None and all(tasks.values()):
            notes += [f"{name}: {note}" for name, note in tasks.items()]
        return [self.relatedness_note, *notes] if self.relatedness_note else notes

    def _submissions(self) -> list[Submission]:
        """The first of each name."""
        first: dict[str, Submission] = {}
        for board in self.boards.values():
            for submission in board.submissions:
                first.setdefault(submission.name, submission)
        return list(first.values())

    def _invalid(self) -> tuple[Invalid, ...]:
        return tuple(
            Invalid(f"{name}/{invalid.folder}", f"{name}: {invalid.problem}")
            for name, board in self.boards.items()
            for invalid in board.invalid
        )

    def _share(self) -> Share | None:
        """A suite is open while any of its boards is."""
        shares = {board.share for board in self.boards.values()}
        if "public" in shares:
            return "public"
        return "final" if "final" in shares else None
