"""The switches of docs/debugging.md, on the default device of one build.

BIFOLD_TEST_PROGRAMS is that build's bin/ folder. BIFOLD_TEST_PEER is optional: a command that runs
debugging-tests on another device or backend, whose trace must be the same file.
"""

import fcntl
import json
import os
import re
import shlex
import shutil
import subprocess
from collections import Counter
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[3]
PROGRAMS = Path(os.environ["BIFOLD_TEST_PROGRAMS"]).resolve()
PROGRAM = str(PROGRAMS / "debugging-tests")


def run(scenario, *, status=0, command=(PROGRAM,), **switches):
    """A keyword such as TRACE sets BIFOLD_TRACE, and `more` sets other variables."""
    environment = os.environ | switches.pop("more", {}) | {f"BIFOLD_{k}": v for k, v in switches.items()}
    done = subprocess.run([*command, scenario], env=environment, capture_output=True, text=True, timeout=900)
    if done.returncode == 77:
        pytest.skip(done.stdout)
    assert status is None or done.returncode == status, done.stdout + done.stderr
    return done


def outcomes(done):
    return dict(line.split(": ", 1) for line in done.stdout.splitlines())


def lines(path):
    return Path(path).read_text().splitlines()


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def about():
    backend, platform = run("about").stdout.splitlines()
    pocl = re.match(r"Portable Computing Language (\d+)", platform)
    return {"is_cuda": backend == "CUDA", "pocl": int(pocl[1]) if pocl else None}


# BIFOLD_CHECK


def past(kernel, name, size, index=None):
    cause = f"wrote past the end of `{name}`, which has {size} element{'' if size == 1 else 's'}"
    return f"{kernel}: {cause} (first at index {index or size})"


def before(index):
    return f"poke: wrote before the start of `x`, from which the index counts back (first at index {index})"


def test_a_write_outside_a_span_is_a_fault_and_no_other_write_is():
    found = outcomes(run("overruns", CHECK="1"))
    assert found.pop("refused").startswith("poke: the group is 0 x 1 x 1")
    assert found == {
        "last": "0 0 0 0 0 0 0 1",
        "one past": past("poke", "x", 300),
        "poison past": past("poke", "x", 300),
        "far past": past("poke", "x", 300, 10000),
        "before": before(2),
        "middle": past("poke", "x", 3),
        "after middle": "0 0 0 0 0 0 0 0",
        "before middle": before(1),
        "into neighbour": past("poke", "x", 4),
        "scaled": past("scale", "x", 300),
        "guard to guard": past("copy", "to", 4),
        "adjacent": "3 3 3 3 3 3 3 3",
        "twice": "1 5 5 0 0 0 0 0",
        "overlapping": "0 6 6 0 0 0 0 0",
        "within input": "0 0 0 9 0 0 0 0",
        "into input": past("beside", "part", 2),
        "image": "0 0 0 0 0 1 0 0",
        "two queues": f"{2 * 50 * 256} 50 50 50",
        "reused": f"{2**32 - 1} {2**32 - 1}",
        "poison comes first": "4 4",
    }


def test_a_stray_minimum_maximum_and_or_or_is_a_fault():
    names = ["imin", "imax", "umin", "umax", "all", "any", "depth", "plain"]
    expected = [past("each", name, 1) for name in names] + ["none"]
    assert outcomes(run("stray_atomics", CHECK="1")) == {
        **{f"{stray} {value}": outcome for stray, outcome in enumerate(expected) for value in (5, -5)},
        "low": past("bounds", "x", 5),
        "high": past("bounds", "x", 5, 6),
    }


def test_an_empty_span_has_guards_unless_the_kernel_may_test_for_null():
    assert outcomes(run("empty_spans", CHECK="1")) == {
        "indexed": past("writes", "a", 0),
        "before": before(2).replace("poke", "writes").replace("`x`", "`a`"),
        "helper": past("writes", "b", 0, 3),
        "atomic": past("writes", "c", 0),
        "unused": "none",
        "tested": "0 0 0 0 0 0 1 0",
    }


