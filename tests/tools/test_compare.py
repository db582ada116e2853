"""tools/bench/compare.py joins two runs of the benchmarks by case and size, and refuses bad ones."""

import json
from importlib.util import find_spec
from pathlib import Path

import pytest
from support.programs import assert_says, script, write

compare = script("tools/bench/compare.py")
needs_matplotlib = pytest.mark.skipif(not find_spec("matplotlib"), reason="there is no matplotlib")


def results(backend, *rows):
    """The text of a run, with a line for each row."""
    fields = "case", "n", "bifold_us", "peer", "peer_us"
    shared = {"backend": backend, "device": "A<&> card"}
    lines = (json.dumps(shared | dict(zip(fields, row, strict=True))) for row in rows)
    return "[" + ",\n".join(lines) + "]\n"


CUDA = results(
    "CUDA",
    ("sort_u32", 65536, 20, "CUB", 50),
    ("sort_u32", 16777216, 1000, "CUB", 1300),
    ("iota", 65536, 5, "Thrust", 5),
    ("sort_u64", 65536, 7, "CUB", 9),
)
OPENCL = results(
    "OpenCL",
    ("iota", 65536, 6, None, None),
    ("sort_u32", 16777216, 1040, None, None),
    ("sort_u32", 65536, 25, "Boost.Compute", 900),
)


@pytest.fixture(autouse=True)
def inputs(folder):
    write("cuda.json", CUDA)
    write("opencl.json", OPENCL)


def test_the_table_joins_the_runs_by_case_and_size():
    assert compare.output("cuda.json opencl.json").splitlines()[2:] == [
        "| `sort_u32` | 2¹⁶ | 50.0 | 20.0 | 2.50 | 25.0 | 2.00 | 1.25 (missed) |",
        "| `sort_u32` | 2²⁴ | 1,300 | 1,000 | 1.30 | 1,040 | 1.25 | 1.04 |",
    ]


def test_float_atomics_get_a_table_of_their_own_in_which_opencl_may_lag_by_15_percent():
    cuda = [
        ("scatter_add", 4, 100, "atomics", 80),
        ("scatter_add", 8, 100, "atomics", 80),
        ("sort_u32", 4, 100, "CUB", 200),
    ]
    opencl = [(case, n, 108 + n, None, None) for case, n, *_ in cuda]
    write("cuda.json", results("CUDA", *cuda))
    write("opencl.json", results("OpenCL", *opencl))
    cub, atomics = (table.splitlines() for table in compare.output("cuda.json opencl.json").split("\n\n"))
    assert cub[2:] == ["| `sort_u32` | 2² | 200 | 100 | 2.00 | 112 | 1.79 | 1.12 (missed) |"]
    assert atomics[0].startswith("| case | n | atomics |")
    assert atomics[2:] == [
        "| `scatter_add` | 2² | 80.0 | 100 | 0.80 | 112 | 0.71 | 1.12 |",
        "| `scatter_add` | 2³ | 80.0 | 100 | 0.80 | 116 | 0.69 | 1.16 (missed) |",
    ]


def test_a_byte_order_mark_tabs_and_crlf_change_nothing():
    untidy = write("un résultat.JSON", "\ufeff" + OPENCL.replace(", ", ",\t").replace("\n", "\r\n\r\n"))
    assert compare.output("cuda.json", untidy) == compare.output("cuda.json opencl.json")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("OpenCL", "CUDA", "changed.json, row 1: it was measured on CUDA, not OpenCL"),
        ("A<&> card", "B", "different devices: A<&> card, B"),
        ("1040", "0", 'row 2: "bifold_us" must be a positive number'),
        ("1040", "NaN", 'row 2: "bifold_us" must be a positive number'),
        ("65536", '"65536"', 'row 1: "n" must be a positive whole number'),
        ("16777216", "65536", "row 3: sort_u32 of 65536 comes twice"),
        ("sort_u32", "other", "share no case"),
        ("]", "", "changed.json is no JSON"),
    ],
)
def test_a_bad_run_is_refused_with_its_cause(old, new, cause):
    assert cause in compare.failure("cuda.json", write("changed.json", OPENCL.replace(old, new)))


def test_an_absent_run_is_refused():
    assert "cannot read absent.json: No such file" in compare.failure("cuda.json absent.json")


def test_a_chart_must_be_an_svg():
    assert "cuda.json must end in .svg" in compare.misuse("cuda.json opencl.json --chart cuda.json")


@needs_matplotlib
def test_the_chart_shows_the_ratios_of_each_size_and_the_device():
    compare.run("cuda.json opencl.json --chart chart.svg")
    labels = ["sort_u32", "2.50", "2.00", "n = 2¹⁶", "1.30", "1.25", "n = 2²⁴"]
    in_order = "".join(f">{label}<.*" for label in labels)
    assert_says(Path("chart.svg").read_text(), in_order + "A&lt;&amp;&gt; card<")


@needs_matplotlib
def test_a_chart_that_cannot_be_written_is_a_failure():
    done = compare.run("cuda.json opencl.json --chart absent/chart.svg", status=1)
    assert "cannot write absent/chart.svg" in done.stderr
