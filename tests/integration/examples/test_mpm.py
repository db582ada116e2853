"""examples/mpm. BIFOLD_TEST_PEER may hold a command that runs it on another device."""

import functools
import itertools
import os
import re
import shlex
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest

EXAMPLE = (os.environ["BIFOLD_TEST_EXAMPLE"],)
PEER = tuple(shlex.split(os.environ.get("BIFOLD_TEST_PEER", "")))
README = Path(__file__).parents[3] / "examples/mpm/README.md"

CELLS = 32
DX = 2 / CELLS
DT = DX / 125
VOLUME = DX**2 / 8
MASS = 400 * VOLUME
GRAVITY = 9.81


def run(*arguments, program=EXAMPLE, status=0, **environment):
    done = subprocess.run(
        [*program, *map(str, arguments)], env=os.environ | environment, capture_output=True, text=True
    )
    if "device found" in done.stderr:
        pytest.skip(done.stderr)
    assert done.returncode == status, done.stderr
    return done.stdout + done.stderr


def results(output):
    """All but the line that names the device."""
    return output.split("\n", 1)[1]


def printed(output, label):
    return re.search(rf"^{label}: (.+)$", output, re.MULTILINE)[1]


class Particles(NamedTuple):
    x: np.ndarray
    v: np.ndarray
    c: np.ndarray
    f: np.ndarray
    jp: np.ndarray


class Outcome(NamedTuple):
    results: str
    picture: bytes
    order: list[int]
    particles: Particles  # By identity.


@functools.cache
def small(*arguments, program=EXAMPLE):
    with tempfile.TemporaryDirectory() as folder:
        table, picture = Path(folder, "particles.csv"), Path(folder, "frames.ppm")
        output = run("--cells", CELLS, "--save", table, "--picture", picture, *arguments, program=program)
        rows = np.loadtxt(table, np.float32, delimiter=",", skiprows=1).astype(float)
        _, x, v, c, f, jp = np.split(rows[rows[:, 0].argsort()], [1, 3, 5, 9, 13], axis=1)
        particles = Particles(x, v, c.reshape(-1, 2, 2), f.reshape(-1, 2, 2), jp[:, 0])
        return Outcome(results(output), picture.read_bytes(), rows[:, 0].astype(int).tolist(), particles)


def reference_step(p):
    """In float64, with dense weights, and with the stress from the singular values."""
    u, sigma, _ = np.linalg.svd(p.f)
    j = sigma.prod(axis=1, keepdims=True)
    principal = 1.4e5 / 1.2 * sigma * (sigma - 1) + 1.4e5 * 0.2 / (1.2 * 0.6) * j * (j - 1)
    stress = np.einsum("p,pik,pk,pjk->pij", np.minimum(np.exp(10 * (1 - p.jp)), 8), u, principal, u)

    nodes = np.array(list(itertools.product(range(-1, CELLS + 2), repeat=2))) * DX
    offset = nodes - p.x[:, None]
    r = abs(offset) / DX
    weight = (np.maximum(1.5 - r, 0) ** 2 / 2 - 1.5 * np.maximum(0.5 - r, 0) ** 2).prod(axis=2)
    gradient = weight[..., None] * offset * 4 / DX**2
    mass = MASS * weight.sum(axis=0)
    momentum = MASS * (weight.T @ p.v + np.einsum("pn,pij,pnj->ni", weight, p.c, offset))
    force = -VOLUME * np.einsum("pij,pnj->ni", stress, gradient)
    grid = (momentum + DT * force) / np.where(mass > 0, mass, 1)[:, None] - [0, DT * GRAVITY]
    for axis, (wall, inward) in itertools.product([0, 1], [(DX, 1), (2 - DX, -1)]):
        hit = (inward * (nodes[:, axis] - wall) <= 0) & (inward * grid[:, axis] < 0)
        along, loss = grid[hit, 1 - axis], 0.5 * abs(grid[hit, axis])
        grid[hit, 1 - axis] = along - np.clip(along, -loss, loss)
        grid[hit, axis] = 0

    v, c = weight @ grid, np.einsum("ni,pnj->pij", grid, gradient)
    trial = (np.eye(2) + DT * c) @ p.f
    u, sigma, vt = np.linalg.svd(trial)
    f = u * sigma.clip(1 - 2.5e-2, 1 + 7.5e-3)[:, None] @ vt
    return Particles(p.x + DT * v, v, c, f, p.jp * np.linalg.det(trial) / np.linalg.det(f))


@pytest.mark.parametrize("arguments", [["--shuffle", 1], ["--shuffle", 2], ["--shuffle", 1, "--sort", 50]])
def test_the_order_of_the_particles_changes_nothing(arguments):
    plain, reordered = small(), small(*arguments)
    assert np.mean(np.equal(reordered.order, plain.order)) < 0.05
    assert sorted(reordered.order) == plain.order
    assert reordered.results == plain.results
    assert reordered.picture == plain.picture


def test_each_seed_gives_another_order():
    assert small("--shuffle", 1).order != small("--shuffle", 2).order


