"""clangd understands kernels, with the settings that docs/building.md and the project's .clangd give."""

import re
import shutil
from pathlib import Path

import pytest
from kernel_corpus import GOOD, every_include, examples, kernel, manual_kernels
from support.programs import SOURCE, Program, write


@pytest.fixture
def errors_in():
    """A function that gives the errors that clangd shows in a file."""
    if not shutil.which("clangd"):
        pytest.skip("there is no clangd")

    def errors(path):
        clangd = Program("clangd").with_arguments("--check-lines=1 --clang-tidy=false --enable-config")
        log = clangd.run("", f"--check={path}", status=None).stderr
        assert "All checks completed" in log
        return re.findall(r"^E\[.*?\] (.*)", log, re.MULTILINE)

    return errors


@pytest.fixture
def manuals_settings(kernel_database):
    manual = (SOURCE / "docs/building.md").read_text()
    settings = re.search(r"^```\n(If:\n.*?)^```$", manual, re.MULTILINE | re.DOTALL)[1]
    write(".clangd", settings.replace("/usr/local/share/bifold/kernels", str(kernel_database)))


def test_good_kernels_have_no_errors(errors_in, manuals_settings, kernel_database):
    kernels = manual_kernels() | {f"{name}.kernel": text for name, text in GOOD.items()}
    del kernels["own_float3.kernel"]  # a limit that the manual states
    kernels["includes.kernel"] = every_include(kernel_database)
    assert {name: errors for name, text in kernels.items() if (errors := errors_in(write(name, text)))} == {}


def test_mistakes_are_shown(errors_in, manuals_settings):
    first, second = errors_in(write("a.kernel", kernel("f32* p = x;\n  *x = missing + *p;")))
    assert "Line 3" in first and "address space" in first
    assert "Line 4" in second and "'missing'" in second


def test_the_projects_settings_serve_its_examples(errors_in, kernel_database):
    shutil.copy(SOURCE / ".clangd", ".")
    shutil.copytree(SOURCE / "examples", "examples", ignore=shutil.ignore_patterns("build"))
    Path("build").mkdir()
    Path("build/debug").symlink_to(kernel_database.parents[2])
    assert examples()
    assert [errors_in(path.relative_to(SOURCE)) for path in examples()] == [[]] * len(examples())
    Path("build/debug").unlink()
