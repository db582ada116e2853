bifold_library_files(
  SOURCES fold.cpp path.cpp primitives.cpp radix.cpp scan_levels.cpp scan_one_pass.cpp
          sort_portable.cpp sort_sweep.cpp
  KERNEL_HEADER common_kernels.hpp
  KERNEL_NAMESPACE bifold::backend::kernels
  KERNELS fold.kernel look_back.kernel ptx.kernel radix.kernel scan_one_pass.kernel scan_portable.kernel
          sort_histogram.kernel sort_portable.kernel sort_sweep.kernel tile_tree.kernel
          sector_stores.kernel warp_fold.kernel warp_rank.kernel)
