"""A board's folder, from Python."""

from collections.abc import Mapping, Sequence
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import polars as pl

from taxoboard.api.arguments import keywords, listed
from taxoboard.api.leaderboard import Leaderboard
from taxoboard.api.relabelling import Relabelling, relabel
from taxoboard.api.scoring import rank_folder
from taxoboard.board.challenge.pull_requests import check_entry
from taxoboard.board.check import Findings, check_board, describe
from taxoboard.board.create.new_board import copy_demo, create_board
from taxoboard.board.facts import add_facts
from taxoboard.board.folder import BoardFolder
from taxoboard.board.kit import write_kit
from taxoboard.board.settings import SUITE_FILE
from taxoboard.board.submissions import store
from taxoboard.board.submissions.store import About
from taxoboard.board.submissions.submit import Receipt, submit
from taxoboard.core.training import Split
from taxoboard.leaderboard.classsim import ClassSim, ClassSimKind
from taxoboard.leaderboard.comparison import Comparison
from taxoboard.options import (
    PUBLIC_SHARE,
    ClassOrder,
    InitOptions,
    Kind,
    LabelsAre,
    RankBy,
    ReadOptions,
    RowOrder,
    RunOptions,
)
from taxoboard.readers.facts import read_facts, warn_of_strays
from taxoboard.readers.trees.placing import listed_trees
from taxoboard.scoring.classsim import SIMILAR_ABOVE

if TYPE_CHECKING:
    from taxoboard.methods.protocol import Factory

Pathish = str | Path


