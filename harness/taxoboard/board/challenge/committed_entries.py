"""Reads an entry as a commit has it. Its files are only read, as data."""

import tempfile
from pathlib import Path

from taxoboard.board.challenge.git import check_size_for_github, git, git_list
from taxoboard.board.folder import BoardFolder
from taxoboard.board.settings import SUBMISSIONS
from taxoboard.board.submissions.manifest import Manifest
from taxoboard.board.submissions.store import load_submission
from taxoboard.errors import TaxoboardError, naming, quote

MOST_FILES = 10
ONLY_WHAT_WAS_WRITTEN = "Commit only what `taxoboard submit` wrote."
_ORDINARY_FILE_MODES = ("100644", "100755")


def entry_at(board: BoardFolder, commit: str, name: str) -> tuple[Manifest, dict[str, bytes]] | None:
    """The manifest and the files of the entry in a folder, if there is one. It must be valid."""
    folder = f"{SUBMISSIONS}/{name}"
    listing = git_list(board.path, "ls-tree", "-r", "-l", "-z", commit, "--", f"{folder}/")
    if not listing:
        return None
    with naming(folder):
        files = _files_in(board, listing)
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch, folder)
        copy.mkdir(parents=True)
        for file, content in files.items():
            (copy / file).write_bytes(content)
        try:
            return load_submission(copy, board).manifest, files
        except TaxoboardError as error:
            raise TaxoboardError(
                *(problem.replace(str(copy), folder) for problem in error.problems)
            ) from None


def _files_in(board: BoardFolder, listing: list[str]) -> dict[str, bytes]:
    """The files that `git ls-tree` listed, by name."""
    if len(listing) > MOST_FILES:
        raise TaxoboardError(f"it is not a submission's folder. {ONLY_WHAT_WAS_WRITTEN}")
    files = {}
    for line in listing:
        details, _, path = line.partition("\t")
        mode, _, blob, size = details.split()
        if mode not in _ORDINARY_FILE_MODES:
            raise TaxoboardError(f"{quote(path)} is a link or a submodule. {ONLY_WHAT_WAS_WRITTEN}")
        check_size_for_github(int(size))
        files[Path(path).name] = git(board.path, "cat-file", "blob", blob)
    return files
