"""A split in the form that a training loop wants: lists of ids, and datasets of images."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

import numpy as np

from taxoboard.core.arrays import Ints

TEST_LABEL = -1
"""The label that a dataset gives every test item, in place of its true one."""


@dataclass(frozen=True)
class ImageDataset:
    """A sequence of (image, label) pairs, which a torch DataLoader takes as a map-style dataset."""

    paths: Sequence[Path]
    labels: Sequence[int]
    transform: Callable[[Any], Any] | None = None
    """A function that each image, opened by Pillow as RGB, is passed through."""

    def __len__(self) -> int:
        return len(self.paths)

    def __getitem__(self, index: int) -> tuple[Any, int]:
        # Every command that scores imports this module, and few of them need Pillow.
        from taxoboard.images import open_image

        image = open_image(self.paths[index])
        if self.transform:
            image = self.transform(image)
        return image, self.labels[index]


@dataclass(frozen=True, eq=False)
class Split:
    """The training, validation and test items of one trial at one N_train. It holds no test labels."""

    n_train: int | None
    trial: int
    """The trial's number, counted from 1."""
    categories: tuple[str, ...] = field(repr=False)
    train_ids: tuple[str, ...] = field(repr=False)
    train_labels: Ints = field(repr=False)
    """Each training item's category, as a position in `categories`."""
    test_ids: tuple[str, ...] = field(repr=False)
    val_ids: tuple[str, ...] = field(default=(), repr=False)
    """The items for validation, where the organiser set some aside."""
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
        items_by_role = {
            "train": (self.train_ids, self.train_labels.tolist()),
            "val": (self.val_ids, self.val_labels.tolist()),
            "test": (self.test_ids, [TEST_LABEL] * len(self.test_ids)),
        }
        ids, labels = items_by_role[role]
        paths = [Path(images, item) for item in ids]
        return ImageDataset(paths, labels, transform)
