"""One split's work: fit a fresh method, and only then show it the test images."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from taxoboard.core.arrays import NONE, Array
from taxoboard.core.training import Split
from taxoboard.errors import TaxoboardError, naming
from taxoboard.methods.classifiers.base import ReferenceMethod
from taxoboard.methods.protocol import Factory, Method, Setup
from taxoboard.readers.formats.objects import detached


@dataclass(frozen=True, eq=False)
class Outcome:
    key: str
    """That of its job."""
    predictions: Array
    learned: dict[str, float] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Job:
    key: str
    """A hash of everything on which the outcome depends."""
    factory: Factory
    setup: Setup
    split: Split
    train_images: Sequence[Path]
    test_images: Sequence[Path]

    def run(self) -> Outcome:
        method = self.factory(self.setup)
        if not hasattr(method, "predict"):
            raise TaxoboardError(
                f"the factory returned {type(method).__name__}, which is not a method: "
                "it needs predict(images), and fit(images, labels) if it learns."
            )
        if hasattr(method, "fit"):
            self._fit(method)
        answer = method.predict(list(self.test_images))
        experiment = "" if self.split.n_train is None else f"N_train {self.split.n_train}, "
        with naming(f"{experiment}trial {self.split.trial}"):
            predictions = _checked(answer, len(self.test_images), len(self.setup.categories))
        return Outcome(self.key, predictions, method.learned if isinstance(method, ReferenceMethod) else {})

    def _fit(self, method: Method) -> None:
        try:
            # Copies, so that a method that shuffles its lists in place disturbs no other split.
            method.fit(list(self.train_images), self.split.train_labels.astype(np.int64))
        except Exception as error:
            if self.train_images:
                raise
            raise TaxoboardError(
                f"this board has no training items, and the method's fit failed on none: {error!r}. "
                "A method that needs no training may have no fit."
            ) from error


def split_seed(seed: int, split: Split, run: int) -> int:
    """Give each split and run a seed of its own, the same whichever others are run, and in whatever order."""
    return int(np.random.SeedSequence([seed, split.n_train or 0, split.trial]).generate_state(run + 1)[run])


def _checked(answer: object, images: int, categories: int) -> Array:
    """Refuse a wrong answer at the first split, and not after the last."""
    predictions = np.asarray(detached(answer))
    if predictions.shape == (images,) and predictions.dtype.kind in "iu":
        if predictions.min() < NONE or predictions.max() >= categories:
            raise TaxoboardError(
                f"predict returned a position outside 0 to {categories - 1} (or -1 for none)."
            )
        return predictions
    if predictions.shape == (images, categories) and predictions.dtype.kind in "biuf":
        if np.isnan(predictions).any():
            raise TaxoboardError("predict returned a score that is NaN.")
        return predictions if predictions.dtype.kind == "f" else predictions.astype(np.float64)
    raise TaxoboardError(
        f"predict returned {predictions.dtype} values of shape {predictions.shape}. It must return "
        f"whole-number positions of shape ({images},) or scores of shape ({images}, {categories})."
    )
