"""The features of the 2007 example: an image sampled onto a small grid."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL.Image import Image, Resampling


@dataclass(frozen=True)
class Thumbnail:
    """Mean RGB on a square grid, centred and of unit length: a dot product of two is their correlation."""

    side: int = 8

    @property
    def key(self) -> str:
        return f"thumbnail 1, side {self.side}"

    def describe(self, images: Iterable[Image]) -> Iterator[NDArray[np.float32]]:
        for image in images:
            thumbnail = image.resize((self.side, self.side), Resampling.BOX)
            pixels = np.asarray(thumbnail, np.float64).ravel()
            pixels -= pixels.mean()
            # An image of one flat grey has no length, and correlates with nothing.
            length = np.linalg.norm(pixels) or 1.0
            yield (pixels / length).astype(np.float32)
