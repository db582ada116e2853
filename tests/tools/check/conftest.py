import pytest


@pytest.fixture(scope="session")
def check(bifold_without_device):
    return bifold_without_device.subcommand("check")


@pytest.fixture(scope="session")
def kernel_database(programs):
    """The build's folder of the dialect's files, which editors read."""
    return programs.parent / "share/bifold/kernels"
