"""Sets the fronts that bifold fluid dam-break --front writes beside measured ones."""

import argparse
import bisect
import math
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

sys.dont_write_bytecode = True
from charts import BadInput, lines_in, save_whole  # noqa: E402

GATE_DELAY = 0.175  # in T: the experiment's gate takes time to let go
ALLOWANCE = 0.1  # of the measured Z
COMMENT = re.compile(r"#(?!N/A|(?:DIV/0|NUM|VALUE|REF|NULL)!|NAME\?)")  # but not a spreadsheet's errors


class Front(NamedTuple):
    name: str
    times: list[float]
    places: list[float]


def rows_in(path: Path) -> Iterator[tuple[int, list[str]]]:
    """Each line's number and cells, without blank lines and comments."""
    for number, line in enumerate(lines_in(path), 1):
        if text := COMMENT.split(line)[0].strip().rstrip(",; \t"):
            yield number, [cell.strip('"').upper() for cell in re.split(r"\s*[,;]\s*|\s+", text)]


def number_in(cell: str) -> float:
    """Fortran writes 1.5D-3, and leaves the letter out before three digits."""
    return float(re.sub(r"D|(?<=\d)(?=[+-]\d{3}$)", "E", cell))


def read_front(path: Path, delay: float = 0) -> Front:
    rows = rows_in(path)
    line, header = next(rows, (1, []))
    if not {"T", "Z"} <= set(header):
        raise BadInput(f"{path}:{line}: expected a header with the columns T and Z")
    front = Front(path.stem, [], [])
    for line, cells in rows:
        if len(cells) != len(header):
            raise BadInput(f"{path}:{line}: expected {len(header)} cells, but found {len(cells)}")
        try:
            time, place = (number_in(cells[header.index(name)]) for name in "TZ")
            time += delay
        except ValueError:
            time = place = math.nan
        if not (math.isfinite(time) and 0 < place < math.inf):
            raise BadInput(f"{path}:{line}: T must be a number, and Z a positive one")
        if front.times and time <= front.times[-1]:
            raise BadInput(f"{path}:{line}: T must rise from row to row")
        front.times.append(time)
        front.places.append(place)
    if not front.times:
        raise BadInput(f"{path} has no rows")
    return front


def place_at(run: Front, time: float) -> float:
    if not run.times[0] <= time <= run.times[-1]:
        raise BadInput(
            f"{run.name} does not cover the measurement at T = {time:g}: with the delay, "
            f"it goes from {run.times[0]:g} to {run.times[-1]:g}"
        )
    after = bisect.bisect_left(run.times, time)
    if after == 0:
        return run.places[0]
    share = (time - run.times[after - 1]) / (run.times[after] - run.times[after - 1])
    return (1 - share) * run.places[after - 1] + share * run.places[after]


def largest_deviation(run: Front, measured: Front) -> tuple[float, float]:
    """As a share of the measured Z, with the T at which it is."""
    deviations = [
        (place_at(run, time) / place - 1, time)
        for time, place in zip(measured.times, measured.places, strict=True)
    ]
    return max(deviations, key=lambda pair: abs(pair[0]))


def draw_chart(measured: Front, runs: list[Front], path: Path) -> None:
    try:
        from matplotlib import rcParams
        from matplotlib.figure import Figure
    except ImportError as error:
        raise BadInput("--chart needs matplotlib (Debian: python3-matplotlib)") from error
    # The same runs give the same file, and its text can be searched.
    rcParams.update({"svg.hashsalt": "bifold", "svg.fonttype": "none", "text.parse_math": False})
    figure = Figure(figsize=(6.4, 4.2), layout="constrained")
    axes = figure.subplots()
    for run in runs:
        axes.plot(run.times, run.places, label=run.name)
    axes.errorbar(
        measured.times,
        measured.places,
        [ALLOWANCE * z for z in measured.places],
        fmt="o",
        color="black",
        ecolor="silver",
        markersize=4,
        label=f"Martin and Moyce (1952), with bars of ±{ALLOWANCE:.0%}",
    )
    axes.set_xlim(left=0)
    axes.set_xlabel(f"T = t √(2g/a), with {GATE_DELAY} added to the simulations")
    axes.set_ylabel("Z = front ÷ a")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(loc="upper left", frameon=False)
    try:
        save_whole(figure, path)
    except OSError as error:
        raise BadInput(f"cannot write {path}: {error.strerror}") from error


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path, metavar="TABLE.csv", help="the measured T and Z")
    parser.add_argument(
        "fronts", type=Path, metavar="FRONT.csv", nargs="+", help="a run; the file's name labels it"
    )
    parser.add_argument("--chart", type=Path, metavar="FILE.svg", help="also draw them together")
    options = parser.parse_args()
    if options.chart and options.chart.suffix.lower() != ".svg":
        parser.error(f"the chart is an SVG, so {options.chart} must end in .svg")
    try:
        measured = read_front(options.table)
        runs = [read_front(path, GATE_DELAY) for path in options.fronts]
        deviations = [largest_deviation(run, measured) for run in runs]
        if options.chart:
            draw_chart(measured, runs, options.chart)
    except BadInput as error:
        sys.exit(f"{parser.prog}: {error}")
    missed = [abs(deviation) > ALLOWANCE for deviation, _ in deviations]
    for run, (deviation, time), miss in zip(runs, deviations, missed, strict=True):
        verdict = f", over {ALLOWANCE:.0%}" if miss else ""
        print(f"{run.name}: largest deviation {deviation:+.1%}, at T = {time:g}{verdict}")
    sys.exit(any(missed))


if __name__ == "__main__":
    main()
