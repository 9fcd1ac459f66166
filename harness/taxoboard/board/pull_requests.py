"""Checks an entry that arrives as a pull request. Its own files are only read, as data."""

import re

from taxoboard.board.challenge.committed_entries import ONLY_WHAT_WAS_WRITTEN, entry_at
from taxoboard.board.challenge.git import git, git_list
from taxoboard.board.challenge.referee import Referee
from taxoboard.board.challenge.rules import explain
from taxoboard.board.check import Findings
from taxoboard.board.folder import BoardFolder
from taxoboard.board.settings import SUBMISSIONS
from taxoboard.board.submissions.manifest import MANIFEST_FILE
from taxoboard.errors import TaxoboardError, few, quote

_PLAIN_NAME = re.compile(r"\w[\w.-]{0,99}", re.ASCII)


def check_entry(board: BoardFolder, revision: str) -> Findings:
    """Check the pull request at a git revision against the checked-out board, as of now."""
    board.load_lists()
    output = git(board.path, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}")
    commit = output.decode().strip()
    folder = _changed_folder(board, commit)
    referee = Referee(board)
    name = folder.rpartition("/")[2]
    entry = entry_at(board, commit, name)
    if entry is None:
        return _check_withdrawal(referee, folder)

    manifest, files = entry
    extra = sorted(files.keys() - {MANIFEST_FILE, manifest.data_file})
    if extra:
        raise TaxoboardError(f"{folder}: it also holds {few(extra)}. {ONLY_WHAT_WAS_WRITTEN}")
    attempt = referee.terms.judge(manifest, name, referee.attempts_of(manifest.team), "merge")
    if attempt.breach:
        raise TaxoboardError(f"{folder}: {explain(attempt.breach, referee.rules)}")

    notes = []
    if name in referee.folders and not referee.teams:
        notes.append(f"It replaces the entry {quote(manifest.name)}. Is its author the entry's?")
    return Findings(f"The entry {quote(manifest.name)} is valid.", tuple(notes))


def _changed_folder(board: BoardFolder, commit: str) -> str:
    """The one folder of submissions/ that the commit changes, as a path from the repository's root."""
    prefix = git(board.path, "rev-parse", "--show-prefix").decode().strip() + f"{SUBMISSIONS}/"
    changed = git_list(
        board.path, "diff", "--name-only", "--no-renames", "--no-relative", "-z", f"HEAD...{commit}"
    )
    steps = {path: path.removeprefix(prefix).split("/") for path in changed}

    outside = [path for path in changed if not path.startswith(prefix) or len(steps[path]) != 2]
    if outside:
        raise TaxoboardError(
            f"an entry may change only its own folder in {prefix}, but this changes {few(outside)}."
        )
    oddly_named = [path for path in changed if not all(map(_PLAIN_NAME.fullmatch, steps[path]))]
    if oddly_named:
        raise TaxoboardError(f"{few(oddly_named)}: no entry has such a name. {ONLY_WHAT_WAS_WRITTEN}")
    names = sorted({steps[path][0] for path in changed})
    if len(names) != 1:
        raise TaxoboardError(
            f"an entry changes exactly one folder in {prefix}, but this changes {few(names) or 'none'}."
        )
    return prefix + names[0]


def _check_withdrawal(referee: Referee, folder: str) -> Findings:
    if referee.is_too_late:
        raise TaxoboardError(f"it withdraws {quote(folder)}, but {explain('late', referee.rules)}")
    if referee.teams:
        raise TaxoboardError(
            f"it withdraws {quote(folder)}, which a team owns. Ask the organiser to do that."
        )
    note = f"It withdraws the entry in {quote(folder)}. Is its author the entry's?"
    return Findings("The pull request is valid.", (note,))
