"""Small cases for `bifold fluid`, and what their runs leave."""

import csv
import json
from pathlib import Path

import numpy as np

# Of 6 by 3 by 3 particles.
POND = """\
spacing = 0.1
time = 0.06
box = [[0, 0, 0], [0.6, 0.6, 0.3]]
water = [{ box = [[0, 0, 0], [0.6, 0.3, 0.3]] }]
"""

# Long enough for ranks to split, with every kind of motion and of output.
HARBOUR = """\
spacing = 0.1
time = 0.08
box = [[0, 0, 0], [2, 0.7, 0.4]]
water = [{ box = [[0.2, 0, 0], [2, 0.3, 0.4]] }]
gauge = [{ name = "level", at = [1.7, 0, 0.2] }]
probe = [{ name = "keel", at = [1, 0.2, 0.2], on = "raft" }]
tank = { pivot = [1, 0, 0], motion = { sinusoid = { rotation = [0, 0, 3], period = 1 } } }

[[body]]
name = "raft"
box = [[0.8, 0.2, 0.1], [1.2, 0.4, 0.3]]
density = 300

[[body]]
name = "piston"
box = [[0.1, -0.1, -0.1], [0.2, 0.6, 0.5]]
motion = { table = [[0, 0], [1, 0.2]], columns = ["time", "x"] }

[output]
series_every = 0.005
frames_every = 0.03
size = [64, 40]
"""


def run_case(fluid, line):
    """The summary, without what differs between runs."""
    summary = json.loads(fluid.run(f"{line} --json").stdout)
    return {key: value for key, value in summary.items() if key not in ("wall_seconds", "ranks", "case")}


def series_in(folder):
    with open(Path(folder, "series.csv"), newline="", encoding="utf-8") as file:
        names, *rows = csv.reader(file)
    return dict(zip(names, np.array(rows, float).T, strict=True))


def results_in(folder):
    """Each file's bytes, but for the record, which also says how often checkpoints are made."""
    files = (path for path in Path(folder).rglob("*") if path.is_file() and path.name != "run.txt")
    return {str(path.relative_to(folder)): path.read_bytes() for path in files}
