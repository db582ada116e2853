"""tools/dev/plot_impact.py averages and compares the series of SPHERIC's test 2, and refuses bad ones."""

from importlib.util import find_spec
from pathlib import Path

import pytest
from support.programs import assert_says, script, write

plot = script("tools/dev/plot_impact.py").with_arguments("levels.dat pressures.dat")
HEADER = "time,H1,H2,H3,H4,P1,P2,P3,P4,P5,P6,P7,P8,block.force_x\n"


@pytest.fixture(autouse=True)
def inputs(folder):
    write("levels.dat", "# Time (s)\tH1 (m)\tH2 (m)\tH3 (m)\tH4 (m)\n0 1 2 3 4\n1 1 2 3 4\n")
    sensors = "".join(f"\tP{number} (Pa)" for number in range(1, 9))
    write("pressures.dat", f"#Time (s){sensors}\n0{' 10' * 8}\n1{' 10' * 8}\n")
    # H2 is a quarter too high. P1 rings with a period that the average removes.
    rows = [f"{tick / 1000},1,2.5,3,4,{10 + 5 * (-1) ** tick}{',10' * 6},3,0\n" for tick in range(500)]
    write("run.csv", HEADER + "".join(rows))


def test_each_series_gets_its_error_after_the_average():
    assert_says(plot.output("run.csv"), r"^H1: 0.0% H2: 25.0% H3: 0.0% H4: 0.0% P1: 0.0% .* P8: 70.0%")


def test_columns_go_by_their_names_among_others():
    rows = [line.split(",") for line in Path("run.csv").read_text().splitlines()]
    others = ['"wave, H1"', *["7"] * (len(rows) - 1)]
    write(
        "mixed.csv",
        "".join(",".join([other, *row[::-1]]) + "\n" for other, row in zip(others, rows, strict=True)),
    )
    assert plot.output("mixed.csv") == plot.output("run.csv")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "bad.csv: expected a header"),
        (HEADER.replace("H2", "H1") + f"0{',1' * 13}\n1{',1' * 13}\n", "expected a header"),
        (HEADER + f"0{',1' * 13}\n1{',nan' * 13}\n", "all numbers must be finite"),
        (HEADER + f"0{',1' * 13}\n1,,{',1' * 11}\n", "bad.csv:3: could not convert"),
        (HEADER + f"0{',1' * 13}\n0.01{',1' * 13}\n", "share less than 0.02 s"),
    ],
)
def test_a_bad_run_is_refused_with_its_cause(content, cause):
    assert cause in plot.failure(write("bad.csv", content))


@pytest.mark.skipif(not find_spec("matplotlib"), reason="there is no matplotlib")
def test_the_chart_has_each_series():
    plot.run("run.csv --chart chart.svg")
    assert_says(Path("chart.svg").read_text(), ">H1, m<.*>P8, kPa<")
