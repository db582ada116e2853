"""Sets the series of examples/cases/sloshing.toml beside what was measured in SPHERIC's test 10."""

import argparse
import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np

sys.dont_write_bytecode = True
from charts import BadInput, save_whole  # noqa: E402
from series_table import Numbers, read_columns, read_series  # noqa: E402

PERIOD = 1.6365  # s, of the roll. Each period after the first has one impact on the sensor.
PEAKS = ["1st peak", "2nd peak", "3th peak", "4th peak"]  # as the file of the repeats has them
PASCALS_A_MILLIBAR = 100


class Impact(NamedTuple):
    time: float
    pressure: float


def impact_in(series: Numbers, number: int) -> Impact:
    """The highest pressure in that period."""
    rows = series[np.floor(series[:, 0] / PERIOD) == number]
    if len(rows) == 0:
        raise BadInput(f"a series has no row in the period of impact {number}")
    time, pressure = rows[rows[:, 1].argmax()]
    return Impact(time, pressure)


def spread_of(peaks: Numbers) -> Numbers:
    """The median, and the ends of the middle 95%."""
    return np.asarray(np.percentile(peaks, [50, 2.5, 97.5]))


def draw_chart(run: Numbers, measured: Numbers, repeats: Numbers, path: Path) -> None:
    from matplotlib import rcParams
    from matplotlib.figure import Figure

    # The same run gives the same file, and its text can be searched.
    rcParams.update({"svg.hashsalt": "bifold", "svg.fonttype": "none", "path.simplify_threshold": 0.3})
    figure = Figure(figsize=(10, 6), layout="constrained")
    grid = figure.add_gridspec(2, len(PEAKS))
    whole = figure.add_subplot(grid[0, :])
    details = [figure.add_subplot(grid[1, i], sharey=whole) for i in range(len(PEAKS))]
    for axes in whole, *details:
        axes.plot(measured[:, 0], measured[:, 1] / 1000, color="black", linewidth=1, label="measured at UPM")
        axes.plot(run[:, 0], run[:, 1] / 1000, color="tab:red", linewidth=1, label="Bifold")
        axes.spines[["top", "right"]].set_visible(False)
    for number, (detail, peaks) in enumerate(zip(details, repeats.T, strict=True), 1):
        time = impact_in(measured, number).time
        median, low, high = spread_of(peaks / 1000)
        label = f"peaks of {len(peaks)} repeats: median and middle 95%" if number == 1 else ""
        for axes in whole, detail:
            axes.vlines(time, low, high, color="tab:blue", alpha=0.3, linewidth=9, label=label)
            axes.plot(time, median, "_", color="tab:blue", markersize=12)
        detail.set_xlim(time - 0.15, time + 0.45)
        detail.set_title(f"impact {number}", loc="left", fontsize=10)
    whole.legend(frameon=False, loc="upper left")
    figure.supxlabel("time, s", fontsize=10)
    figure.supylabel("pressure, kPa", fontsize=10)
    try:
        save_whole(figure, path)
    except OSError as error:
        raise BadInput(f"cannot write {path}: {error.strerror}") from error


def comparison(run: Numbers, measured: Numbers, peaks: Numbers, number: int) -> str:
    ours, theirs = impact_in(run, number), impact_in(measured, number)
    median, low, high = spread_of(peaks)
    return (
        f"impact {number}: at {ours.time:.3f} s, {ours.time - theirs.time:+.3f} s from the measured one; "
        f"{ours.pressure:.0f} Pa, where the repeats have {median:.0f} ({low:.0f} to {high:.0f})"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "pressures", type=Path, metavar="PRESSURE.txt", help="the time, and one run's pressure in Pa"
    )
    parser.add_argument(
        "peaks", type=Path, metavar="PEAKS.txt", help="each repeat's first four peaks, in mbar"
    )
    parser.add_argument("run", type=Path, metavar="SERIES.csv")
    parser.add_argument("--chart", type=Path, metavar="FILE.svg", help="also draw them together")
    options = parser.parse_args()
    if options.chart and options.chart.suffix.lower() != ".svg":
        parser.error(f"the chart is an SVG, so {options.chart} must end in .svg")
    try:
        run = read_series(options.run, ["sensor"])
        measured = read_series(options.pressures, ["pressure"])
        repeats = PASCALS_A_MILLIBAR * read_columns(options.peaks, PEAKS)
        for number, peaks in enumerate(repeats.T, 1):
            if run[-1, 0] >= (number + 0.75) * PERIOD:
                print(comparison(run, measured, peaks, number))
        if options.chart:
            draw_chart(run, measured, repeats, options.chart)
    except BadInput as error:
        sys.exit(f"{parser.prog}: {error}")


if __name__ == "__main__":
    main()
