bifold_library_files(
  INCLUDES include
  SOURCES allocation.cpp builtin.cpp checks.cpp compile.cpp device.cpp faults.cpp fill.cpp launch.cpp
          lexer.cpp pool.cpp program.cpp queue.cpp scan.cpp timeline.cpp transfer.cpp translate.cpp
  KERNEL_HEADER hal_kernels.hpp
  KERNEL_NAMESPACE bifold::detail::kernels
  KERNELS fill.kernel dialect/describe.kernel dialect/fault.kernel dialect/groups.kernel
          dialect/numbers.kernel dialect/nvidia.kernel dialect/vectors.kernel)
