"""The submissions/ folder: a folder for each entry, and no shared index."""

import hashlib
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from taxoboard.board.folder import BoardFolder
from taxoboard.board.schema import FORMAT
from taxoboard.board.settings import SUBMISSIONS
from taxoboard.board.submissions.manifest import MANIFEST_FILE, About, Manifest, data_file
from taxoboard.board.submissions.npz import from_npz, most_runs, to_npz
from taxoboard.board.writing import write_together
from taxoboard.core.names import folder_name, one_line
from taxoboard.core.predictions import Answers, Invalid, Predictions, Submission
from taxoboard.errors import TaxoboardError, naming, quote
from taxoboard.files import PARTIAL, names_in, new_folder, remove, write_all
from taxoboard.readers import limits
from taxoboard.readers.formats.text import read_bytes

LONGEST_PROBLEM = 600


@dataclass(frozen=True, eq=False)
class StoredEntry:
    """A valid entry, as its folder holds it."""

    folder: Path
    manifest: Manifest
    submission: Submission


class OtherSplitsError(TaxoboardError):
    """An entry whose `fingerprint` is not the board's."""

    fingerprint: str


def entry_names(board: Path) -> set[str]:
    """The names of the folders of a board's entries. Links are among them, to be listed as invalid."""
    if not (board / SUBMISSIONS).is_dir():
        return set()
    with os.scandir(board / SUBMISSIONS) as paths:
        return {path.name for path in paths if path.name[0] != "." and (path.is_symlink() or path.is_dir())}


def entry_folders(board: Path) -> list[Path]:
    """The folders of a board's entries, in order."""
    return [board / SUBMISSIONS / name for name in sorted(entry_names(board))]


def holds_only(board: Path, folder: str, predictions_sha256: str) -> bool:
    """Whether an entry's one file of predictions is named for this hash."""
    names = names_in(board.joinpath(SUBMISSIONS, folder))
    return [name for name in names if name.startswith("predictions-")] == [data_file(predictions_sha256)]


def owned_folder(team: str, name: str) -> str:
    """The name of the folder where a registered team keeps an entry, so that two teams may use one name."""
    return folder_name(f"{team}\n{name}")  # no name holds a line break


def read_manifest(folder: Path) -> Manifest:
    """The manifest in an entry's folder. No link is followed."""
    if folder.is_symlink() or _holds_a_link(folder):
        raise TaxoboardError(
            f"{folder}: it is a link, or holds one. Keep only what `taxoboard submit` wrote."
        )
    if not (folder / MANIFEST_FILE).exists():
        raise TaxoboardError(
            f"{folder}: it has no {MANIFEST_FILE}. Restore it from git, or submit again with --replace."
        )
    return Manifest.read(folder / MANIFEST_FILE, limits.MANIFEST_BYTES)


def _holds_a_link(folder: Path) -> bool:
    with os.scandir(folder) as paths:
        return any(path.is_symlink() for path in paths)


def load_submission(folder: Path, board: BoardFolder) -> StoredEntry:
    """The entry in a folder, which must be whole and made for this board."""
    manifest = read_manifest(folder)
    if folder.name not in (folder_name(manifest.name), owned_folder(manifest.team, manifest.name)):
        raise TaxoboardError(
            f"{folder}: a method called {quote(manifest.name)} belongs in a folder called "
            f"{folder_name(manifest.name)}, unless a team owns it. Rename it."
        )
    if not board.has_fingerprint(manifest.splits_fingerprint):
        error = OtherSplitsError(
            f"{folder}: it was made for other splits or categories. If protocol/ has changed since, "
            "restore that; if not, submit the predictions to this board with --replace."
        )
        error.fingerprint = manifest.splits_fingerprint
        raise error
    predictions = load_predictions(folder, manifest.predictions_sha256, board)
    about = manifest.model_dump(include=set(About.model_fields))
    return StoredEntry(folder, manifest, Submission(predictions=predictions, **about))


