"""What a board's repository says. Its dates are not asked for, since an entrant can write any."""

import re
import shutil
import subprocess
from pathlib import Path

from taxoboard.board.settings import SETTINGS_FILE, SUBMISSIONS
from taxoboard.errors import TaxoboardError

_CLOSING_LINE = "^challenge:[ '\"]*closed"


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


def _is_in_git(board: Path) -> bool:
    if not shutil.which("git"):
        return False
    try:
        return bool(git(board, "ls-tree", "HEAD", "--", SETTINGS_FILE))
    except TaxoboardError:
        return False