class Board:
    """A board's folder. Each method is the command of its name, and each keyword the flag of its name.

    A call always sees the folder as it is. A fault in the input raises `TaxoboardError` and changes nothing.

    Args:
        path: The folder that holds board.yaml. That of a suite gives a `Suite`.

    >>> Board("pets").categories
    ('cat', 'dog')
    """

    def __new__(cls, path: Pathish = ".") -> "Board":
        from taxoboard.api.suite import Suite

        return super().__new__(Suite if Path(path, SUITE_FILE).is_file() else cls)

    def __init__(self, path: Pathish = ".") -> None:
        self.path, self._last = Path(path), BoardFolder(Path(path))
        self._understood: list[str] = []

    def __repr__(self) -> str:
        return f"{type(self).__name__}({str(self.path)!r})"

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
            workflow: Add a GitHub workflow that checks entries and publishes the site.

        >>> Board.init("trees", labels=["oak", "ash", "oak"], fixed=True).categories
        ('ash', 'oak')
        """
        exclude, taxonomies = [str(each) for each in listed(exclude)], listed_trees(taxonomies)
        n_train, slices = listed(n_train) or None, () if slices is None else slices
        understood = create_board(Path(path), InitOptions(**keywords(locals(), "path")))
        board = cls(path)
        board._understood = understood
        return board

    @classmethod
    def demo(cls, path: Pathish) -> Self:
        """Copy the CIFAR-100 board that ships with Taxoboard into the folder `path`.

        >>> len(Board.demo("cifar").categories)
        100
        """
        copy_demo(Path(path))
        return cls(path)

    @property
    def categories(self) -> tuple[str, ...]:
        """The ids, in the order that positions follow."""
        return self._folder.visible.categories.ids

    def describe(self) -> str:
        """What it holds, in a few lines; after `init`, also how the input was read."""
        return describe(self._folder, self._understood)

    def splits(self) -> list[Split]:
        """Every trial at every N_train, for a training loop."""
        return self._folder.visible.training_splits()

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
        index_base: int = 0,
        labels_are: LabelsAre | None = None,
        class_order: ClassOrder = "board",
        row_order: RowOrder = "board",
        id_column: str | None = None,
        label_column: str | None = None,
        transpose: bool = False,
        allow_none: bool = False,
        unknown_as_none: bool = False,
        logits: bool = False,
        runs: bool = False,
    ) -> Receipt:
        """Enter a method. The keywords from `kind` on settle what the predictions leave open.

        Args:
            predictions: A path or a list of `Path`s; an array, tensor, frame, list, or mapping of ids to
                labels; or a mapping from splits, as `Split` or `(n_train, trial)`, to such objects.
            name, team, url, description: What the site says of the method.
            facts: Such as {"parameters": "25.6M", "year": 2015}, to search, filter and plot by.
            extra_data: Mark it as pretrained, or trained on other data.
            replace: Replace the entry of the same name.
            dry_run: Check and score, but store nothing.
            kind: "predictions", "scores", "one-vs-rest" or "matrix".
            n_train, trial: The split that the predictions are for. Trials count from 1.
            index_base: What positions count from, 0 or 1.
            labels_are: Whether whole numbers are the categories' "ids" or their "positions".
            class_order: The order that positions follow: "board", "natural" (2 before 10), "text", or
                "timm" (natural, in lower case).
            row_order: The order of rows with no ids: the test list's ("board"), or sorted by "id".
            id_column, label_column: The columns of ids and of predictions, by name or number from 1.
            transpose: The matrix has true categories in columns.
            allow_none: An empty cell, -1, or what a matrix's row lacks, means none of the categories.
            unknown_as_none: An answer that is on no list counts as wrong, and is no error.
            logits: The scores are logits, which a softmax makes probabilities.
            runs: Each of a list, or each file of a folder, is a run. `Runs` says the same.

        >>> board.submit(["cat", "cat", "dog", "cat"], name="tree").accuracy
        {None: 0.75}
        """
        given = locals()
        options = ReadOptions(**{each.name: given[each.name] for each in fields(ReadOptions)})
        said = {key: given[key] for key in ("name", "team", "url", "description", "facts", "extra_data")}
        return self._submit(predictions, About.of(**said), options, replace=replace, dry_run=dry_run)

    def _submit(
        self, given: Any, about: About, options: ReadOptions, *, replace: bool, dry_run: bool
    ) -> Receipt:
        return submit(self._folder, given, about, options, replace=replace, dry_run=dry_run)

    def facts(self, table: Any) -> int:
        """Add facts from a `table` with a row for each method, and say for how many. They go in facts.csv.

        >>> board.facts({"forest": {"year": 2001}, "network": {"year": 2015, "parameters": "25.6M"}})
        2
        """
        facts = read_facts(table)
        warn_of_strays(facts, self._methods())
        add_facts(self.path, facts)
        return len(facts)

    def _methods(self) -> list[str]:
        return [each.name for each in store.load_all(self._folder)[0]]

    def run(
        self,
        method: "str | Factory",
        images: Pathish,
        *,
        name: str | None = None,
        team: str = "",
        replace: bool = False,
        extra_data: bool = False,
        n_train: int | Sequence[int] | None = None,
        seed: int = 0,
        runs: int = 1,
        backbone: str | None = None,
        input_size: int | None = None,
        device: str | None = None,
        jobs: int | None = None,
        scheduler: str | None = None,
        restart: bool = False,
        quiet: bool = False,
    ) -> Receipt:
        """Train and test a method on every split, and enter it. After an interruption, the same call resumes.

        Args:
            method: A reference method's name, "package.module:factory", or a factory.
            images: The folder that holds the board's images.
            name, team, replace, extra_data: As for `submit`. The name is by default the method's.
            n_train: The experiments to enter; by default all.
            seed: For all that is random in the method.
            runs: How many times to train it, each with its own seed, on a board with one training list.
            backbone, input_size: A timm model or "torchvision:NAME", and the side of its input in pixels.
            device: "cpu", "cuda", "cuda:1" or "mps"; by default a GPU if there is one.
            jobs, scheduler: How many processes to use, or else the address of a Dask cluster.
            restart: Start afresh, and do not resume.
            quiet: Show no progress.

        >>> Board("birds").run("correlation", "photos", quiet=True).name
        'correlation'
        """
        options = keywords(locals(), "method", "images")
        from taxoboard.methods.run import runner

        return runner.run(self._folder, method, Path(images), RunOptions(**options))

    def withdraw(self, name: str) -> None:
        """Remove the entry called `name`.

        >>> board.withdraw("forest")
        """
        store.withdraw(self._folder, name)

    def relabel(
        self, corrections: Any = None, *, drop: Any = (), undo: int | None = None, dry_run: bool = False
    ) -> Relabelling:
        """Correct labels, or drop items from scoring. Every entry stays, and is scored anew.

        Args:
            corrections: A mapping of ids to labels, or a file or frame of id and label. A column `action`
                may say drop, undo or keep.
            drop: The ids of items to drop.
            undo: The number of a correction to undo, in place of the others.
            dry_run: Say how scores and ranks would move, but change nothing.

        >>> board.relabel({"1": "dog"}).moves.select("method", "rank_before", "rank_after").rows()
        [('forest', 2, 1), ('network', 1, 2)]
        """
        return relabel(self._folder.path, corrections, [*map(str, listed(drop))], undo, dry_run=dry_run)

    def corrections(self) -> pl.DataFrame:
        """The record: a row for each change to an item. `old` and `new` are null where it is dropped."""
        return self._folder.record.clone()

    def reveal(self) -> pl.DataFrame:
        """A challenge's hidden items, with their old ids and labels. It needs the key."""
        return self._folder.secrets.clone()

    def check(self, *, entry: str | None = None) -> Findings:
        """Raise unless all that is stored is valid. With `entry`, check that git revision as a pull request.

        >>> board.check().summary
        'The board is whole: 2 categories, 0 trees, 2 submissions.'
        """
        return check_board(self._folder) if entry is None else check_entry(self._folder, entry)

    def kit(self, out: Pathish, *, images: Pathish | None = None) -> Path:
        """Write what an entrant needs into the folder `out`, with the images if `images` is their folder.

        >>> (board.kit("kit") / "sample-submission.csv").exists()
        True
        """
        return write_kit(self._folder, Path(out), None if images is None else Path(images))

    def score(self, *, rank_by: RankBy | None = None, where: Mapping[str, Any] | None = None) -> Leaderboard:
        """Score every submission as the board is now.

        Args:
            rank_by: The ranking measure, in place of the board's own.
            where: A slice to score, as for `Leaderboard.where`.

        >>> board.score(rank_by="macro_f1").results[0].method
        'network'
        """
        return self._score(rank_by).where(where or {})

    def _score(self, rank_by: RankBy | None) -> Leaderboard:
        folder = self._folder
        return Leaderboard(rank_folder(folder, rank_by), {"": folder}, self.path)

    def compare(
        self,
        a: str,
        b: str,
        *,
        n_train: int | None = None,
        depth: int = 1,
        rank_by: RankBy | None = None,
        where: Mapping[str, Any] | None = None,
    ) -> Comparison:
        """Short for `score(rank_by=rank_by, where=where).compare(a, b, n_train=n_train, depth=depth)`."""
        return self.score(rank_by=rank_by, where=where).compare(a, b, n_train=n_train, depth=depth)

    def classsim(
        self,
        method: str | None = None,
        *,
        n_train: int | None = None,
        kind: ClassSimKind | None = None,
        threshold: float = SIMILAR_ABOVE,
    ) -> ClassSim:
        """Short for `score().classsim(method, n_train=n_train, kind=kind, threshold=threshold)`."""
        return self.score().classsim(**keywords(locals()))

    def build(
        self, out: Pathish | None = None, *, images: Pathish | None = None, items: bool | None = None
    ) -> Path:
        """Short for `score().build(out, images=images, items=items)`."""
        return self.score().build(**keywords(locals()))

    def items(self, **options: Any) -> pl.DataFrame:
        """Short for `score().items(**options)`."""
        return self.score().items(**options)

    def figures(
        self, out: Pathish | None = None, *, methods: Sequence[str] = (), n_train: int | None = None
    ) -> list[Path]:
        """Short for `score().figures(out, methods=methods, n_train=n_train)`."""
        return self.score().figures(out, methods=methods, n_train=n_train)

    @property
    def _folder(self) -> BoardFolder:
        """The lists are parsed again only if they have changed."""
        if (folder := BoardFolder(self.path)).state != self._last.state:
            self._last = folder
        return self._last
