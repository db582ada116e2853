"""`bifold fluid CASE.toml`: what it measures and writes, and that a resumed run has the same bytes."""

import fcntl
import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from support.cases import HARBOUR, POND, results_in, run_case, series_in
from support.fluid_frames import assert_frames_match, positions, read_series, read_vtp
from support.mesh_files import obj
from support.pictures import rgb, shows_mesh, shows_water
from support.programs import assert_says, write

WEIGHT = 998.2 * 9.81  # of water, in N/m³
UNSEEN = "\n[output]\npictures = false\nframes_every = 9\n"
LID = "body = { name = 'lid', box = [[0, 0.4, 0], [0.6, 0.6, 0.3]] }"


@pytest.fixture(scope="module")
def fluid(bifold):
    return bifold.subcommand("fluid")


@pytest.fixture(scope="module")
def harbour(fluid, tmp_path_factory):
    """The case's file, the folder of a plain run, and its summary."""
    case = write(tmp_path_factory.mktemp("harbour") / "harbour.toml", HARBOUR)
    return case, case.parent / "out", run_case(fluid, f"{case} --out {case.parent / 'out'}")


@pytest.mark.parametrize("up", "yz")
def test_still_water_has_its_depth_and_its_weight(fluid, up):
    def point(x, height, z):
        return [x, height, z] if up == "y" else [x, z, height]

    case = f"""
        spacing = 0.1
        time = 0.002
        up = "{up}"
        box = [[0, 0, 0], {point(0.6, 0.9, 0.5)}]
        water = [{{ box = [[0, 0, 0], {point(0.6, 0.52, 0.5)}] }}]
        gauge = [{{ name = '=1+1', at = {point(0.3, 0, 0.2)} }}]
        probe = [{{ name = 'floor, "left"', at = {point(0.3, 0, 0.2)} }}]
        tank = {{}}
        output = {{ frames_every = 1, size = [300, 120], field = "pressure", range = [0, 4000] }}
    """
    assert run_case(fluid, f"{write('still.toml', case)} --out out")["particles"] == 6 * 5 * 5
    series = series_in("out")
    assert list(series)[:4] == ["time", "'=1+1", 'floor, "left"', "tank.force_x"]
    assert_allclose(series["'=1+1"], 0.5, atol=0.01)
    assert_allclose(series['floor, "left"'], 0.5 * WEIGHT, rtol=0.02)
    assert series[f"tank.force_{up}"][-1] == pytest.approx(-0.15 * WEIGHT, rel=0.05)

    picture = rgb("out/frame_0000.png")
    scene, legend = picture[:102], picture[102:]
    blue, yellow = (np.nonzero(mask)[0].mean() for mask in (shows_water(scene), shows_mesh(scene)))
    assert yellow > blue + 10, "the pressure is highest at the bottom"
    assert (legend[:, :60].max(axis=2) < 100).any(), "the time is written"
    bar = legend[8, 200:270]
    assert np.flatnonzero(shows_water(bar)).mean() < np.flatnonzero(shows_mesh(bar)).mean()


def test_a_mesh_keeps_its_size_and_place_and_the_water_leaves_it_room(fluid):
    corners = [(x, y, z) for x in (5000, 5300) for y in (0, 200) for z in (0, 100)]
    faces = [(0, 1, 3, 2), (4, 5, 7, 6), (0, 1, 5, 4), (2, 3, 7, 6), (0, 2, 6, 4), (1, 3, 7, 5)]
    os.mkdir("case")
    write("case/in mm.obj", obj(corners, faces))
    body = 'name = "step", mesh = "in mm.obj", scale = 0.001, rotate = [0, 90, 0], translate = [-4.9, 0, 0.1]'
    write("case/step.toml", f"{POND}body = {{ {body} }}{UNSEEN}")
    summary = run_case(fluid, "case/step.toml --out out --steps 0")
    placed = positions(read_vtp("out/bodies.vtp"))
    assert_allclose([placed.min(axis=0), placed.max(axis=0)], [[0.2, 0, 0], [0.3, 0.2, 0.3]], atol=1e-7)
    assert summary["particles"] == 54 - 6


