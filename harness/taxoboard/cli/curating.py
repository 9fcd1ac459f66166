"""Commands that find and correct wrong labels."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import taxoboard
from taxoboard.cli.flags import (
    HERE,
    BoardOption,
    FormatOption,
    RecordFormatOption,
    WhereOption,
    flags_of,
    key_values,
)
from taxoboard.cli.printing import scored, show
from taxoboard.options import ItemOptions


@flags_of(ItemOptions)
def items(
    where: WhereOption = None, style: FormatOption = "table", board: BoardOption = HERE, **options: Any
) -> None:
    """List the test items that are hardest, or whose labels are likeliest wrong."""
    question = ItemOptions(**{name: value for name, value in options.items() if value is not None})
    show(
        taxoboard.Report.items(scored(board, details_as=style), question, key_values(where, "--where")), style
    )


def relabel(
    corrections: Annotated[
        Path | None, Argument(metavar="[FILE]", help="Columns id,label; a column action may say drop.")
    ] = None,
    undo: Annotated[int | None, Option(metavar="NUMBER", help="Undo this correction instead.")] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Show what would move, and change nothing.")] = False,
    style: RecordFormatOption = "table",
    board: BoardOption = HERE,
) -> None:
    """Correct labels or drop items, keep every submission, and show how scores and ranks move."""
    relabelling = taxoboard.Board(board).relabel(corrections, undo=undo, dry_run=dry_run)
    show(taxoboard.Report.relabelling(relabelling), style)


def corrections(style: RecordFormatOption = "table", board: BoardOption = HERE) -> None:
    """Show the record of corrected labels and dropped items."""
    show(taxoboard.Report.corrections(taxoboard.Board(board).corrections()), style)
