"""tools/dev/plot_sloshing.py finds each impact of SPHERIC's test 10, and the spread of the repeats."""

from importlib.util import find_spec
from pathlib import Path

import pytest
from support.programs import assert_says, script, write

plot = script("tools/dev/plot_sloshing.py").with_arguments("pressure.txt peaks.txt")


def spikes(separator, ticks, height):
    return "".join(f"{tick / 100}{separator}{height * (tick in ticks)}\n" for tick in range(820))


@pytest.fixture(autouse=True)
def inputs(folder):
    write("pressure.txt", "time\tPressure(Pa)\n" + spikes("\t", (240, 400, 570, 730), 4000))
    repeats = "".join(f"{peak}\t{peak}\t{peak}\t{2 * peak}\n" for peak in range(41))
    write("peaks.txt", f"Pressure in mBar\t\t\t\n1st peak\t2nd peak\t3th peak\t4th peak\n{repeats}")
    write("run.csv", "time,sensor\n" + spikes(",", (243, 400, 565, 730), 3000))


def test_each_impact_gets_its_delay_and_the_spread_of_the_repeats():
    first, _, third, fourth = plot.output("run.csv").splitlines()
    assert_says(first, r"at 2.430 s, \+0.030 s .* 3000 Pa, where the repeats have 2000 \(100 to 3900\)")
    assert "-0.050 s" in third and "have 4000" in fourth


def test_a_series_without_the_sensor_is_refused():
    assert "one column for each of time, sensor" in plot.failure(write("bad.csv", "time,P1\n0,0\n1,0\n"))


@pytest.mark.skipif(not find_spec("matplotlib"), reason="there is no matplotlib")
def test_the_chart_has_each_impact():
    plot.run("run.csv --chart chart.svg")
    assert_says(Path("chart.svg").read_text(), "peaks of 41 repeats.*>impact 4<")
