"""`bifold-conformance`: the digest follows the results, and a bad setting is neither a pass nor a skip."""

import re
from pathlib import Path

import pytest
from support.programs import Program, assert_says, write

pytestmark = pytest.mark.usefixtures("bifold")  # It skips these tests if there is no device.

CASE = "random keys sort at every size<u32>"


@pytest.fixture
def conformance(programs):
    return Program(programs / "bifold-conformance")


@pytest.fixture
def one_case(conformance):
    return conformance.with_arguments(f"'--test-case={CASE}'")


def said(done):
    return done.stdout + done.stderr


def test_the_digest_has_a_line_for_the_case_and_follows_its_results(one_case):
    one_case.run("--max-size 2 --digest first")
    one_case.run("--max-size 33 --digest second")
    assert re.fullmatch(f"{CASE}\t[0-9a-f]{{16}}\n", Path("first").read_text())
    assert Path("first").read_text() != Path("second").read_text()


def test_a_digest_that_cannot_be_written_is_a_failure(one_case):
    assert "cannot write the digest to absent/digest" in said(
        one_case.run("--digest absent/digest", status=1)
    )


def test_an_unknown_option_is_misuse(one_case):
    assert "there is no option --digets" in one_case.misuse("--digets first")


def test_selecting_no_case_is_misuse_and_keeps_the_old_digest(conformance):
    done = conformance.run("--test-case=nothing --digest", write("digest", "old"), status=2)
    assert_says(said(done), "no case .* is selected")
    assert Path("digest").read_text() == "old"


@pytest.mark.parametrize(
    ("variable", "value", "cause"),
    [
        ("BIFOLD_DEVICE", "99", 'no .* device matches "99"'),
        ("BIFOLD_PRIMITIVES", "best", 'BIFOLD_PRIMITIVES is "best"; use '),
    ],
)
def test_a_bad_setting_is_a_failure(one_case, variable, value, cause):
    assert_says(said(one_case.with_variables(**{variable: value}).run(status=1)), cause)


def test_a_bad_width_of_subgroups_is_a_failure(one_case):
    done = one_case.with_variables(BIFOLD_PRIMITIVES="portable", BIFOLD_SUBGROUP_WIDTH="24").run(status=1)
    assert_says(said(done), 'BIFOLD_SUBGROUP_WIDTH is "24"; use a power of two up to 64')
