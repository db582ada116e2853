"""The fixtures that the tests of the tools share.

CTest runs each module as tools.NAME. To run some tests by hand, name the folder of the programs:

    BIFOLD_TEST_PROGRAMS=build/opencl/bin /usr/bin/python3 tests/tools/run_pytest.py tests/tools -k knn

Tests that need no device, that need real data and that need a display have modules of their own, so
that CTest can show which of them were skipped.
"""

import os
from pathlib import Path

import pytest

pytest.register_assert_rewrite("support")

from support.programs import Program  # noqa: E402

# Tests change the working folder, and these variables may hold relative paths.
START = Path.cwd()


def pytest_sessionfinish(session, exitstatus):
    """Exits 77, which CTest reads as a skip, if every test was skipped."""
    outcomes = session.config.pluginmanager.get_plugin("terminalreporter").stats
    if exitstatus == pytest.ExitCode.OK and "skipped" in outcomes and "passed" not in outcomes:
        session.exitstatus = 77


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """Runs each test in an empty folder, where no program may leave the draft of an output."""
    monkeypatch.chdir(tmp_path)
    yield tmp_path
    assert not list(tmp_path.rglob(".bifold-*"))


@pytest.fixture(scope="session")
def programs():
    """The folder of the built programs."""
    if "BIFOLD_TEST_PROGRAMS" not in os.environ:
        pytest.fail("set BIFOLD_TEST_PROGRAMS to the folder that holds bifold")
    return START / os.environ["BIFOLD_TEST_PROGRAMS"]


@pytest.fixture(scope="session")
def bifold(programs):
    """The command. A test that asks for it is skipped if there is no device."""
    program = Program(programs / "bifold")
    listing = program.run("devices", status=None)
    if listing.returncode != 0 and "device found" in listing.stderr:
        pytest.skip(listing.stderr)
    return program


@pytest.fixture(scope="session")
def no_devices(tmp_path_factory):
    """The variables that hide every device from a program."""
    no_drivers = tmp_path_factory.mktemp("no_drivers")
    return {"OCL_ICD_FILENAMES": None, "OCL_ICD_VENDORS": no_drivers, "CUDA_VISIBLE_DEVICES": ""}


@pytest.fixture(scope="session")
def bifold_without_device(programs, no_devices):
    """The command with every device hidden, to show that it refuses bad input before it seeks one."""
    return Program(programs / "bifold").with_variables(**no_devices)


@pytest.fixture(scope="session")
def bifold_for_images(bifold):
    """The command, with PoCL told not to compile its kernels again for each shape of image."""
    return bifold.with_variables(POCL_WORK_GROUP_SPECIALIZATION=0)


@pytest.fixture(scope="session")
def noise(bifold_for_images):
    return bifold_for_images.subcommand("noise")


@pytest.fixture(scope="session")
def real_data():
    """A function that finds a path under BIFOLD_TEST_DATA, and skips the test if it is absent."""
    if not os.environ.get("BIFOLD_TEST_DATA"):
        pytest.skip("BIFOLD_TEST_DATA is not set")

    def find(name):
        path = START / os.environ["BIFOLD_TEST_DATA"] / name
        if not path.exists():
            pytest.skip(f"there is no {path}")
        return path

    return find
