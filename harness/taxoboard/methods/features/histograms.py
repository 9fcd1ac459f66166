"""Whole-image descriptors of shape, texture and colour, which need no vocabulary."""

from collections.abc import Iterable, Iterator

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL.Image import Image, Resampling

from taxoboard.methods.features.pyramid import FOUR_LEVELS, THREE_LEVELS, pyramid_histogram

HISTOGRAM_NAMES = ("shape-180", "shape-360", "texture", "colour")
"""The fields of the record that describes an image."""

SIDE = 64
"""The side in pixels of the square that an image is resized to."""

COLOUR_BINS = 5
"""How many bins each of L*, a* and b* has."""

_NEIGHBOUR_RING = [(-1, -1), (-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1)]


class Histograms:
    """A record of four histograms. It holds their square roots, so that distances are Hellinger's."""

    key = f"histograms 1, OpenCV {cv2.__version__}"

    def describe(self, images: Iterable[Image]) -> Iterator[NDArray[np.void]]:
        for image in images:
            rgb = np.asarray(image.resize((SIDE, SIDE), Resampling.BICUBIC))
            direction, strength = _gradients(rgb)
            # Over 180°, an edge from dark to light is the same as one from light to dark.
            unsigned_direction = (direction * 2) % 1
            histograms = {
                "shape-180": _shape_pyramid(unsigned_direction, strength, n_bins=9),
                "shape-360": _shape_pyramid(direction, strength, n_bins=18),
                "texture": _texture_pyramid(rgb),
                "colour": _colour_pyramid(rgb),
            }
            record_type = [(name, np.float16, histograms[name].shape) for name in HISTOGRAM_NAMES]
            roots = tuple(np.sqrt(histograms[name]) for name in HISTOGRAM_NAMES)
            yield np.array(roots, record_type)


def _gradients(rgb: NDArray[np.uint8]) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """Return each pixel's direction, in turns, and strength, in whichever channel changes most."""
    dx_by_channel = cv2.Sobel(rgb, cv2.CV_32F, dx=1, dy=0)
    dy_by_channel = cv2.Sobel(rgb, cv2.CV_32F, dx=0, dy=1)
    strongest = (dx_by_channel**2 + dy_by_channel**2).argmax(axis=2, keepdims=True)
    dx = np.take_along_axis(dx_by_channel, strongest, axis=2)[..., 0]
    dy = np.take_along_axis(dy_by_channel, strongest, axis=2)[..., 0]

    direction = (np.arctan2(dy, dx) / (2 * np.pi)) % 1
    # The root keeps a few sharp edges from outvoting the rest of the outline.
    strength = np.sqrt(np.hypot(dx, dy))
    return direction, strength


def _shape_pyramid(
    direction: NDArray[np.float32], strength: NDArray[np.float32], n_bins: int
) -> NDArray[np.float32]:
    """Return a pyramid of gradient directions, down to 8 × 8 cells. Two bins share each pixel's vote."""
    upper_share, whole_bins = np.modf(direction * n_bins)
    lower_bin = whole_bins.astype(np.int64)
    total_strength = strength.sum() or 1

    def pyramid_of(bins: NDArray[np.int64], votes: NDArray[np.floating]) -> NDArray[np.float32]:
        """Return the pyramid of some votes, scaled by their part of all the votes."""
        pyramid = pyramid_histogram(bins % n_bins, n_bins, FOUR_LEVELS, votes)
        scaled: NDArray[np.float32] = pyramid * (votes.sum() / total_strength)
        return scaled

    lower_pyramid = pyramid_of(lower_bin, strength * (1 - upper_share))
    upper_pyramid = pyramid_of(lower_bin + 1, strength * upper_share)
    return lower_pyramid + upper_pyramid


def _pattern_codes() -> NDArray[np.int64]:
    """Return the code of each 8-bit ring. One with at most two changes has its own, and the rest share 0."""
    rings = np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1)
    changes = (rings != np.roll(rings, 1, axis=1)).sum(axis=1)
    is_uniform = changes <= 2
    return np.where(is_uniform, np.cumsum(is_uniform), 0)


_PATTERN_CODES = _pattern_codes()


def _texture_pyramid(rgb: NDArray[np.uint8]) -> NDArray[np.float32]:
    """Return a pyramid of local binary patterns: which of its eight neighbours outshine each pixel."""
    grey = cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)
    is_brighter = [np.roll(grey, shift, axis=(0, 1)) > grey for shift in _NEIGHBOUR_RING]
    rings = np.packbits(is_brighter, axis=0)[0]
    # The pixels of the border lack some neighbours.
    codes = _PATTERN_CODES[rings[1:-1, 1:-1]]
    n_codes = int(_PATTERN_CODES.max()) + 1
    return pyramid_histogram(codes, n_codes, THREE_LEVELS)


def _colour_pyramid(rgb: NDArray[np.uint8]) -> NDArray[np.float32]:
    """Return a pyramid of joint L*a*b* colours."""
    lab = cv2.cvtColor(rgb, cv2.COLOR_RGB2LAB).astype(np.int64)
    # Few real colours lie further than 40 from grey (128) in a* or b*.
    lowest = np.array([0, 88, 88])
    span = np.array([256, 80, 80])
    bins = np.clip((lab - lowest) * COLOUR_BINS // span, 0, COLOUR_BINS - 1)
    # A colour's three bins are the digits of its code.
    place_values = COLOUR_BINS ** np.arange(3)
    return pyramid_histogram(bins @ place_values, COLOUR_BINS**3, THREE_LEVELS)
