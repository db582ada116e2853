"""The inputs of the tests of `bifold view`, and a way to render its scenes with no window."""

import os
from pathlib import Path

import numpy as np
from PIL import Image

from .mesh_files import obj
from .pictures import rgb
from .programs import write

PICTURE = np.uint8(np.moveaxis(np.indices((1, 60, 80))[:, 0], 0, 2) * 2 + 40)


def write_inputs():
    """The mesh is a thin pyramid."""
    Image.fromarray(PICTURE).save("picture.png")
    corners = [(-0.1, 0, 0), (0.1, 0, 0), (0, 0, 0.1), (0, 1, 0)]
    write("post.obj", obj(corners, [(0, 1, 3), (1, 2, 3), (2, 0, 3)]))


def without_display(program):
    names = [name for name in os.environ if "DISPLAY" in name] + ["SDL_VIDEODRIVER"]
    return program.with_variables(**dict.fromkeys(names))


def rendered(view, line):
    Path("out.png").unlink(missing_ok=True)
    view.run(f"{line} --out out.png")
    return rgb("out.png")