def test_a_given_inertia_turns_with_its_body(fluid):
    """A body spins steadily about a principal axis, and about no other."""
    spin = 600 * np.array([np.cos(np.pi / 6), np.sin(np.pi / 6), 0])
    body = "name = 'top', box = [[0.2, 0.7, 0.1], [0.3, 0.8, 0.2]], mass = 1, inertia = [1, 2, 2.5]"
    more = f"body = {{ {body}, rotate = [0, 0, 30], angular_velocity = {spin.tolist()} }}"
    fluid.run(f"{write('top.toml', POND.replace('0.6, 0.6', '0.6, 1') + more + UNSEEN)} --out out")
    series = series_in("out")
    assert_allclose(
        [series[f"top.rotation_{axis}"][-1] for axis in "xyz"], spin * series["time"][-1], atol=0.1
    )


def test_the_series_has_each_load_and_each_pose_that_changes(harbour):
    series = series_in(harbour[1])
    loads = [f"{kind}_{axis}" for kind in ("force", "torque") for axis in "xyz"]
    pose = [*"xyz", *(f"rotation_{axis}" for axis in "xyz")]
    walls = [
        f"{wall}.{part}" for parts in (loads, pose) for wall in ("raft", "piston", "tank") for part in parts
    ]
    assert list(series) == ["time", "level", "keel", *walls]
    times = series["time"]
    assert_allclose(series["piston.x"], 0.15 + 0.2 * times, atol=1e-6)
    assert_allclose(series["tank.rotation_z"], 3 * np.sin(2 * np.pi * times), atol=1e-4)
    assert series["raft.y"][-1] > series["raft.y"][0] == pytest.approx(0.3), "the light raft rises"


def test_rows_and_frames_come_with_the_first_step_after_their_times(harbour):
    _, out, summary = harbour
    step = 0.25 * 0.2 / summary["sound_speed"]
    late = series_in(out)["time"] - 0.005 * np.arange(17)
    assert ((late >= 0) & (late < step)).all()
    late = np.array([when for when, _ in read_series(out)]) - [0, 0.03, 0.06, 0.08]
    assert ((late >= 0) & (late < step)).all()
    assert_frames_match(out, summary)
    piston = positions(read_vtp(out / "bodies_0003.vtp"))[8:]
    assert piston[:, 0].max() == pytest.approx(0.2 + 0.2 * summary["time"], abs=1e-6)
    assert shows_mesh(rgb(out / "frame_0003.png")).any()


def test_outputs_and_checkpoints_change_no_step(fluid, harbour):
    write("other.toml", HARBOUR.split("[output]")[0] + UNSEEN + "series_every = 0.0333\nvtk = false\n")
    assert run_case(fluid, "other.toml --out out --checkpoint-every 0.011") == harbour[2]
    assert {path.name for path in Path("out").iterdir()} == {"checkpoint", "series.csv"}


def test_a_table_in_a_file_is_the_same_motion_in_any_units(fluid, harbour):
    write("stroke.csv", "\ufeffPiston;;\r\nX (cm);Time (ms);Remarks\r\n0,0;0;\r\n20,0;1000;full\r\n")
    inline = 'table = [[0, 0], [1, 0.2]], columns = ["time", "x"]'
    write("file.toml", HARBOUR.replace(inline, 'table = "stroke.csv"'))
    assert run_case(fluid, "file.toml --out out") == harbour[2]


def test_a_finished_run_goes_on_to_a_later_time(fluid, harbour):
    case, out, summary = harbour
    fluid.run(f"{case} --out out --time 0.0421")
    write("again.toml", "# Comments may change.\n" + HARBOUR)
    for _ in range(2):
        assert run_case(fluid, "again.toml --out out --resume") == summary
        assert results_in("out") == results_in(out)
    assert "past the end of this run" in fluid.failure(f"{case} --out out --resume --time 0.05")
    assert results_in("out") == results_in(out)


