#pragma once

// The segmented scan and reduction for any GPU. scan.kernel describes the method.

#include "algorithms/segmented/portable/packing.hpp"

namespace bifold::detail {

struct PortableSegmentedScanVariant : TeamShape {
  bool writes_output = false;

  bool operator==(const PortableSegmentedScanVariant&) const = default;
  [[nodiscard]] ProgramSpec spec() const;
};

void scan_segments_portably(Queue& queue, const ScanCall& call, const Segments& segments,
                            const std::function<void()>& find_segments);

}  // namespace bifold::detail
