"""tools/dev/plot_front.py delays, interpolates and judges a dam break's front, and refuses a bad one."""

from importlib.util import find_spec
from pathlib import Path

import pytest
from support.programs import assert_says, script, write

plot = script("tools/dev/plot_front.py").with_arguments("measured.csv")


@pytest.fixture(autouse=True)
def inputs(folder):
    write("measured.csv", "T,Z\n1.175,2\n2.175,3\n")
    write("near.csv", "T,Z,H\n0,1,1\n4,5.4,0\n")


def test_each_run_gets_its_largest_deviation_and_over_ten_percent_fails():
    done = plot.run("near.csv", write("far.csv", "T,Z,H\n0,1,1\n4,4,0\n"), status=1)
    assert_says(done.stdout, r"^near: largest deviation \+6.7%, at T = 2.175 far: largest deviation -16.7%, ")
    assert done.stdout.endswith("over 10%\n")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("short", "T,Z,H\n0,1,1\n1.5,2.5,0\n", "short does not cover the measurement at T = 2.175"),
        ("nan", "T,Z,H\n0,1,1\n4,nan,0\n", "nan.csv:3: T must be a number, and Z a positive one"),
        ("sheet", "T,Z\n0,1\n#N/A,2\n4,5\n", "sheet.csv:3: T must be a number"),
        ("commas", "T,Z\n1,175,2,1\n", "commas.csv:2: expected 2 cells, but found 4"),
    ],
)
def test_a_bad_front_is_refused_with_its_cause(name, content, cause):
    assert cause in plot.failure(write(f"{name}.csv", content))


def test_a_front_may_come_from_a_spreadsheet():
    lines = ["\ufeff", "# a run", '"t", z', "  ", "0\t1,", ",", "4D0;  0.54+001 # the end"]
    assert "largest deviation +6.7%, at T = 2.175" in plot.output(
        "", write("messy é.CSV", "\r\n".join(lines))
    )


@pytest.mark.skipif(not find_spec("matplotlib"), reason="there is no matplotlib")
def test_the_chart_names_the_run_and_the_measurements():
    plot.run("near.csv --chart chart.svg")
    assert_says(Path("chart.svg").read_text(), ">near<.*>Martin and Moyce")
