"""Checks an entry that arrives as a pull request."""

import re
import tempfile
from pathlib import Path

from taxoboard.board.challenge.git import git, git_list
from taxoboard.board.challenge.referee import Referee
from taxoboard.board.challenge.rules import breach_of, explain
from taxoboard.board.check import Findings
from taxoboard.board.folder import BoardFolder
from taxoboard.board.settings import SUBMISSIONS
from taxoboard.board.submissions.folders import entry_folders
from taxoboard.board.submissions.manifest import MANIFEST_FILE
from taxoboard.board.submissions.store import Stored, load_submission
from taxoboard.errors import TaxoboardError, few, naming, quote
from taxoboard.readers import limits

ONLY_ITS_OWN = "Commit only what `taxoboard submit` wrote."
_PLAIN_NAME = re.compile(r"\w[\w.-]{0,99}", re.ASCII)


def check_entry(board: BoardFolder, revision: str) -> Findings:
    """Check a pull request against the checked-out board, as of now. Its own files are only read, as data."""
    _ = board.fingerprint  # a fault of the board's own is not the entry's
    found = git(board.path, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}")
    commit = found.decode().strip()
    folder, referee = _changed_folder(board, commit), Referee(board)
    name = folder.rpartition("/")[2]
    exists = name in {each.name for each in entry_folders(board.path)}
    listing = git_list(board.path, "ls-tree", "-r", "-l", "-z", "--full-tree", commit, "--", f"{folder}/")
    if not listing:
        return _check_withdrawal(referee, folder)

    manifest = _load(board, listing, folder).manifest
    attempt = referee.judge(manifest, name, referee.attempts, closed=referee.is_closed, trusted=False)
    if attempt.breach:
        raise TaxoboardError(f"{folder}: {explain(attempt.breach, referee.rules)}")
    is_doubtful = exists and not referee.teams
    notes = (f"It replaces the entry {quote(manifest.name)}. Is its author the entry's?",) * is_doubtful
    return Findings(f"The entry {quote(manifest.name)} is valid.", notes)


def _changed_folder(board: BoardFolder, commit: str) -> str:
    prefix = git(board.path, "rev-parse", "--show-prefix").decode().strip() + f"{SUBMISSIONS}/"
    changed = git_list(
        board.path, "diff", "--name-only", "--no-renames", "--no-relative", "-z", f"HEAD...{commit}"
    )
    if outside := [x for x in changed if not x.startswith(prefix) or x.removeprefix(prefix).count("/") != 1]:
        raise TaxoboardError(
            f"an entry may change only its own folder in {prefix}, but this changes {few(outside)}."
        )
    if odd := [x for x in changed if not all(map(_PLAIN_NAME.fullmatch, x.removeprefix(prefix).split("/")))]:
        raise TaxoboardError(f"{few(odd)}: no entry has such a name. {ONLY_ITS_OWN}")
    names = sorted({path.removeprefix(prefix).split("/")[0] for path in changed})
    if len(names) != 1:
        raise TaxoboardError(
            f"an entry changes exactly one folder in {prefix}, but this changes {few(names) or 'none'}."
        )
    return prefix + names[0]


def _check_withdrawal(referee: Referee, folder: str) -> Findings:
    if breach_of(referee.rules, [], "", referee.time, closed=referee.is_closed):
        raise TaxoboardError(f"it withdraws {quote(folder)}, but {explain('late', referee.rules)}")
    if referee.teams:
        raise TaxoboardError(
            f"it withdraws {quote(folder)}, which a team owns. Ask the organiser to do that."
        )
    note = f"It withdraws the entry in {quote(folder)}. Is its author the entry's?"
    return Findings("The pull request is valid.", (note,))


def _load(board: BoardFolder, listing: list[str], folder: str) -> Stored:
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch, folder)
        try:
            with naming(copy):
                files = _extract(board, listing, copy)
            entry = load_submission(copy, board)
        except TaxoboardError as error:
            raise TaxoboardError(*(each.replace(str(copy), folder) for each in error.problems)) from None
    if extra := sorted(files - {MANIFEST_FILE, entry.manifest.data_file}):
        raise TaxoboardError(f"{folder}: it also holds {few(extra)}. {ONLY_ITS_OWN}")
    return entry


def _extract(board: BoardFolder, listing: list[str], copy: Path) -> set[str]:
    if len(listing) > 10:
        raise TaxoboardError(f"it is not a submission's folder. {ONLY_ITS_OWN}")
    copy.mkdir(parents=True)
    names = set()
    for line in listing:
        details, _, path = line.partition("\t")
        mode, _, blob, size = details.split()
        if mode not in ("100644", "100755"):
            raise TaxoboardError(f"{quote(path)} is a link or a submodule. {ONLY_ITS_OWN}")
        limits.check_size(int(size), limits.TABLE_BYTES, quote(path))
        names.add(Path(path).name)
        (copy / Path(path).name).write_bytes(git(board.path, "cat-file", "blob", blob))
    return names
