"""`bifold devices`: the list, in words and as JSON, and the device that BIFOLD_DEVICE chooses."""

import json

import pytest
from support.programs import assert_says


@pytest.fixture(scope="module")
def listed(bifold):
    return json.loads(bifold.output("devices --json"))


def test_the_chosen_device_is_marked_as_the_default(bifold):
    first_line = bifold.with_variables(BIFOLD_DEVICE=0).output("devices").splitlines()[0]
    assert_says(first_line, r"^0: .*\(default\)$")


@pytest.mark.parametrize("choice", ["99", "no such name"])
def test_a_choice_that_matches_nothing_fails_but_still_gets_the_list(bifold, choice):
    done = bifold.with_variables(BIFOLD_DEVICE=choice).run("devices", status=1)
    assert_says(
        done.stderr, f'BIFOLD_DEVICE: no .* device matches "{choice}"; give an index or part of a name'
    )
    assert "compute units" in done.stdout
    assert "(default)" not in done.stdout + done.stderr


def test_a_list_that_cannot_be_written_is_a_failure(bifold):
    with open("/dev/full", "w") as full:
        assert "cannot write" in bifold.failure("devices", stdout=full)


def test_json_numbers_the_devices_in_order_and_has_one_default(listed):
    assert [device["index"] for device in listed] == list(range(len(listed)))
    assert sum(device["default"] for device in listed) == 1


def test_json_fields_have_their_documented_types(listed):
    for device in listed:
        assert device["kind"] in ("gpu", "cpu", "other")
        assert device["backend"] in ("OpenCL", "CUDA")
        for field in "name", "platform":
            assert isinstance(device[field], str) and device[field]
        for field in "fp64", "atomics64", "strict_arithmetic":
            assert isinstance(device[field], bool)
        sizes = "memory_bytes max_allocation_bytes local_memory_bytes compute_units max_group_size"
        x, y, z = device["max_group_extent"]
        for size in x, y, z, *(device[field] for field in sizes.split()):
            assert type(size) is int and size > 0


def test_bandwidth_adds_eight_positive_figures(bifold):
    for device in json.loads(bifold.run("devices --json --bandwidth").stdout):
        assert len(device["bandwidth"]) == 8
        assert all(figure > 0 for figure in device["bandwidth"].values())


def test_json_has_no_default_if_the_choice_matches_nothing(bifold):
    devices = json.loads(bifold.with_variables(BIFOLD_DEVICE=99).run("devices --json", status=1).stdout)
    assert devices
    assert all(device["default"] is False for device in devices)
