bifold_public_headers(include)
bifold_library_folders(
  by_key exact fluid histogram host image linalg lsh merge permute random reduce search
  segmented select similarity sort spatial stored top_k transform warm_up)
# These need the library's private symbols, which a shared library hides. A static library leaves
# them to bifold::mpi, so that a build without MPI does not compile them.
bifold_library_folders(distributed EXCEPT distributed/mpi SOURCES_TO bifold_distributed_sources)
if(BUILD_SHARED_LIBS)
  target_sources(bifold PRIVATE ${bifold_distributed_sources})
endif()
bifold_dialect_includes(bifold
  exact/accumulate.kernel linalg/linalg.kernel random/random.kernel spatial/bvh/dialect/bvh.kernel
  spatial/bvh/dialect/bvh_corners.kernel spatial/bvh/dialect/bvh_f64.kernel
  spatial/bvh/winding/signed_distance.kernel
  spatial/bvh/nearest/bvh_nearest.kernel
  spatial/geometry/geometry.kernel spatial/geometry/shapes.kernel
  spatial/neighbors/neighbors.kernel
  spatial/neighbors/neighbor_grids.kernel spatial/neighbors/neighbor_loops.kernel)
# Its name is that of the host's header, so that one #include serves both.
set_property(TARGET bifold APPEND PROPERTY BIFOLD_DIALECT_INCLUDES
  bifold/types.h=algorithms/linalg/types.kernel)
bifold_dialect_includes(bifold/detail
  exact/cell_layout.kernel exact/digits.kernel exact/nvidia/merge_lanes.kernel
  exact/nvidia/scaled_term.kernel
  spatial/bvh/dialect/bvh_cylinder.kernel spatial/bvh/dialect/bvh_layout.kernel
  spatial/bvh/dialect/bvh_names.kernel spatial/bvh/dialect/bvh_precision.kernel
  spatial/bvh/dialect/bvh_queries.kernel spatial/bvh/dialect/bvh_walk.kernel
  spatial/bvh/storage/bvh_storage_f32.kernel spatial/bvh/storage/bvh_storage_f64.kernel
  spatial/bvh/dialect/nearest_tests.kernel spatial/bvh/dialect/overlap_tests.kernel
  spatial/bvh/dialect/ray_tests.kernel
  spatial/bvh/winding/boundary_estimate.kernel
  spatial/bvh/winding/boundary_layout.kernel spatial/bvh/winding/solid_angles.kernel
  spatial/bvh/winding/winding.kernel spatial/bvh/winding/winding_estimate.kernel
  spatial/bvh/nearest/nearest_loop.kernel spatial/bvh/nearest/nearest_search.kernel
  spatial/neighbors/grid_layout.kernel spatial/neighbors/grid_search.kernel
  spatial/geometry/point3f.kernel spatial/geometry/points.kernel
  spatial/geometry/point_functions.kernel spatial/geometry/spaces.kernel
  linalg/linalg_cpp_vectors.kernel linalg/linalg_decompositions.kernel linalg/linalg_matrices.kernel
  linalg/linalg_precision.kernel linalg/linalg_rotations.kernel linalg/linalg_scalars.kernel
  linalg/linalg_types.kernel linalg/linalg_vectors.kernel)
