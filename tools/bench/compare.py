"""Sets a CUDA and an OpenCL run of bifold-bench, made on one card, beside the CUDA run's peers."""

import argparse
import json
import math
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from matplotlib.axes import Axes

sys.dont_write_bytecode = True
sys.path.append(str(Path(__file__).resolve().parents[1] / "dev"))
from charts import save_whole  # noqa: E402

Row = dict[str, Any]  # as bifold-bench --json writes it

OPENCL_ALLOWANCE = 1.1  # times the CUDA backend's time
EXACT_SUM_ALLOWANCE = 1.15
EXACT_SUMS = ("accumulate_", "scatter_add", "exact_sum_")  # how their cases' names start
PEERS = ("CUB", "atomics")  # each has a table
CHARTED = (
    "scan_f32",
    "scan_u32",
    "scan_f64",
    "reduce_f32",
    "select_u32",
    "sort_u32",
    "sort_f32",
    "sort_pairs_u32",
    "sort_pairs_20bit",
    "sort_u64",
    "segmented_sort_64",
    "segmented_sort_mixed",
)


class BadInput(Exception):
    pass


class Result(NamedTuple):
    case: str
    n: int
    peer: str
    peer_us: float
    cuda_us: float
    opencl_us: float


def is_time(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and 0 < value < math.inf


def check_row(row: object, backend: str) -> None:
    if not isinstance(row, dict):
        raise BadInput("it is no object")
    for field in ("case", "backend", "device"):
        if not isinstance(row.get(field), str):
            raise BadInput(f'"{field}" must be text')
    if type(row.get("n")) is not int or row["n"] < 1:
        raise BadInput('"n" must be a positive whole number')
    for field in ("bifold_us", "peer_us") if row.get("peer") else ("bifold_us",):
        if not is_time(row.get(field)):
            raise BadInput(f'"{field}" must be a positive number')
    if row["backend"].lower() != backend.lower():
        raise BadInput(f"it was measured on {row['backend']}, not {backend}")


def read_run(path: Path, backend: str) -> list[Row]:
    try:
        rows = json.loads(path.read_bytes())
    except OSError as error:
        raise BadInput(f"cannot read {path}: {error.strerror}") from error
    except ValueError as error:
        raise BadInput(f"{path} is no JSON: {error}") from error
    if not isinstance(rows, list) or not rows:
        raise BadInput(f"{path} holds no list of rows, as bifold-bench --json writes")
    seen = set()
    for number, row in enumerate(rows, 1):
        try:
            check_row(row, backend)
            if (key := (row["case"], row["n"])) in seen:
                raise BadInput(f"{row['case']} of {row['n']} comes twice")
            seen.add(key)
        except BadInput as error:
            raise BadInput(f"{path}, row {number}: {error}") from error
    return rows


def only_device(rows: list[Row]) -> str:
    devices: list[str] = sorted({row["device"] for row in rows})
    if len(devices) > 1:
        raise BadInput(f"the runs are of different devices: {', '.join(devices)}")
    return devices[0]


def joined(cuda: list[Row], opencl: list[Row]) -> list[Result]:
    opencl_us = {(row["case"], row["n"]): row["bifold_us"] for row in opencl}
    results = [
        Result(*key, row["peer"], row["peer_us"], row["bifold_us"], opencl_us[key])
        for row in cuda
        if row.get("peer") in PEERS and (key := (row["case"], row["n"])) in opencl_us
    ]
    if not results:
        raise BadInput("the runs share no case that has CUB as its peer, or float atomics")
    return results


def size_text(n: int) -> str:
    if n & (n - 1):
        return f"{n:,}"
    return "2" + str(n.bit_length() - 1).translate(str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹"))


def time_text(us: float) -> str:
    return f"{us:.1f}" if us < 100 else f"{us:,.0f}"


def print_table(results: list[Result]) -> None:
    print(f"| case | n | {results[0].peer} | Bifold, CUDA | ratio | Bifold, OpenCL | ratio | OpenCL ÷ CUDA |")
    print("| --- | --- | --: | --: | --: | --: | --: | --: |")
    for result in results:
        cells = [f"`{result.case}`", size_text(result.n), time_text(result.peer_us)]
        for us in (result.cuda_us, result.opencl_us):
            cells += [time_text(us), f"{result.peer_us / us:.2f}"]
        lag = result.opencl_us / result.cuda_us
        allowance = EXACT_SUM_ALLOWANCE if result.case.startswith(EXACT_SUMS) else OPENCL_ALLOWANCE
        cells.append(f"{lag:.2f}" + (" (missed)" if lag > allowance else ""))
        print("|", " | ".join(cells), "|")


def print_tables(results: list[Result]) -> None:
    tables = ([result for result in results if result.peer == peer] for peer in PEERS)
    for number, table in enumerate(filter(None, tables)):
        if number:
            print()
        print_table(table)


def draw_panel(axes: "Axes", results: list[Result], cases: list[str]) -> None:
    times = {
        "CUDA": [result.cuda_us for result in results],
        "OpenCL": [result.opencl_us for result in results],
    }
    for shift, (backend, own) in zip((-0.2, 0.2), times.items(), strict=True):
        bars = axes.barh(
            [cases.index(result.case) + shift for result in results],
            [result.peer_us / us for result, us in zip(results, own, strict=True)],
            height=0.38,
            label=backend,
        )
        axes.bar_label(bars, fmt="%.2f", fontsize=7, padding=2)
    axes.axvline(1, color="silver", linewidth=1, zorder=0)
    axes.margins(x=0.15)
    axes.spines[["top", "right"]].set_visible(False)
    axes.set_title(f"n = {size_text(results[0].n)}")


def draw_chart(results: list[Result], device: str, path: Path) -> None:
    try:
        from matplotlib import rcParams
        from matplotlib.figure import Figure
    except ImportError as error:
        raise BadInput("--chart needs matplotlib (Debian: python3-matplotlib)") from error
    results = [result for result in results if result.case in CHARTED]
    if not results:
        raise BadInput(f"the runs share none of the charted cases: {', '.join(CHARTED)}")
    cases = [case for case in CHARTED if any(result.case == case for result in results)]
    sizes = sorted({result.n for result in results})

    # The same runs give the same file, and its text can be searched.
    rcParams.update({"svg.hashsalt": "bifold", "svg.fonttype": "none", "text.parse_math": False})
    figure = Figure(figsize=(4 + 1.8 * len(sizes), 1.5 + 0.4 * len(cases)), layout="constrained")
    panels = figure.subplots(1, len(sizes), sharex=True, sharey=True, squeeze=False)[0]
    for axes, n in zip(panels, sizes, strict=True):
        draw_panel(axes, [result for result in results if result.n == n], cases)
    panels[0].set_yticks(range(len(cases)), cases)
    panels[0].invert_yaxis()
    figure.legend(*panels[0].get_legend_handles_labels(), loc="upper left", frameon=False)
    figure.suptitle(f"CUB's time divided by Bifold's, on {device}")
    try:
        save_whole(figure, path)
    except OSError as error:
        raise BadInput(f"cannot write {path}: {error.strerror}") from error


def main() -> None:
    parser = argparse.ArgumentParser(prog="dev compare", description=__doc__)
    parser.add_argument("cuda", type=Path, metavar="CUDA.json")
    parser.add_argument("opencl", type=Path, metavar="OPENCL.json")
    parser.add_argument("--chart", type=Path, metavar="FILE.svg", help="also draw the main cases")
    options = parser.parse_args()
    if options.chart and options.chart.suffix.lower() != ".svg":
        parser.error(f"the chart is an SVG, so {options.chart} must end in .svg")
    try:
        cuda, opencl = read_run(options.cuda, "CUDA"), read_run(options.opencl, "OpenCL")
        device = only_device(cuda + opencl)
        results = joined(cuda, opencl)
        if options.chart:
            draw_chart(results, device, options.chart)
        print_tables(results)
    except BadInput as error:
        sys.exit(f"{parser.prog}: {error}")


if __name__ == "__main__":
    main()
