bifold_library_files(
  INCLUDES include bvh/include by_key/include distributed/include fluid/include geometry/include histogram/include
           host/include image/include lsh/include mirrored/include neighbors/include permute/include
           random/include reduce/include rows/include
           search/include segmented/include select/include sort/include transform/include
           warm_up/include
  SOURCES includes.cpp bvh/batches.cpp bvh/build.cpp bvh/query_order.cpp bvh/rows.cpp
          bvh/snapshot.cpp by_key/by_key.cpp
          distributed/fold_tree.cpp distributed/folds.cpp distributed/partial_sums.cpp
          distributed/route.cpp distributed/shared_error.cpp distributed/shipment.cpp
          distributed/sort.cpp distributed/splitters.cpp distributed/team.cpp
          fluid/fluid.cpp fluid/model.cpp fluid/saved.cpp
          fluid/solver.cpp histogram/histogram.cpp host/scan.cpp host/sort.cpp
          image/images.cpp image/noise.cpp image/pixel_moves.cpp image/pixel_order.cpp
          lsh/buckets.cpp lsh/collisions.cpp lsh/exact.cpp lsh/features.cpp lsh/index.cpp
          lsh/ranking.cpp lsh/settings.cpp lsh/stored_index.cpp
          mirrored/mirrored.cpp neighbors/cells.cpp neighbors/grid.cpp neighbors/lists.cpp
          permute/permute.cpp random/random.cpp reduce/extremes.cpp reduce/products.cpp reduce/reduce.cpp
          rows/row_lister.cpp search/search.cpp segmented/segmented.cpp select/select.cpp
          sort/sort.cpp stored/stored_file.cpp transform/transform.cpp warm_up/warm_up.cpp
  KERNEL_HEADER algorithm_kernels.hpp
  KERNEL_NAMESPACE bifold::detail::algorithm_kernels
  KERNELS bvh/bvh.kernel bvh/bvh_batches.kernel bvh/bvh_build.kernel bvh/bvh_codes.kernel
          bvh/bvh_fit.kernel bvh/bvh_input.kernel bvh/bvh_layout.kernel bvh/bvh_links.kernel
          bvh/bvh_rows.kernel bvh/bvh_walk.kernel bvh/morton.kernel bvh/nearest_tests.kernel
          bvh/overlap_tests.kernel bvh/query_order.kernel bvh/ray_tests.kernel
          distributed/partial_sums.kernel
          fluid/fluid_clock.kernel fluid/fluid_model.kernel fluid/fluid_motion.kernel
          fluid/fluid_obstacles.kernel fluid/fluid_pairs.kernel fluid/fluid_step.kernel
          fluid/fluid_walls.kernel
          geometry/geometry.kernel histogram/bins.kernel histogram/histogram.kernel
          image/noise.kernel image/pixel_keys.kernel image/pixel_moves.kernel lsh/features.kernel
          lsh/keep_best.kernel lsh/lsh_buckets.kernel lsh/lsh_collisions.kernel lsh/lsh_hashes.kernel
          lsh/lsh_layout.kernel lsh/keys.kernel lsh/similarity.kernel
          neighbors/grid_build.kernel
          neighbors/grid_layout.kernel neighbors/neighbor_rows.kernel neighbors/neighbors.kernel
          permute/permute.kernel random/random.kernel random/random_fill.kernel
          reduce/extreme.kernel reduce/norm.kernel rows/room.kernel
          rows/rows.kernel search/search.kernel transform/transform.kernel)
