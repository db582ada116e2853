"""`bifold-bench`: the filter picks cases, and mistakes are refused before any case is timed."""

import json
import resource
import signal
from pathlib import Path

import pytest
from support.programs import Program, assert_says, write

pytestmark = pytest.mark.usefixtures("bifold")  # It skips these tests if there is no device.


@pytest.fixture
def bench(programs):
    return Program(programs / "bifold-bench")


def test_the_list_holds_only_the_cases_that_match(bench):
    assert bench.output("--list --filter scan_u32/2^16") == "scan_u32/2^16\n"


@pytest.mark.parametrize(
    ("cases", "table"),
    [
        ("reduce_u32/2^16", r"Bifold us .* reduce_u32/2\^16 [0-9.]+ "),
        ("mirror/2^20", r"mirror_to_device/2\^20 [0-9.]+ pinned copy .* mirror_to_host/2\^20 "),
        ("top_k_f32/2^16", r", beside (CUB|Boost) [0-9]+\.[0-9]+.* top_k_f32/2\^16 [0-9.]+ "),
        ("allocate", r"allocate/2\^20 [0-9.]+ "),
        ("bvh_for_signs", "bvh_for_signs/93696 [0-9.]+ "),
        ("bvh_refit bvh_rays", "bvh_refit/93696 [0-9.]+ rebuild .* bvh_rays/93696 [0-9.]+ .*% hit"),
    ],
)
def test_each_case_that_matches_gets_a_timed_row(bench, cases, table):
    assert_says(bench.run(f"--filter {cases}").stdout, table)


def test_json_replaces_the_file_with_a_row_for_each_peer(bench):
    bench.run("--filter reduce_u32/2^16 --json", write("rows.json", "an earlier run"))
    rows = json.loads(Path("rows.json").read_text())
    assert rows
    for row in rows:
        assert row["case"].startswith("reduce_u32")
        assert row["n"] == 65536
        for field in "backend", "device", "peer", "peer_library":
            assert isinstance(row[field], str) and row[field]
        for field in "bifold_us", "peer_us", "copy_us":
            assert type(row[field]) in (int, float)


def test_a_filter_that_matches_nothing_is_misuse(bench):
    assert 'no case contains "absent"; --list shows them' in bench.misuse("--filter absent")


def test_an_output_that_cannot_be_written_is_refused_before_any_timing(bench):
    said = bench.failure("--filter reduce_u32/2^16 --json absent/rows.json")
    assert said.startswith("bifold-bench: absent/rows.json: cannot write it")


def test_the_output_may_not_replace_the_mesh(bench):
    write("mesh.obj", "v 0 0 0\n")
    assert "would replace the mesh" in bench.misuse("--mesh mesh.obj --json ./mesh.obj")


def test_a_write_that_fails_leaves_the_old_file(bench):
    def leave_no_room():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))

    out = write("old rows é.json", "old")
    bench.run("--filter allocate --json", out, status=1, preexec_fn=leave_no_room)
    assert Path(out).read_text() == "old"
