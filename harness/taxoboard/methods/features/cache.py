"""Each image's features, computed once and found again by the image's content."""

import hashlib
import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import numpy as np
from PIL.Image import Image

from taxoboard.core.arrays import Array
from taxoboard.errors import TaxoboardError, no_such_images
from taxoboard.files import write_atomically
from taxoboard.images import open_image

BATCH_SIZE = 32


class Descriptor(Protocol):
    """A function of single images. It fits nothing, so it can carry nothing between splits."""

    @property
    def key(self) -> str:
        """Text that changes whenever the result would: a name, a revision and every setting."""

    def describe(self, images: Iterable[Image]) -> Iterable[Array]:
        """Return one array for each RGB image."""


def content_digest(path: Path) -> str:
    """Hash an image file's bytes."""
    try:
        return hashlib.sha256(path.read_bytes()).hexdigest()
    except FileNotFoundError:
        raise no_such_images([path]) from None
    except OSError as error:
        raise TaxoboardError(f"{path}: cannot read this image: {error.strerror}.") from error


@dataclass(frozen=True)
class FeatureCache:
    """A folder per descriptor and a file per image, so that any number of processes can share it."""

    folder: Path

    def load(self, descriptor: Descriptor, images: Sequence[Path]) -> list[Array]:
        """Return the features of `images`, computing and storing those that are missing or damaged."""
        shelf = self._shelf(descriptor)
        entries = [shelf / f"{content_digest(image)}.npy" for image in images]
        features = {entry: stored for entry in entries if (stored := _read(entry)) is not None}
        missing = [
            (entry, image) for entry, image in zip(entries, images, strict=True) if entry not in features
        ]
        for start in range(0, len(missing), BATCH_SIZE):
            batch = missing[start : start + BATCH_SIZE]
            computed = descriptor.describe(open_image(image) for _, image in batch)
            for (entry, _), array in zip(batch, computed, strict=True):
                _write(entry, array)
                features[entry] = array
        return [features[entry] for entry in entries]

    def table(self, descriptor: Descriptor, images: Sequence[Path]) -> Array:
        """Return features of one shape as a single array, with a row per image."""
        return np.array(self.load(descriptor, images))

    def holds(self, descriptor: Descriptor) -> set[str]:
        """Return the content digests of the images that `descriptor` has already described."""
        return {entry.stem for entry in self._shelf(descriptor).glob("*.npy")}

    def _shelf(self, descriptor: Descriptor) -> Path:
        return self.folder / hashlib.sha256(descriptor.key.encode()).hexdigest()[:16]


def _read(entry: Path) -> Array | None:
    try:
        stored: Array = np.load(entry)
    except (OSError, ValueError, EOFError):
        return None
    return stored


def _write(entry: Path, array: Array) -> None:
    buffer = io.BytesIO()
    np.save(buffer, array)
    write_atomically(entry, buffer.getvalue(), durable=False)
