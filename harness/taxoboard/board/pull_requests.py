"""Checks an entry that arrives as a pull request. Its own files are only read, as data."""

import re
import tempfile
from pathlib import Path

from taxoboard.board.challenge.git import git, git_list
from taxoboard.board.challenge.referee import Referee
from taxoboard.board.challenge.rules import explain
from taxoboard.board.check import Findings
from taxoboard.board.folder import BoardFolder
from taxoboard.board.settings import SUBMISSIONS
from taxoboard.board.submissions.manifest import MANIFEST_FILE, Manifest
from taxoboard.board.submissions.store import entry_folders, load_submission
from taxoboard.errors import TaxoboardError, few, naming, quote
from taxoboard.readers import limits

MOST_FILES = 10
_ADVICE = "Commit only what `taxoboard submit` wrote."
_PLAIN_NAME = re.compile(r"\w[\w.-]{0,99}", re.ASCII)
_ORDINARY_FILE_MODES = ("100644", "100755")


def check_entry(board: BoardFolder, revision: str) -> Findings:
    """Check the pull request at a git revision against the checked-out board, as of now."""
    board.load_lists()
    output = git(board.path, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}")
    commit = output.decode().strip()
    folder = _changed_folder(board, commit)
    referee = Referee(board)
    listing = git_list(board.path, "ls-tree", "-r", "-l", "-z", "--full-tree", commit, "--", f"{folder}/")
    if not listing:
        return _check_withdrawal(referee, folder)

    manifest = _valid_manifest(board, listing, folder)
    name = folder.rpartition("/")[2]
    attempt = referee.judge(manifest, name, referee.attempts, closed=referee.is_closed, trusted=False)
    if attempt.breach:
        raise TaxoboardError(f"{folder}: {explain(attempt.breach, referee.rules)}")

    notes = []
    is_replacement = any(stored.name == name for stored in entry_folders(board.path))
    if is_replacement and not referee.teams:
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
        raise TaxoboardError(f"{few(oddly_named)}: no entry has such a name. {_ADVICE}")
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


def _valid_manifest(board: BoardFolder, listing: list[str], folder: str) -> Manifest:
    """The entry's manifest, once a copy of its folder has been loaded as any entry is."""
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch, folder)
        try:
            with naming(copy):
                names = _extract(board, listing, copy)
            manifest = load_submission(copy, board).manifest
        except TaxoboardError as error:
            problems = [problem.replace(str(copy), folder) for problem in error.problems]
            raise TaxoboardError(*problems) from None
    extra = sorted(names - {MANIFEST_FILE, manifest.data_file})
    if extra:
        raise TaxoboardError(f"{folder}: it also holds {few(extra)}. {_ADVICE}")
    return manifest


def _extract(board: BoardFolder, listing: list[str], copy: Path) -> set[str]:
    """Write the files that `git ls-tree` listed into the folder `copy`, and return their names."""
    if len(listing) > MOST_FILES:
        raise TaxoboardError(f"it is not a submission's folder. {_ADVICE}")
    copy.mkdir(parents=True)
    names = set()
    for line in listing:
        details, _, path = line.partition("\t")
        mode, _, blob, size = details.split()
        if mode not in _ORDINARY_FILE_MODES:
            raise TaxoboardError(f"{quote(path)} is a link or a submodule. {_ADVICE}")
        limits.check_size(int(size), limits.TABLE_BYTES, quote(path))
        name = Path(path).name
        (copy / name).write_bytes(git(board.path, "cat-file", "blob", blob))
        names.add(name)
    return names
