"""`bifold noise`: the grain, its check against the host, and its timing."""

import re

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image
from support.image_files import rgba_exr
from support.images import BYTES_AS_PNG, FLOATS, made, rgba, saved
from support.programs import write


@pytest.mark.parametrize(
    "content",
    [BYTES_AS_PNG, rgba_exr(FLOATS), rgba_exr(FLOATS.astype("<f2"))],
    ids=["bytes", "floats", "halves"],
)
def test_the_host_agrees_for_each_kind_of_pixel(noise, content):
    write("in", content)
    printed = noise.output(f"in out.exr --verify --factor 77.7 --seed {2**64 - 3} --iterations 3")
    assert "verified: all 37 x 19 pixels" in printed


def test_flat_grey_gets_unbiased_grain_that_the_seed_chooses(noise):
    grey = saved(Image.new("RGBA", (127, 64), (128, 128, 128, 77)), "PNG")
    out = rgba(made(noise, grey, "out.png"))
    gain = out[..., 0] - 128
    assert_array_equal(out, np.dstack([128 + gain] * 3 + [np.full_like(gain, 77)]))
    assert (gain.min(), gain.max()) == (-15, 15)
    assert abs(gain.mean()) < 0.4
    assert gain.std(0).min() > 5
    other = rgba(made(noise, grey, "out.png", "--seed 1"))
    assert (other == out)[..., 0].mean() < 0.1


def test_timing_changes_no_pixel(noise):
    write("in.png", BYTES_AS_PNG)
    assert noise.output("in.png plain.png --iterations 2") == ""
    printed = noise.output("in.png timed.png --iterations 2 --timing")
    assert re.search(r"copy: +\S+ ms, \S+ GB/s\nnoise: +\S+ ms, \S+ GB/s\n$", printed)
    assert_array_equal(rgba("timed.png"), rgba("plain.png"))
