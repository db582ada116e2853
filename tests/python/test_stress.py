"""Drawn inputs against NumPy, calls that are short of memory, and many calls that must leak nothing."""

import gc
import math
import re
import sys
import tracemalloc

import bifold
import numpy as np
import pytest
from numpy.testing import assert_array_equal

LESS = bifold.Comparison("a < b")

# Python's cache of attribute lookups keeps some thousands of names alive, which would pass for a leak.
clear_python_caches = getattr(sys, "_clear_internal_caches", None) or sys._clear_type_cache


def drawn_view(rng, values):
    """An array equal to `values`, which may be strided, reversed, read-only or of the other byte order."""
    step, start = rng.choice([1, 1, 2, -1, -3]), rng.integers(5)
    dtype = values.dtype.newbyteorder() if rng.random() < 0.2 else values.dtype
    view = np.zeros(start + abs(step) * len(values), dtype)[start:][::step]
    view[:] = values
    view.flags.writeable = rng.random() < 0.7
    return view


@pytest.mark.parametrize("seed", range(24))
def test_drawn_arrays_agree_with_numpy(seed):
    rng = np.random.default_rng(seed)
    size = max(0, int(2 ** rng.integers(16) + rng.integers(-1, 2)))
    spread = rng.choice([2, 50])
    keys = rng.integers(-spread, spread, size).astype(np.float32)  # so their sums are exact
    terms = rng.standard_normal(size) * 10.0 ** rng.integers(-20, 20, size)
    cells = rng.integers(0, 7, size)
    k, cut = rng.integers(size + 1, size=2)

    def put(values):
        view = drawn_view(rng, values)
        if rng.random() < 0.5:
            return view
        return bifold.to_device(np.r_[values[:3], values])[min(3, len(values)) :]

    def check(result, expected):
        assert_array_equal(np.asarray(result), expected, strict=True)

    check(bifold.sort(put(keys)), np.sort(keys))
    check(bifold.argsort(put(keys)), np.argsort(keys, kind="stable"))
    check(bifold.top_k(put(keys), k), np.argsort(-keys, kind="stable")[:k])
    check(bifold.merge(put(np.sort(keys[:cut])), put(np.sort(keys[cut:])), LESS), np.sort(keys))
    check(bifold.inclusive_scan(put(keys)), np.cumsum(keys))
    check(bifold.select(put(keys), bifold.Expression("x > least", least=0.0)), keys[keys > 0])
    check(bifold.exact_sum(put(terms)), np.float64(math.fsum(terms)))
    totals = np.array([math.fsum(terms[cells == cell]) for cell in range(7)])
    check(bifold.scatter_add(put(terms), put(cells), np.zeros(7)), totals)


def replayed_sort(keys):
    on_device = bifold.to_device(keys)
    bifold.capture(lambda: bifold.sort(on_device, out=on_device)).replay()
    return on_device


CALLS = {
    "sort": bifold.sort,
    "comparison": lambda keys: bifold.sort(keys, LESS),
    "top_k": lambda keys: bifold.top_k(keys, 20),
    "select": lambda keys: bifold.select(keys, bifold.Expression("x > least", least=0.5)),
    "graph": replayed_sort,
    "grid": lambda keys: bifold.neighbors(bifold.NeighborGrid(keys.reshape(-1, 3), 0.05)).indices,
    "tree": lambda keys: bifold.k_nearest(bifold.Bvh.of_points(keys.reshape(-1, 3)), [0, 0, 0], 4).indices,
}


def used_bytes():
    bifold.to_host(bifold.Buffer(1, np.uint8))  # waits for the default queue
    gc.collect()
    return bifold.default_device().memory_usage().used_bytes


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_each_allocation_may_fail_with_nothing_lost(call, rng):
    device, keys = bifold.default_device(), rng.random(9000, np.float32)
    original, expected = keys.copy(), np.array(call(keys))
    used, granted = used_bytes(), 0
    while True:
        device.release_cached_memory()
        device.set_memory_limit(used + granted)
        try:
            result = np.array(call(keys))
            break
        except MemoryError as error:
            granted += int(re.search(r"cannot allocate (\d+)", str(error))[1])
        finally:
            device.set_memory_limit(None)
        assert used_bytes() == used
    assert granted > 0
    assert_array_equal(result, expected)
    assert_array_equal(keys, original)


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_many_calls_and_refusals_leak_nothing(call, rng):
    keys, times = rng.random(300, np.float32), 100

    def held_after_calls():
        for _ in range(times):
            call(keys)
            with pytest.raises(bifold.InvalidArgument):
                call(keys.astype(object))
        clear_python_caches()
        return used_bytes(), sys.getrefcount(keys), tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        before, after = held_after_calls(), held_after_calls()
    finally:
        tracemalloc.stop()
    assert after[:2] == before[:2]
    assert after[2] - before[2] < 8 * times  # less than one pointer for each call
