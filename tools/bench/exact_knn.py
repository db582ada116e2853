#!/usr/bin/env python3
"""Times the benchmark's exact_knn cases with PyTorch: normalising, a matrix product and a top-k."""

import statistics

import torch

ROWS, QUERIES, KEPT = 1_000_000, 1_000, 10


def milliseconds(data: torch.Tensor, queries: torch.Tensor) -> float:
    start, stop = (torch.cuda.Event(enable_timing=True) for _ in range(2))
    start.record()
    (torch.nn.functional.normalize(queries) @ torch.nn.functional.normalize(data).T).topk(KEPT)
    stop.record()
    stop.synchronize()
    return float(start.elapsed_time(stop))


def main() -> None:
    for width in (128, 768):
        data, queries = (torch.randn(count, width, device="cuda") for count in (ROWS, QUERIES))
        for precision in ("fp32", "tf32"):
            torch.backends.cuda.matmul.allow_tf32 = precision == "tf32"
            times = [milliseconds(data, queries) for _ in range(13)]
            print(f"width {width}, {precision}: {statistics.median(times[2:]):.1f} ms")


if __name__ == "__main__":
    main()
