#pragma once

// The selection for any device: write a bit for each element, scan the counts of those bits, and
// move the elements.

#include "algorithms/select/output.hpp"

namespace bifold::detail {

struct VoteVariant {
  bool operator==(const VoteVariant&) const = default;
  [[nodiscard]] static ProgramSpec spec();
};

struct CompactVariant {
  SelectOutput output;

  bool operator==(const CompactVariant&) const = default;
  [[nodiscard]] ProgramSpec spec() const;
};

void select_portably(Queue& queue, const SelectCall& call);

}  // namespace bifold::detail
