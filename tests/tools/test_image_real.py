"""The BMP files in BIFOLD_TEST_DATA, as `bifold noise` reads them."""

import pytest
from numpy.testing import assert_allclose
from support.images import converted, rgba
from support.programs import assert_says, write

# The files that have no reference picture of their own.
SAME_AS = {"pal8rle": "pal8", "pal8topdown": "pal8", "rgb32": "rgb24"}


@pytest.fixture
def bitmaps(real_data):
    files = sorted(real_data("bmp").glob("*.bmp"))
    assert files
    return files


def test_each_bmp_is_its_reference_picture_within_one_level(bitmaps, noise):
    for file in bitmaps:
        reference = file.parent / "reference" / f"{SAME_AS.get(file.stem, file.stem)}.png"
        out = converted(noise, file.read_bytes(), "out.png")
        assert_allclose(rgba(out), rgba(reference), atol=1, err_msg=file.name)


def test_each_bmp_is_refused_when_it_is_cut_short(bitmaps, noise):
    for file in bitmaps:
        said = noise.failure("", write(file.name, file.read_bytes()[:-40]), "out.png")
        assert_says(said, f"{file.name}: the (header claims|file ends)")
