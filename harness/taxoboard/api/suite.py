"""A suite's folder, from Python."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, Self

from taxoboard.api.board import Board
from taxoboard.api.folder import Pathish
from taxoboard.api.leaderboard import Leaderboard
from taxoboard.api.scoring import score_suite
from taxoboard.board.check import Findings, check_board
from taxoboard.board.entries import method_names
from taxoboard.board.facts import load_facts
from taxoboard.board.folder import BoardFolder
from taxoboard.board.submissions.manifest import About
from taxoboard.board.submissions.submit import Receipt, submit_to_suite
from taxoboard.board.suite import SuiteSettings, create_suite, read_suite
from taxoboard.board.withdrawal import withdraw
from taxoboard.errors import Problems, TaxoboardError, count, naming, quote, warn
from taxoboard.options import RankBy, ReadOptions, check_one_measure


class Suite(Board):
    """Several boards with one ranking. It is scored, compared, checked and built as a board is.

    `submit` takes a folder with a file or folder named after each board, or a mapping from boards' names.

    Args:
        path: The folder that holds suite.yaml.
    """

    def __init__(self, path: Pathish = ".") -> None:
        self.path = Path(path)
        self._boards = read_suite(self.path, {})[1]

    @classmethod
    def create(
        cls,
        path: Pathish,
        boards: Sequence[Pathish | Board],
        *,
        related: bool = False,
        title: str | None = None,
    ) -> Self:
        """Make a suite. Its boards stay as and where they are.

        Args:
            path: The folder to make it in.
            boards: Two or more, or their folders. Each goes by its folder's name.
            related: They share source items or runs, so that their luck may be shared too.
            title: By default, the folder's name.

        >>> list(Suite.create("both", [board, Board.init("trees", labels=[0, 1], fixed=True)]).boards)
        ['pets', 'trees']
        """
        paths = [each.path if isinstance(each, Board) else Path(each) for each in boards]
        create_suite(Path(path), paths, title, related=related)
        return cls(path)

    @property
    def boards(self) -> dict[str, Board]:
        """By name."""
        return {name: Board(folder.path) for name, folder in self._read()[1].items()}

    def describe(self) -> str:
        settings, boards = self._read()
        kind = "related board" if settings.related else "board"
        return f"{count(len(boards), kind)}: {', '.join(boards)}."

    def withdraw(self, name: str, *, team: str = "") -> None:
        withdraw([each.path for each in self._read()[1].values()], name, team)

    def check(self, *, entry: str | None = None) -> Findings:
        if entry is not None:
            raise TaxoboardError("a pull request is checked against one board. Name one of the suite's.")
        problems, notes, (_, boards) = Problems(), list[str](), self._read()
        with problems.collecting():
            check_one_measure({name: folder.settings.rank_by for name, folder in boards.items()})
            load_facts(self.path)
        for name, folder in boards.items():
            with problems.collecting(), naming(name):
                notes += [f"{name}: {note}" for note in check_board(folder).notes]
        problems.raise_any()
        notes += _near_twins(methods := self._methods())
        summary = f"The suite is whole: {count(len(boards), 'board')}, {count(len(methods), 'method')}."
        return Findings(summary, tuple(notes))

    def _submit(
        self,
        given: Any,
        about: About,
        options: ReadOptions,
        token: str | None,
        *,
        replace: bool,
        dry_run: bool,
    ) -> Receipt:
        if token is not None:
            raise TaxoboardError("a token is for one board. Submit to each of the suite's.")
        boards = self._read()[1]
        return submit_to_suite(self.path, boards, given, about, options, replace=replace, dry_run=dry_run)

    def _score(self, rank_by: RankBy | None) -> Leaderboard:
        settings, folders = self._read()
        leaderboard = score_suite(self.path, settings, folders, rank_by)
        for note in _near_twins({result.method for result in leaderboard.results}):
            warn(note)
        return leaderboard

    def _methods(self) -> list[str]:
        return sorted({name for folder in self._read()[1].values() for name in method_names(folder)})

    def _read(self) -> tuple[SuiteSettings, dict[str, BoardFolder]]:
        settings, self._boards = read_suite(self.path, self._boards)
        return settings, self._boards

    @property
    def _folder(self) -> BoardFolder:
        return BoardFolder(self.path)  # refuses: what needs it is for one board


def _near_twins(names: Iterable[str]) -> list[str]:
    groups: dict[str, list[str]] = {}
    for name in sorted(names):
        groups.setdefault(re.sub(r"[\s_-]+", "", name.casefold()), []).append(name)
    return [
        f"{' and '.join(map(quote, group))} differ only in case or spacing, but count as different methods."
        for group in groups.values()
        if len(group) > 1
    ]
