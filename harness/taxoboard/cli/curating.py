"""Commands that find and correct wrong labels."""

from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import taxoboard
from taxoboard.cli.options import HERE, BoardOption, FormatOption, WhereOption, flags_of, key_values
from taxoboard.cli.printing import scored, show
from taxoboard.core.formatting import JSON_FORMAT
from taxoboard.options import ItemOptions


@flags_of(ItemOptions)
def items(
    where: WhereOption = None, style: FormatOption = "table", board: BoardOption = HERE, **options: Any
) -> None:
    """List the test items that are hardest, or whose labels are likeliest wrong."""
    from taxoboard.api.leaderboard import item_list
    from taxoboard.export.tables.items import item_document, item_table

    listed = item_list(scored(board), key_values(where, "--where"), **options)
    show(style, partial(item_document, listed), listed.frame(), lambda: [item_table(listed)])


def relabel(
    corrections: Annotated[
        Path | None, Argument(metavar="[FILE]", help="Columns id,label; a column action may say drop.")
    ] = None,
    undo: Annotated[int | None, Option(metavar="NUMBER", help="Undo this correction instead.")] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Show what would move, and change nothing.")] = False,
    style: FormatOption = "table",
    board: BoardOption = HERE,
) -> None:
    """Correct labels or drop items, keep every submission, and show how scores and ranks move."""
    from taxoboard.api.relabelling import summary_of, tables_of

    done = taxoboard.Board(board).relabel(corrections, undo=undo, dry_run=dry_run)
    show(style, done.to_dict, done.moves, partial(tables_of, done), summary_of(done))


def corrections(style: FormatOption = "table", board: BoardOption = HERE) -> None:
    """Show the record of corrected labels and dropped items."""
    from taxoboard.export.tables.items import correction_table

    record = taxoboard.Board(board).corrections()
    document = {"format": JSON_FORMAT, "corrections": record.to_dicts()}
    show(style, lambda: document, record, lambda: [correction_table(record)])
