"""`bifold view` with no window: what each scene draws, and the calls that it refuses."""

from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from support.cases import POND
from support.pictures import columns, rgb, shows_mesh, shows_shadow, shows_water
from support.programs import write
from support.viewer import rendered, without_display, write_inputs


@pytest.fixture(scope="module")
def view(bifold_for_images):
    return without_display(bifold_for_images.subcommand("view"))


@pytest.fixture(autouse=True)
def inputs(folder):
    write_inputs()


def test_ripple_follows_its_formula_at_60_frames_a_second(view):
    y, x = np.indices((60, 80))
    r = np.hypot(x - 40, y - 30) / 60
    wave = np.cos(60 * r - 6 * 20 / 60) / (1 + 12 * r * r)
    green = rendered(view, "ripple --size 80x60 --frames 21")[..., 1]
    assert_allclose(green, 255 * (0.5 + 0.35 * wave), atol=1)


def test_the_mandelbrot_set_is_black_and_has_its_known_area(view):
    black = rendered(view, "mandelbrot --size 400x300").max(axis=2) == 0
    assert black.sum() * (2.6 / 300) ** 2 == pytest.approx(1.5066, abs=0.04)


def test_noise_is_that_of_the_command_and_new_each_frame(view, noise):
    first = rendered(view, "noise picture.png")
    noise.run("picture.png noisy.png")
    assert_array_equal(first, rgb("noisy.png"))
    assert (first != rendered(view, "noise picture.png --frames 2")).mean() > 0.9


def test_a_mesh_stands_upright_and_casts_a_shadow(view):
    picture = rendered(view, "mesh post.obj --size 80x60")
    widths = shows_mesh(picture).sum(axis=1)
    assert np.count_nonzero(widths) > 30
    assert widths[30:].sum() > 2 * widths[:30].sum()
    assert shows_shadow(picture).any()


def test_the_dam_breaks(view):
    def reach(frames):
        picture = rendered(view, f"fluid --size 80x60 --particles 128 --frames {frames}")
        return columns(shows_water(picture)).max()

    assert reach(70) > reach(1) + 15


@pytest.mark.parametrize(
    ("line", "status", "cause"),
    [
        ("", 2, "subcommand is required"),
        ("rippel", 2, "rippel is neither"),
        ("case.toml ripple", 2, "a scene takes no case"),
        ("absent.toml --out kept.png", 1, "absent.toml: cannot open"),
        ("ripple --out out.gif", 2, "must end in .png"),
        ("ripple --frames 0", 2, "--frames: takes a whole number"),
        ("noise kept.png --out kept.png", 2, "replace the input"),
        ("mesh absent.obj --out kept.png", 1, "absent.obj"),
        ("noise post.obj", 1, "post.obj"),
        ("ripple", 1, "cannot open a window"),
    ],
)
def test_a_wrong_call_names_its_cause_and_writes_nothing(view, line, status, cause):
    write("kept.png", "kept")
    assert cause in view.run(line, status=status).stderr
    assert Path("kept.png").read_text() == "kept"


def test_a_case_plays_above_its_legend(view):
    write("case.toml", POND.replace("0.06", "6").replace("[0.6, 0.3, 0.3]", "[0.2, 0.5, 0.3]"))
    first, later = (rendered(view, f"case.toml --size 280x100 --frames {frames}") for frames in (1, 25))
    assert columns(shows_water(later[:82])).max() > columns(shows_water(first[:82])).max() + 5
    assert (first[82:, :60] != later[82:, :60]).any(), "the time changes"
    assert_array_equal(first[82:, 100:], later[82:, 100:])
