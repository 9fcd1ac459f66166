"""Parametric distance between categories."""

import numpy as np
import pytest
from PIL import Image

from taxoboard.methods.parametric_distance import mixture_distance, parametric_distances, patch_features

pytest.importorskip("sklearn", reason="parametric distance needs scikit-learn")


def tinted(folder, colour, count=4):
    """Save noisy images of one colour, and return their paths."""
    random = np.random.default_rng(colour)
    paths = [folder / f"{colour}-{number}.png" for number in range(count)]
    for path in paths:
        Image.fromarray(random.normal(colour, 10, (40, 40, 3)).clip(0, 255).astype(np.uint8)).save(path)
    return paths


def test_a_patch_is_described_by_its_colour_moments_and_edges(tmp_path):
    pixels = np.zeros((80, 80, 3), np.uint8)
    pixels[:16, 16:20, 0] = 240  # the left quarter of the second patch, in red
    Image.fromarray(pixels).save(tmp_path / "bar.png")
    expected = np.zeros((25, 11))
    third_moment = (180**3 - 3 * 60**3) / 4
    expected[1, 0] = 60  # red's mean
    expected[1, 3] = 240 * np.sqrt(3) / 4  # its deviation
    expected[1, 6] = np.cbrt(third_moment)  # its skew
    expected[1, 10] = 80 / 15  # the mean change of grey from one column to the next

    np.testing.assert_allclose(patch_features(tmp_path / "bar.png"), expected, atol=1e-9)


def test_the_order_of_components_does_not_matter():
    mixture = np.array([[0.0, 1.0], [10.0, 2.0]])

    assert mixture_distance(mixture, mixture[::-1] + np.array([3.0, 1.0])) == 2 * (3**2 + 1**2)


def test_alike_categories_are_nearest_and_an_empty_one_has_no_distance(tmp_path):
    red = tinted(tmp_path, (200, 40, 40))
    scarlet = tinted(tmp_path, (205, 45, 40))
    blue = tinted(tmp_path, (40, 40, 200))

    distances = parametric_distances([red, [], scarlet, blue])

    assert np.isnan(distances[1]).all()
    np.testing.assert_array_equal(distances, distances.T)
    assert distances[0, 0] == 0 < distances[0, 2] < distances[0, 3]
    np.testing.assert_array_equal(distances, parametric_distances([red, [], scarlet, blue]))


def test_a_lone_blank_image_is_enough(tmp_path):
    Image.new("RGB", (1, 1)).save(tmp_path / "blank.png")

    distances = parametric_distances([[tmp_path / "blank.png"], tinted(tmp_path, (200, 40, 40), count=1)])

    assert 0 < distances[0, 1] < np.inf
