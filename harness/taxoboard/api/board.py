"""A board's folder, from Python. Methods import what they alone need, so that commands start sooner."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import taxoboard
from taxoboard.api.arguments import keywords, listed, listed_trees
from taxoboard.api.entering import Entering
from taxoboard.api.folder import Pathish
from taxoboard.api.organising import Organising
from taxoboard.board.settings import SUITE_FILE
from taxoboard.core.defaults import SIMILAR_ABOVE
from taxoboard.options import PUBLIC_SHARE, ClassSimKind, InitOptions, RankBy

if TYPE_CHECKING:
    import polars as pl


class Board(Entering, Organising):
    """A board's folder. Each method is the command of its name, and each keyword the flag of its name.

    A call always sees the folder as it is. A fault in the input raises `TaxoboardError` and changes nothing.

    Args:
        path: The folder that holds board.yaml. That of a suite gives a `Suite`.

    >>> Board("pets").categories
    ('cat', 'dog')
    """

    def __new__(cls, path: Pathish = ".") -> Board:
        if not Path(path, SUITE_FILE).is_file():
            return super().__new__(cls)
        from taxoboard.api.suite import Suite

        return super().__new__(Suite)

    @classmethod
    def init(
        cls,
        path: Pathish,
        *,
        images: Pathish | None = None,
        labels: Any = None,
        classes: Any = None,
        splits: Any = None,
        id_column: str | None = None,
        label_column: str | None = None,
        index_base: int | None = None,
        exclude: Sequence[str] = (),
        taxonomies: Any = (),
        group_names: Any = None,
        slices: Any = (),
        texts: Any = None,
        rank_by: RankBy = "accuracy",
        title: str | None = None,
        n_train: Sequence[int] | None = None,
        n_test: int | None = None,
        trials: int | None = None,
        seed: int | None = None,
        fixed: bool = False,
        allow_fewer: bool = False,
        preset: str | None = None,
        hidden: bool = False,
        public_share: float = PUBLIC_SHARE,
        contact: str = "",
        repository: str | None = None,
        workflow: bool = False,
    ) -> Self:
        """Make a board.

        Args:
            path: The folder to make it in.
            images: A folder of images for each category.
            labels: A file or frame of id and label, a mapping of ids to labels, or an array, list or series.
            classes: The categories in order: a file, a list, or a frame of id and name.
            splits: Your own splits: a file or frame with columns n_train, trial, role and id.
            id_column, label_column: The labels' columns, by name or number from 1, if they are not found.
            index_base: Where the labels are positions in `classes`, what they count from: 0 or 1.
            exclude: Categories to leave out.
            taxonomies: Trees of the categories, each a file, nested mappings, or a frame of parent and child.
            group_names: Names for the trees' groups: a file or frame of id and name, or a mapping.
            slices: Columns of the labels to rank within, or a mapping of names to a value for each label.
            texts: What to show of an item beside its id: a column of the labels, or a text for each label.
            rank_by: The measure that ranks the methods, as for `evaluate`.
            title: By default, the folder's name.
            n_train, n_test: Items per category to train and to test on; by default 5, 10, 20 and 50, and 25.
            trials, seed: How many splits to draw at each N_train, and from what seed; by default 10 and 0.
            fixed: Make one test set of all items, with no trials.
            allow_fewer: Test a small category on the items that it has left.
            preset: Ready-made categories and trees: "caltech256".
            hidden, public_share: Encrypt the test labels, and score this share of them until it closes.
            contact, repository: For the site: whom entrants may ask, and where they open pull requests.
            workflow: Add a GitHub workflow that checks entries and publishes the site.

        >>> Board.init("trees", labels=["oak", "ash", "oak"], fixed=True).categories
        ('ash', 'oak')
        """
        exclude, taxonomies = [str(each) for each in listed(exclude)], listed_trees(taxonomies)
        n_train, slices = listed(n_train) or None, () if slices is None else slices
        options = InitOptions(**keywords(locals(), "path"))
        from taxoboard.board.create.new_board import create_board

        understood = create_board(Path(path), options)
        board = cls(path)
        board._understood = understood
        return board

    @classmethod
    def demo(cls, path: Pathish) -> Self:
        """Copy the CIFAR-100 board that ships with Taxoboard into the folder `path`.

        >>> len(Board.demo("cifar").categories)
        100
        """
        from taxoboard.board.create.new_board import copy_demo

        copy_demo(Path(path))
        return cls(path)

    @property
    def categories(self) -> tuple[str, ...]:
        """The ids, in the order that positions follow."""
        return self._folder.visible.categories.ids

    def describe(self) -> str:
        """What it holds, in a few lines; after `init`, also how the input was read."""
        from taxoboard.board.check import describe

        return describe(self._folder, self._understood)

    def splits(self) -> list[taxoboard.Split]:
        """Every trial at every N_train, for a training loop."""
        return self._folder.visible.training_splits()

    def score(
        self, *, rank_by: RankBy | None = None, where: Mapping[str, Any] | None = None
    ) -> taxoboard.Leaderboard:
        """Score every submission as the board is now.

        Args:
            rank_by: The ranking measure, in place of the board's own.
            where: A slice to score, as for `Leaderboard.where`.

        >>> board.score(rank_by="macro_f1").results[0].method
        'network'
        """
        return self._score(rank_by).where(where or {})

    def _score(self, rank_by: RankBy | None) -> taxoboard.Leaderboard:
        from taxoboard.api.scoring import score_board

        return score_board(self._folder, rank_by)

    def compare(
        self,
        a: str,
        b: str,
        *,
        n_train: int | None = None,
        depth: int = 1,
        rank_by: RankBy | None = None,
        where: Mapping[str, Any] | None = None,
    ) -> taxoboard.Comparison:
        """Short for `score(rank_by=rank_by, where=where).compare(a, b, n_train=n_train, depth=depth)`."""
        return self.score(rank_by=rank_by, where=where).compare(a, b, n_train=n_train, depth=depth)

    def classsim(
        self,
        method: str | None = None,
        *,
        n_train: int | None = None,
        kind: ClassSimKind | None = None,
        threshold: float = SIMILAR_ABOVE,
    ) -> taxoboard.ClassSim:
        """Short for `score().classsim(method, n_train=n_train, kind=kind, threshold=threshold)`."""
        return self.score().classsim(**keywords(locals()))

    def build(
        self,
        out: Pathish | None = None,
        *,
        images: Pathish | None = None,
        items: bool | None = None,
        private: bool = False,
    ) -> Path:
        """Short for `score().build(out, images=images, items=items, private=private)`."""
        return self.score().build(**keywords(locals()))

    def history(self, *, n_train: int | None = None) -> pl.DataFrame:
        """Short for `score().history(n_train=n_train)`."""
        return self.score().history(n_train=n_train)

    def teams(self, *, n_train: int | None = None) -> pl.DataFrame:
        """Short for `score().teams(n_train=n_train)`."""
        return self.score().teams(n_train=n_train)

    def items(self, **options: Any) -> pl.DataFrame:
        """Short for `score().items(**options)`."""
        return self.score().items(**options)

    def figures(
        self, out: Pathish | None = None, *, methods: Sequence[str] = (), n_train: int | None = None
    ) -> list[Path]:
        """Short for `score().figures(out, methods=methods, n_train=n_train)`."""
        return self.score().figures(out, methods=methods, n_train=n_train)
