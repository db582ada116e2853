bifold_library_files(
  INCLUDES include by_key/include histogram/include host/include mirrored/include permute/include
           reduce/include search/include segmented/include select/include sort/include
           transform/include warm_up/include
  SOURCES by_key/by_key.cpp histogram/histogram.cpp host/scan.cpp host/sort.cpp
          mirrored/mirrored.cpp permute/permute.cpp reduce/extremes.cpp reduce/products.cpp
          reduce/reduce.cpp search/search.cpp segmented/segmented.cpp select/select.cpp sort/sort.cpp
          transform/transform.cpp warm_up/warm_up.cpp
  KERNEL_HEADER algorithm_kernels.hpp
  KERNEL_NAMESPACE bifold::detail::algorithm_kernels
  KERNELS histogram/histogram.kernel permute/permute.kernel reduce/extreme.kernel reduce/norm.kernel
          search/search.kernel transform/transform.kernel)

# The host's sums must keep their order, whatever flags a parent project sets.
set_property(SOURCE "${CMAKE_CURRENT_LIST_DIR}/host/scan.cpp" APPEND PROPERTY COMPILE_OPTIONS -fno-fast-math)