def failed(kernel, place, condition, item, index=None):
    return (
        f"{kernel}: {place}: ASSERT({condition}) failed in work-item {item} (first at index {index or item})"
    )


def test_a_failed_assertion_names_its_kernel_place_condition_and_work_item():
    done = run("assertions", CHECK="1")
    condition = 'x % 100 != 7 && "text" != 0'
    assert outcomes(done) == {
        "holds": "1 0",
        "body": failed("body", "asserts.kernel:3", "global_id(0) < n", 300),
        "helper": failed("helper", "checks.kernel:5", condition, 7),
        "no parameters": failed("no_parameters", "checks.kernel:8", "global_id(0) < 20", 20),
        "macro": failed("macro", "checks.kernel:9", "(i) < (n)", "(0, 5)", 50),
        "applied": failed("applied", "checks.kernel:5", condition, 0),
        "renamed": failed("renamed", "checks.kernel:11", "x > 0", 0),
        "with fault": "with_fault: its own (first at index 3)",
        "first in time": failed("first_in_time", "asserts.kernel:17", "n == 0", 0),
        "generated 1": failed("generated", "asserts.kernel:23", "x>- -1", 0),
        "generated 2": "3 0",
        "generated 3": failed("generated", "asserts.kernel:25", "x != 3", 0),
        "generated 7": failed("generated", "checks.kernel:5", condition, 0),
        "expression": failed("transform", "checks.kernel:5", condition, 0),
        **{f"namesakes {x}": failed("namesakes", "namesakes.kernel:2", "x != 1", 0) for x in (1, 2, 3, 4)},
        "namesakes 5": "15 18",
        "pasted.kernel:2": "ASSERT(x % 2 == 0) failed in work-item 0",
        "pasted": failed("pasted", "pasted.kernel:4", "x < 5", 0),
        "own macro": "6 0",
    }
    (note,) = (line for line in done.stderr.splitlines() if line.startswith("bifold: "))
    assert "printed, but not thrown, in the program that has pasted.kernel:2" in note


@pytest.mark.parametrize("value", ["", "0"])
def test_an_assertion_does_not_run_without_the_switch(value):
    found = outcomes(run("assertions", CHECK=value))
    assert found["holds"] == "0 0"  # its condition would have counted
    assert found["expression"] == "14 16"
    assert not [outcome for outcome in found.values() if "ASSERT" in outcome]


@pytest.mark.parametrize("first", ["0", "1"])
def test_binaries_and_the_cache_do_not_cross_the_switch(first):
    for check in first, "1", "0":
        done = run("binary", status=int(check), CHECK=check, CACHE=str(Path("cache").resolve()))
        assert done.stdout.strip() == (
            failed("add", "small.kernel:4", "term != 13", 0) if check == "1" else "14"
        )


@pytest.mark.parametrize(
    ("scenario", "check", "is_seen"),
    [
        ("read_within", "1", False),
        ("read_within", "exact", False),
        ("read_past_buffer", "0", False),
        ("read_past_buffer", "1", True),
        ("read_past_output", "exact", True),
        ("read_past_span", "exact", True),
    ],
)
def test_a_memory_checker_sees_a_stray_read(about, scenario, check, is_seen):
    tool = ["compute-sanitizer", "--report-api-errors", "no"] if about["is_cuda"] else ["oclgrind"]
    if not shutil.which(tool[0]):
        pytest.skip(f"there is no {tool[0]}")
    # tests/conformance/oclgrind.sh has the reason for the second.
    more = {"BIFOLD_DEVICE": "Oclgrind", "GLIBC_TUNABLES": "glibc.malloc.tcache_count=65535"}
    device = {} if about["is_cuda"] else {"more": more}
    done = run(scenario, status=None if is_seen else 0, command=[*tool, PROGRAM], CHECK=check, **device)
    output = done.stdout + done.stderr
    assert bool(re.search(r"Invalid (__global__ )?read of size 4", output)) == is_seen, output
    assert is_seen or "Invalid" not in output


