"""How `bifold check` finds and reads files, and how it ends when it cannot check."""

import shutil
from pathlib import Path

import pytest
from kernel_corpus import kernel
from support.programs import Program, assert_says, write

GAMMA = "DEVICE Number gamma_of(Number a) { return tgamma(a); }\n"
USER = 'typedef f32 Number;\n#include "gamma.kernel"\n' + kernel("*x = gamma_of(*x);")


def places(check, line, *arguments):
    return [each.split(": ")[0] for each in check.run(line, *arguments, status=1).stdout.splitlines()]


def test_an_include_is_found_beside_its_user_or_by_a_folder_or_among_the_files(check):
    for folder in "a", "b", "c":
        Path(folder).mkdir()
        write(f"{folder}/main.kernel", USER)
    write("a/gamma.kernel", GAMMA)
    assert places(check, "a/main.kernel") == ["a/gamma.kernel:1:43"]
    assert places(check, "-I c -I a b/main.kernel") == ["a/gamma.kernel:1:43"]
    # It is reported once, and is not checked alone, where it would lack its type.
    assert places(check, "a/gamma.kernel b/main.kernel c/main.kernel") == ["a/gamma.kernel:1:43"]


def test_files_that_include_each_other_are_checked(check):
    write("a.kernel", '#include "b.kernel"\n')
    write("b.kernel", '#include "a.kernel"\nwrong;\n')
    assert places(check, "a.kernel b.kernel") == ["b.kernel:2:1"]


def test_an_include_that_the_preprocessor_skips_need_not_exist(check):
    assert check.output(write("a.kernel", "#ifdef ON_THE_HOST\n#include <vector>\n#endif\n")) == ""


@pytest.mark.parametrize(("start", "line_end"), [("\ufeff", "\r\n"), ("", "\r")])
def test_a_byte_order_mark_and_other_line_ends_change_no_place(check, start, line_end):
    allowed = "// bifold check: allow(driver-function)\n" + GAMMA.replace("gamma_of", "other")
    for name, text in {"main.kernel": USER, "gamma.kernel": GAMMA + allowed}.items():
        write(name, start + text.replace("\n", line_end))
    assert places(check, "main.kernel") == ["gamma.kernel:1:43"]


def test_a_files_name_stays_as_it_is(check):
    name = write('a "b"? \\é.kernel', kernel("*x = missing;"))
    assert places(check, "", name) == [f"{name}:3:8"]


def test_a_file_that_a_program_would_refuse_is_reported(check):
    write("wide.kernel", kernel("").encode("utf-16"))
    assert_says(check.run("wide.kernel", status=1).stdout, r"^wide.kernel:\d:1: the text holds a NUL byte")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("", "FILE is required"),
        ("a.kernel --slow", "--slow"),
        ("a.kernel --family f32,f16", 'not "f32,f16"'),
        ("a.kernel -D 2x=1", 'cannot define "2x"'),
        ("a.kernel absent.kernel", "absent.kernel: cannot open it"),
        (".", "this is a folder"),
    ],
)
def test_what_cannot_be_checked_exits_2(check, line, cause):
    write("a.kernel", kernel("*x = missing;"))
    assert cause in check.misuse(line)


def test_the_help_is_the_checkers_own(check):
    assert_says(check.output("--help"), "Usage: bifold check .*--family")


def test_a_missing_checker_is_not_taken_for_a_finding(check, programs):
    if any(programs.parent.glob("libbifold-*.so")):
        pytest.skip("a copy of the command might not find the shared library")
    shutil.copy(programs / "bifold", "bifold")
    assert_says(Program("./bifold").misuse("check a.kernel"), "cannot run .*bifold-check")
