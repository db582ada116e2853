"""What `bifold check` says of good and bad kernels. No test here has a device."""

import re

import pytest
from kernel_corpus import CORPUS, every_include, examples, kernel, manual_kernels, marks, plain, with_vectors
from support.programs import assert_says, write


def findings(report):
    """Each line as (file, line, column, mark), with the marks of the corpus."""
    found = []
    for line in report.splitlines():
        file, number, column, message, rule = re.fullmatch(r"(.+?):(\d+):(\d+): (.+) \[(.+)\]", line).groups()
        refuser = re.match(r"(OpenCL|CUDA) refuses this: ", message)
        found.append((file, int(number), int(column), refuser[1].lower() if refuser else rule))
    return found


@pytest.fixture(scope="module")
def corpus_findings(check, tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    for name, text in CORPUS.items():
        write(folder / name, plain(text))
    return findings(check.run("", *CORPUS, cwd=folder, status=1).stdout)


@pytest.mark.parametrize("name", CORPUS)
def test_each_marked_place_is_reported_once_and_nothing_else(corpus_findings, name):
    assert sorted(found[1:] for found in corpus_findings if found[0] == name) == sorted(marks(CORPUS[name]))


def test_the_examples_are_clean(check):
    assert examples()
    assert check.output("", *examples()) == ""


def test_the_manuals_kernels_and_the_dialects_includes_are_clean(check, kernel_database):
    kernels = manual_kernels()
    assert kernels
    kernels["includes.kernel"] = every_include(kernel_database)
    assert check.output("", *(write(name, text) for name, text in kernels.items())) == ""


def test_a_message_has_the_users_names(check):
    write("a.kernel", kernel("x[atomic_add(u, 1U)] = min(*x, *d);\n  *u = atomic_max(u, 1U);"))
    report = check.run("a.kernel", status=1).stdout
    assert_says(report, "a.kernel:3:26: min takes numbers that all have one type")
    assert_says(report, "a.kernel:4:8: what 'atomic_max' returns")
    assert "bf_" not in report

    report = check.run(write("b.kernel", with_vectors("v = v.zyx;\n  *u = (v < v).x;")), status=1).stdout
    assert_says(report, r"no member named 'zyx' in 'vec3f'.* \('vec3f' and 'vec3f'\)")


def test_subgroups_need_their_macro_or_an_error_directive(check):
    text = kernel("*u = subgroup_lane();")
    write("a.kernel", text)
    assert_says(check.run("a.kernel", status=1).stdout, "^a.kernel:3:8: a device without sub-groups refuses")
    write("a.kernel", "#ifndef BIFOLD_HAS_SUBGROUPS\n#error needs sub-groups\n#endif\n" + text)
    assert check.output("a.kernel") == ""


def test_both_sides_of_the_subgroups_macro_are_checked(check):
    write("a.kernel", kernel("\n#ifdef BIFOLD_HAS_SUBGROUPS\n*x = one;\n#else\n*x = other;\n#endif"))
    assert_says(check.run("a.kernel", status=1).stdout, "^a.kernel:5:6: .*'one'.* a.kernel:7:6: .*'other'")


def test_a_comment_allows_one_rule_on_one_line(check):
    body = """*x = tgamma(*x);  // bifold check: allow(driver-function)
  x[1] = tgamma(*x);
  // bifold check: allow(atomic-result, driver-function) since any place will do
  x[atomic_add(u, 1U)] = tgamma(*x);
  x[2] = tgamma(*x);  // bifold check: allow(atomic-result)
  x[3] = missing;  // bifold check: allow(error)"""
    write("a.kernel", kernel(body))
    assert [line for _, line, *_ in findings(check.run("a.kernel", status=1).stdout)] == [4, 7, 8]


def test_fast_arithmetic_leaves_only_portability_to_check(check):
    write("a.kernel", kernel("*x = tgamma(*x) + sin(*x);\n  *u = threadIdx.x;"))
    assert findings(check.run("--fast a.kernel", status=1).stdout) == [("a.kernel", 4, 8, "opencl")]


def test_a_family_is_checked_for_each_type_and_reported_once(check):
    text = """#include <bifold/complex.kernel>
KERNEL void scale(Element a, GLOBAL Element* x) {
  const Real gamma = tgamma((Real)2);
  x[0] = multiply(a, make_element(gamma, 2));
  x[1] = a * x[1];
}"""
    write("a.kernel", text)
    first, second = check.run("--family f32,c32,c64 a.kernel", status=1).stdout.splitlines()
    assert first.startswith("a.kernel:3:22: 'tgamma' comes from the driver")
    assert second.startswith("a.kernel:5:12: for c32, c64: invalid operands")


def test_defines_reach_the_text(check):
    write("a.kernel", kernel("LOCAL Number tile[SIZE];\n  tile[i] = ONE;\n  *x = *tile;"))
    assert check.output("-DSIZE=4 -D ONE -D 'Number=unsigned long long' a.kernel") == ""
    assert_says(check.run("-D ONE -D Number=f32 a.kernel", status=1).stdout, "a.kernel:3:21: .*'SIZE'")


def test_an_error_that_a_macro_causes_in_an_include_is_reported(check):
    write("a.kernel", "#define re 1\n#include <bifold/complex.kernel>\n")
    assert_says(check.run("a.kernel", status=1).stdout, r"^a.kernel:1:\d+: .*\[error\]$")