# BIFOLD_TRACE

CALLS = """
    random_uniform vary fill vary fill
    upload download upload_async download_async fill copy copy map unmap map digest
    MirroredVector::to_device inclusive_scan MirroredVector::to_host
    random_bits random_normal transform iota inclusive_scan exclusive_scan transform_inclusive_scan
    transform_exclusive_scan reduce transform_reduce dot norm argmin argmax histogram top_k argsort gather
    scatter sort_by_key lower_bound upper_bound select sort select_indices partition unique run_lengths
    reduce_by_key
    inclusive_scan_by_key exclusive_scan_by_key upload segmented_reduce segmented_sort segmented_sort_by_key
    sort gather fill
    Accumulator spread Accumulator::read Accumulator::clear iota scatter_add exact_sum
    copy add_noise pixel_order reorder_pixels
    iota Bvh Bvh::rebuild Bvh::refit Bvh::snapshot Bvh::bounds upload upload first_hit any_hit closest_point
    winding_number signed_distance overlaps overlapping_pairs NeighborGrid NeighborGrid::rebuild neighbors
    Bvh::of_points k_nearest
    exact_knn rerank LshIndex LshIndex::hash LshIndex::add LshIndex::add_hashes LshIndex::save LshIndex::load
    LshIndex::query LshIndex::query_hashes advise_lsh knn_graph
    Fluid Fluid::set_obstacles Fluid::attach Fluid::save Fluid::load push Fluid::step Fluid::clock
    push Fluid::advance_to Fluid::run_built_in Fluid::pressures Fluid::set_bodies Fluid::loads
    Fluid::sample Fluid::wetted_heights
"""


@pytest.fixture(scope="session")
def every_call(tmp_path_factory):
    folder = tmp_path_factory.mktemp("every_call")
    os.chdir(folder)
    summary = run("every_call", TRACE="trace", PROFILE="profile.json").stderr
    return {
        "trace": lines("trace"),
        "events": json.loads(Path("profile.json").read_text()),
        "summary": summary,
    }


def test_each_call_makes_one_line(every_call):
    assert [line.split()[1] for line in every_call["trace"]] == CALLS.split()
    steps = [line.split()[0] for line in every_call["trace"]]
    assert [step for step in steps if not step.startswith("0:")] == ["1:1"]


def test_padding_payloads_and_unwritten_elements_give_equal_lines(every_call):
    first, second = (line.split()[1:] for line in every_call["trace"] if " vary " in line)
    assert first == second
    assert [word.split("=")[0] for word in first[1:]] == ["records[3000]", "nans[3000]", "sparse[3000]"]


def test_a_fault_takes_the_place_of_the_hashes(every_call):
    (line,) = (line for line in every_call["trace"] if "fault" in line)
    assert re.fullmatch(r"0:\d+ gather fault: gather: an index is outside the input \(.*\)", line)


@pytest.mark.parametrize("switch", [{"PRIMITIVES": "portable"}, {"CHECK": "1"}], ids=str)
def test_the_trace_is_the_same_with(every_call, switch):
    run("every_call", TRACE="trace", **switch)
    assert lines("trace") == every_call["trace"]


def test_the_trace_is_the_same_on_a_peer(every_call):
    if "BIFOLD_TEST_PEER" not in os.environ:
        pytest.skip("BIFOLD_TEST_PEER is not set")
    run("every_call", command=shlex.split(os.environ["BIFOLD_TEST_PEER"]), TRACE="trace")
    assert lines("trace") == every_call["trace"]


def digest(numbers):
    def mix(x):
        x = (x + 0x9E3779B97F4A7C15) % 2**64
        x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        x = (x ^ x >> 27) * 0x94D049BB133111EB % 2**64
        return x ^ x >> 31

    return sum(mix(bits ^ mix(k)) for k, bits in enumerate(numbers)) % 2**64


