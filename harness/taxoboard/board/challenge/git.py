"""What a board's repository says. Its dates are not asked for, since an entrant can write any."""

import re
import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple

from taxoboard.board.settings import ATTEMPTS, SETTINGS_FILE, SUBMISSIONS
from taxoboard.errors import TaxoboardError

_CLOSING_LINE = "^challenge:[ '\"]*closed"
_PREDICTIONS = re.compile(rf"{SUBMISSIONS}/(?P<folder>[^/]+)/predictions-(?P<hash>[0-9a-f]+)\.npz")
LARGEST_FILE = 100 * 2**20
"""GitHub blocks a push that has a larger file."""


class Merge(NamedTuple):
    """The arrival of some predictions on the main branch."""

    commit: str
    folder: str
    hash_start: str
    """How the SHA-256 of the predictions starts."""
    is_after_record: bool
    """Whether no commit has changed the record of attempts since."""


def check_size_for_github(size: int) -> None:
    if size > LARGEST_FILE:
        raise TaxoboardError(
            f"as stored it takes {size / 2**20:.0f} MiB, and GitHub blocks a file of over "
            f"{LARGEST_FILE // 2**20}. Send fewer runs, or labels in place of probabilities."
        )


def git(board: Path, *arguments: str) -> bytes:
    """The output of a git command, run in the board's folder."""
    process = subprocess.run(
        ["git", "--literal-pathspecs", *arguments], cwd=board, capture_output=True, check=False
    )
    if process.returncode:
        raise TaxoboardError(f"git {arguments[0]} failed: {process.stderr.decode(errors='replace').strip()}")
    return process.stdout


def git_list(board: Path, *arguments: str) -> list[str]:
    """The lines of output of a git command that is given -z."""
    return git(board, *arguments).decode(errors="surrogateescape").split("\0")[:-1]


def committed_since_closing(board: Path) -> set[str] | None:
    """The files of submissions/ that the commit which closed the challenge did not have.

    It is None where git does not keep the board.
    """
    if not _is_in_git(board):
        return None
    committed_settings = git(board, "show", f"HEAD:./{SETTINGS_FILE}").decode(errors="replace")
    if not re.search(_CLOSING_LINE, committed_settings, re.MULTILINE):
        return set()
    log = git(board, "log", "-1", "--format=%H", f"-G{_CLOSING_LINE}", "--", SETTINGS_FILE)
    closing_commit = log.decode().strip() or "HEAD"
    flags = ["--name-only", "--relative", "--no-renames", "--diff-filter=AM", "-z"]
    return set(git_list(board, "diff", *flags, closing_commit, "HEAD", "--", SUBMISSIONS))


def merges(board: Path) -> list[Merge]:
    """Every arrival of predictions on the branch that is checked out, the oldest first."""
    if not _is_in_git(board):
        return []
    flags = ["--first-parent", "-m", "--relative", "--no-renames", "--name-only", "--diff-filter=AM"]
    log = git(board, "log", *flags, "--format=%x00%H", "--", SUBMISSIONS, ATTEMPTS)
    found = []
    is_after_record = True
    for block in log.decode(errors="replace").split("\0")[1:]:
        commit, *paths = block.split()
        is_after_record &= not any(path.startswith(f"{ATTEMPTS}/") for path in paths)
        for match in filter(None, map(_PREDICTIONS.fullmatch, paths)):
            found.append(Merge(commit, match["folder"], match["hash"], is_after_record))
    return found[::-1]


def file_at(board: Path, revision: str, name: str) -> bytes | None:
    """One of the board's files as a revision has it, or None if it has none."""
    try:
        return git(board, "show", f"{revision}:./{name}")
    except TaxoboardError:
        return None


def remote_addresses(board: Path) -> list[str]:
    """The addresses of the repository's remotes, `origin` first."""
    if not _is_in_git(board):
        return []
    lines = git(board, "remote", "--verbose").decode(errors="replace").splitlines()
    return [line.split()[1] for line in sorted(lines, key=lambda line: not line.startswith("origin\t"))]


def _is_in_git(board: Path) -> bool:
    if not shutil.which("git"):
        return False
    try:
        return bool(git(board, "ls-tree", "HEAD", "--", SETTINGS_FILE))
    except TaxoboardError:
        return False
