#!/usr/bin/env python3
"""Times an exact Jaccard search with PyTorch, on data made as the benchmark's lsh_graph makes it."""

import argparse
import pathlib
import statistics

import cupy as cp
import torch

ROWS, LENGTH, COLUMNS, KEPT = 350_000, 3_700, 16_609_143, 100

# Enough of the dialect for lsh_data.kernel.
PRELUDE = """
#define KERNEL extern "C" __global__
#define DEVICE __device__
#define GLOBAL
#define global_id(axis) ((u64)blockIdx.x * blockDim.x + threadIdx.x)
typedef unsigned u32;
typedef unsigned long long u64;
"""


def generate() -> torch.Tensor:
    text = (pathlib.Path(__file__).parent / "kernels/lsh_data.kernel").read_text()
    columns = cp.empty(ROWS * LENGTH, cp.int32)
    numbers = map(cp.uint32, (ROWS, LENGTH, COLUMNS // LENGTH, 1))
    cp.RawKernel(PRELUDE + text, "make_pages")((columns.size // 256 + 1,), (256,), (columns, *numbers))
    offsets = torch.arange(ROWS + 1, dtype=torch.int32, device="cuda") * LENGTH
    ones = torch.ones(columns.size, device="cuda")
    return torch.sparse_csr_tensor(offsets, torch.from_dlpack(columns), ones, (ROWS, COLUMNS))


def search(data: torch.Tensor, first: int, count: int) -> tuple[torch.Tensor, torch.Tensor]:
    """The highest similarities of some rows to the others, through cuSPARSE's product."""
    each = torch.arange(count, device="cuda")
    queries = torch.zeros(COLUMNS, count, device="cuda")
    columns = data.col_indices()[first * LENGTH : (first + count) * LENGTH]
    queries[columns, each.repeat_interleave(LENGTH)] = 1
    shared = (data @ queries).T
    scores = shared / (2 * LENGTH - shared)
    scores[each, first + each] = 0
    return scores.topk(KEPT).values, scores.mean()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--batches", type=int, nargs="+", default=[32, 128, 256], help="queries at a time")
    batches = parser.parse_args().batches
    data = generate()
    for count in batches:
        seconds = []
        for run in range(4):
            start, stop = (torch.cuda.Event(enable_timing=True) for _ in range(2))
            start.record()
            best, mean = search(data, run * count, count)
            stop.record()
            stop.synchronize()
            seconds.append(start.elapsed_time(stop) / 1000)
        each = statistics.median(seconds[1:]) / count
        print(
            f"{count} at a time: {1000 * each:.3f} ms a query, so {each * ROWS:.0f} s for all rows; "
            f"similarity {float(mean):.2f} on average, {float(best[:, 9].mean()):.2f} at rank 10, "
            f"{float(best[:, -1].mean()):.2f} at rank {KEPT}"
        )


if __name__ == "__main__":
    main()
