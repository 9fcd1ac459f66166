"""Checks an entry that arrives as a pull request."""

import subprocess
import tempfile
from pathlib import Path

from taxoboard.board.check import Findings
from taxoboard.board.folder import BoardFolder
from taxoboard.board.settings import SUBMISSIONS
from taxoboard.board.submissions.store import MANIFEST_FILE, Manifest, load_submission
from taxoboard.errors import TaxoboardError, few, naming, quote
from taxoboard.readers import limits


def check_entry(board: BoardFolder, revision: str) -> Findings:
    """Check a pull request against the checked-out board. Its own files are only read, as data."""
    commit = (
        _git(board, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}").decode().strip()
    )
    prefix = _git(board, "rev-parse", "--show-prefix").decode().strip() + f"{SUBMISSIONS}/"
    changed = _fields(
        _git(board, "diff", "--name-only", "--no-renames", "--no-relative", "-z", f"HEAD...{commit}")
    )
    if outside := [
        path for path in changed if not path.startswith(prefix) or path.removeprefix(prefix).count("/") != 1
    ]:
        raise TaxoboardError(
            f"an entry may change only its own folder in {prefix}, but this changes {few(outside)}."
        )
    names = sorted({path.removeprefix(prefix).split("/")[0] for path in changed})
    if len(names) != 1:
        raise TaxoboardError(
            f"an entry changes exactly one folder in {prefix}, but this changes {few(names) or 'none'}."
        )

    folder, exists = prefix + names[0], (board.path / SUBMISSIONS / names[0]).exists()
    listing = _fields(_git(board, "ls-tree", "-r", "-l", "-z", "--full-tree", commit, "--", f"{folder}/"))
    if not listing:
        return Findings(
            "The pull request is valid.",
            (f"It withdraws the entry in {quote(folder)}. Is its author the entry's?",),
        )
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch, folder)
        try:
            with naming(copy):
                files = _extract(board, listing, copy)
            name = load_submission(copy, board).name
            data_file = Manifest.read(copy / MANIFEST_FILE).data_file
        except TaxoboardError as error:
            raise TaxoboardError(
                *(problem.replace(str(copy), folder) for problem in error.problems)
            ) from None
    if extra := sorted(files - {MANIFEST_FILE, data_file}):
        raise TaxoboardError(
            f"{folder}: it also holds {few(extra)}. Commit only what `taxoboard submit` wrote."
        )
    notes = (f"It replaces the entry {quote(name)}. Is its author the entry's?",) if exists else ()
    return Findings(f"The entry {quote(name)} is valid.", notes)


def _extract(board: BoardFolder, listing: list[str], copy: Path) -> set[str]:
    if len(listing) > 10 or copy.name.startswith(".") or not copy.name.isprintable():
        raise TaxoboardError("it is not a submission's folder. Commit only what `taxoboard submit` wrote.")
    copy.mkdir(parents=True)
    names = set()
    for line in listing:
        details, _, path = line.partition("\t")
        mode, _, blob, size = details.split()
        if mode not in ("100644", "100755"):
            raise TaxoboardError(
                f"{quote(path)} is a link or a submodule. Commit only what `taxoboard submit` wrote."
            )
        limits.check_size(int(size), limits.TABLE_BYTES, quote(path))
        names.add(Path(path).name)
        (copy / Path(path).name).write_bytes(_git(board, "cat-file", "blob", blob))
    return names


def _git(board: BoardFolder, *arguments: str) -> bytes:
    done = subprocess.run(
        ["git", "--literal-pathspecs", *arguments], cwd=board.path, capture_output=True, check=False
    )
    if done.returncode:
        raise TaxoboardError(f"git {arguments[0]} failed: {done.stderr.decode(errors='replace').strip()}")
    return done.stdout


def _fields(output: bytes) -> list[str]:
    return output.decode(errors="replace").split("\0")[:-1]
