"""Loads an entry from its folder, and writes one."""

import hashlib
import os
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from taxoboard.board.folder import BoardFolder
from taxoboard.board.schema import FORMAT
from taxoboard.board.settings import SUBMISSIONS
from taxoboard.board.submissions.folders import entry_folders, owned_folder
from taxoboard.board.submissions.manifest import MANIFEST_FILE, About, Manifest, data_file
from taxoboard.board.submissions.npz import from_npz, most_runs, to_npz
from taxoboard.board.writing import write_together
from taxoboard.core.names import folder_name, one_line
from taxoboard.core.predictions import Answers, Invalid, Predictions, Submission
from taxoboard.errors import TaxoboardError, naming, quote
from taxoboard.files import PARTIAL, new_folder, remove, write_all
from taxoboard.readers import limits
from taxoboard.readers.formats.text import read_bytes

LONGEST_PROBLEM = 600
OTHER_SPLITS = "it was made for other splits or categories"


@dataclass(frozen=True, eq=False)
class Stored:
    folder: Path
    manifest: Manifest
    submission: Submission


def load_submission(folder: Path, board: BoardFolder) -> Stored:
    if folder.is_symlink() or any(each.is_symlink() for each in folder.iterdir()):
        raise TaxoboardError(
            f"{folder}: it is a link, or holds one. Keep only what `taxoboard submit` wrote."
        )
    if not (folder / MANIFEST_FILE).exists():
        raise TaxoboardError(
            f"{folder}: it has no {MANIFEST_FILE}. Restore it from git, or submit again with --replace."
        )
    manifest = Manifest.read(folder / MANIFEST_FILE, limits.MANIFEST_BYTES)
    with naming(folder):
        if folder.name not in (folder_name(manifest.name), owned_folder(manifest.team, manifest.name)):
            raise TaxoboardError(
                f"a method called {quote(manifest.name)} belongs in a folder called "
                f"{folder_name(manifest.name)}, unless a team owns it. Rename it."
            )
        if not board.has_fingerprint(manifest.splits_fingerprint):
            raise TaxoboardError(
                f"{OTHER_SPLITS}. If protocol/ has changed since, restore that; if not, "
                "submit the predictions to this board with --replace."
            )
    predictions = load_predictions(folder, manifest.predictions_sha256, board)
    about = manifest.model_dump(include=set(About.model_fields))
    return Stored(folder, manifest, Submission(predictions=predictions, **about))


def load_predictions(folder: Path, sha256: str, board: BoardFolder) -> Predictions:
    with naming(path := folder / data_file(sha256)):
        data = read_bytes(path) if path.exists() else b""
        if hashlib.sha256(data).hexdigest() != sha256:
            fault = "does not match its hash" if data else "is missing or empty"
            raise TaxoboardError(f"it {fault}. Restore it from git, or submit again with --replace.")
        return from_npz(data, board.visible)


def load_all(board: BoardFolder, chosen: list[Path] | None = None) -> tuple[list[Stored], list[Invalid]]:
    """Entries, and apart from them those that are damaged."""
    _ = board.fingerprint  # a fault of the board's own is not a submission's

    def load(folder: Path) -> Stored | Invalid:
        try:
            return load_submission(folder, board)
        except (TaxoboardError, OSError) as error:
            return as_invalid(folder, str(error))

    with ThreadPoolExecutor(2) as pool:  # hashing and unpacking release the interpreter's lock
        loaded = [*pool.map(load, entry_folders(board.path) if chosen is None else chosen)]
    valid = [each for each in loaded if isinstance(each, Stored)]
    invalid = [each for each in loaded if isinstance(each, Invalid)]
    if chosen is None and not valid and len(invalid) > 1 and all(OTHER_SPLITS in x.problem for x in invalid):
        _check_protocol(board)
    return valid, invalid


def _check_protocol(board: BoardFolder) -> None:
    """Where all entries agree with each other and not with the board, it is the board that has changed."""
    manifests = (Manifest.read(each / MANIFEST_FILE) for each in entry_folders(board.path))
    if len({each.splits_fingerprint for each in manifests}) == 1:
        raise TaxoboardError(
            f"{board.path / 'protocol'}: its splits or its order of categories are not those that all "
            "entries were made for. Restore splits.parquet and categories.csv from git or a backup."
        )


def as_invalid(folder: Path, problem: str) -> Invalid:
    """The site shows it, so it must be short text that does not depend on where the board lies."""
    problem = problem.replace(str(folder), f"{SUBMISSIONS}/{folder.name}")
    name, problem = (os.fsencode(each).decode(errors="replace") for each in (folder.name, problem))
    return Invalid(name, one_line(problem, LONGEST_PROBLEM))


def pack(
    board: BoardFolder, about: About, predictions: Predictions, sources: Mapping[str, str]
) -> tuple[Manifest, bytes]:
    data, keys = to_npz(predictions), board.visible.keys
    runs = {n_train: keys[n_train].runs_of(each) for n_train, each in predictions.items()}
    for n_train, number in runs.items():
        if number > (most := most_runs(keys[n_train].experiment)):
            raise TaxoboardError(f"it has {number} runs, and this board takes {most} at most.")
    # Where it can, an entry stays readable by the release that made its board.
    has_probabilities = any(isinstance(x, Answers) and x.confidence is not None for x in predictions.values())
    version = FORMAT if max(runs.values()) > 1 or has_probabilities or about.facts else board.settings.format
    hashes = {"splits_fingerprint": board.fingerprint, "predictions_sha256": hashlib.sha256(data).hexdigest()}
    return Manifest.of(**about.model_dump(), format=version, sources=sources, **hashes), data


def write(folder: Path, manifest: Manifest, data: bytes, beside: Mapping[str, bytes]) -> None:
    """Under the lock, and in one step with any files `beside` it, named from the board's folder."""
    # The manifest goes last: until then, the old one still names the old data.
    files = {manifest.data_file: data, MANIFEST_FILE: manifest.to_yaml()}
    if folder.is_symlink():
        folder.unlink()
    if beside:
        own = {f"{SUBMISSIONS}/{folder.name}/{name}": content for name, content in files.items()}
        write_together(folder.parent.parent, {**beside, **own})
    elif folder.exists():
        write_all(folder, files)
    else:
        with new_folder(folder) as staging:
            write_all(staging, files)
    for stale in [*folder.glob("predictions-*.npz"), *folder.glob(f"{PARTIAL}*")]:
        if stale.name not in files:
            remove(stale)
