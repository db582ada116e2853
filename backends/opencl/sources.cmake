bifold_library_files(
  INCLUDES include
  SOURCES build_log.cpp command_log.cpp device.cpp exit.cpp images.cpp interop.cpp memory.cpp
          platforms.cpp program.cpp scan_cpu.cpp sort_cpu.cpp stream.cpp turns.cpp uploads.cpp vendor.cpp
  KERNEL_HEADER opencl_kernels.hpp
  KERNEL_NAMESPACE bifold::backend::kernels
  KERNELS cpu.kernel dialect.kernel glue.kernel scan_cpu.kernel sort_cpu.kernel)
target_compile_definitions(bifold PRIVATE CL_TARGET_OPENCL_VERSION=120)
bifold_use_boost(bifold)
target_link_libraries(bifold PUBLIC OpenCL::OpenCL PRIVATE ${CMAKE_DL_LIBS})
