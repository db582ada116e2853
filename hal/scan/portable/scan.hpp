#pragma once

// The multi-level scan for any GPU.

#include <cstddef>

#include "hal/scan/dispatch.hpp"
#include "hal/scan/portable/group.hpp"

namespace bifold::detail {

struct PortableScanVariant {
  PortableGroup group;
  std::size_t element_bytes = 0;

  bool operator==(const PortableScanVariant&) const = default;
  [[nodiscard]] ProgramSpec spec() const;
};

void scan_portably(Queue& queue, const ScanCall& call);

}  // namespace bifold::detail
