"""The work of one split, its outcome, and the checkpoints that keep outcomes until the run ends."""

import io
import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from taxoboard.core.arrays import NONE, Array
from taxoboard.core.training import Split
from taxoboard.errors import TaxoboardError, naming
from taxoboard.files import write_atomically
from taxoboard.methods.classifiers.base import ReferenceMethod
from taxoboard.methods.protocol import Factory, Method, Setup
from taxoboard.readers.formats.objects import as_array


@dataclass(frozen=True, eq=False)
class SplitOutcome:
    """What a method answered on one split, and what it learned there."""

    key: str
    """The key of the job that it came from."""
    predictions: Array
    """A position for each test image, or a row of scores."""
    learned: dict[str, float]
    """Figures for the entry to record. Only a reference method has any."""


@dataclass(frozen=True, eq=False, kw_only=True)
class SplitJob:
    """All that a worker needs to train and test a method once on one split."""

    key: str
    """A hash of everything on which the outcome depends."""
    factory: Factory
    setup: Setup
    split: Split
    run_index: int
    """Which of the `--runs` trainings on this split it is, counted from 0."""
    train_images: Sequence[Path]
    test_images: Sequence[Path]

    def run(self) -> SplitOutcome:
        """Fit a fresh method, and only then show it the test images."""
        method = self.factory(self.setup)
        if not hasattr(method, "predict"):
            raise TaxoboardError(
                f"the factory returned {type(method).__name__}, which is not a method: "
                "it needs predict(images), and fit(images, labels) if it learns."
            )
        if hasattr(method, "fit"):
            self._fit(method)
        predictions = self._predict(method)
        learned = method.learned if isinstance(method, ReferenceMethod) else {}
        return SplitOutcome(self.key, predictions, learned)

    def _fit(self, method: Method) -> None:
        try:
            # The method gets copies, so that if it shuffles them in place it disturbs no other split.
            method.fit(list(self.train_images), self.split.train_labels.astype(np.int64))
        except Exception as error:
            if self.train_images:
                raise
            raise TaxoboardError(
                f"this board has no training items, and the method's fit failed on none: {error!r}. "
                "A method that needs no training may have no fit."
            ) from error

    def _predict(self, method: Method) -> Array:
        answer = method.predict(list(self.test_images))
        # Submitting checks it too, but that is only after the last split.
        with naming(_name_of(self.split)):
            return _as_predictions(answer, len(self.test_images), len(self.setup.categories))


@dataclass(frozen=True)
class Checkpoints:
    """The outcomes of the finished splits of unfinished runs, in a file each."""

    folder: Path

    def save(self, outcome: SplitOutcome) -> None:
        buffer = io.BytesIO()
        np.savez(buffer, predictions=outcome.predictions, learned=json.dumps(outcome.learned))
        write_atomically(self._path(outcome.key), buffer.getvalue(), durable=False)

    def load(self, job: SplitJob) -> SplitOutcome | None:
        """Return a job's outcome, or None if it is absent or damaged and must be worked out again."""
        try:
            with self._path(job.key).open("rb") as file, np.load(file) as arrays:
                learned = json.loads(arrays["learned"].item())
                return SplitOutcome(job.key, arrays["predictions"], learned)
        except (OSError, ValueError, EOFError, KeyError, BadZipFile):
            return None

    def discard(self, jobs: Sequence[SplitJob]) -> None:
        for job in jobs:
            self._path(job.key).unlink(missing_ok=True)

    def _path(self, key: str) -> Path:
        return self.folder / f"{key}.npz"


def _name_of(split: Split) -> str:
    if split.n_train is None:
        return f"trial {split.trial}"
    return f"N_train {split.n_train}, trial {split.trial}"


def _as_predictions(answer: object, n_images: int, n_categories: int) -> Array:
    """Return what `predict` gave as an array of positions or of scores, or refuse it."""
    predictions = as_array(answer)
    is_whole = predictions.dtype.kind in "iu"
    is_float = predictions.dtype.kind == "f"
    is_bool = predictions.dtype.kind == "b"

    if predictions.shape == (n_images,) and is_whole:
        if predictions.min() < NONE or predictions.max() >= n_categories:
            raise TaxoboardError(
                f"predict returned a position outside 0 to {n_categories - 1} (or -1 for none)."
            )
        return predictions
    if predictions.shape == (n_images, n_categories) and (is_whole or is_float or is_bool):
        if np.isnan(predictions).any():
            raise TaxoboardError("predict returned a score that is NaN.")
        return predictions if is_float else predictions.astype(np.float64)
    raise TaxoboardError(
        f"predict returned {predictions.dtype} values of shape {predictions.shape}. It must return "
        f"whole-number positions of shape ({n_images},) or scores of shape ({n_images}, {n_categories})."
    )
