"""fluid_frames.py FOLDER SUMMARY.json: checks a run's frames against its summary, and describes them."""

import base64
import json
import math
import struct
import sys
from pathlib import Path
from xml.etree import ElementTree

CODES = {"Float32": "f", "UInt32": "I", "UInt64": "Q"}


def arrays_of(path):
    arrays = {}
    for array in ElementTree.parse(path).iter("DataArray"):
        block = base64.b64decode(array.text, validate=True)
        assert struct.unpack_from("Q", block)[0] == len(block) - 8
        arrays[array.get("Name")] = memoryview(block[8:]).cast(CODES[array.get("type")])
    return arrays


def fnv1a(data):
    value = 0xCBF29CE484222325
    for byte in data:
        value = (value ^ byte) * 0x100000001B3 % 2**64
    return f"{value:016x}"


def describe_brick(brick, positions, summary):
    low, high = (
        [end(brick["position"][3 * i + axis] for i in brick["connectivity"]) for axis in range(3)]
        for end in (min, max)
    )
    assert min(low) == low[1] == 0 and all(a < b for a, b in zip(high, summary["box"], strict=True))
    gap = min(
        math.hypot(*(max(a - x, x - b, 0) for a, x, b in zip(low, positions[i : i + 3], high, strict=True)))
        for i in range(0, len(positions), 3)
    )
    assert gap > 0, "a particle is in the obstacle"
    print("the obstacle is", "over" if gap > summary["spacing"] / 2 else "under", "half a spacing away")


folder, summary = Path(sys.argv[1]), json.loads(Path(sys.argv[2]).read_text())
count = summary["particles"]
series = list(ElementTree.parse(folder / "fluid.pvd").iter("DataSet"))
for entry in series:
    frame = arrays_of(folder / entry.get("file"))
    assert list(frame["id"]) == list(frame["connectivity"]) == list(range(count))
    assert list(frame["offsets"]) == list(range(1, count + 1))
    assert len(frame["pressure"]) == count

assert fnv1a(b"".join(frame[name] for name in ("position", "velocity", "density"))) == summary["digest"]
for axis, mean in enumerate(summary["mean_position"]):
    assert math.isclose(sum(frame["position"][axis::3]) / count, mean)
shares = (float(entry.get("timestep")) / (summary["time"] or 1) for entry in series)
print(len(series), "frames, from", *(f"{share:.2f}" for share in shares))
if (folder / "obstacle.vtp").exists():
    describe_brick(arrays_of(folder / "obstacle.vtp"), frame["position"], summary)
