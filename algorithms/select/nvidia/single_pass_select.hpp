#pragma once

// The selection for NVIDIA GPUs. It takes one launch, after a reduction if it partitions.

#include <cstddef>

#include "algorithms/select/nvidia/staging.hpp"

namespace bifold::detail {

struct SinglePassSelectVariant {
  StagedTileShape shape;
  std::size_t input_term = 0;  ///< The term of the condition that is the input, from 1, or 0.

  static SinglePassSelectVariant of(const SelectCall& call);
  bool operator==(const SinglePassSelectVariant&) const = default;
  [[nodiscard]] ProgramSpec spec() const;
};

void select_in_single_pass(Queue& queue, const SelectCall& call);

}  // namespace bifold::detail
