"""A suite's folder, from Python."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, Self

import taxoboard
from taxoboard.api.board import Board
from taxoboard.board.check import Findings
from taxoboard.board.facts_file import add_facts
from taxoboard.board.folder import BoardFolder
from taxoboard.board.submissions.manifest import About
from taxoboard.board.submit import Receipt
from taxoboard.board.suite_folder import (
    SuiteSettings,
    check_suite,
    create_suite,
    is_suite,
    methods_of_suite,
    notes_on_similar_names,
    read_suite,
    relatedness_of,
)
from taxoboard.board.suite_submission import submit_to_suite
from taxoboard.board.withdrawal import withdraw
from taxoboard.errors import count, warn
from taxoboard.options import ClassOrder, ErrorBar, Kind, LabelsAre, RankBy, ReadOptions, RowOrder


def open_folder(path: str | Path = ".") -> Board | Suite:
    """The board or the suite in the folder `path`, whichever it holds.

    >>> open_folder("pets")
    Board('pets')
    """
    return Suite(path) if is_suite(Path(path)) else Board(path)


class Suite:
    """Several boards with one ranking. What only one board can do, ask of one of its `boards`.

    Args:
        path: The folder that holds suite.yaml.
    """

    def __init__(self, path: str | Path = ".") -> None:
        self.path = Path(path)
        self._last_folders: dict[str, BoardFolder] = {}
        self._read()  # refuses what is no suite

    def __repr__(self) -> str:
        return f"{type(self).__name__}({str(self.path)!r})"

    def __getstate__(self) -> dict[str, Any]:
        """What a copy or a pickle takes: nothing that was read, which may hold keys and hidden labels."""
        return vars(self) | {"_last_folders": {}}

    def _read(self) -> tuple[SuiteSettings, dict[str, BoardFolder]]:
        """The settings and the boards' folders as they are now."""
        settings, self._last_folders = read_suite(self.path, self._last_folders)
        return settings, self._last_folders

    def _folders(self) -> dict[str, BoardFolder]:
        _, folders = self._read()
        return folders

    @classmethod
    def create(
        cls,
        path: str | Path,
        boards: Sequence[str | Path | Board],
        *,
        related: bool | None = None,
        title: str | None = None,
    ) -> Self:
        """Make a suite. Its boards stay as and where they are.

        Args:
            path: The folder to make it in.
            boards: Two or more, or their folders. Each goes by its folder's name.
            related: Whether they share source items or runs, so that their luck may be shared too. By
                default they count as related whenever two have many ids in common, with the same labels.
            title: By default, the folder's name.

        >>> list(Suite.create("both", [board, Board.init("trees", labels=[0, 1], fixed=True)]).boards)
        ['pets', 'trees']
        """
        paths = [board.path if isinstance(board, Board) else Path(board) for board in boards]
        create_suite(Path(path), paths, title, related=related)
        return cls(path)

    @property
    def boards(self) -> dict[str, Board]:
        """The boards, by name."""
        return {name: Board(folder.path) for name, folder in self._folders().items()}

    def describe(self) -> str:
        """Its boards, and why they count as related or as independent, in a line."""
        settings, folders = self._read()
        relatedness = relatedness_of(settings, folders)
        kind = "related board" if relatedness.related else "board"
        return f"{count(len(folders), kind)}: {', '.join(folders)}. {relatedness.note}"

    def check(self) -> Findings:
        """Raise unless the suite and all that its boards store are valid."""
        return check_suite(self.path, self._folders())

    def submit(
        self,
        predictions: Any,
        *,
        name: str,
        team: str = "",
        url: str | None = None,
        description: str = "",
        facts: Mapping[str, Any] | None = None,
        extra_data: bool = False,
        replace: bool = False,
        dry_run: bool = False,
        kind: Kind | None = None,
        n_train: int | None = None,
        trial: int | None = None,
        index_base: int | None = None,
        labels_are: LabelsAre | None = None,
        class_order: ClassOrder = "board",
        positive: Any = None,
        row_order: RowOrder = "board",
        id_column: str | None = None,
        label_column: str | None = None,
        transpose: bool = False,
        allow_none: bool = False,
        unknown_as_none: bool = False,
        logits: bool = False,
        runs: bool = False,
        as_given: bool = False,
    ) -> Receipt:
        """Enter a method on each board that it has a part for. All parts are checked before any is stored.

        Args:
            predictions: A folder with a file or folder named after each board, or a mapping from boards'
                names to what `Board.submit` takes.
            name, team, url, description, facts, extra_data, replace, dry_run: As for `Board.submit`.
            kind, n_train, trial, index_base, labels_are, class_order, positive, row_order, id_column,
                label_column, transpose, allow_none, unknown_as_none, logits, runs, as_given: As for
                `Board.submit`, for every part.

        >>> suite.submit({"pets": ["cat", "cat", "dog", "cat"], "coins": [0, 1]}, name="tree").accuracy
        {None: 0.875}
        """
        options = ReadOptions(
            kind=kind,
            n_train=n_train,
            trial=trial,
            index_base=index_base,
            labels_are=labels_are,
            class_order=class_order,
            positive=positive,
            row_order=row_order,
            id_column=id_column,
            label_column=label_column,
            transpose=transpose,
            allow_none=allow_none,
            unknown_as_none=unknown_as_none,
            logits=logits,
            runs=runs,
            as_given=as_given,
        )
        about = About.of(
            name=name, team=team, url=url, description=description, facts=facts, extra_data=extra_data
        )
        return submit_to_suite(
            self.path, self._folders(), predictions, about, options, replace=replace, dry_run=dry_run
        )

    def facts(self, table: Any) -> int:
        """The same as `Board.facts(table)`. They go in the suite's own facts.csv."""
        return add_facts(self.path, table, methods_of_suite(self.path, self._folders()))

    def withdraw(self, name: str, *, team: str = "") -> None:
        """The same as `Board.withdraw(name, team=team)`, on each board that has the entry."""
        withdraw(list(self._folders().values()), name, team)

    def score(
        self, *, rank_by: RankBy | None = None, where: Mapping[str, Any] | None = None
    ) -> taxoboard.Leaderboard:
        """The same as `Board.score(rank_by=rank_by, where=where)`, with one ranking over all the boards."""
        from taxoboard.api.scoring import score_suite

        settings, folders = self._read()
        leaderboard = score_suite(self.path, settings, folders, rank_by)
        for note in notes_on_similar_names({result.method for result in leaderboard.results}):
            warn(note)
        return leaderboard.where(where or {})

    def compare(
        self,
        a: str,
        b: str,
        *,
        n_train: int | None = None,
        rank_by: RankBy | None = None,
        where: Mapping[str, Any] | None = None,
    ) -> taxoboard.Comparison:
        """Short for `score(rank_by=rank_by, where=where).compare(a, b, n_train=n_train)`."""
        return self.score(rank_by=rank_by, where=where).compare(a, b, n_train=n_train)

    def build(
        self,
        out: str | Path | None = None,
        *,
        images: str | Path | Literal[False] | None = None,
        items: bool | None = None,
        private: bool = False,
    ) -> Path:
        """Short for `score().build(out, images=images, items=items, private=private)`."""
        return self.score().build(out, images=images, items=items, private=private)

    def figures(
        self,
        out: str | Path | None = None,
        *,
        methods: Sequence[str] = (),
        n_train: int | None = None,
        error_bar: ErrorBar | None = None,
    ) -> list[Path]:
        """Short for `score().figures(out, methods=methods, n_train=n_train, error_bar=error_bar)`."""
        return self.score().figures(out, methods=methods, n_train=n_train, error_bar=error_bar)
