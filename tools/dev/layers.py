"""Checks the dependency rules of docs/architecture.md: layers.py ROOT [BUILD_FOLDER]

A file depends on another if it includes it, or if its object needs a symbol that the other's
object defines. The second kind finds calls through a public header, and needs a built library.
"""

import graphlib
import json
import os
import re
import shlex
import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

# Each may use only those before it. Public headers and the dialect are open to all.
HAL_LAYERS = ["support", "contract", "runtime", "memory", "compiler", "fusion", "launch", "scan"]
LIBRARY = ["hal", "backends", "algorithms", "bindings"]
CLIENTS = ["tools", "conformance", "examples"]
SUFFIXES = {".c", ".cpp", ".cu", ".h", ".hpp", ".inc", ".kernel"}
MOST_FILES = 30

INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*["<]([^">]+)[">]', re.MULTILINE)
VENDORS_HEADER = re.compile(r"(CL|cub|thrust|boost/compute)[/.]|cuda|nvrtc")
ASSEMBLY = re.compile(r"\b(asm|__asm|__asm__)\b\s*(volatile|__volatile__)?\s*\(")


class Use(NamedTuple):
    user: PurePosixPath
    used: PurePosixPath
    symbol: str = ""  # empty for an #include

    def __str__(self) -> str:
        if self.symbol:
            return f"{self.user} needs {self.symbol} from {self.used}"
        return f"{self.user} includes {self.used}"


def files_in(root: Path, folders: list[str]) -> list[PurePosixPath]:
    paths = (path.relative_to(root) for top in folders for path in (root / top).rglob("*") if path.is_file())
    return sorted(PurePosixPath(path) for path in paths if not {"build", "__pycache__"} & set(path.parts))


def is_public(file: PurePosixPath) -> bool:
    return "include" in file.parts and "bifold" in file.parts


def includes(root: Path, sources: dict[PurePosixPath, str]) -> Iterator[Use]:
    """Kernels include the dialect's files as <bifold/NAME.kernel>, wherever those lie."""
    kernels = {file.name: file for file in sources if file.suffix == ".kernel" and file.parts[0] in LIBRARY}
    for file, text in sources.items():
        for name in INCLUDE.findall(text):
            if name.startswith("bifold/"):
                is_private = file.parts[0] in LIBRARY and Path(name).name in kernels
                places = [kernels[Path(name).name]] if is_private else []
            else:
                places = [PurePosixPath(os.path.normpath(base / name)) for base in (file.parent, Path())]
            yield from [Use(file, place) for place in places if (root / place).is_file()][:1]


def objects(root: Path, build: Path) -> Iterator[tuple[PurePosixPath, Path]]:
    """Each of the library's objects, with its source, or for a unity build the first of them."""
    for entry in json.loads((build / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"])
        output = Path(entry["directory"], words[words.index("-o") + 1])
        source = Path(entry["file"])
        if "Unity" in source.parts:
            source = Path(INCLUDE.findall(source.read_text())[0])
        if output.is_file() and source.is_relative_to(root):
            file = PurePosixPath(source.relative_to(root))
            if file.parts[0] in LIBRARY:
                yield file, output


def symbol_uses(root: Path, build: Path) -> Iterator[Use]:
    owners: dict[str, PurePosixPath] = {}
    needs: list[tuple[PurePosixPath, str]] = []
    for file, output in objects(root, build):
        for line in subprocess.check_output(["nm", "--demangle", output], text=True).splitlines():
            kind, symbol = line[17], line[19:]
            if kind == "U":
                needs.append((file, symbol))
            elif kind in "TDBR":
                owners[symbol] = file
    if not owners:
        sys.exit(f"layers.py: {build} has none of the library's objects; build it first")
    return (Use(file, owners[symbol], symbol) for file, symbol in needs if symbol in owners)


def hal_layer(file: PurePosixPath) -> int:
    return HAL_LAYERS.index(file.parts[1]) if file.parts[1] in HAL_LAYERS else -1


def broken_rule(use: Use) -> str:
    """Empty if the use is allowed."""
    user, used = use.user.parts[0], use.used.parts[0]
    if user in CLIENTS:
        return "clients use installed headers only" if used in LIBRARY and not is_public(use.used) else ""
    if used in CLIENTS:
        return "the library needs none of its clients"
    is_contract = use.symbol.startswith("bifold::backend::")
    if user == "hal" and used == "hal":
        is_upward = hal_layer(use.used) > hal_layer(use.user)
        return "each folder of hal/ uses only the layers below it" if is_upward else ""
    if user == "hal":
        return "" if is_contract else "hal/ needs no algorithm, and of a backend only the contract"
    if user == "backends" and "interop" not in use.user.parts:
        is_basic = used == "hal" and use.used.parts[1] in ("support", "contract", "include")
        return "" if is_basic or used == "backends" else "a backend uses only hal/contract and hal/support"
    if user == "algorithms" and used in ("backends", "bindings") and not is_contract:
        return "an algorithm needs no binding, and of a backend only the contract"
    return ""


def cycle_of_algorithms(uses: list[Use]) -> Iterator[str]:
    def algorithm(file: PurePosixPath) -> str:
        return "/".join(file.parts[1 : 3 if file.parts[1] == "spatial" else 2])

    edges: dict[str, dict[str, Use]] = defaultdict(dict)
    for use in uses:
        if use.user.parts[0] == use.used.parts[0] == "algorithms":
            # One object holds all of spatial/, so only includes can tell its folders apart.
            user, used = (file.parts[1] if use.symbol else algorithm(file) for file in use[:2])
            if user != used:
                edges[user].setdefault(used, use)
    try:
        graphlib.TopologicalSorter(edges).prepare()
    except graphlib.CycleError as error:
        cycle: list[str] = error.args[1]
        steps = (str(edges[user][used]) for used, user in zip(cycle, cycle[1:], strict=False))
        yield f"{'; '.join(steps)}: the algorithms' folders form no cycle"


def misplaced_vendor_code(sources: dict[PurePosixPath, str]) -> Iterator[str]:
    for file, text in sources.items():
        if file.parts[0] not in ("hal", "algorithms", "bindings", "conformance"):
            continue
        for name in filter(VENDORS_HEADER.match, INCLUDE.findall(text)):
            yield f"{file} includes {name}: vendors' headers appear only in backends/"
        if "nvidia" not in file.parts and ASSEMBLY.search(text):
            yield f"{file} has assembly: asm appears only in backends/ and in nvidia/ folders"


def crowded_folders(files: list[PurePosixPath]) -> Iterator[str]:
    counts = Counter(file.parent for file in files if not is_public(file) and "compat" not in file.parts)
    for folder, count in counts.items():
        if count > MOST_FILES:
            yield f"{folder} has {count} files: a folder of more than {MOST_FILES} is divided"


def violations(root: Path, build: Path | None) -> list[str]:
    files = files_in(root, LIBRARY + CLIENTS)
    sources = {file: (root / file).read_text() for file in files if file.suffix in SUFFIXES}
    uses = [*includes(root, sources), *(symbol_uses(root, build) if build else [])]
    return [
        *(f"{use}: {rule}" for use in uses if (rule := broken_rule(use))),
        *cycle_of_algorithms(uses),
        *misplaced_vendor_code(sources),
        *crowded_folders(files + files_in(root, ["tests"])),
    ]


def main(root: str, build: str | None = None) -> int:
    found = violations(Path(root).resolve(), Path(build).resolve() if build else None)
    print(*found, f"layers: {len(found)} violations", sep="\n")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
