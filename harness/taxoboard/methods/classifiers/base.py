"""What the reference methods share: their base class, and a balanced way to divide a training list."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

import numpy as np

from taxoboard.core.arrays import Array, Ints
from taxoboard.methods.features.backbone import Backbone
from taxoboard.methods.features.cache import Descriptor, FeatureCache
from taxoboard.methods.protocol import Setup

UNTRAINED = -1e9
"""The score of a category that had no training image. It is below that of any other."""


@dataclass(frozen=True)
class FeatureSources:
    """Where a reference method gets its features."""

    cache: FeatureCache
    backbone: Backbone


class ReferenceMethod(ABC):
    """A method that names its features, so that a run can compute them once, ahead of every split."""

    descriptors: ClassVar[tuple[Descriptor, ...]] = ()
    """The features that it reads from the cache. A pretrained method reads the backbone's instead."""

    def __init__(self, setup: Setup, sources: FeatureSources) -> None:
        self.setup = setup
        self.n_categories = len(setup.categories)
        self.cache = sources.cache
        self.backbone = sources.backbone
        self.learned: dict[str, float] = {}
        """Figures that `fit` found and the entry records, such as kernel weights."""

    @abstractmethod
    def fit(self, images: Sequence[Path], labels: Ints) -> None:
        """Learn from the training images and their category positions."""

    @abstractmethod
    def predict(self, images: Sequence[Path]) -> Array:
        """Return a position for each image (-1 for none), or a row of scores, one for each category."""


def shuffled_ranks(labels: Ints, seed: int) -> Ints:
    """Return a number for each item, counting from 0 within its category in a random order.

    The items below some number are a balanced sample, and the numbers modulo k are k balanced folds.
    """
    generator = np.random.default_rng(seed)
    ranks = np.empty(len(labels), np.intp)
    for category in np.unique(labels):
        members = np.flatnonzero(labels == category)
        ranks[members] = generator.permutation(len(members))
    return ranks
