bifold_library_files(
  INCLUDES include
  SOURCES arrays.cpp build_log.cpp device.cpp driver.cpp interop.cpp memory.cpp nvrtc.cpp program.cpp
          stream.cpp vendor.cpp
  KERNEL_HEADER cuda_kernels.hpp
  KERNEL_NAMESPACE bifold::backend::kernels
  KERNELS dialect.kernel glue.kernel)
bifold_add_cuda_source(bifold "${CMAKE_CURRENT_LIST_DIR}/cub.cu")
target_link_libraries(bifold PUBLIC CUDA::cudart_static PRIVATE bifold::nvrtc)
