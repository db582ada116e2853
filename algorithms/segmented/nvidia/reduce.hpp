#pragma once

// The segmented reduction for NVIDIA GPUs. reduce.kernel describes the method.

#include <cstddef>

#include "algorithms/segmented/dispatch.hpp"
#include "hal/compiler/program_spec.hpp"

namespace bifold::detail {

/// Defines the macros of stretch_reduce.kernel.
void define_stretch_reduce(ProgramSpec& program, std::size_t element_bytes);

struct SegmentedReduceVariant {
  std::size_t element_bytes = 0;
  std::size_t offset_bytes = 0;
  bool few_segments = false;  ///< Whether it is group_reduce.kernel.

  bool operator==(const SegmentedReduceVariant&) const = default;
  [[nodiscard]] ProgramSpec spec() const;
};

void reduce_segments_in_warps(Queue& queue, const ScanCall& call, const Segments& segments,
                              const std::function<void()>& find_segments);

}  // namespace bifold::detail
