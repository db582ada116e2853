"""Sample images, and ways to pass them through `bifold noise` and `bifold sort-image`."""

import io
from pathlib import Path

import numpy as np
from PIL import Image

from .programs import write


def saved(picture, kind, **options):
    file = io.BytesIO()
    picture.save(file, kind, **options)
    return file.getvalue()


def rgba(file):
    """The pixels as Pillow reads them, from a path or from a file's bytes."""
    with Image.open(io.BytesIO(file) if isinstance(file, bytes) else file) as picture:
        return np.asarray(picture.convert("RGBA")).astype(int)


def made(subcommand, content, out, options=""):
    """Runs the subcommand on `content`, under a name that tells nothing of its format."""
    Path(out).unlink(missing_ok=True)
    subcommand.run(options, write("pièce jointe", content), out)
    return Path(out)


def converted(noise, content, out):
    """With a factor of 0, `bifold noise` only reads one format and writes another."""
    return made(noise, content, out, "--factor 0")


# There are few values, so that every channel has ties.
BYTES = np.random.default_rng(1).choice(np.uint8([0, 1, 60, 128, 200, 255]), (19, 37, 4))
BYTES_AS_PNG = saved(Image.fromarray(BYTES), "PNG")
FLOATS = np.random.default_rng(2).normal(0.5, 2, BYTES.shape).astype("<f4")
FLOATS[3, :6] = np.float32([np.nan, np.inf, -np.inf, 0.0, -0.0, 1e-40])[:, None]
RAMP = Image.fromarray(np.uint8(np.moveaxis(np.indices((1, 24, 40))[:, 0], 0, 2) * 6))