def load_predictions(folder: Path, sha256: str, board: BoardFolder) -> Predictions:
    """The predictions with this hash, from their file in `folder`."""
    path = folder / data_file(sha256)
    with naming(path):
        data = read_bytes(path) if path.exists() else b""
        if hashlib.sha256(data).hexdigest() != sha256:
            fault = "does not match its hash" if data else "is missing or empty"
            raise TaxoboardError(f"it {fault}. Restore it from git, or submit again with --replace.")
        return {
            n_train: board.nodes.placed(entered)
            if isinstance(entered, Answers) and entered.nodes
            else entered
            for n_train, entered in from_npz(data, board.visible).items()
        }


def load_all(board: BoardFolder, names: Iterable[str]) -> tuple[list[StoredEntry], list[Invalid]]:
    """The valid entries in the folders of these names, and apart from them those that are damaged."""
    valid, errors = load_folders(board, [board.path / SUBMISSIONS / name for name in sorted(names)])
    if not valid:
        _check_protocol(board, list(errors.values()))
    return valid, [as_invalid(folder, str(error)) for folder, error in errors.items()]


def load_folders(board: BoardFolder, folders: list[Path]) -> tuple[list[StoredEntry], dict[Path, Exception]]:
    """The valid entries in some folders, and what is wrong with each of the others."""
    board.load_lists()
    valid = []
    errors: dict[Path, Exception] = {}
    for folder in folders:
        try:
            valid.append(load_submission(folder, board))
        except (TaxoboardError, OSError) as error:
            errors[folder] = error.with_traceback(None)  # whose frames would keep the file in memory
    return valid, errors


def _check_protocol(board: BoardFolder, errors: list[Exception]) -> None:
    """Blame the board where all its entries agree with each other, and not with it."""
    fingerprints = [error.fingerprint for error in errors if isinstance(error, OtherSplitsError)]
    if len(fingerprints) == len(errors) > 1 and len(set(fingerprints)) == 1:
        raise TaxoboardError(
            f"{board.path / 'protocol'}: its splits or its order of categories are not those that all "
            "entries were made for. Restore splits.parquet and categories.csv from git or a backup."
        )


def as_invalid(folder: Path, problem: str) -> Invalid:
    """An entry's fault as the site shows it: short text that does not depend on where the board lies."""
    problem = problem.replace(str(folder), f"{SUBMISSIONS}/{folder.name}")
    return Invalid(printable(folder.name), one_line(printable(problem), LONGEST_PROBLEM))


def printable(text: str) -> str:
    """Text that may hold a file's name, with any bytes that are not UTF-8 replaced."""
    return os.fsencode(text).decode(errors="replace")


def pack(
    board: BoardFolder, about: About, predictions: Predictions, sources: Mapping[str, str]
) -> tuple[Manifest, bytes]:
    """The manifest and the npz file that store an entry. `sources` has the hash of each submitted file."""
    data = to_npz(predictions)
    for n_train, entered in predictions.items():
        key = board.visible.keys[n_train]
        runs = key.runs_of(entered)
        most = most_runs(key.experiment)
        if runs > most:
            raise TaxoboardError(f"it has {runs} runs, and this board takes {most} at most.")
    manifest = Manifest.of(
        **about.model_dump(),
        format=FORMAT,
        sources=sources,
        splits_fingerprint=board.fingerprint,
        predictions_sha256=hashlib.sha256(data).hexdigest(),
    )
    return manifest, data


def write(folder: Path, manifest: Manifest, data: bytes, other_files: Mapping[str, bytes]) -> None:
    """Write an entry, in one step with `other_files`, which are named from the board's folder.

    The caller holds the lock.
    """
    # The manifest goes last: until then, the old one still names the old data.
    files = {manifest.data_file: data, MANIFEST_FILE: manifest.to_yaml()}
    if folder.is_symlink():
        folder.unlink()
    if other_files:
        entry_files = {f"{SUBMISSIONS}/{folder.name}/{name}": content for name, content in files.items()}
        write_together(folder.parent.parent, {**other_files, **entry_files})
    elif folder.exists():
        write_all(folder, files)
    else:
        with new_folder(folder) as staging:
            write_all(staging, files)

    for path in [*folder.glob("predictions-*.npz"), *folder.glob(f"{PARTIAL}*")]:
        if path.name not in files:
            remove(path)
