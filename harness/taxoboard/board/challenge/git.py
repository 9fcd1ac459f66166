"""What a board's repository says. Its dates are not asked for, since an entrant can write any."""

import re
import shutil
import subprocess
from pathlib import Path

from taxoboard.board.settings import SETTINGS_FILE, SUBMISSIONS
from taxoboard.errors import TaxoboardError

_CLOSED = "^challenge:[ '\"]*closed"


def git(board: Path, *arguments: str) -> bytes:
    done = subprocess.run(
        ["git", "--literal-pathspecs", *arguments], cwd=board, capture_output=True, check=False
    )
    if done.returncode:
        raise TaxoboardError(f"git {arguments[0]} failed: {done.stderr.decode(errors='replace').strip()}")
    return done.stdout


def git_list(board: Path, *arguments: str) -> list[str]:
    """Of a command that is given -z."""
    return git(board, *arguments).decode(errors="surrogateescape").split("\0")[:-1]


def committed_since_closing(board: Path) -> set[str] | None:
    """The files of submissions/ that the commit which closed the challenge did not have.

    None where git does not keep the board.
    """
    try:
        if not shutil.which("git") or not git(board, "ls-tree", "HEAD", "--", SETTINGS_FILE):
            return None
    except TaxoboardError:
        return None
    if not re.search(_CLOSED, git(board, "show", f"HEAD:./{SETTINGS_FILE}").decode(errors="replace"), re.M):
        return set()
    closing = git(board, "log", "-1", "--format=%H", f"-G{_CLOSED}", "--", SETTINGS_FILE).decode().strip()
    added = "diff", "--name-only", "--relative", "--no-renames", "--diff-filter=AM", "-z"
    return set(git_list(board, *added, closing or "HEAD", "HEAD", "--", SUBMISSIONS))
