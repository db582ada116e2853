"""`bifold fluid`: each scene runs, what is written on the way changes no result, and obstacles hold."""

import itertools
import json
import os
import re
from pathlib import Path

import numpy as np
import pytest
from support.fluid_frames import assert_frames_match, positions, read_series, read_vtp
from support.mesh_files import obj
from support.pictures import columns, rgb, rows, shows_water
from support.programs import assert_says, write

COLUMN_WIDTH = 0.05715  # of the dam break, in metres


@pytest.fixture(scope="module")
def fluid(bifold):
    return bifold.subcommand("fluid")


def summary_of(fluid, line, **options):
    """Leaves out the one field that differs between runs."""
    summary = json.loads(fluid.run(f"{line} --json", **options).stdout)
    del summary["wall_seconds"]
    return summary


def shares_of_time(folder, summary):
    return [time / summary["time"] for time, _ in read_series(folder)]


class TestDamBreak:
    @pytest.fixture(scope="class")
    def plain_run(self, fluid):
        return fluid.run("dam-break --particles 54 --json")

    @pytest.fixture(scope="class")
    def outputs(self, tmp_path_factory):
        return tmp_path_factory.mktemp("dam_break")

    @pytest.fixture(scope="class")
    def watched(self, fluid, outputs):
        """The summary of the same run, with every output written to `outputs`."""
        line = "dam-break --particles 54 --out . --frames 4 --size 48x30 --front front.csv"
        return summary_of(fluid, line, cwd=outputs)

    def test_the_water_leaves_its_column_and_stays_in_the_box(self, plain_run):
        summary = json.loads(plain_run.stdout)
        assert (summary["particles"], summary["outside_box"]) == (54, 0)
        assert re.fullmatch("[0-9a-f]{16}", summary["digest"])
        assert summary["front"]["T"] == pytest.approx(3.5, abs=1e-9)
        assert summary["mean_position"][0] > COLUMN_WIDTH

    def test_progress_is_five_lines_off_a_terminal(self, plain_run):
        on_the_way = r"[2468]0%: step \d+, t = [0-9.]+ s, \d+ s to go "
        assert_says(plain_run.stderr, rf"^({on_the_way}){{4}}100%: step \d+, t = 0.1889 s$")

    def test_writing_outputs_changes_no_result(self, plain_run, watched):
        plain = json.loads(plain_run.stdout)
        del plain["wall_seconds"]
        assert watched == plain

    def test_the_frames_are_evenly_spread_and_end_as_the_summary_does(self, watched, outputs):
        assert_frames_match(outputs, watched)
        first, second, third, last = (round(share, 2) for share in shares_of_time(outputs, watched))
        assert (first, last) == (0, 1)
        assert second in (0.33, 0.34) and third in (0.67, 0.68)

    @pytest.mark.usefixtures("watched")
    def test_the_front_has_71_rows_from_the_start_to_the_end(self, outputs):
        header, first, *between, last = (outputs / "front.csv").read_text().splitlines()
        assert (header, first, len(between)) == ("T,Z,H", "0,1,1", 69)
        assert all(re.fullmatch("[0-9.]+,[0-9.]+,[0-9.]+", row) for row in between)
        time, front, height = map(float, last.split(","))
        assert time == 3.5 and 3 <= front < 6 and 0 <= height < 1

    @pytest.mark.usefixtures("watched")
    def test_the_pictures_show_a_column_on_the_left_that_falls_and_spreads(self, outputs):
        first, last = (shows_water(rgb(outputs / f"frame_000{frame}.png")) for frame in (0, 3))
        assert first.shape == last.shape == (30, 48)
        assert first.sum() >= 20 and last.sum() >= 20
        assert columns(first).max() < 24
        assert columns(last).max() > columns(first).max() + 5
        assert rows(last).min() > rows(first).min() + 2


def test_a_tank_stays_near_hydrostatic_pressure(fluid):
    summary = summary_of(fluid, "tank --particles 257 --time 0.05")
    assert (summary["particles"], summary["outside_box"]) == (257, 0)
    assert summary["time"] == pytest.approx(0.05, abs=1e-12)
    assert summary["pressure_ratio"] == pytest.approx(1, abs=0.2)


def test_one_particle_falls_and_a_single_frame_is_of_the_end(fluid):
    summary = summary_of(fluid, "cloud --particles 1 --steps 10 --out 'à la fin' --frames 1 --size 48x30")
    assert (summary["particles"], summary["steps"]) == (1, 10)
    assert summary["max_speed"] > 0
    assert_frames_match("à la fin", summary)
    assert shares_of_time("à la fin", summary) == [pytest.approx(1)]


