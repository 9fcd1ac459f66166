"""SIFT descriptors on a regular grid."""

import itertools
from collections.abc import Iterable, Iterator

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL.Image import Image, Resampling

PATCH_PIXELS = 16
STEP_PIXELS = 8
BLUR_SIGMA = 1.0

# An image is scaled until its longer side has between so many pixels.
SMALLEST_SIDE = 64
LARGEST_SIDE = 300

FAINT_DEVIATION = 4.0
"""A patch whose standard deviation is below this many grey levels holds mostly noise."""


class DenseSift:
    """Upright SIFT of 16-pixel patches, 8 pixels apart, as a rows × columns × 128 array of bytes."""

    key = f"dense SIFT 1, OpenCV {cv2.__version__}"

    def describe(self, images: Iterable[Image]) -> Iterator[NDArray[np.uint8]]:
        sift = cv2.SIFT_create(nOctaveLayers=1, sigma=BLUR_SIGMA)
        for image in images:
            grey = _grey_at_working_size(image)
            rows, columns = _grid(grey)
            _, descriptors = sift.compute(grey, _keypoints(rows, columns))
            descriptors = descriptors.reshape(len(rows), len(columns), -1)
            # SIFT scales every patch to full contrast, which would make words of compression noise.
            deviation = _local_deviation(grey)[np.ix_(rows, columns)]
            damping = np.minimum(deviation / FAINT_DEVIATION, 1)
            yield np.rint(descriptors * damping[..., None]).astype(np.uint8)


def _grey_at_working_size(image: Image) -> NDArray[np.uint8]:
    """Return the grey levels of an image, scaled to a size that has room for at least one patch."""
    longer_side = max(image.size)
    working_side = min(max(longer_side, SMALLEST_SIDE), LARGEST_SIDE)
    scale = working_side / longer_side
    width = max(round(image.width * scale), PATCH_PIXELS)
    height = max(round(image.height * scale), PATCH_PIXELS)
    return np.asarray(image.convert("L").resize((width, height), Resampling.BICUBIC))


def _grid(grey: NDArray[np.uint8]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Return the rows and the columns of pixels on which patches are centred."""
    height, width = grey.shape
    # At the full step, a small image would have too few patches to fill the pyramid's cells.
    is_small = max(height, width) < 2 * SMALLEST_SIDE
    step = STEP_PIXELS // 2 if is_small else STEP_PIXELS
    return _centres(height, step), _centres(width, step)


def _centres(length: int, step: int) -> NDArray[np.int64]:
    """Return the centres of as many whole patches as fit along a side, with equal margins."""
    margin = ((length - PATCH_PIXELS) % step) // 2
    half_patch = PATCH_PIXELS // 2
    return np.arange(margin + half_patch, length - half_patch + 1, step)


def _keypoints(rows: NDArray[np.int64], columns: NDArray[np.int64]) -> list[cv2.KeyPoint]:
    """Return an upright keypoint for each patch, row by row."""
    # OpenCV's descriptor spans six times the keypoint's size.
    size = PATCH_PIXELS / 6
    places = itertools.product(rows.tolist(), columns.tolist())
    return [cv2.KeyPoint(x=column, y=row, size=size, angle=0) for row, column in places]


def _local_deviation(grey: NDArray[np.uint8]) -> NDArray[np.float64]:
    """Return the standard deviation of the patch around each pixel."""
    levels = grey.astype(np.float64)
    window = (PATCH_PIXELS, PATCH_PIXELS)
    variance = cv2.blur(levels**2, window) - cv2.blur(levels, window) ** 2
    deviation: NDArray[np.float64] = np.sqrt(np.maximum(variance, 0))
    return deviation
