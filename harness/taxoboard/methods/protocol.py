"""All that a method must be for `taxoboard run` to run it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from numpy.typing import ArrayLike

from taxoboard.core.arrays import Ints


@dataclass(frozen=True)
class Setup:
    """What a method is told before it sees a split."""

    categories: tuple[str, ...]
    """The board's category ids. A label is a position in them."""
    seed: int = 0
    """A seed drawn from `--seed` and the split, so that trials differ and a command repeats its result."""
    device: str = "cpu"
    """A torch device, such as `cpu` or `cuda:0`."""


class Method(Protocol):
    """A classifier for one split. It is fitted before it is shown a test image, and then thrown away."""

    def fit(self, images: Sequence[Path], labels: Ints, /) -> object:
        """Learn from the training images and their category positions. A method may have no `fit`."""

    def predict(self, images: Sequence[Path], /) -> ArrayLike:
        """Return a position for each image (-1 for none), or a row of scores, one for each category."""


Factory = Callable[[Setup], Method]
"""A function that makes a fresh method for each split. A class whose constructor takes a `Setup` is one."""
