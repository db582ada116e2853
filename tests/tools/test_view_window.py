"""`bifold view` in a window of a private Xvfb, driven by xdotool."""

import shutil
import struct
import subprocess
import time

import numpy as np
import pytest
from PIL import Image
from support.programs import Program
from support.viewer import PICTURE, rendered, without_display, write_inputs

PATIENCE = 300  # in seconds, since a kernel may have to be compiled first


class Display:
    """An Xvfb of 320 x 240 pixels, which keeps its screen in a file."""

    def __init__(self, name, screen_file):
        self.name, self.screen_file = name, screen_file

    def xdotool(self, line):
        """Gives what it printed. A search that finds nothing is no failure."""
        xdotool = without_display(Program("xdotool")).with_variables(DISPLAY=self.name)
        return xdotool.run(line, status=None).stdout.strip()

    def screen(self, width=80, height=60):
        """The top left corner of the screen, from a file in X's window dump format."""
        dump = self.screen_file.read_bytes()
        header_size, *_, colours = struct.unpack_from(">20I", dump)
        pixels = np.frombuffer(dump, np.uint8, offset=header_size + 12 * colours).reshape(240, 320, 4)
        return pixels[:height, :width, 2::-1].astype(int)


class Window:
    """A running viewer, whose window has the focus and is in the top left corner."""

    def __init__(self, display, process, scene):
        self.display, self.process = display, process
        self.id = self.wait_for(lambda: display.xdotool(f"search --name '^{scene}.* - .+ - [0-9.]+ fps$'"))
        display.xdotool(f"windowmove {self.id} 0 0 windowfocus --sync {self.id}")

    def press(self, keys):
        self.display.xdotool(f"key {keys}")

    def wait_for(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not (found := condition()):
            assert self.process.poll() is None, "the viewer has ended"
            assert time.monotonic() < deadline, self.display.xdotool("search --name . getwindowname")
            time.sleep(0.05)
        return found

    def wait_for_title(self, text):
        self.wait_for(lambda: text in self.display.xdotool(f"getwindowname {self.id}"))

    def wait_for_picture(self, picture):
        self.wait_for(lambda: np.array_equal(self.display.screen(), picture))

    def wait_for_other_than(self, picture):
        self.wait_for(lambda: not np.array_equal(self.display.screen(), picture))

    def quit_by(self, key):
        """Leaves a screenshot in the test's folder first."""
        Image.fromarray(np.uint8(self.display.screen(320, 240))).save("screenshot.png")
        self.press(key)
        assert self.process.wait(PATIENCE) == 0


@pytest.fixture(scope="module")
def view(bifold_for_images):
    return without_display(bifold_for_images.subcommand("view"))


@pytest.fixture(scope="module")
def display(view, tmp_path_factory):
    for tool in "Xvfb", "xdotool":
        if not shutil.which(tool):
            pytest.skip(f"there is no {tool}")
    folder = tmp_path_factory.mktemp("display")
    # With -displayfd, Xvfb picks a free display and prints its number once it is ready.
    line = "-displayfd 1 -screen 0 320x240x24 -noreset -fbdir"
    with Program("Xvfb").start_process(line, folder, stdout=subprocess.PIPE, text=True) as server:
        number = server.stdout.readline().strip()
        assert number, "Xvfb did not start"
        yield Display(f":{number}", folder / "Xvfb_screen0")
        server.terminate()


@pytest.fixture
def open_window(view, display):
    """A function that starts a viewer, which is killed if it outlives the test."""
    write_inputs()
    processes = []

    def start(line):
        processes.append(view.with_variables(DISPLAY=display.name).start_process(line))
        return Window(display, processes[-1], scene=line.split()[0])

    yield start
    for process in processes:
        process.kill()
        process.wait()


def mostly_alike(a, b):
    return (np.abs(a - b) < 3).mean() > 0.98


def test_s_and_w_change_the_noise_and_space_holds_it(display, open_window):
    window = open_window("noise picture.png --factor 10")
    window.press("s s s")
    window.wait_for_title("factor 0 ")
    window.wait_for_picture(PICTURE)

    window.press("space w w w w")
    window.wait_for_title("factor 20 ")
    window.wait_for_title("paused")
    window.wait_for(lambda: np.abs(display.screen() - PICTURE).max() == 10)

    held = display.screen()
    window.press("w")
    window.wait_for_other_than(held)
    window.press("s")
    window.wait_for_picture(held)
    window.press("space")
    window.wait_for_other_than(held)
    window.quit_by("q")


def test_the_mandelbrot_set_pans_zooms_and_follows_the_window(view, display, open_window):
    whole = rendered(view, "mandelbrot --size 80x60")
    window = open_window("mandelbrot --size 80x60")
    window.wait_for_picture(whole)

    display.xdotool("mousemove 20 20 mousedown 1 mousemove 35 20 mouseup 1")
    window.wait_for(lambda: mostly_alike(display.screen()[:, 15:], whole[:, :-15]))
    window.press("Right Right Right Right Right")
    window.wait_for(lambda: mostly_alike(display.screen(), whole))

    window.press("plus")
    window.wait_for_title("zoom 125%")
    display.xdotool("click 4")  # the wheel
    window.wait_for_title("zoom 156%")

    display.xdotool(f"windowsize {window.id} 320 240")
    window.wait_for(lambda: display.screen(320, 240)[200:, :40].any())
    window.quit_by("Escape")


def test_the_camera_goes_round_a_mesh(view, open_window):
    front = rendered(view, "mesh post.obj --size 80x60")
    window = open_window("mesh post.obj --size 80x60")
    window.wait_for_picture(front)
    window.press("Left")
    window.wait_for_other_than(front)
    window.press("Right")
    window.wait_for_picture(front)
    window.quit_by("q")


def test_the_window_closes_after_its_frames(view, display):
    view.with_variables(DISPLAY=display.name).run("ripple --frames 3", timeout=PATIENCE)
