"""A board's folder, from Python.

What scores or trains is imported where it is needed, so that the other commands start sooner.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self

import polars as pl

import taxoboard
from taxoboard.api.arguments import listed, listed_labels, listed_trees
from taxoboard.board.challenge import keeping
from taxoboard.board.challenge.admission import Sender
from taxoboard.board.challenge.referee import Referee
from taxoboard.board.challenge.teams import holder_of, read_teams
from taxoboard.board.challenge.workflow import write_workflow
from taxoboard.board.check import Findings, check_board, describe
from taxoboard.board.create.new_board import copy_demo, create_board
from taxoboard.board.facts_file import add_facts
from taxoboard.board.folder import BoardFolder, open_settings, reopen
from taxoboard.board.kit import write_kit
from taxoboard.board.pull_requests import check_entry
from taxoboard.board.stored_entries import method_names
from taxoboard.board.submissions.manifest import About
from taxoboard.board.submit import Receipt, prepare
from taxoboard.board.withdrawal import withdraw
from taxoboard.board.writing import receiving
from taxoboard.core.training import Split
from taxoboard.errors import TaxoboardError
from taxoboard.options import (
    PUBLIC_SHARE,
    SIMILAR_ABOVE,
    ClassOrder,
    ClassSimKind,
    ErrorBar,
    InitOptions,
    Kind,
    LabelsAre,
    RankBy,
    ReadOptions,
    RowOrder,
    RunOptions,
)

if TYPE_CHECKING:
    from taxoboard.methods.protocol import Factory


class Board:
    """A board's folder. Most commands are the method of their name, and each flag the keyword of its name.

    A call always sees the folder as it is. A fault in the input raises `TaxoboardError` and changes nothing.

    Args:
        path: The folder that holds board.yaml.

    >>> Board("pets").categories
    ('cat', 'dog')
    """

    def __init__(self, path: str | Path = ".") -> None:
        self.path = Path(path)
        self._last_folder: BoardFolder | None = None
        self._understood: list[str] = []
        open_settings(self.path)  # refuses what is no board

    def __repr__(self) -> str:
        return f"{type(self).__name__}({str(self.path)!r})"

    def __getstate__(self) -> dict[str, Any]:
        """What a copy or a pickle takes: nothing that was read, which may hold the key and hidden labels."""
        return vars(self) | {"_last_folder": None}

    def _folder(self) -> BoardFolder:
        """The folder as it is now. Its lists are parsed again only if they have changed."""
        self._last_folder = reopen(self.path, self._last_folder)
        return self._last_folder

    # Making a board

    @classmethod
    def init(
        cls,
        path: str | Path,
        *,
        images: str | Path | None = None,
        labels: Any = None,
        classes: Any = None,
        splits: Any = None,
        id_column: str | None = None,
        label_column: str | None = None,
        index_base: int | None = None,
        exclude: Any = (),
        taxonomies: Any = (),
        group_names: Any = None,
        slices: Any = (),
        texts: Any = None,
        groups: Any = None,
        acceptable: Any = None,
        costs: Any = None,
        positive: Any = None,
        threshold: float | None = None,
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
            splits: Your own splits: as for `evaluate`, or a table with columns n_train, trial, role and id.
            id_column, label_column: The labels' columns, by name or number from 1, if they are not found.
            index_base: Where the labels are positions in `classes`, what they count from: 0 or 1.
            exclude: Categories to leave out. None among them leaves out the items that have no label.
            taxonomies: Trees of the categories, each a file, nested mappings, or a frame of parent and child.
            group_names: Names for the trees' groups: a file or frame of id and name, or a mapping.
            slices: Columns of the labels to rank within, or a mapping of names to a value for each label.
            texts: What to show of an item beside its id: a column of the labels, or a text for each label.
            groups: Which items belong together, as for `evaluate`. No drawn split or share divides a group.
            acceptable, costs: All the labels that are right for each item, and what each answer costs, as for
                `evaluate`.
            positive: Of two categories, the one that sensitivity is of and a lone probability is for. By
                default it is the second.
            threshold: The probability from which an item is answered positive. By default the likelier wins.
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
        options = InitOptions(
            images=images,
            labels=labels,
            classes=classes,
            splits=splits,
            id_column=id_column,
            label_column=label_column,
            index_base=index_base,
            exclude=listed_labels(exclude),
            taxonomies=listed_trees(taxonomies),
            group_names=group_names,
            slices=() if slices is None else slices,
            texts=texts,
            groups=groups,
            acceptable=acceptable,
            costs=costs,
            positive=positive,
            threshold=threshold,
            rank_by=rank_by,
            title=title,
            n_train=listed(n_train) or None,
            n_test=n_test,
            trials=trials,
            seed=seed,
            fixed=fixed,
            allow_fewer=allow_fewer,
            preset=preset,
            hidden=hidden,
            public_share=public_share,
            contact=contact,
            repository=repository,
            workflow=workflow,
        )
        understood = create_board(Path(path), options)
        board = cls(path)
        board._understood = understood
        return board

    @classmethod
    def demo(cls, path: str | Path) -> Self:
        """Copy the CIFAR-100 board that ships with Taxoboard into the folder `path`.

        >>> len(Board.demo("cifar").categories)
        100
        """
        copy_demo(Path(path))
        return cls(path)

    # What it holds

    @property
    def title(self) -> str:
        """The title in board.yaml."""
        return open_settings(self.path).title

    @property
    def categories(self) -> tuple[str, ...]:
        """The categories' ids, in the order that positions follow."""
        return self._folder().visible.categories.ids

    def describe(self) -> str:
        """What it holds, in a few lines; after `init`, also how the input was read."""
        return describe(self._folder(), self._understood)

    def splits(self) -> list[Split]:
        """Every trial at every N_train, for a training loop."""
        return self._folder().visible.training_splits()

    def check(self, *, entry: str | None = None) -> Findings:
        """Raise unless all that is stored is valid. With `entry`, check that git revision as a pull request.

        >>> board.check().summary
        'The board is whole: 2 categories, 0 trees, 2 submissions.'
        """
        if entry is None:
            return check_board(self._folder())
        return check_entry(self._folder(), entry)

    def kit(self, out: str | Path, *, images: str | Path | None = None, data: Any = None) -> Path:
        """Write what an entrant needs.

        Args:
            out: The folder to write.
            images: The folder of the items' images, to add those.
            data: A file or frame with a row for each item, to add as train.csv and test.csv. Columns that
                would give test labels away are left out.

        >>> (board.kit("kit") / "sample-submission.csv").exists()
        True
        """
        return write_kit(self._folder(), Path(out), None if images is None else Path(images), data)

    # Entries

    def submit(
        self,
        predictions: Any,
        *,
        name: str,
        team: str = "",
        token: str | None = None,
        sent: datetime | None = None,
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
        """Enter a method. The keywords from `kind` on settle what the predictions leave open.

        Args:
            predictions: A path or a list of `Path`s; an array, tensor, frame, list, or mapping of ids to
                labels; or a mapping from splits, as `Split` or `(n_train, trial)`, to such objects.
            name, team, url, description: What the site says of the method.
            token: Your team's, to sign the entry for a pull request. It also says which team that is.
            sent: For a server: when the team itself sent them, with the time zone. The entry is held to the
                rules as of then, and the receipt tells no more of hidden labels than the open site does. It
                replaces nothing: if its name is taken, the receipt gives the one that it got.
            facts: Such as {"parameters": "25.6M", "year": 2015}, to search, filter and plot by.
            extra_data: Mark it as pretrained, or trained on other data.
            replace: Replace the entry of the same name.
            dry_run: Check and score, but store nothing.
            kind: "predictions", "scores", "one-vs-rest" or "matrix".
            n_train, trial: The split that the predictions are for. Trials count from 1.
            index_base: What positions count from, 0 or 1. By default they count as the labels did.
            labels_are: Whether whole numbers are the categories' "ids" or their "positions".
            class_order: The order that positions follow: "board", "natural" (2 before 10), "text", "timm"
                (natural, in lower case), or a list of all the categories.
            positive: Of two categories, the one that a lone probability is for; by default the board's.
            row_order: The order of rows with no ids: the test list's ("board"), or sorted by "id".
            id_column, label_column: The columns of ids and of predictions, by name or number from 1.
            transpose: The matrix has true categories in columns.
            allow_none: An empty cell, -1, or what a matrix's row lacks, means none of the categories.
            unknown_as_none: An answer that is on no list counts as wrong, and is no error.
            logits: The scores are logits, which a softmax makes probabilities.
            runs: Each of a list, or each file of a folder, is a run. `Runs` says the same.
            as_given: Score the answers even if another reading, such as another order, fits far better.

        >>> board.submit(["cat", "cat", "dog", "cat"], name="tree").accuracy
        {None: 0.75}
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
        if token is not None and sent is not None:
            raise TaxoboardError(
                "give `token` or `sent`, not both. A server gives `team=board.team_of(token)`."
            )
        sender = Sender(token=token, sent=keeping.arrival_time(sent))
        entry = prepare(self._folder(), predictions, about, options, sender, replace=replace)
        if sent is None or dry_run:
            return entry.store(dry_run=dry_run)

        from taxoboard.api.team_status import store_upload

        return store_upload(entry)

    def run(
        self,
        method: str | Factory,
        images: str | Path,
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
        from taxoboard.methods.run import runner

        options = RunOptions(
            name=name,
            team=team,
            replace=replace,
            extra_data=extra_data,
            n_train=n_train,
            seed=seed,
            runs=runs,
            backbone=backbone,
            input_size=input_size,
            device=device,
            jobs=jobs,
            scheduler=scheduler,
            restart=restart,
            quiet=quiet,
        )
        return runner.run(self._folder(), method, Path(images), options)

    def facts(self, table: Any) -> int:
        """Add facts from a `table` with a row for each method, and say for how many. They go in facts.csv.

        >>> board.facts({"forest": {"year": 2001}, "network": {"year": 2015, "parameters": "25.6M"}})
        2
        """
        return add_facts(self.path, table, method_names(self._folder()))

    def withdraw(self, name: str, *, team: str = "") -> None:
        """Remove the entry called `name`. A `team` must be the entry's, and is needed where teams share it.

        >>> board.withdraw("forest")
        """
        withdraw([self._folder()], name, team)

    # Scores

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
        from taxoboard.api.scoring import score_board

        return score_board(self._folder(), rank_by).where(where or {})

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
        images: str | Path | None = None,
    ) -> taxoboard.ClassSim:
        """Short for `score().classsim(method, ...)`, with `n_train`, `kind`, `threshold` and `images`."""
        return self.score().classsim(method, n_train=n_train, kind=kind, threshold=threshold, images=images)

    def items(
        self,
        *,
        suspects: bool = False,
        category: Any = (),
        predicted: Any = (),
        right: str | Sequence[str] = (),
        wrong: str | Sequence[str] = (),
        where: Mapping[str, Any] | None = None,
        methods: str | Sequence[str] = (),
        n_train: int | None = None,
        answers: bool = False,
        limit: int | None = None,
    ) -> pl.DataFrame:
        """Short for `score().items(...)`.

        `Leaderboard.items` explains `suspects`, `category`, `predicted`, `right`, `wrong`, `where`,
        `methods`, `n_train`, `answers` and `limit`.
        """
        return self.score().items(
            suspects=suspects,
            category=category,
            predicted=predicted,
            right=right,
            wrong=wrong,
            where=where,
            methods=methods,
            n_train=n_train,
            answers=answers,
            limit=limit,
        )

    def history(self, *, n_train: int | None = None) -> pl.DataFrame:
        """Short for `score().history(n_train=n_train)`."""
        return self.score().history(n_train=n_train)

    def teams(self, *, n_train: int | None = None) -> pl.DataFrame:
        """Short for `score().teams(n_train=n_train)`."""
        return self.score().teams(n_train=n_train)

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

    # Labels

    def relabel(
        self, corrections: Any = None, *, drop: Any = (), undo: int | None = None, dry_run: bool = False
    ) -> taxoboard.Relabelling:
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
        from taxoboard.api.relabelling import relabel

        dropped_ids = [str(item) for item in listed(drop)]
        return relabel(self._folder().path, corrections, dropped_ids, undo, dry_run=dry_run)

    def corrections(self) -> pl.DataFrame:
        """The record: a row for each change to an item. `old` and `new` are null where it is dropped."""
        return self._folder().record.clone()

    def reveal(self) -> pl.DataFrame:
        """A challenge's hidden items, with their old ids and labels. It needs the key."""
        return self._folder().secrets.clone()

    # A challenge

    @property
    def team_names(self) -> tuple[str, ...]:
        """The registered teams, in the order in which they were added."""
        return tuple(read_teams(self.path))

    def add_team(self, name: str) -> str:
        """Add the team `name`, and return its token. That is not stored, so pass it on now.

        >>> len(board.add_team("Owls"))
        40
        """
        return keeping.add_team(self._folder(), name)

    def rename_team(self, team: str, new_name: str) -> None:
        """Call the `team` by a `new_name`. It keeps its token, its entries, its picks and its limits.

        >>> token = board.add_team("Owls")
        >>> board.rename_team("Owls", "Night owls")
        >>> board.team_of(token)
        'Night owls'
        """
        keeping.rename_team(self._folder(), team, new_name)

    def replace_token(self, team: str) -> str:
        """Return a new token for the `team`. Its old one stops working.

        >>> board.add_team("Owls") == board.replace_token("Owls")
        False
        """
        return keeping.replace_token(self._folder(), team)

    def pick(self, team: str, methods: str | Sequence[str], *, sent: datetime | None = None) -> None:
        """Say which of a team's entries count in the final standings. Its best in public fill any gap.

        Args:
            team, methods: The team, and the names of its entries.
            sent: For a server: when the team itself sent them, with the time zone. If that is after the
                deadline or the challenge is closed, it raises `RuleError`.

        >>> receipt = board.submit(["cat", "cat", "dog", "cat"], name="tree", token=board.add_team("Owls"))
        >>> board.pick("Owls", "tree")
        """
        from taxoboard.api.team_status import flaw_of

        folder = self._folder()
        keeping.pick(folder, team, listed(methods), keeping.arrival_time(sent), partial(flaw_of, folder))

    def accept(
        self, methods: str | Sequence[str] = (), *, time: datetime | str | None = None
    ) -> dict[str, str | None]:
        """Put entries that were merged or copied in on record, and return the rule that each broke, if any.

        Args:
            methods: The entries that `time` is for, even if they are on record with another. By default
                they are those that are not on record, or else the one entry that is marked.
            time: When they came, with its time zone. By default it is when GitHub merged them, or else now.

        >>> board.accept()
        {}
        """
        from taxoboard.board.challenge.acceptance import accept

        attempts = accept(self._folder(), keeping.arrival_time(time), listed(methods))
        return {attempt.folder: attempt.breach for attempt in attempts}

    def workflow(self) -> list[Path]:
        """Write the GitHub workflow anew, with the copy of Taxoboard that it installs. Returns both."""
        return write_workflow(self._folder().path)

    # For a server

    def team_of(self, token: str) -> str | None:
        """The name of the team whose `token` this is, or None.

        >>> board.team_of(board.add_team("Owls"))
        'Owls'
        """
        team = holder_of(token, read_teams(self.path))
        return None if team is None else team.name

    def team_status(self, team: str) -> taxoboard.TeamStatus:
        """What a `team` may know: its allowance, and its entries with their scores.

        >>> receipt = board.submit(["cat", "cat", "dog", "cat"], name="tree", token=board.add_team("Owls"))
        >>> board.team_status("Owls").entries
        (TeamEntry(name='tree', picked=False, scores={None: 0.75}),)
        """
        from taxoboard.api.team_status import status_of

        return status_of(self._folder(), team)

    def load(self, *, record: bool = True) -> None:
        """Read now all that an upload is judged by: the lists, labels, trees, teams and record.

        It raises if one of them has a fault, in words that may quote hidden labels. So a server can tell the
        board's faults, which are for the organiser alone, from an upload's.

        Args:
            record: Whether to check the teams and their attempts, which `submit` does in any case.

        >>> board.load(record=False)
        """
        folder = self._folder()
        folder.load_labels()
        if record:
            # No registered team is called "", so no team's folders are searched for changes.
            Referee(folder, team="").check_record()

    @contextmanager
    def receiving(self) -> Iterator[datetime]:
        """A context for an upload, from when all of it has arrived until it is stored. It gives that time.

        Once the challenge is closed, `score` waits for such uploads, so that no grade leaves one out.
        """
        with receiving(self.path):
            yield datetime.now(UTC)
