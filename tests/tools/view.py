"""view.py CLASS: checks the `view` of the program that BIFOLD names."""

import os
import struct
import subprocess
import time
import unittest
from pathlib import Path

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

BIFOLD = os.environ["BIFOLD"]
HEADLESS = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
HEADLESS.pop("SDL_VIDEODRIVER", None)
PICTURE = np.uint8(np.moveaxis(np.indices((1, 60, 80))[:, 0], 0, 2) * 2 + 40)
SIZE = ("--size", "80x60")


def setUpModule():
    Image.fromarray(PICTURE).save("picture.png")
    Path("post.obj").write_text("v -.1 0 0\nv .1 0 0\nv 0 0 .1\nv 0 1 0\nf 1 2 4\nf 2 3 4\nf 3 1 4\n")


def run(*arguments):
    return subprocess.run([BIFOLD, *map(str, arguments)], env=HEADLESS, capture_output=True, text=True)


def written(*arguments):
    Path("out.png").unlink(missing_ok=True)
    done = run(*arguments, "out.png")
    assert done.returncode == 0, done.stderr
    return np.asarray(Image.open("out.png").convert("RGB")).astype(int)


def rendered(*arguments):
    return written("view", *arguments, "--out")


class Offscreen(unittest.TestCase):
    def test_ripple_follows_its_formula_at_60_frames_a_second(self):
        y, x = np.indices((60, 80))
        r = np.hypot(x - 40, y - 30) / 60
        wave = np.cos(60 * r - 6 * 20 / 60) / (1 + 12 * r * r)
        assert_allclose(rendered("ripple", *SIZE, "--frames", 21)[..., 1], 255 * (0.5 + 0.35 * wave), atol=1)

    def test_the_mandelbrot_set_is_black_and_has_its_known_area(self):
        black = rendered("mandelbrot", "--size", "400x300").max(axis=2) == 0
        self.assertAlmostEqual(black.sum() * (2.6 / 300) ** 2, 1.5066, delta=0.04)

    def test_noise_is_that_of_the_command_and_new_each_frame(self):
        first = rendered("noise", "picture.png")
        assert_array_equal(first, written("noise", "picture.png"))
        self.assertGreater((first != rendered("noise", "picture.png", "--frames", 2)).mean(), 0.9)

    def test_a_mesh_stands_upright_and_casts_a_shadow(self):
        picture = rendered("mesh", "post.obj", *SIZE)
        widths = (picture[..., 0] > picture[..., 2] + 30).sum(axis=1)
        self.assertGreater(np.count_nonzero(widths), 30)
        self.assertGreater(widths[30:].sum(), 2 * widths[:30].sum())
        self.assertTrue((picture == 201).all(axis=2).any())

    def test_the_dam_breaks(self):
        def reach(frames):
            picture = rendered("fluid", *SIZE, "--particles", 128, "--frames", frames)
            return np.flatnonzero((picture[..., 2] > picture[..., 0] + 30).any(axis=0)).max()

        self.assertGreater(reach(70), reach(1) + 15)

    def test_wrong_calls_name_their_cause_and_write_nothing(self):
        Path("kept.png").write_text("kept")
        for status, cause, *arguments in [
            (2, "subcommand is required"),
            (2, "must end in .png", "ripple", "--out", "out.gif"),
            (2, "--frames: takes a whole number", "ripple", "--frames", 0),
            (2, "replace the input", "noise", "kept.png", "--out", "kept.png"),
            (1, "absent.obj", "mesh", "absent.obj", "--out", "kept.png"),
            (1, "post.obj", "noise", "post.obj"),
            (1, "cannot open a window", "ripple"),
        ]:
            with self.subTest(cause):
                done = run("view", *arguments)
                self.assertEqual(done.returncode, status)
                self.assertIn(cause, done.stderr)
        self.assertEqual(Path("kept.png").read_text(), "kept")


