"""mutants.py CONFORMANCE: breaks one kernel at a time, and checks that conformance notices.

The kernels are text inside the program, so a mutant is a patched copy of it, and needs no build.
"""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple


class Mutant(NamedTuple):
    name: str
    cases: str  # the suite of conformance/ that must notice
    right: str
    wrong: str  # no longer than `right`
    only_on: str = ""  # "cpu" or "nvidia", if no other device runs that kernel
    primitives: str = ""


MUTANTS = [
    Mutant(
        "the portable scan lacks a barrier",
        "primitives/scan",
        "[row].items);\n  group_barrier();",
        "[row].items);\n",
        primitives="portable",
    ),
    Mutant(
        "the portable scan swaps operands",
        "primitives/operators",
        "combine(tree->nodes[node - width], tree->nodes[node])",
        "combine(tree->nodes[node], tree->nodes[node - width])",
        primitives="portable",
    ),
    Mutant(
        "the portable sort ranks peers backwards",
        "primitives/sort",
        "popcount(peers & (((LaneMask)1 << own_lane()) - 1))",
        "popcount(peers >> own_lane()) - 1",
        primitives="portable",
    ),
    Mutant(
        "the CPU's scan swaps operands",
        "primitives/scan",
        "combine(sums[2 * i], sums[2 * i + 1])",
        "combine(sums[2 * i + 1], sums[2 * i])",
        "cpu",
    ),
    Mutant(
        "the sort's look-back lacks a barrier",
        "primitives/sort",
        "prefix - first_rank;\n  }\n  group_barrier();",
        "prefix - first_rank;\n  }\n",
        "nvidia",
    ),
    Mutant(
        "the sort's ranking lacks a barrier",
        "primitives/sort",
        "warp_sums[warp_id()] = sum;\n  group_barrier();",
        "warp_sums[warp_id()] = sum;\n",
        "nvidia",
    ),
    Mutant("a search is off by one", "primitives/indexing", "? left - step + 1 : 0", "? left - step : 0"),
    Mutant(
        "a scatter's last writer wins",
        "primitives/indexing",
        "atomic_min(winners + to, (u32)i)",
        "winners[to] = (u32)i",
    ),
    Mutant(
        "a histogram includes its upper end", "primitives/histogram", "value < bins.high", "value <=bins.high"
    ),
    Mutant(
        "a BVH node's range is one short",
        "spatial/bvh_build",
        "max(index, other_end) + 1}",
        "max(index, other_end)}",
    ),
    Mutant(
        "neighbours exclude the radius",
        "spatial/neighbors",
        "found->squared_distance <= search",
        "found->squared_distance < search",
    ),
    Mutant("the fluid's diffusion swaps operands", "fluid/physics", "other.w - own.w", "own.w - other.w"),
    Mutant("LSH forgets a batch's first id", "lsh/reservoirs", "ids[i] = first_id + i /", "ids[i] = i /"),
    Mutant(
        "the half filter's margin is too small",
        "lsh/scores",
        "margin = 0x1p-10f",
        "margin = 0x1p-11f",
        "nvidia",
    ),
    Mutant("long sums are not compensated", "lsh/scores", "*block -= sum - *total;", "*block = 0.0f;"),
    Mutant(
        "infinite pixels tie with NaNs",
        "image/pixel_order",
        "if (magnitude > 0x7f800000U) return ~0U;",
        "if (magnitude >=0x7f800000U) return ~0U;",
    ),
    Mutant("a term's rounding ignores ties", "exact/ranges", "(dropped | (kept & 1)) >", "(dropped) >"),
    Mutant("a cleared cell keeps its carries", "exact/accumulator", "*bf_carries_of(cells, cell) = 0;", ""),
    Mutant(
        "a comparison's operands are both the second",
        "primitives/comparison",
        "TERM_1 = typed_a",
        "TERM_1 = typed_b",
    ),
    Mutant(
        "tied neighbours go by falling index",
        "spatial/nearest",
        "32 | a.index) < ((u64)b.square << 32 | b.index)",
        "32 |~a.index) < ((u64)b.square << 32 |~b.index)",
    ),
    Mutant(
        "a flat hole's half is not snapped",
        "spatial/winding",
        "<= 8 * BF_ROUNDOFF ? half_way",
        "< 0 * BF_ROUNDOFF ? half_way",
    ),
    Mutant(
        "a sinusoid accelerates the wrong way", "fluid/motion", "change[k] -= wave->", "change[k] += wave->"
    ),
    Mutant(
        "a body's inertia does not turn",
        "fluid/floating",
        "mul(mul(turned, body->inertia), transpose(turned))",
        "body->inertia",
    ),
    Mutant(
        "loads leave out the impulses",
        "fluid/measures",
        "impulse = latest[cell + IMPULSE_CELLS];",
        "impulse = 0.0f;",
    ),
    Mutant("a table's acceleration lacks a term", "fluid/motion", "t, 2.0f * c[2]);", "t, 0.0f);"),
    Mutant("a graph keeps its fault for the next replay", "hal/graphs", "record[word] = unset;", ";"),
    Mutant(
        "a replay's fault names the wrong call", "primitives/sequences", "bf_ticket + record[1]", "bf_ticket"
    ),
    Mutant(
        "a box of doubles may be rounded inward",
        "spatial/bvh_doubles",
        "below - (bf_grid_line(origin, step, below) > low)",
        "below",
    ),
    Mutant(
        "a cylinder leaves out a corner",
        "spatial/bvh_distances",
        "take_corner(&cylinder, axis, offset_in(child, center, shape.c));",
        "",
    ),
    Mutant(
        "a cylinder's bound ignores rounding",
        "spatial/bvh_distances",
        "fma(squared + least, -40 * BF_ROUNDOFF, least)",
        "least",
    ),
    Mutant(
        "a grid of doubles rounds its points to floats",
        "spatial/neighbors",
        "stored) {\n  return BF_MAKE_POINT(stored.x, stored.y, stored.z);",
        "s) { return BF_MAKE_POINT((f32)s.x, (f32)s.y, (f32)s.z);",
    ),
    Mutant(
        "a hashed grid in two dimensions loses points",
        "spatial/neighbors",
        "(true, bf_is_in_cells(cells.z",
        "(0, bf_is_in_cells(cells.z",
    ),
    Mutant(
        "a merge takes ties from the right",
        "primitives/comparison",
        "= precedes(operands, &right_key, &left_key)",
        "=!precedes(operands, &left_key, &right_key)",
    ),
    Mutant(
        "top_k pads a block with real keys",
        "primitives/top_k",
        "keys[source] : worst_key(flip)",
        "keys[source] : keys[n - 1]",
    ),
    Mutant(
        "exact_sum does not propagate carries",
        "exact/exact_sum",
        "propagate_carries(column);\n  }\n  return kinds;",
        "}\n  return kinds;",
    ),
    Mutant(
        "a long run of scatter_add loses its old total",
        "exact/scatter_add",
        "total_of(slots, slot, totals[key])",
        "total_of(slots, slot, (Bits)0)",
    ),
    Mutant(
        "exp reduces its argument roughly",
        "hal/math",
        "fma(k.real, -LN2_LOW, fma(k.real, -LN2_HIGH, x))",
        "fma(k.real, -LN2_HIGH, x)",
    ),
    Mutant(
        "a quaternion comes from an inaccurate row",
        "primitives/linalg",
        "if (rows[i][i] > largest)",
        "if (false)",
    ),
    Mutant(
        "a digest loses the carry between its halves",
        "hal/digest",
        "(u32)(total >> 32) + (u32)(low >> 32)",
        "(u32)(total >> 32)",
    ),
]