def test_sorting_puts_the_particles_in_the_order_of_their_cells():
    outcome = small("--steps", 3, "--sort", 3)
    assert np.all(np.diff(outcome.particles.x[outcome.order] // DX @ [1, CELLS + 1]) >= 0)


def test_the_last_bit_of_a_parameter_changes_the_digest():
    changed = small("--hardening", np.nextafter(np.float32(10), np.float32(11)))
    assert printed(changed.results, "digest") != printed(small().results, "digest")


def test_the_small_run_has_the_digest_in_the_readme():
    assert f"`mpm --cells {CELLS}` ends with `{printed(small().results, 'digest')}`" in README.read_text()


@pytest.mark.skipif("BIFOLD_TEST_LONG" not in os.environ, reason="slow on a CPU: set BIFOLD_TEST_LONG")
@pytest.mark.parametrize("arguments", [[], ["--shuffle", 1], ["--sort", 100]])
def test_the_default_run_prints_what_the_readme_says(arguments):
    assert f"```\n{results(run(*arguments))}```" in README.read_text()


def test_the_grid_has_the_mass_and_the_momentum_of_the_particles():
    output, v = small().results, small().particles.v
    momentum = [float(each) for each in printed(output, "momentum").split()]
    assert float(printed(output, "mass")) == pytest.approx(MASS * len(v), rel=3e-7)
    assert momentum == pytest.approx(MASS * v.sum(axis=0), abs=3e-7 * MASS * abs(v).sum())
    assert float(printed(output, "kinetic energy")) == pytest.approx(MASS / 2 * np.sum(v**2), rel=3e-7)


def test_the_collision_takes_energy_and_leaves_the_momentum_to_gravity():
    v = small("--steps", 400).particles.v
    assert v.mean(axis=0) == pytest.approx([0, -GRAVITY * 400 * DT], abs=1e-5)
    assert v.var(axis=0).sum() < 3**2 / 2


def test_snow_that_is_let_go_falls_freely():
    before, after = (small("--speed", 0, "--steps", steps).particles for steps in (0, 400))
    t = 400 * DT
    # Symplectic Euler is half a step ahead of the parabola.
    assert abs(after.x - before.x - [0, -GRAVITY * t * (t + DT) / 2]).max() < 1e-5
    assert abs(after.v - [0, -GRAVITY * t]).max() < 1e-4


@pytest.mark.parametrize(
    ("speed", "start"), [(3, 250), (3, 1000), (20, 300)], ids=["collision", "floor", "walls"]
)
def test_five_steps_agree_with_numpy(speed, start):
    before, after = (small("--speed", speed, "--steps", steps).particles for steps in (start, start + 5))
    expected = before
    for _ in range(5):
        expected = reference_step(expected)
    for name, old, new, right in zip(Particles._fields, before, after, expected, strict=True):
        assert abs(new - right).max() < 1e-3 * abs(right - old).max(), name


def test_the_picture_shows_the_balls_where_they_are():
    header = b"P6\n1292 320\n255\n"
    assert small().picture.startswith(header)
    pixels = np.frombuffer(small().picture[len(header) :], np.uint8).reshape(320, 1292, 3).astype(int)
    for left, x in (0, small("--steps", 0).particles.x), (972, small().particles.x):
        frame = pixels[::-1, left : left + 320]
        lit = np.argwhere(frame.sum(axis=2) > 300)[:, ::-1] / 160
        assert lit.mean(axis=0) == pytest.approx(x.mean(axis=0), abs=0.02)
        assert lit.std(axis=0) == pytest.approx(x.std(axis=0), abs=0.02)


def test_checking_finds_nothing_and_changes_nothing_as_snow_hits_the_walls():
    arguments = "--cells", 16, "--steps", 100, "--speed", 60
    assert run(*arguments, BIFOLD_CHECK="1") == run(*arguments)


def test_a_run_that_is_too_fast_for_its_step_is_an_error():
    output = run("--cells", 16, "--steps", 300, "--speed", 1000, status=1)
    assert "a particle moves more than a cell in one step" in output
    assert "digest" not in output


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--cells 15", '--cells takes an integer from 16 to 2048, not "15"'),
        ("--cells 32x", '--cells takes an integer from 16 to 2048, not "32x"'),
        ("--steps -1", "--steps takes an integer from 0 to"),
        ("--speed nan", '--speed takes a number from 0 to 1000, not "nan"'),
        ("--hardening 1e99", "--hardening takes a number from 0 to 100"),
        ("--sort 0", "--sort takes an integer from 1 to"),
        ("--shuffle", "--shuffle needs a value"),
        ("--colour", "unknown option --colour"),
    ],
)
def test_a_bad_option_is_named(arguments, message):
    assert message in run(*arguments.split(), status=1)


@pytest.mark.parametrize("option", ["--picture", "--save"])
def test_a_file_that_cannot_be_written_is_named(tmp_path, option):
    path = tmp_path / "missing/file"
    assert f"cannot write {path}: No such file" in run("--cells", CELLS, "--steps", 0, option, path, status=1)


@pytest.mark.skipif(not PEER, reason="BIFOLD_TEST_PEER names no other device")
def test_another_device_gives_the_same_with_another_order():
    theirs = small("--shuffle", 3, program=PEER)
    assert theirs.results == small().results
    assert theirs.picture == small().picture