class Window(unittest.TestCase):
    """Each test leaves a screenshot under its name."""

    @classmethod
    def setUpClass(cls):
        server = ["Xvfb", "-displayfd", "1", "-screen", "0", "320x240x24", "-fbdir", ".", "-noreset"]
        cls.server = subprocess.Popen(server, stdout=subprocess.PIPE, text=True)
        cls.environment = {**HEADLESS, "DISPLAY": ":" + cls.server.stdout.readline().strip()}

    @classmethod
    def tearDownClass(cls):
        cls.server.terminate()
        cls.server.communicate()

    def xdotool(self, *arguments):
        done = subprocess.run(
            ["xdotool", *map(str, arguments)], env=self.environment, capture_output=True, text=True
        )
        return done.stdout.strip()

    def until(self, condition):
        deadline = time.monotonic() + 300
        while not (found := condition()):
            self.assertIsNone(self.program.poll(), "the viewer has ended")
            self.assertLess(
                time.monotonic(), deadline, self.xdotool("search", "--name", ".", "getwindowname")
            )
            time.sleep(0.05)
        return found

    def open(self, *arguments):
        self.program = subprocess.Popen([BIFOLD, "view", *arguments], env=self.environment)
        self.addCleanup(self.program.kill)
        self.window = self.until(
            lambda: self.xdotool("search", "--name", f"^{arguments[0]}.* - .+ - [0-9.]+ fps$")
        )
        self.xdotool("windowmove", self.window, 0, 0, "windowfocus", "--sync", self.window)

    def until_titled(self, text):
        self.until(lambda: text in self.xdotool("getwindowname", self.window))

    def screen(self, width=80, height=60):
        dump = Path("Xvfb_screen0").read_bytes()
        header, *_, colours = struct.unpack_from(">20I", dump)
        pixels = np.frombuffer(dump, np.uint8, offset=header + 12 * colours).reshape(240, 320, 4)
        return pixels[:height, :width, 2::-1]

    def until_shown(self, picture):
        self.until(lambda: np.array_equal(self.screen(*picture.shape[1::-1]), picture))

    def quit_by(self, key):
        Image.fromarray(self.screen(320, 240)).save(f"{self._testMethodName}.png")
        self.xdotool("key", key)
        self.assertEqual(self.program.wait(300), 0)

    def test_s_and_w_change_the_noise_and_space_holds_it(self):
        self.open("noise", "picture.png", "--factor", "10")
        self.xdotool("key", "s", "s", "s")
        self.until_titled("factor 0 ")
        self.until_shown(PICTURE)
        self.xdotool("key", "space", "w", "w", "w", "w")
        self.until_titled("factor 20 ")
        self.until_titled("paused")
        self.until(lambda: np.abs(self.screen().astype(int) - PICTURE).max() == 10)
        held = self.screen()
        self.xdotool("key", "w")
        self.until(lambda: not np.array_equal(self.screen(), held))
        self.xdotool("key", "s")
        self.until_shown(held)
        self.xdotool("key", "space")
        self.until(lambda: not np.array_equal(self.screen(), held))
        self.quit_by("q")

    def test_the_mandelbrot_set_pans_zooms_and_follows_the_window(self):
        whole = rendered("mandelbrot", *SIZE)
        self.open("mandelbrot", *SIZE)
        self.until_shown(whole)
        self.xdotool("mousemove", 20, 20, "mousedown", 1, "mousemove", 35, 20, "mouseup", 1)
        self.until(lambda: (np.abs(self.screen()[:, 15:] - whole[:, :-15]) < 3).mean() > 0.98)
        self.xdotool("key", "Right", "Right", "Right", "Right", "Right")
        self.until(lambda: (np.abs(self.screen() - whole) < 3).mean() > 0.98)
        self.xdotool("key", "plus")
        self.until_titled("zoom 125%")
        self.xdotool("click", 4)
        self.until_titled("zoom 156%")
        self.xdotool("windowsize", self.window, 320, 240)
        self.until(lambda: self.screen(320, 240)[200:, :40].any())
        self.quit_by("Escape")

    def test_the_camera_goes_round_a_mesh(self):
        front = rendered("mesh", "post.obj", *SIZE)
        self.open("mesh", "post.obj", *SIZE)
        self.until_shown(front)
        self.xdotool("key", "Left")
        self.until(lambda: not np.array_equal(self.screen(), front))
        self.xdotool("key", "Right")
        self.until_shown(front)
        self.quit_by("q")

    def test_the_window_closes_after_its_frames(self):
        done = subprocess.run([BIFOLD, "view", "ripple", "--frames", "3"], env=self.environment, timeout=300)
        self.assertEqual(done.returncode, 0)


if __name__ == "__main__":
    unittest.main()