def verdict(program, mutant):
    right, wrong = mutant.right.encode(), mutant.wrong.encode()
    assert len(wrong) <= len(right)
    if right not in program:
        return "FAILED, as its text is not in the program"
    copy = Path(f"mutant-{MUTANTS.index(mutant)}").resolve()
    copy.write_bytes(program.replace(right, wrong.ljust(len(right))))
    copy.chmod(0o755)
    filters = [f"--test-suite={mutant.cases}", "--test-case-exclude=*[huge]*"]
    # Through a shell, for another thread's child may hold the new file open for a moment.
    done = subprocess.run(
        ["sh", "-c", 'sleep 1; exec "$@"', "sh", copy, "--abort-after=1", *filters],
        text=True,
        capture_output=True,
        env=os.environ | {"BIFOLD_PRIMITIVES": mutant.primitives},
    )
    copy.unlink()
    if "does not build" in done.stdout:
        return "FAILED, as it does not compile"
    return (
        "caught" if done.returncode == 1 or done.returncode < 0 else f"FAILED, as it exits {done.returncode}"
    )


def main(path):
    probe = subprocess.run([path, "--test-suite=hal/devices"], capture_output=True, text=True)
    if probe.returncode != 0:
        print(probe.stdout)
        return probe.returncode
    device = probe.stdout.splitlines()[0]
    kinds = ["", "nvidia" if "NVIDIA" in device else "cpu" if "Portable Computing" in device else ""]
    program = Path(path).read_bytes()
    with ThreadPoolExecutor(min(4, len(os.sched_getaffinity(0)))) as pool:
        verdicts = list(
            pool.map(
                lambda each: verdict(program, each) if each.only_on in kinds else "skipped on this device",
                MUTANTS,
            )
        )
    print(device)
    for mutant, said in zip(MUTANTS, verdicts, strict=True):
        print(f"{mutant.name}: {said}")
    return any(said.startswith("FAILED") for said in verdicts)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
