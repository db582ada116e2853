#pragma once

// Reduces the runs of a short input on NVIDIA GPUs as segments, without a launch to find them.

#include <cstddef>

#include "algorithms/select/output.hpp"

namespace bifold::detail {

struct FewRunsVariant {
  SelectOutput keys;
  std::size_t value_bytes = 0;

  static FewRunsVariant of(const ScanCall& call, const SelectCall& heads);
  bool operator==(const FewRunsVariant&) const = default;
  [[nodiscard]] ProgramSpec spec() const;
};

/// Whether `reduce_few_runs` can take the call.
bool has_few_runs(const ScanCall& call) noexcept;

void reduce_few_runs(Queue& queue, const ScanCall& call, const SelectCall& heads);

}  // namespace bifold::detail
