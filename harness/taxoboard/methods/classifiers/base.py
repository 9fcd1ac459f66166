"""What the reference methods have beyond the public protocol."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from taxoboard.core.arrays import Array, Ints
from taxoboard.methods.features.backbone import Backbone
from taxoboard.methods.features.cache import Descriptor, FeatureCache
from taxoboard.methods.protocol import Setup


@dataclass(frozen=True)
class Resources:
    """Where a reference method gets its features."""

    cache: FeatureCache
    backbone: Backbone


class ReferenceMethod(ABC):
    """A method that names its features, so that a run can compute them once, ahead of every split."""

    descriptors: ClassVar[tuple[Descriptor, ...]] = ()
    """What it reads from the cache; a pretrained method reads the backbone's features instead."""

    def __init__(self, setup: Setup, resources: Resources) -> None:
        self.setup = setup
        self.n_categories = len(setup.categories)
        self.cache = resources.cache
        self.backbone = resources.backbone
        self.learned: dict[str, float] = {}
        """Figures that `fit` found and the entry records, such as kernel weights."""

    @abstractmethod
    def fit(self, images: Sequence[Path], labels: Ints) -> None: ...

    @abstractmethod
    def predict(self, images: Sequence[Path]) -> Array: ...
