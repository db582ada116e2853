bifold_library_files(
  INCLUDES include
  SOURCES allocation.cpp assemble.cpp builtin.cpp builtin_names.cpp checks.cpp compiled_program.cpp counts.cpp device.cpp
          diagnostics.cpp expression_text.cpp fault_snapshot.cpp faults.cpp fence.cpp fill.cpp fork.cpp fuse.cpp
          include_guards.cpp spelling.cpp
          half.cpp host_memory.cpp image_view.cpp interval_set.cpp kernel_cache.cpp launch.cpp lexer.cpp
          mapping.cpp mirror.cpp pool.cpp program.cpp
          program_binary.cpp program_family.cpp queue.cpp record.cpp scan.cpp spans.cpp timeline.cpp
          transfer.cpp translate.cpp
  KERNEL_HEADER hal_kernels.hpp
  KERNEL_NAMESPACE bifold::detail::kernels
  KERNELS fill.kernel dialect/complex.kernel dialect/describe.kernel dialect/fault.kernel
          dialect/groups.kernel dialect/half.kernel dialect/image.kernel
          dialect/length.kernel dialect/math.kernel dialect/numbers.kernel
          dialect/nvidia.kernel dialect/operators.kernel dialect/results.kernel
          dialect/vectors.kernel dialect/view.kernel)
