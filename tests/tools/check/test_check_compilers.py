"""The real compiler of this build's backend agrees with what `bifold check` is tested to say."""

import pytest
from kernel_corpus import CORPUS, marks, plain
from support.programs import Program, write

# OpenCL C 1.2 forbids these and NVIDIA's compiler refuses them, but another driver may not.
UP_TO_THE_DRIVER = {"recursion", "variadic_macro", "declaration_after_label"}


def test_the_backend_refuses_just_the_kernels_that_are_marked_so(programs):
    files = [write(name, plain(text)) for name, text in CORPUS.items()]
    compiler = Program(programs / "compile-kernels")
    is_opencl = compiler.output().strip() == "OpenCL"
    done = compiler.run("", *(set(files) - UP_TO_THE_DRIVER if is_opencl else files), status=None)
    if "device found" in done.stderr:
        pytest.skip(done.stderr)
    assert done.returncode == 0, done.stderr

    verdicts = dict(line.split() for line in done.stdout.splitlines()[1:])
    refusals = {"opencl" if is_opencl else "cuda", "error"}
    expected = {
        name: "fails" if refusals & {mark for *_, mark in marks(CORPUS[name])} else "builds"
        for name in verdicts
    }
    assert len(verdicts) >= len(CORPUS) - len(UP_TO_THE_DRIVER)
    assert verdicts == expected, done.stderr
