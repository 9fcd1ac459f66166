"""Commands that make and keep a board."""

import os
import shlex
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import taxoboard
from taxoboard.cli.flags import HERE, BoardOption, DataOption, OpenOption, flags_of
from taxoboard.cli.printing import describe_kit_data, warn
from taxoboard.cli.reporting import build
from taxoboard.errors import TaxoboardError, count
from taxoboard.options import InitOptions

NewFolder = Annotated[Path, Argument(metavar="DIR", help="The folder to make the board in.")]


@flags_of(InitOptions)
def init(folder: NewFolder, **options: Any) -> None:
    """Make a board from images, labels or a class list. A class list alone makes one for matrices."""
    board = taxoboard.Board.init(folder, **options)
    print(f"Made the board {board.path}: {board.describe()}")
    if options["hidden"]:
        private = folder / "private"
        print(f"Its key is {private / 'key'}, which git ignores. Back it up, or the test labels may be lost.")
        for source in (options["images"], options["labels"], options["splits"]):
            if source and _lies_in(source, folder) and not _lies_in(source, private):
                warn(f"{source} gives the test labels away. Move it out of the board before you commit.")
    if options["workflow"]:
        print("The head of .github/workflows/taxoboard.yml lists the settings that GitHub needs.")
    kit = ["taxoboard", "kit", "kit", "--board", str(folder)]
    if options["images"]:
        kit += ["--images", str(options["images"])]
    print(f"Next: {shlex.join(kit)}, for the entrants.")


def _lies_in(path: Path, folder: Path) -> bool:
    return path.resolve().is_relative_to(folder.resolve())


def suite(
    folder: Annotated[Path, Argument(metavar="DIR", help="The folder to make the suite in.")],
    boards: Annotated[list[Path], Argument(metavar="BOARD...", help="Two or more boards' folders.")],
    related: Annotated[
        bool, Option("--related", help="They share source items or runs. By default, their ids tell.")
    ] = False,
    independent: Annotated[bool, Option("--independent", help="They do not, whatever their ids.")] = False,
    title: Annotated[str | None, Option(metavar="TEXT", help="By default, the folder's name.")] = None,
) -> None:
    """Rank methods over several boards, which stay as they are."""
    if related and independent:
        raise TaxoboardError("give --related or --independent, not both.")
    declared = related if related or independent else None
    new_suite = taxoboard.Suite.create(folder, boards, related=declared, title=title)
    print(f"Made the suite {new_suite.path} of {new_suite.describe()}")
    if declared is None:
        print(f"If you know better, add `related: true` or `related: false` to {folder / 'suite.yaml'}.")
    print(f"Next: taxoboard score --board {shlex.quote(str(folder))}")


def facts(
    table: Annotated[Path, Argument(metavar="FILE", help="A column method, and one for each fact.")],
    board: BoardOption = HERE,
) -> None:
    """Add facts about the methods, such as their size or year, from one table."""
    method_count = taxoboard.open_folder(board).facts(table)
    print(f"Stored the facts of {count(method_count, 'method')} in {board / 'facts.csv'}.")


def demo(folder: NewFolder, open_site: OpenOption = False) -> None:
    """Copy the CIFAR-100 board that ships with Taxoboard, and build its site."""
    build(board=taxoboard.Board.demo(folder).path, open_site=open_site)


def kit(
    out: Annotated[Path, Argument(metavar="OUT", help="The folder to write.")],
    images: Annotated[Path | None, Option(metavar="FOLDER", help="Add the images of the items.")] = None,
    data: DataOption = None,
    board: BoardOption = HERE,
) -> None:
    """Write what an entrant needs: the lists, a sample submission and instructions."""
    folder = taxoboard.Board(board).kit(out, images=images, data=data)
    if data is not None:
        print(describe_kit_data(folder))
    print(f"Wrote the kit: {folder / 'README.md'} says what is in it.")


def check(
    entry: Annotated[str | None, Option(metavar="REVISION", help="Check this pull request instead.")] = None,
    board: BoardOption = HERE,
) -> None:
    """Verify that every stored file is whole and valid."""
    folder = taxoboard.open_folder(board)
    if entry is None:
        findings = folder.check()
    elif isinstance(folder, taxoboard.Board):
        findings = folder.check(entry=entry)
    else:
        raise TaxoboardError("a pull request is checked against one board. Name one of the suite's.")
    print(findings.summary)
    for note in findings.notes:
        if os.environ.get("GITHUB_ACTIONS"):  # shown on the pull request itself
            print(f"::warning::{note.replace('%', '%25')}")
        else:
            warn(note)


def reveal(board: BoardOption = HERE) -> None:
    """Print a challenge's hidden items, with their old ids and labels, as CSV."""
    print(taxoboard.Board(board).reveal().write_csv(), end="")
