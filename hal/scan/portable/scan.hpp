#pragma once

// The multi-level scan for any device.

#include <cstddef>

#include "hal/compiler/program_spec.hpp"
#include "hal/scan/dispatch.hpp"

namespace bifold::detail {

struct PortableScanVariant {
  std::size_t thread_items = 0;
  std::size_t leaves = 0;  ///< A tile has that many times `thread_items` elements.

  static PortableScanVariant of(const Fold& fold);
  bool operator==(const PortableScanVariant&) const = default;
  [[nodiscard]] ProgramSpec spec() const;
};

void scan_portably(Queue& queue, const ScanCall& call);

}  // namespace bifold::detail