def test_a_run_that_is_killed_again_and_again_ends_with_the_same_bytes(fluid, harbour):
    case, out, summary = harbour
    statuses = []
    for awaited in "frame_0000.vtp", "frame_0001.png":
        line = f"{case} --out out --resume --checkpoint-every 0.007"
        process = fluid.start_process(line, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        while process.poll() is None and not Path("out", awaited).exists():
            time.sleep(0.002)
        process.kill()
        statuses.append(process.wait())
    assert -signal.SIGKILL in statuses and "\nstep " in Path("out/checkpoint/run.txt").read_text()
    with open("out/series.csv", "a") as series:
        series.write("0.07,half a r")
    write("out/checkpoint/step_999.fluid", "a state that no record names")
    assert run_case(fluid, f"{case} --out out --resume") == summary
    assert results_in("out") == results_in(out)


class TestEarlierResults:
    @pytest.fixture(autouse=True)
    def earlier(self, folder, harbour):
        write("case.toml", HARBOUR)
        shutil.copytree(harbour[1], "out")

    @pytest.mark.parametrize(
        ("line", "cause"),
        [
            ("case.toml", "holds an earlier run; give --resume .* --overwrite"),
            ("case.toml --resume --spacing 0.09", r"changed in its spacing \(it was 0.1\)"),
            ("case.toml --resume --fast", "changed in its arithmetic"),
            ("heavier.toml --resume", "changed in its body;"),
            ("tank", "holds the results of a case"),
        ],
    )
    def test_they_are_kept_from_another_run(self, fluid, harbour, line, cause):
        write("heavier.toml", HARBOUR.replace("density = 300", "density = 301"))
        assert_says(fluid.failure(f"{line} --out out"), cause)
        assert results_in("out") == results_in(harbour[1])

    @pytest.mark.parametrize(
        ("name", "cause"), [("series.csv", "has been changed"), ("checkpoint/run.txt", "damaged")]
    )
    def test_a_changed_file_is_not_resumed_from(self, fluid, name, cause):
        path = Path("out", name)
        path.write_text(path.read_text().replace("0.0", "0.1", 1))
        assert_says(fluid.failure("case.toml --out out --resume"), f"^bifold: {path}: .*{cause}")

    def test_two_runs_cannot_share_the_folder(self, fluid):
        lock = os.open("out", os.O_RDONLY)
        fcntl.flock(lock, fcntl.LOCK_EX)
        assert "another run is writing" in fluid.failure("case.toml --out out --resume")
        os.close(lock)

    def test_overwriting_deletes_them_and_nothing_else(self, fluid):
        write("out/frame_notes.png", "mine")
        fluid.run(f"{write('pond.toml', POND + UNSEEN)} --out out --overwrite --steps 0")
        kept = ["checkpoint/step_0.fluid", "fluid.pvd", "frame_0000.vtp", "frame_notes.png", "series.csv"]
        assert sorted(results_in("out")) == kept


@pytest.mark.parametrize(
    ("case", "options", "cause"),
    [
        (POND, "--spacing 0.000375", " .*1024000000 particles, which need over 164 GB"),
        (POND + "body = { name = 'all', box = [[0, 0, 0], [0.6, 0.5, 0.3]] }", "", "4: .*leave no room"),
        (POND.replace("] }]", "] },\n{ box = [[0, 0.4, 0], [0.2, 0.6, 0.3]] }]") + LID, "", "5: .*inside = "),
    ],
)
def test_water_that_cannot_be_made_is_refused_before_any_output(fluid, case, options, cause):
    said = fluid.failure(f"{write('case.toml', case)} --out out {options}")
    assert_says(said, f"^bifold: case.toml:{cause}")
    assert not results_in("out")
