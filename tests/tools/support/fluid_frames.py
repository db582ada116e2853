"""Reads the VTK files that `bifold fluid --out` writes, and checks them against the run's summary."""

import base64
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

TYPES = {"Float32": "<f4", "UInt32": "<u4", "UInt64": "<u8"}


def read_vtp(path):
    """The file's arrays by name, each of them flat."""
    arrays = {}
    for array in ElementTree.parse(path).iter("DataArray"):
        block = base64.b64decode(array.text, validate=True)
        assert int.from_bytes(block[:8], "little") == len(block) - 8
        arrays[array.get("Name")] = np.frombuffer(block[8:], TYPES[array.get("type")])
    return arrays


def positions(arrays):
    return arrays["position"].reshape(-1, 3).astype(float)


def fnv1a(data):
    value = 0xCBF29CE484222325
    for byte in data:
        value = (value ^ byte) * 0x100000001B3 % 2**64
    return f"{value:016x}"


def read_series(folder):
    """The frames' times and paths."""
    entries = ElementTree.parse(Path(folder, "fluid.pvd")).iter("DataSet")
    return [(float(entry.get("timestep")), Path(folder, entry.get("file"))) for entry in entries]


def assert_frames_match(folder, summary):
    """Every frame holds every particle, and the last holds the state that the summary describes."""
    count = summary["particles"]
    frames = [read_vtp(path) for _, path in read_series(folder)]
    for frame in frames:
        assert_array_equal(frame["id"], range(count))
        assert_array_equal(frame["connectivity"], range(count))
        assert_array_equal(frame["offsets"], range(1, count + 1))
        assert len(frame["pressure"]) == count
    last = frames[-1]
    state = b"".join(last[name].tobytes() for name in ("position", "velocity", "density"))
    assert fnv1a(state) == summary["digest"]
    assert_allclose(positions(last).mean(axis=0), summary["mean_position"], rtol=1e-9)
