"""Features are computed once, and found by content."""

import shutil
from dataclasses import dataclass, field

import numpy as np
import pytest
from PIL import Image

from taxoboard.methods.features.cache import FeatureCache
from taxoboard.methods.features.thumbnail import Thumbnail


@dataclass
class FirstPixel:
    """A descriptor that gives an image's first grey level, and notes each one that it sees."""

    key: str = "first pixel"
    seen: list = field(default_factory=list)

    def describe(self, images):
        for image in images:
            self.seen.append(image.getpixel((0, 0))[0])
            yield np.array(self.seen[-1])


def save_grey(path, level):
    """Save an image of one grey level, and return its path."""
    Image.new("L", (4, 4), level).save(path)
    return path


@pytest.fixture
def cache(tmp_path):
    return FeatureCache(tmp_path / "cache")


def test_an_image_is_described_once_wherever_it_moves(tmp_path, cache):
    descriptor = FirstPixel()
    images = [save_grey(tmp_path / f"{level}.png", level) for level in range(40)]
    cache.table(descriptor, images)
    moved = shutil.copy(images[7], tmp_path / "moved.png")

    assert cache.table(descriptor, [images[39], moved, images[0]]).tolist() == [39, 7, 0]
    assert descriptor.seen == list(range(40))


def test_a_changed_image_or_descriptor_is_described_again(tmp_path, cache):
    descriptor = FirstPixel()
    other = FirstPixel("another")
    cache.table(descriptor, [save_grey(tmp_path / "a.png", 1)])

    assert cache.table(descriptor, [save_grey(tmp_path / "a.png", 2)]).tolist() == [2]
    cache.table(other, [tmp_path / "a.png"])
    assert other.seen == [2]


@pytest.mark.parametrize("kept_bytes", [0, 20, -1])
def test_a_truncated_entry_is_replaced(tmp_path, cache, kept_bytes):
    descriptor = FirstPixel()
    images = [save_grey(tmp_path / "a.png", 9)]
    cache.table(descriptor, images)
    (entry,) = cache.folder.rglob("*.npy")
    entry.write_bytes(entry.read_bytes()[:kept_bytes])

    assert [cache.table(descriptor, images).item() for _ in range(2)] == [9, 9]
    assert descriptor.seen == [9, 9]


def test_the_product_of_two_thumbnails_is_the_correlation_of_their_block_means():
    pixels = np.random.default_rng(0).integers(256, size=(2, 8, 8, 3), dtype=np.uint8)
    enlarged = [Image.fromarray(image.repeat(3, axis=0).repeat(5, axis=1)) for image in pixels]

    first, second = Thumbnail().describe(enlarged)

    assert first @ second == pytest.approx(np.corrcoef(pixels.reshape(2, -1))[0, 1], abs=1e-6)
