"""The methods of `Board` that add and remove entries."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

import taxoboard
from taxoboard.api.arguments import keywords
from taxoboard.api.folder import Folder, Pathish
from taxoboard.board.opening import open_settings
from taxoboard.board.submissions.manifest import About
from taxoboard.board.withdrawal import withdraw
from taxoboard.options import ClassOrder, Kind, LabelsAre, ReadOptions, RowOrder, RunOptions

if TYPE_CHECKING:
    from taxoboard.methods.protocol import Factory


class Entering(Folder):
    def submit(
        self,
        predictions: Any,
        *,
        name: str,
        team: str = "",
        token: str | None = None,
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
    ) -> taxoboard.Receipt:
        """Enter a method. The keywords from `kind` on settle what the predictions leave open.

        Args:
            predictions: A path or a list of `Path`s; an array, tensor, frame, list, or mapping of ids to
                labels; or a mapping from splits, as `Split` or `(n_train, trial)`, to such objects.
            name, team, url, description: What the site says of the method.
            token: Your team's, to sign the entry for a pull request. It also says which team that is.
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
        return self._submit(predictions, About.of(**said), options, token, replace=replace, dry_run=dry_run)

    def _submit(
        self,
        given: Any,
        about: About,
        options: ReadOptions,
        token: str | None,
        *,
        replace: bool,
        dry_run: bool,
    ) -> taxoboard.Receipt:
        from taxoboard.board.challenge.admission import Sender
        from taxoboard.board.submissions.submit import submit

        return submit(
            self._folder, given, about, options, sender=Sender(token), replace=replace, dry_run=dry_run
        )

    def facts(self, table: Any) -> int:
        """Add facts from a `table` with a row for each method, and say for how many. They go in facts.csv.

        >>> board.facts({"forest": {"year": 2001}, "network": {"year": 2015, "parameters": "25.6M"}})
        2
        """
        from taxoboard.board.facts import add_facts
        from taxoboard.readers.facts import read_facts, warn_of_strays

        facts = read_facts(table)
        warn_of_strays(facts, self._methods())
        add_facts(self.path, facts)
        return len(facts)

    def _methods(self) -> list[str]:
        from taxoboard.board.entries import method_names

        return method_names(self._folder)

    def run(
        self,
        method: str | Factory,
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
    ) -> taxoboard.Receipt:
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

    def withdraw(self, name: str, *, team: str = "") -> None:
        """Remove the entry called `name`; where teams share the name, that of one `team`.

        >>> board.withdraw("forest")
        """
        open_settings(self.path)  # completes a change that was cut short
        withdraw([self.path], name, team)
