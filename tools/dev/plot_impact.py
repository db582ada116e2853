"""Sets the series of examples/cases/dam_break.toml beside those measured in SPHERIC's test 2."""

import argparse
import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np

sys.dont_write_bytecode = True
from charts import BadInput, save_whole  # noqa: E402
from series_table import Numbers, read_series  # noqa: E402

TICK = 0.001  # s
AVERAGED_TICKS = 20
GAUGES = ["H1", "H2", "H3", "H4"]
SENSORS = [f"P{number}" for number in range(1, 9)]


class Series(NamedTuple):
    name: str
    times: Numbers
    simulated: Numbers
    measured: Numbers

    def error(self) -> float:
        """Relative, in the L2 norm."""
        return float(np.linalg.norm(self.simulated - self.measured) / np.linalg.norm(self.measured))


def moving_average(values: Numbers) -> Numbers:
    return np.convolve(values, np.full(AVERAGED_TICKS, 1 / AVERAGED_TICKS), "valid")


def smoothed_series(run: Numbers, levels: Numbers, pressures: Numbers) -> list[Series]:
    """Over the time that all three tables cover."""
    tables = run, levels, pressures
    times = np.arange(max(table[0, 0] for table in tables), min(table[-1, 0] for table in tables), TICK)
    if len(times) < AVERAGED_TICKS:
        raise BadInput(f"the run and the measurements share less than {AVERAGED_TICKS * TICK} s")

    def columns(table: Numbers) -> list[Numbers]:
        return [moving_average(np.interp(times, table[:, 0], column)) for column in table.T[1:]]

    rows = zip(GAUGES + SENSORS, columns(run), columns(levels) + columns(pressures), strict=True)
    return [Series(name, moving_average(times), simulated, measured) for name, simulated, measured in rows]


def draw_chart(series: list[Series], path: Path) -> None:
    from matplotlib import rcParams
    from matplotlib.figure import Figure

    # The same run gives the same file, and its text can be searched.
    rcParams.update({"svg.hashsalt": "bifold", "svg.fonttype": "none", "path.simplify_threshold": 0.3})
    figure = Figure(figsize=(10, 7.5), layout="constrained")
    grid = figure.subplots(4, 3, sharex=True)
    for axes, one in zip(grid.T.flat, series, strict=True):
        scale, unit = (1, "m") if one.name in GAUGES else (0.001, "kPa")
        axes.plot(one.times, scale * one.measured, color="black", linewidth=1, label="measured at MARIN")
        axes.plot(one.times, scale * one.simulated, color="tab:red", linewidth=1, label="Bifold")
        axes.set_title(f"{one.name}, {unit}", loc="left", fontsize=10)
        axes.spines[["top", "right"]].set_visible(False)
    grid[0, 1].legend(frameon=False)
    figure.supxlabel("time, s", fontsize=10)
    try:
        save_whole(figure, path)
    except OSError as error:
        raise BadInput(f"cannot write {path}: {error.strerror}") from error


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("levels", type=Path, metavar="LEVELS.dat", help="the measured time and H1 to H4")
    parser.add_argument("pressures", type=Path, metavar="PRESSURES.dat", help="the time and P1 to P8")
    parser.add_argument("run", type=Path, metavar="SERIES.csv")
    parser.add_argument("--chart", type=Path, metavar="FILE.svg", help="also draw them together")
    options = parser.parse_args()
    if options.chart and options.chart.suffix.lower() != ".svg":
        parser.error(f"the chart is an SVG, so {options.chart} must end in .svg")
    try:
        series = smoothed_series(
            read_series(options.run, GAUGES + SENSORS),
            read_series(options.levels, GAUGES),
            read_series(options.pressures, SENSORS),
        )
        if options.chart:
            draw_chart(series, options.chart)
    except BadInput as error:
        sys.exit(f"{parser.prog}: {error}")
    for one in series:
        print(f"{one.name}: {one.error():.1%}")


if __name__ == "__main__":
    main()
