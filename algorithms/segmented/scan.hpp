#pragma once

// The segmented scan and reduction, for NVIDIA GPUs and for CPUs. scan.kernel describes the method.

#include <cstddef>

#include "algorithms/segmented/dispatch.hpp"
#include "hal/compiler/program_spec.hpp"

namespace bifold::detail {

struct SegmentedScanVariant {
  std::size_t element_bytes = 0;
  std::size_t offset_bytes = 0;
  bool in_warps = false;  ///< Whether a team is a warp, or one work-item.
  bool writes_output = false;

  static SegmentedScanVariant of(const ScanCall& call, const Segments& segments, bool in_warps);
  bool operator==(const SegmentedScanVariant&) const = default;

  /// Defines the macros of batch.kernel and of the files that it includes.
  void define_in(ProgramSpec& program) const;
  [[nodiscard]] ProgramSpec spec() const;
};

void scan_segments(Queue& queue, const ScanCall& call, const Segments& segments, bool in_warps,
                   const std::function<void()>& find_segments);

}  // namespace bifold::detail
