"""use_case.py BIFOLD: runs a case of 0.2, and resumes the run that 0.2 stored.

stored/run is what `bifold fluid basin.toml --out run` left.
"""

import csv
import json
import math
import os
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

STORED = Path(__file__).parent / "stored"
END = 0.125
PARTICLES = 208


def run(*options: str) -> dict:
    command = [sys.argv[1], "fluid", STORED / "basin.toml", "--json", *options]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def rows_in(folder: Path) -> list[dict[str, float]]:
    with (folder / "series.csv").open(newline="") as file:
        return [{name: float(cell) for name, cell in row.items()} for row in csv.DictReader(file)]


def frames_in(folder: Path) -> list[tuple[float, str]]:
    frames = ElementTree.parse(folder / "fluid.pvd").iter("DataSet")
    return [(float(frame.attrib["timestep"]), frame.attrib["file"]) for frame in frames]


def use_new_run() -> None:
    """The case means what it did: the bodies start in the same places, in as much water."""
    summary = run("--out", "new", "--overwrite", "--steps", "2", "--checkpoint-every", "1")
    assert summary["steps"] == 2 and summary["particles"] == PARTICLES and summary["ranks"] == 1
    found, wanted = rows_in(Path("new"))[0], rows_in(STORED / "run")[0]
    assert [name for name in found if name in wanted] == list(wanted)
    for name in wanted:
        if name.partition(".")[2].removeprefix("rotation_") in ("x", "y", "z"):
            assert abs(found[name] - wanted[name]) < 1e-5, name


def use_stored_run() -> None:
    folder = Path("resumed")
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(STORED / "run", folder, copy_function=shutil.copyfile)
    first_frame = folder / "frame_0000.vtp"
    os.utime(first_frame, (0, 0))
    summary = run("--out", str(folder), "--resume", "--time", str(END))
    assert summary["particles"] == PARTICLES and summary["outside_box"] == 0 and summary["sound_speed"] == 20

    assert first_frame.stat().st_mtime == 0, "the run began anew"
    # The row at the first run's end came after its checkpoint.
    before, rows = rows_in(STORED / "run"), rows_in(folder)
    assert rows[: len(before) - 1] == before[:-1] and len(rows) > len(before)
    frames = frames_in(folder)
    assert frames[0] == frames_in(STORED / "run")[0] and frames[-1][0] >= END
    assert all((folder / name).exists() for _, name in frames)

    # Any solver must give this, whatever its last bits.
    last = rows[-1]
    time = last["time"]
    assert END <= time < END + 0.01
    assert abs(last["piston.x"] - (0.125 + 0.01 * math.sin(2 * math.pi * (time - 0.01) + math.pi / 6))) < 1e-5
    assert abs(last["tank.rotation_y"] - 2 * time) < 1e-4
    assert abs(last["raft.z"] - 0.1875) < 0.04 and abs(last["raft.y"] - 0.1875) < 1e-5
    assert abs(last["level"] - 0.1875) < 0.0625 and abs(last["floor"] - 1900) < 1e4


if __name__ == "__main__":
    use_new_run()
    use_stored_run()
