"""Uses the Python package as the manual of 0.2 does."""

import inspect

import bifold
import numpy as np

# The calls that do not run below, with their positional parameters and, after the star, their keywords.
SIGNATURES = """
    copy source * out queue; fill output value * queue; iota shape first step * dtype like out queue
    to_host array * queue; digest array * queue; default_queue like *; Queue device * timing
    exclusive_scan values * op initial dtype total out queue; reduce values * op initial dtype out queue
    transform_inclusive_scan expression * op initial dtype total out queue
    transform_exclusive_scan expression * op initial dtype total out queue
    transform_reduce expression * op initial dtype out queue; Operator text * definitions
    segmented_reduce values offsets * op initial dtype out queue; dot x y * out queue; norm x * out queue
    argmin values * out queue; argmax values * out queue; histogram values bins low high * out queue
    sort_by_key keys values comparison * order begin_bit end_bit out queue; top_k keys k * order out queue
    argsort keys * order begin_bit end_bit out queue; merge first second comparison * out queue
    Comparison text * definitions; lower_bound keys values * order out queue
    upper_bound keys values * order out queue; segmented_sort keys offsets * order out queue
    segmented_sort_by_key keys values offsets * order out queue; select_indices condition * count out queue
    partition values condition * out queue; scatter values indices output * distinct queue
    unique keys * count out queue; run_lengths keys * count out queue
    reduce_by_key keys values * op initial dtype count out queue
    inclusive_scan_by_key keys values * op initial dtype out queue
    exclusive_scan_by_key keys values * op initial dtype out queue
    random_bits shape * seed stream first stream_offset dtype like out queue
    random_uniform shape * seed stream first stream_offset dtype like out queue
    random_normal shape * seed stream first stream_offset like out queue
    any_hit tree origins directions * t_min t_max coherent out queue
    closest_point tree points * max_distance coherent out queue
    winding_number mesh points * resolution coherent out queue
    k_nearest cloud points k * max_distance coherent out queue
    overlaps tree shapes * by_boxes coherent out queue; overlapping_pairs tree second * by_boxes out queue
    knn_graph similarity rows k * recall seed out queue; SparseRows offsets columns values *
    LocalMemory count *; Fault message *
"""

MEMBERS = {
    bifold: "backend_name default_device devices elapsed find_device BuildError DeviceError Error NoDevice "
    "Unsupported __version__",
    bifold.Accumulator: "clear dtype memory_bytes shape",
    bifold.Bvh: "bounds dtype memory_bytes of_points rebuild rebuild_points refit",
    bifold.NeighborGrid: "dtype memory_bytes order rebuild",
    bifold.Program: "binary from_binary kernel_names warnings",
    bifold.Queue: "device finish record wait_for",
    bifold.Device: "release_cached_memory",
    bifold.ClosestPoints: "primitive distance u v point",
    bifold.Extreme: "index value",
    bifold.Matches: "ids scores counts",
    bifold.Nearest: "indices distances",
    bifold.Pairs: "keys values",
    bifold.Partition: "values count",
    bifold.RayHits: "primitive t u v",
}


def holds(array: bifold.ArrayLike, wanted: list) -> bool:
    return np.asarray(array).tolist() == wanted


def use_names() -> None:
    for entry in SIGNATURES.strip().replace("\n", ";").split(";"):
        (name, *positional), keywords = (part.split() for part in entry.split("*"))
        signature = inspect.signature(getattr(bifold, name))
        assert list(signature.parameters)[: len(positional)] == positional, name
        signature.bind(*positional, **dict.fromkeys(keywords))
    for owner, names in MEMBERS.items():
        assert [name for name in names.split() if not hasattr(owner, name)] == []
    assert issubclass(bifold.InvalidArgument, ValueError) and issubclass(bifold.OutOfMemory, MemoryError)


def use_arrays() -> None:
    x = np.float32([3, 1, 2])
    cells = np.zeros(2, np.float32)
    bifold.scatter_add(x, [0, 1, 0], cells)
    assert holds(cells, [5, 1]) and holds(bifold.inclusive_scan(x), [3, 4, 6])
    bifold.sort(x, out=x)
    assert holds(x, [1, 2, 3]) and bifold.exact_sum([1e30, 1, -1e30]) == 1
    try:
        bifold.gather([10, 20], [1, 0, 2])
    except bifold.KernelFault as fault:
        assert fault.index == 2
    else:
        raise AssertionError("gather raised no fault")


def use_buffers() -> None:
    x = bifold.to_device(np.arange(6, dtype=np.float32))
    y = bifold.transform(bifold.Expression("a * x * x", a=0.5, x=x))
    count = bifold.Buffer(1, np.int64)
    large = bifold.select(y, bifold.Expression("x > 5"), count=count)
    assert holds(y[2:], [2, 4.5, 8, 12.5]) and bifold.exact_sum(bifold.counted(large, count)) == 20.5

    bifold.capture(lambda: bifold.inclusive_scan(x[:3], out=x[:3])).replay(3)
    assert holds(x[:3], [0, 1, 5])


def use_kernels() -> None:
    program = bifold.Program("""
    #include <bifold/accumulate.kernel>
    #include <bifold/geometry.kernel>

    KERNEL void weigh(AccumulatorF32 halves, GLOBAL const Point3f* points, f32 mass, u64 n) {
      const u64 i = global_id(0);
      if (i < n) accumulate(halves, points[i].z > 0, mass);
    }""")
    points = np.float32([[0, 0, 1], [0, 0, -1], [0, 0, 2]])
    halves = bifold.Accumulator(2)
    program.kernel("weigh")(len(points), halves, points, 0.25, len(points))
    assert holds(halves.read(), [0.25, 0.5])


def use_searches() -> None:
    vertices = np.float32([[0, 0, 0], [4, 0, 0], [0, 4, 0], [0, 0, 4]])
    mesh = bifold.Bvh(vertices, [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]])
    assert np.allclose(bifold.signed_distance(mesh, [[1, 1, 0.5], [1, 1, -2]]), [-0.5, 2])
    hits = bifold.first_hit(mesh, origins=[[1, 1, -2], [9, 9, -2]], directions=[0, 0, 1])
    assert holds(hits.primitive, [0, -1]) and np.allclose(hits.t, [2, np.inf])
    offsets, indices = bifold.neighbors(bifold.NeighborGrid(vertices, radius=5))
    assert holds(indices[offsets[0] : offsets[1]], [1, 2, 3])
    assert holds(bifold.exact_knn("euclidean", vertices, [[3, 1, 0]], k=2).ids, [[1, 0]])


if __name__ == "__main__":
    use_names()
    use_arrays()
    use_buffers()
    use_kernels()
    use_searches()
