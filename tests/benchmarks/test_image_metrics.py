import math

import numpy as np
import pytest

from benchmarks.results.image_metrics import difference_map, psnr, ssim

NOISE = np.random.default_rng(0).integers(0, 200, (32, 48), dtype=np.uint8)


def test_psnr_of_a_uniform_error_follows_the_formula_in_either_order():
    assert psnr(NOISE, NOISE + 51) == psnr(NOISE + 51, NOISE) == pytest.approx(20 * math.log10(5))


def test_equal_images_have_infinite_psnr_and_unit_ssim():
    assert psnr(NOISE, NOISE) == math.inf
    assert ssim(NOISE, NOISE) == pytest.approx(1)


def test_ssim_follows_structure_more_than_brightness():
    assert ssim(NOISE, NOISE + 20) > 0.9 > 0.1 > ssim(NOISE, NOISE[::-1])


def test_grey_as_rgb_scores_the_same():
    pair = NOISE, NOISE // 2
    assert ssim(*(np.dstack([image] * 3) for image in pair)) == pytest.approx(ssim(*pair))


def test_the_map_is_red_where_equal_then_green_and_blue_at_black_on_white():
    colours = difference_map(np.zeros((1, 3), np.uint8), np.array([[0, 128, 255]], np.uint8))
    assert (colours[0] > 128).tolist() == np.eye(3, dtype=bool).tolist()


def test_images_of_different_shapes_are_refused():
    with pytest.raises(ValueError, match="shapes"):
        psnr(NOISE, NOISE[:1])