def test_the_trace_and_digest_have_the_documented_hash(every_call):
    printed = run("steps", TRACE="trace").stdout
    assert int(printed, 16) == digest([11, 12, 13])
    assert lines("trace")[4] == f"0:5 add x[3]={digest([11, 12, 13]):016x}"
    assert f"records[3000]={digest([7, 2**64 - 1] * 3000):016x}" in every_call["trace"][1]


def test_the_first_line_that_differs_is_the_first_step_that_does():
    run("steps", TRACE="a")
    run("other_steps", TRACE="b")
    assert [a == b for a, b in zip(lines("a"), lines("b"), strict=True)] == [True] * 3 + [False] * 3


@pytest.mark.parametrize("check", ["0", "1"])
def test_checks_traces_and_profiles_see_a_replay_as_the_plain_calls(check):
    def seen(scenario):
        done = run(scenario, CHECK=check, TRACE="trace", PROFILE="profile.json")
        events = json.loads(Path("profile.json").read_text())
        slices = [(event["cat"], event["name"]) for event in events if event["ph"] == "X"]
        return done.stdout.splitlines(), lines("trace"), slices

    faults, trace, slices = seen("replayed_steps")
    assert (faults, trace, slices) == seen("plain_steps")
    assert Counter(line.split()[1] for line in trace)["Fluid::step"] == slices.count(("call", "sort")) == 9
    checked = [past("poke", "x", 2), failed("poke", "steps.kernel:7", "*at != forbidden", 0)]
    assert faults == ["no fault"] + (checked if check == "1" else ["no fault"] * 2)


def test_threads_give_one_trace_once_it_is_sorted_by_queue():
    for name in "ab":
        run("threads", TRACE=name, PROFILE="profile.json")
    a, b = (sorted(lines(name), key=lambda line: int(line.split(":")[0])) for name in "ab")
    assert a == b
    assert [line.split()[0] for line in a] == [
        f"{queue}:{step}" for queue in range(4) for step in range(1, 52)
    ]


def test_a_crash_leaves_whole_files_and_names_the_call():
    run("crash", status=9, TRACE="trace", PROFILE="profile.json")
    assert lines("trace")[0].startswith("0:1 Fluid ids[1]=")
    assert lines("trace")[1:] == ["0:2 Fluid::step did not finish"]
    assert json.loads(Path("profile.json").read_text())


def test_processes_never_share_a_file():
    for rank in "012":
        run("steps", TRACE="run.txt", PROFILE="run.json", more={"OMPI_COMM_WORLD_RANK": rank})
    expected = lines("run.txt")
    with open("run.txt") as held:
        fcntl.flock(held, fcntl.LOCK_EX)
        assert "run.txt is in use; writing run.2.txt" in run("steps", TRACE="run.txt").stderr
    assert all(lines(f"run{tag}.txt") == expected for tag in ("", ".rank1", ".rank2", ".2"))
    assert sorted(map(str, Path().glob("*.json"))) == ["run.json", "run.rank1.json", "run.rank2.json"]


def test_the_trace_can_go_to_standard_error():
    run("steps", TRACE="trace")
    assert run("steps", TRACE="/dev/stderr").stderr.splitlines() == lines("trace")


# BIFOLD_PROFILE and NVTX


def summary_rows(text):
    """Each name's calls and total milliseconds."""
    rows = (line.split() for line in text.splitlines() if re.match(r" +[\d.]+% ", line))
    return {row[-1]: (int(row[2]), float(row[1])) for row in rows}


def test_the_profile_has_each_call_with_its_kernels_inside(every_call):
    rows = summary_rows(every_call["summary"])
    assert {name: calls for name, (calls, _) in rows.items()} == Counter(CALLS.split()) - Counter(["unmap"])
    totals = [total for _, total in rows.values()]
    assert totals == sorted(totals, reverse=True)

    slices = [event for event in every_call["events"] if event["ph"] == "X"]
    calls = [event for event in slices if event["cat"] == "call"]
    for name, (_, total) in rows.items():
        times = [call["args"]["device_us"] for call in calls if call["name"] == name]
        assert sum(times) / 1000 == pytest.approx(total, abs=0.001)
    assert all(0 <= call["args"]["device_us"] <= call["dur"] + 0.01 for call in calls)

    (build,) = (call for call in calls if call["name"] == "Bvh")
    start, end = build["ts"], build["ts"] + build["dur"]
    inside = [each["name"] for each in slices if each["cat"] == "kernel" and start <= each["ts"] < end]
    assert inside[0] == "find_frame" and "fit_tiles" in inside


