"""The methods of `Board` with which an organiser keeps it."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

import taxoboard
from taxoboard.api.arguments import listed
from taxoboard.api.folder import Folder, Pathish

if TYPE_CHECKING:
    import polars as pl


class Organising(Folder):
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

        return relabel(self._folder.path, corrections, [*map(str, listed(drop))], undo, dry_run=dry_run)

    def corrections(self) -> pl.DataFrame:
        """The record: a row for each change to an item. `old` and `new` are null where it is dropped."""
        return self._folder.record.clone()

    def reveal(self) -> pl.DataFrame:
        """A challenge's hidden items, with their old ids and labels. It needs the key."""
        return self._folder.secrets.clone()

    def check(self, *, entry: str | None = None) -> taxoboard.Findings:
        """Raise unless all that is stored is valid. With `entry`, check that git revision as a pull request.

        >>> board.check().summary
        'The board is whole: 2 categories, 0 trees, 2 submissions.'
        """
        from taxoboard.board.challenge.pull_requests import check_entry
        from taxoboard.board.check import check_board

        return check_board(self._folder) if entry is None else check_entry(self._folder, entry)

    def kit(self, out: Pathish, *, images: Pathish | None = None) -> Path:
        """Write what an entrant needs into the folder `out`, with the images if `images` is their folder.

        >>> (board.kit("kit") / "sample-submission.csv").exists()
        True
        """
        from taxoboard.board.kit import write_kit

        return write_kit(self._folder, Path(out), None if images is None else Path(images))

    def workflow(self) -> list[Path]:
        """Write the GitHub workflow anew, with the copy of Taxoboard that it installs. Returns both."""
        from taxoboard.board.challenge.workflow import write_workflow

        return write_workflow(self._folder.path)

    def add_team(self, name: str) -> str:
        """Add the team `name`, and return its token. That is stored only hashed, so pass it on now.

        >>> len(board.add_team("Owls"))
        40
        """
        from taxoboard.board.challenge import keeping

        return keeping.add_team(self._folder, name)

    def replace_token(self, team: str) -> str:
        """Return a new token for the `team`. Its old one stops working.

        >>> board.add_team("Owls") == board.replace_token("Owls")
        False
        """
        from taxoboard.board.challenge import keeping

        return keeping.replace_token(self._folder, team)

    def pick(self, team: str, methods: str | Sequence[str]) -> None:
        """Say which `methods` of a `team` count in the final standings. Its best in public fill any gap.

        >>> receipt = board.submit(["cat", "cat", "dog", "cat"], name="tree", token=board.add_team("Owls"))
        >>> board.pick("Owls", "tree")
        """
        from taxoboard.board.challenge import keeping

        keeping.pick(self._folder, team, listed(methods))

    def accept(self, *, time: datetime | str | None = None) -> dict[str, str | None]:
        """Put entries that were merged or copied in on record, and return the rule that each broke, if any.

        Args:
            time: When they came, with its time zone, if you know that it was earlier than now.

        >>> board.accept()
        {}
        """
        from taxoboard.board.challenge import keeping

        return {each.folder: each.breach for each in keeping.accept(self._folder, time)}