def test_the_summary_in_words_reads_a_leading_zero_as_decimal(fluid):
    done = fluid.run("cloud --particles 010 --steps 0")
    assert_says(done.stdout, "particles: 10,.* steps: 0, .* digest: [0-9a-f]{16}, in strict")


def test_a_front_that_cannot_be_written_gets_no_summary(fluid):
    said = fluid.failure("dam-break --particles 2 --steps 1 --front /dev/full --json")
    assert said.endswith("cannot write it: No space left on device\n")


@pytest.mark.parametrize(
    ("option", "claim"),
    [("", "in device-specific arithmetic"), ("--json", '"arithmetic": "device-specific"')],
)
def test_a_device_without_denormals_is_not_said_to_be_strict(fluid, option, claim):
    library = os.environ.get("BIFOLD_TEST_NO_DENORMALS")
    if not library:
        pytest.skip("BIFOLD_TEST_NO_DENORMALS is not set; only an OpenCL build has that library")
    done = fluid.with_variables(LD_PRELOAD=library).run(f"tank --particles 8 --steps 0 {option}")
    assert claim in done.stdout


class TestObstacle:
    # The brick's faces turn either way, and its last vertex is in none of them.
    CORNERS = [*itertools.product((0, 4), (0, 3), (0, 4)), (99, 99, 99)]
    FACES = [(0, 1, 3, 2), (4, 5, 7, 6), (0, 1, 5, 4), (2, 3, 7, 6), (0, 2, 6, 4), (1, 3, 7, 5)]
    BRICK = obj(CORNERS, FACES)

    @staticmethod
    def run_around(fluid, scene, particles, options, folder=Path()):
        """Checks the run and where the brick stands. Returns the summary and the water's gap to the brick."""
        line = f"{scene} --particles {particles} {options} --out . --frames 1 --size 48x30"
        summary = summary_of(fluid, line, cwd=folder)
        assert (summary["particles"], summary["outside_box"]) == (particles, 0)
        assert_frames_match(folder, summary)

        brick = read_vtp(folder / "obstacle.vtp")
        corners = positions(brick)[brick["connectivity"]]
        low, high = corners.min(axis=0), corners.max(axis=0)
        assert low.min() == low[1] == 0
        assert (high < summary["box"]).all()

        water = positions(read_vtp(folder / "frame_0000.vtp"))
        gap = np.linalg.norm(water - water.clip(low, high), axis=1).min()
        assert gap > 0, "a particle is in the obstacle"
        return summary, gap

    @pytest.fixture(scope="class")
    def surge(self, fluid, tmp_path_factory):
        """The summary of a dam break that has reached the brick."""
        folder = tmp_path_factory.mktemp("surge")
        write(folder / "brick.obj", self.BRICK)
        return self.run_around(fluid, "dam-break", 16, "--time 0.15 --obstacle brick.obj", folder)[0]

    @pytest.mark.parametrize(("scene", "particles"), [("dam-break", 54), ("cloud", 3), ("tank", 1)])
    def test_no_particle_starts_within_half_a_spacing(self, fluid, scene, particles):
        write("brick.obj", self.BRICK)
        summary, gap = self.run_around(fluid, scene, particles, "--steps 0 --obstacle brick.obj")
        assert gap > summary["spacing"] / 2

    def test_the_water_that_it_displaces_raises_the_level_of_a_tank(self, fluid):
        write("brick.obj", self.BRICK)
        summary, gap = self.run_around(fluid, "tank", 1000, "--steps 0 --obstacle brick.obj")
        assert gap > summary["spacing"] / 2
        assert summary["mean_position"][1] > 0.26
        assert summary["pressure_ratio"] == pytest.approx(1, abs=0.01)

    def test_it_changes_the_flow(self, fluid, surge):
        assert summary_of(fluid, "dam-break --particles 16 --time 0.15")["digest"] != surge["digest"]

    def test_its_scale_and_its_up_axis_change_nothing(self, fluid, surge):
        scale = 2**20  # Scaling by a power of two changes no rounding.
        write("vast.obj", obj([(x * scale, -z * scale, y * scale) for x, y, z in self.CORNERS], self.FACES))
        summary, _ = self.run_around(fluid, "dam-break", 16, "--time 0.15 --obstacle vast.obj --up z")
        assert summary["digest"] == surge["digest"]
