"""`bifold sort-image` orders pixels as NumPy's stable sort does."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from support.image_files import read_exr, rgba_exr
from support.images import BYTES, BYTES_AS_PNG, FLOATS, made, rgba

LUMA = BYTES[..., :3] @ [2126, 7152, 722]


@pytest.fixture(scope="module")
def sort_image(bifold_for_images):
    return bifold_for_images.subcommand("sort-image")


def order(keys):
    return np.argsort(keys, axis=None, kind="stable").reshape(keys.shape)


@pytest.mark.parametrize("channel", "rgba")
def test_each_channel_gives_the_order_of_a_stable_sort(sort_image, channel):
    out = np.load(made(sort_image, BYTES_AS_PNG, "un tri é.NPY", f"--channel {channel}"))
    assert out.dtype == np.uint32
    assert_array_equal(out, order(BYTES[..., "rgba".index(channel)]))


def test_rows_descend_alone_with_ties_in_input_order(sort_image):
    out = np.load(made(sort_image, BYTES_AS_PNG, "out.npy", "--rows --descending"))
    starts = np.arange(0, LUMA.size, LUMA.shape[1])[:, None]
    assert_array_equal(out, starts + np.argsort(-LUMA, kind="stable"))


def test_the_picture_is_sorted_by_luma(sort_image):
    out = rgba(made(sort_image, BYTES_AS_PNG, "out.png"))
    assert_array_equal(out, BYTES.reshape(-1, 4)[order(LUMA)])


def test_an_exr_has_the_order_as_the_red_of_opaque_pixels(sort_image):
    out = read_exr(made(sort_image, rgba_exr(FLOATS), "out.exr", "--channel g"))
    assert_array_equal(out[..., 0], order(FLOATS[..., 1]))
    assert (out[..., 1:] == [0, 0, 1]).all()
