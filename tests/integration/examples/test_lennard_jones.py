"""examples/lennard_jones. BIFOLD_TEST_PEER may hold a command that runs it on another device."""

import itertools
import os
import re
import shlex
import subprocess
from pathlib import Path

import numpy as np
import pytest

EXAMPLE = [os.environ["BIFOLD_TEST_EXAMPLE"]]
PEER = shlex.split(os.environ.get("BIFOLD_TEST_PEER", ""))
KERNELS = Path(__file__).parents[3] / "examples/lennard_jones/dynamics.kernel"


def run(*arguments, program=EXAMPLE, status=0, **environment):
    done = subprocess.run(
        [*program, *map(str, arguments)], env=os.environ | environment, capture_output=True, text=True
    )
    if "device found" in done.stderr:
        pytest.skip(done.stderr)
    assert done.returncode == status, done.stderr
    return done.stdout + done.stderr


def printed(output, label):
    return re.search(rf"^{label}: (\S+)$", output, re.MULTILINE)[1]


def trace(path, *arguments, program=EXAMPLE, **environment):
    run(20, *arguments, program=program, BIFOLD_TRACE=str(path), **environment)
    return path.read_text().splitlines()


def planted(folder, old, new):
    text = KERNELS.read_text()
    assert old in text
    (folder / "planted.kernel").write_text(text.replace(old, new))
    return folder / "planted.kernel"


def first_to_differ(ours, theirs):
    return next(line.split()[1] for line, other in zip(ours, theirs, strict=True) if line != other)


@pytest.fixture(scope="module")
def whole_run():
    return run()


def test_the_lattice_has_the_energy_of_all_its_pairs(whole_run):
    side = (864 / 0.776) ** (1 / 3)
    sites = np.array([[0, 0, 0], [0.5, 0.5, 0], [0.5, 0, 0.5], [0, 0.5, 0.5]])
    x = np.concatenate([sites + cell for cell in itertools.product(range(6), repeat=3)]) * side / 6
    r = np.linalg.norm(x[1:] - side * np.round(x[1:] / side), axis=1)
    r = r[r < 3]
    beyond = 8 / 3 * np.pi * 0.776 * (3.0**-9 / 3 - 3.0**-3)
    assert float(printed(whole_run, "energy of the lattice")) == pytest.approx(
        2 * np.sum(r**-12 - r**-6) + beyond, abs=1e-9
    )


def test_the_liquid_has_its_temperature_and_the_energy_that_nist_gives(whole_run):
    assert float(printed(whole_run, "mean temperature")) == pytest.approx(0.85, abs=0.02)
    assert float(printed(whole_run, "mean potential energy")) == pytest.approx(-5.5121, abs=0.02)


def test_the_results_are_those_in_the_readme(whole_run):
    readme = (KERNELS.parent / "README.md").read_text()
    for label in "energy of the lattice", "mean temperature", "mean potential energy", "digest":
        assert printed(whole_run, label) == printed(readme, label)


def test_rounding_a_vector_makes_no_compiler_print_an_error(whole_run):
    assert "rint(x" in KERNELS.read_text()
    assert "error" not in whole_run


def test_checking_finds_nothing_and_changes_nothing():
    assert run(20, BIFOLD_CHECK="1") == run(20)


def test_a_trace_names_the_kernel_that_has_changed(tmp_path):
    changed = planted(tmp_path, "exp(-decay)", "(1 - decay)")
    assert first_to_differ(trace(tmp_path / "a"), trace(tmp_path / "b", changed)) == "drift"


@pytest.mark.parametrize("arguments", [["9"], ["10x"], ["10", "a", "b"]])
def test_bad_arguments_get_the_usage(arguments):
    assert "usage:" in run(*arguments, status=1)


@pytest.mark.skipif(not PEER, reason="BIFOLD_TEST_PEER names no other device")
class TestBesideAnotherDevice:
    def test_the_traces_are_equal(self, tmp_path):
        ours = trace(tmp_path / "a")
        assert len(ours) > 100
        assert ours == trace(tmp_path / "b", program=PEER)

    @pytest.mark.parametrize(
        ("old", "new", "kernel"),
        [
            ("exp(-decay)", "exp(-decay) * tgamma(1 + decay * before.x)", "drift"),
            ("to_vec(velocities[i]) + model", "to_vec(velocities[(i + 333) % model.atoms]) + model", "kick"),
        ],
        ids=["a driver's function", "a race"],
    )
    def test_the_traces_name_the_kernel_that_leaves_the_promise(self, tmp_path, old, new, kernel):
        file = planted(tmp_path, old, new)
        assert (
            first_to_differ(trace(tmp_path / "a", file), trace(tmp_path / "b", file, program=PEER)) == kernel
        )
