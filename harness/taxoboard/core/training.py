"""A split as a training loop wants it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

import numpy as np

from taxoboard.core.arrays import Ints

UNKNOWN = -1
"""The label that a dataset gives a test item."""


@dataclass(frozen=True)
class ImageDataset:
    """(image, label) pairs. A torch DataLoader takes it as a map-style dataset."""

    paths: Sequence[Path]
    labels: Sequence[int]
    transform: Callable[[Any], Any] | None = None

    def __len__(self) -> int:
        return len(self.paths)

    def __getitem__(self, index: int) -> tuple[Any, int]:
        from taxoboard.images import open_image

        image = open_image(self.paths[index])
        return (self.transform(image) if self.transform else image), self.labels[index]


@dataclass(frozen=True, eq=False)
class Split:
    """One trial at one N_train. It holds no test labels."""

    n_train: int | None
    trial: int
    """From 1."""
    categories: tuple[str, ...] = field(repr=False)
    train_ids: tuple[str, ...] = field(repr=False)
    train_labels: Ints = field(repr=False)
    """Positions in `categories`."""
    test_ids: tuple[str, ...] = field(repr=False)
    val_ids: tuple[str, ...] = field(default=(), repr=False)
    """Items for validation, where the organiser set some aside."""
    val_labels: Ints = field(default_factory=lambda: np.arange(0), repr=False)

    def dataset(
        self,
        images: str | Path,
        role: Literal["train", "val", "test"],
        transform: Callable[[Any], Any] | None = None,
    ) -> ImageDataset:
        """The images at `images/id` of one `role`, each passed through `transform`. Test labels are -1.

        >>> len(Board("birds").splits()[0].dataset("photos", "train"))
        4
        """
        ids, labels = {
            "train": (self.train_ids, self.train_labels.tolist()),
            "val": (self.val_ids, self.val_labels.tolist()),
            "test": (self.test_ids, [UNKNOWN] * len(self.test_ids)),
        }[role]
        return ImageDataset([Path(images, item) for item in ids], labels, transform)