def test_a_long_profile_takes_bounded_memory():
    done = run("long_run", PROFILE="profile.json")
    short, long = map(int, done.stdout.split())
    assert long - short < 8 * 1024
    assert summary_rows(done.stderr)["fill"][0] == 60000


def test_the_summary_comes_even_if_queues_are_alive_at_exit():
    summary = run("exit_with_work", PROFILE="profile.json").stderr
    left_out = re.search(r"left out: (\d+) call", summary)
    assert (
        sum(calls for calls, _ in summary_rows(summary).values()) + (int(left_out[1]) if left_out else 0)
        == 11
    )
    assert json.loads(Path("profile.json").read_text())


def test_an_attached_tool_gets_a_range_for_each_call(about):
    if not about["is_cuda"]:
        pytest.skip("only CUDA has NVTX")
    printed = run("steps", more={"NVTX_INJECTION64_PATH": str(PROGRAMS / "libdebugging-nvtx.so")}).stdout
    names = ["upload", "add", "add", "add", "add", "digest"]
    assert printed.splitlines()[:-1] == [line for name in names for line in (f"push {name}", "pop")]


# The rest


@pytest.mark.parametrize(
    ("switch", "message"),
    [
        ({"CHECK": "yes"}, 'BIFOLD_CHECK is "yes", but must be 0, 1 or exact'),
        ({"TRACE": "1"}, 'BIFOLD_TRACE is "1", but must name a file to write'),
        ({"TRACE": "no/folder"}, "BIFOLD_TRACE: cannot write no/folder: No such file or directory"),
        ({"TRACE": "/dev/full"}, "BIFOLD_TRACE: cannot write /dev/full: No space left on device"),
        ({"PROFILE": "."}, "BIFOLD_PROFILE: cannot write .: Is a directory"),
    ],
    ids=str,
)
def test_a_bad_switch_is_an_error(switch, message):
    assert run("steps", status=1, **switch).stdout == message + "\n"


def test_printf_has_printed_when_a_wait_returns():
    text = (
        f"-5000000000 {2**64 - 1} {2**64 - 1:x} -7 4000000000 text c 100%\n"
        "0.100000001 0.100000 1.000000e-01\n"
        "-1234.5625 -1234.6|\n"
    )
    assert run("print").stdout == f"{text}after finish\n{text}after the event\n"


def test_printf_keeps_every_bit_of_a_double(about, request):
    if about["pocl"] and about["pocl"] < 7:
        request.applymarker(pytest.mark.xfail(reason="PoCL 3.1 narrows it to a float"))
    assert run("print_double").stdout == "0.33333333333333331 1e+300\n"


def test_the_manual_shows_what_its_commands_print(about):
    page = (ROOT / "docs/debugging.md").read_text()
    blocks = re.findall(r"^```(\w*)\n(.*?)^```$", page, re.MULTILINE | re.DOTALL)
    Path("heat.kernel").write_text(next(text for language, text in blocks if language == "c"))
    Path("heat").symlink_to(PROGRAMS / "debugging-heat")
    session = "".join(text for _, text in blocks if text.startswith("$ "))
    commands = re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", session, re.MULTILINE)
    assert len(commands) > 5

    def without_times(text):
        rows = summary_rows(text)
        rest = [line for line in text.splitlines() if not re.match(r" +[\d.]+% ", line)]
        return rest, {name: calls for name, (calls, _) in rows.items()}

    for command, shown in commands:
        done = subprocess.run(
            command, shell=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        )
        # Other drivers ignore the variable that stands in for a second device.
        if about["pocl"] or not re.search("POCL_|^diff", command):
            assert without_times(done.stdout) == without_times(shown), command
