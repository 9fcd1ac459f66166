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
"""How many images a descriptor is given at a time."""


class Descriptor(Protocol):
    """A function of single images. It fits nothing, so it can carry nothing between splits."""

    @property
    def key(self) -> str:
        """Text that changes whenever the result would: a name, a revision and every setting."""

    def describe(self, images: Iterable[Image]) -> Iterable[Array]:
        """Return one array for each RGB image."""


@dataclass(frozen=True)
class FeatureCache:
    """A folder per descriptor and a file per image, so that any number of processes can share it."""

    folder: Path

    def load(self, descriptor: Descriptor, images: Sequence[Path]) -> list[Array]:
        """Return the features of `images`, computing and storing those that are missing or damaged."""
        folder = self._folder_of(descriptor)
        files = {image: folder / f"{content_digest(image)}.npy" for image in images}

        features = {}
        missing = []
        for image in images:
            stored = _read_features(files[image])
            if stored is None:
                missing.append(image)
            else:
                features[files[image]] = stored

        for batch in batches(missing, BATCH_SIZE):
            descriptions = descriptor.describe(open_image(image) for image in batch)
            for image, description in zip(batch, descriptions, strict=True):
                _write_features(files[image], description)
                features[files[image]] = description
        return [features[files[image]] for image in images]

    def table(self, descriptor: Descriptor, images: Sequence[Path]) -> Array:
        """Return features of one shape as a single array, with a row per image."""
        return np.array(self.load(descriptor, images))

    def store(self, descriptor: Descriptor, images: Sequence[Path]) -> int:
        """Make sure that `images` are described. Return only their number, for a worker to send back."""
        return len(self.load(descriptor, images))

    def stored_digests(self, descriptor: Descriptor) -> set[str]:
        """Return the content digests of the images that `descriptor` has already described."""
        return {file.stem for file in self._folder_of(descriptor).glob("*.npy")}

    def _folder_of(self, descriptor: Descriptor) -> Path:
        digest = hashlib.sha256(descriptor.key.encode()).hexdigest()
        return self.folder / digest[:16]


def content_digest(image: Path) -> str:
    """Return the hash of an image file's bytes."""
    try:
        return hashlib.sha256(image.read_bytes()).hexdigest()
    except FileNotFoundError:
        raise no_such_images([image]) from None
    except OSError as error:
        raise TaxoboardError(f"{image}: cannot read this image: {error.strerror}.") from error


def batches(images: Sequence[Path], size: int) -> list[Sequence[Path]]:
    """Return `images` in order, cut into pieces of at most `size`."""
    return [images[start : start + size] for start in range(0, len(images), size)]


def _read_features(file: Path) -> Array | None:
    """Return an image's stored features, or None if the file is absent or damaged."""
    try:
        features: Array = np.load(file)
    except (OSError, ValueError, EOFError):
        return None
    return features


def _write_features(file: Path, features: Array) -> None:
    buffer = io.BytesIO()
    np.save(buffer, features)
    write_atomically(file, buffer.getvalue(), durable=False)
