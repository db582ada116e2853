"""Reads rendered pictures, and tells what each pixel shows by its hue alone, whatever the lighting."""

import numpy as np
from PIL import Image


def rgb(path):
    with Image.open(path) as picture:
        return np.asarray(picture.convert("RGB")).astype(int)


def shows_mesh(picture):
    """Meshes are orange."""
    return picture[..., 0] > picture[..., 2] + 30


def shows_water(picture):
    """Water is blue."""
    return picture[..., 2] > picture[..., 0] + 30


def shows_shadow(picture):
    """A shadow on the floor is grey, and darker than the background."""
    return (np.ptp(picture, axis=2) < 8) & (picture[..., 0] < picture[..., 0].max() - 10)


def columns(mask):
    return np.flatnonzero(mask.any(axis=0))


def rows(mask):
    return np.flatnonzero(mask.any(axis=1))
