"""The submissions/ folder: a folder for each method, and no shared index."""

import hashlib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from taxoboard.board.folder import BoardFolder
from taxoboard.board.schema import FORMAT, Schema, WebLink
from taxoboard.board.settings import SUBMISSIONS
from taxoboard.board.submissions.npz import from_npz, to_npz
from taxoboard.board.writing import exclusively
from taxoboard.core.facts import tidy_facts
from taxoboard.core.names import folder_name, normal_form, tidy_name
from taxoboard.core.predictions import Answers, Invalid, Predictions, Submission
from taxoboard.errors import TaxoboardError, did_you_mean, naming, quote
from taxoboard.files import PARTIAL, new_folder, remove, remove_folder, write_all
from taxoboard.readers.formats.text import read_bytes
from taxoboard.readers.formats.yaml import dump

MANIFEST_FILE = "submission.yaml"


def _facts(given: Any) -> Any:
    return tidy_facts(given) if isinstance(given, Mapping) else given


class About(Schema):
    """What an entrant says of a method."""

    name: Annotated[str, AfterValidator(tidy_name)]
    team: str = ""
    url: WebLink | None = None
    description: str = ""
    extra_data: bool = False
    facts: Annotated[dict[str, str], BeforeValidator(_facts)] = Field(default_factory=dict)
    settings: dict[str, str] = Field(default_factory=dict)
    """A run's record: seed, backbone, versions."""


class Manifest(About):
    format: Annotated[int, Field(ge=1, le=FORMAT)]
    sources: dict[str, str] = Field(default_factory=dict)
    """The SHA-256 of each file that was submitted."""
    splits_fingerprint: str
    predictions_sha256: Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]

    @property
    def data_file(self) -> str:
        """Named by its content, so that a replacement can be written before the old one goes."""
        return f"predictions-{self.predictions_sha256[:12]}.npz"


def folder_of(board: BoardFolder, name: str) -> Path:
    return board.path / SUBMISSIONS / folder_name(name)


def folders(board: BoardFolder) -> list[Path]:
    return sorted(each for each in (board.path / SUBMISSIONS).glob("[!.]*") if each.is_dir())


def load_submission(folder: Path, board: BoardFolder) -> Submission:
    if not (folder / MANIFEST_FILE).exists():
        raise TaxoboardError(
            f"{folder}: it has no {MANIFEST_FILE}. Restore it from git, or submit again with --replace."
        )
    manifest = Manifest.read(folder / MANIFEST_FILE)
    with naming(folder):
        if folder.name != folder_name(manifest.name):
            raise TaxoboardError(
                f"a method called {quote(manifest.name)} belongs in a folder called "
                f"{folder_name(manifest.name)}. Rename it."
            )
        if not board.has_fingerprint(manifest.splits_fingerprint):
            raise TaxoboardError(
                "it was made for other splits or categories. "
                "Submit the predictions to this board with --replace."
            )
    with naming(folder / manifest.data_file):
        data = read_bytes(folder / manifest.data_file) if (folder / manifest.data_file).exists() else b""
        if hashlib.sha256(data).hexdigest() != manifest.predictions_sha256:
            fault = "does not match its hash" if data else "is missing or empty"
            raise TaxoboardError(f"it {fault}. Restore it from git, or submit again with --replace.")
        about = manifest.model_dump(include=set(About.model_fields))
        return Submission(predictions=from_npz(data, board.visible), **about)


def load_all(board: BoardFolder) -> tuple[list[Submission], list[Invalid]]:
    """Submissions by name, and apart from them those that are damaged."""
    _ = board.fingerprint  # a fault of the board's own is not a submission's
    valid, invalid = [], []
    for folder in folders(board):
        try:
            valid.append(load_submission(folder, board))
        except TaxoboardError as error:
            # The site shows this, so it must not depend on where the board lies.
            invalid.append(
                Invalid(folder.name, str(error).replace(str(folder), f"{SUBMISSIONS}/{folder.name}"))
            )
    return sorted(valid, key=lambda each: each.name), invalid


def check_free(board: BoardFolder, name: str) -> None:
    if folder_of(board, name).exists():
        raise TaxoboardError(
            f"{quote(name)} is already on the board. Add --replace, or choose another --name."
        )


def store(
    board: BoardFolder, about: About, predictions: Predictions, sources: Mapping[str, str], *, replace: bool
) -> None:
    data = to_npz(predictions)
    # Where it can, an entry stays readable by the release that made its board.
    keys = board.target.benchmark.keys
    has_runs = any(keys[n_train].runs_of(each) > 1 for n_train, each in predictions.items())
    has_probabilities = any(isinstance(x, Answers) and x.confidence is not None for x in predictions.values())
    version = FORMAT if has_runs or has_probabilities or about.facts else board.settings.format
    hashes = {"splits_fingerprint": board.fingerprint, "predictions_sha256": hashlib.sha256(data).hexdigest()}
    manifest = Manifest.of(**about.model_dump(), format=version, sources=sources, **hashes)
    # The manifest goes last: until then, the old one still names the old data.
    files = {manifest.data_file: data, MANIFEST_FILE: dump({"format": version} | manifest.plain()).encode()}
    folder = folder_of(board, about.name)
    with exclusively(board.path):
        if not replace:
            check_free(board, about.name)
        if folder.exists():
            write_all(folder, files)
            for stale in [*folder.glob("predictions-*.npz"), *folder.glob(f"{PARTIAL}*")]:
                if stale.name not in files:
                    remove(stale)
        else:
            with new_folder(folder) as staging:
                write_all(staging, files)


def withdraw(board: BoardFolder, name: str) -> None:
    """Remove a method, given its name or, for one whose name cannot be read, its folder's."""
    by_name = {each.name: each for each in folders(board)}
    folder = by_name.get(folder_name(normal_form(name))) or by_name.get(name)
    if folder is None:
        names = [*(each.name for each in load_all(board)[0]), *by_name]
        raise TaxoboardError(f"no method is called {quote(name)}.{did_you_mean(name, reversed(names))}")
    with exclusively(board.path):
        remove_folder(folder)
