"""tools/dev/layers.py, on small trees that each have one planted violation."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[2] / "tools/dev/layers.py"

SOUND = {
    "hal/include/bifold/queue.hpp": "",
    "hal/support/text.hpp": "",
    "hal/contract/driver.hpp": "",
    "hal/runtime/pool.hpp": '#include "hal/support/text.hpp"',
    "hal/runtime/pool.cpp": "namespace bifold::backend { void go(); } void pool() { bifold::backend::go(); }",
    "hal/launch/run.hpp": '#include "hal/runtime/pool.hpp"',
    "hal/launch/run.cpp": "void pool(); void launch() { pool(); }",
    "hal/scan/nvidia/ptx.kernel": 'asm volatile("");',
    "backends/cuda/objects.hpp": '#include <cuda.h>\n#include "hal/contract/driver.hpp"',
    "backends/cuda/stream.cpp": "namespace bifold::backend { void go() {} } void inside_cuda() {}",
    "backends/cuda/interop/adopt.hpp": '#include "hal/runtime/pool.hpp"',
    "algorithms/sort/radix.kernel": '#include "hal/scan/nvidia/ptx.kernel"',
    "algorithms/sort/sort.cpp": "void launch(); void sort() { launch(); }",
    "algorithms/segmented/sort.kernel": '#include "algorithms/sort/radix.kernel"',
    "algorithms/segmented/sort.cpp": "void sort(); void segmented() { sort(); }",
    "algorithms/random/random.kernel": "",
    "tools/cli/main.hpp": "#include <bifold/queue.hpp>",
    "examples/noise/noise.kernel": "#include <bifold/random.kernel>",
}


def check(root, planted):
    commands = []
    for name, text in (SOUND | planted).items():
        file = root / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text + "\n")
        if file.suffix == ".cpp":
            command = [os.environ.get("CXX", "c++"), "-c", str(file), "-o", f"{len(commands)}.o"]
            subprocess.run(command, cwd=root, check=True)
            commands.append({"directory": str(root), "file": str(file), "command": " ".join(command)})
    (root / "compile_commands.json").write_text(json.dumps(commands))
    return subprocess.run([sys.executable, SCRIPT, root, root], capture_output=True, text=True)


def test_a_sound_tree_passes(tmp_path):
    done = check(tmp_path, {})
    assert (done.returncode, done.stdout) == (0, "layers: 0 violations\n")


@pytest.mark.parametrize(
    ("file", "text", "rule"),
    [
        ("hal/runtime/a.hpp", '#include "hal/launch/run.hpp"', "only the layers below it"),
        ("hal/runtime/a.cpp", "void launch(); void a() { launch(); }", "only the layers below it"),
        ("hal/launch/a.kernel", "#include <bifold/random.kernel>", "hal/ needs no algorithm"),
        ("hal/launch/a.cpp", "void sort(); void a() { sort(); }", "hal/ needs no algorithm"),
        ("hal/launch/a.hpp", '#include "backends/cuda/objects.hpp"', "of a backend only the contract"),
        ("hal/launch/a.cpp", "void inside_cuda(); void a() { inside_cuda(); }", "only the contract"),
        ("backends/cuda/a.hpp", '#include "hal/runtime/pool.hpp"', "a backend uses only"),
        ("backends/cuda/a.cpp", "void pool(); void a() { pool(); }", "a backend uses only"),
        ("algorithms/sort/a.kernel", '#include "algorithms/segmented/sort.kernel"', "form no cycle"),
        ("algorithms/sort/a.cpp", "void segmented(); void a() { segmented(); }", "form no cycle"),
        ("tools/cli/a.hpp", '#include "hal/support/text.hpp"', "installed headers only"),
        ("conformance/a.hpp", '#include "../hal/runtime/pool.hpp"', "installed headers only"),
        ("algorithms/sort/a.hpp", "#include <cub/cub.cuh>", "vendors' headers appear only"),
        ("algorithms/sort/a.kernel", 'asm("");', "asm appears only"),
    ],
)
def test_a_planted_violation_is_named(tmp_path, file, text, rule):
    done = check(tmp_path, {file: text})
    assert done.returncode == 1
    finding, total = done.stdout.splitlines()
    assert file in finding and rule in finding
    assert total == "layers: 1 violations"


def test_a_crowded_folder_is_named(tmp_path):
    done = check(tmp_path, {f"hal/memory/{number}.hpp": "" for number in range(31)})
    assert done.returncode == 1
    assert "hal/memory has 31 files" in done.stdout
